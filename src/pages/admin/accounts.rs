//! Who may sign up, and those who have.

use domain::{Admissions, ListedAccount, Person, SignUp, UserId, limits};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use super::data::{AdminChange, Overview};
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{error::AppError, session},
    ui::{Each, Icon, Item, MenuButton, Today},
    widgets::{app_state::AppState, people::person_row},
};

pub fn sign_up(data: RwSignal<Overview>) -> AnyView {
    let app = AppState::get();
    let choice = move |sign_up: SignUp, label: String, hint: String| {
        let is_chosen = move || data.read().admissions.sign_up == sign_up;
        let choose = move |_| AdminChange::Admit(Admissions { sign_up, ..data.read().admissions }).make(app);
        view! {
            <label class="tick">
                <input type="radio" name="sign-up" checked=is_chosen() prop:checked=is_chosen on:change=choose />
                <span>{label} <small>{hint}</small></span>
            </label>
        }
    };
    view! {
        <section class="setting">
            <h2>{text!(admin.sign_up)}</h2>
            <fieldset class="choices" aria-label=text!(admin.sign_up)>
                {choice(SignUp::Closed, text!(admin.closed), text!(admin.closed_hint))}
                {data
                    .get()
                    .provider
                    .map(|name| choice(SignUp::Provider, text!(admin.provider, name), text!(admin.provider_hint)))}
                {choice(SignUp::Open, text!(admin.open), text!(admin.open_hint))}
            </fieldset>
        </section>
    }
    .into_any()
}

pub fn list(data: RwSignal<Overview>) -> AnyView {
    view! {
        <section class="setting">
            <h2>{text!(admin.users)}</h2>
            <ul class="rows" aria-label=text!(admin.users)>
                <Each each=move || data.read().accounts.clone() key=Clone::clone children=row />
            </ul>
        </section>
    }
    .into_any()
}

fn row(ListedAccount { person, is_admin, workspaces, seen_at }: ListedAccount) -> AnyView {
    let (app, today, shown) = (AppState::get(), Today::get(), person.clone());
    let seen = move || {
        seen_at
            .filter(|_| today.day().is_some())
            .map(|at| format!(" · {}", text!(admin.seen, when = today.label_instant(at))))
    };
    let controls = view! {
        {is_admin.then(|| view! { <span class="badge">{text!(settings.admin)}</span> })}
        <MenuButton
            label=text!(common.options, name = &person.email)
            open=move || app.overlay.menu(person.name.clone(), items(app, &person, is_admin))
        />
    };
    person_row(&shown, (format!(" · {}", text!(admin.workspaces, count = workspaces)), seen), controls)
}

fn items(app: AppState, person: &Person, is_admin: bool) -> Vec<Item> {
    let (id, warning) = (person.id, text!(admin.delete_hint, email = &person.email));
    let hint = text!(admin.reset_hint, email = &person.email, hours = limits::RESET_HOURS);
    let reset = move || {
        let hint = hint.clone();
        spawn_local(async move {
            match issue_reset(id).await {
                Ok(url) => app.overlay.show_link(text!(admin.reset), hint, url),
                Err(error) => app.live.report(&error),
            }
        });
    };
    let delete = move || {
        app.overlay.confirm(warning.clone(), text!(account.delete), move || AdminChange::DeleteAccount(id).make(app))
    };
    let rank = if is_admin { text!(admin.demote) } else { text!(admin.promote) };
    let mut items = vec![
        Item::new(text!(admin.reset), reset).icon(Icon::Again),
        Item::new(rank, move || AdminChange::SetAdmin(id, !is_admin).make(app)).icon(Icon::Shield),
    ];
    items.extend((!session::is_me(id)).then(|| Item::new(text!(account.delete), delete).icon(Icon::Trash).danger()));
    items
}

/// Returns the link.
#[server(input = Json)]
async fn issue_reset(user: UserId) -> Result<String, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(format!("{}/reset/{}", request::site(), store.issue_reset(&actor, user).await?))
}
