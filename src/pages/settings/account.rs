//! Name, email address, password, single sign-on, and deleting the account.

use chrono::Weekday;
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

use super::data::Settings;
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, device, error::AppError, toasts::Toast},
    widgets::{
        app_state::AppState,
        questions::{Form, Question},
    },
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum AccountChange {
    Name(String),
    Email(String),
    Password(String),
    WeekStart(Weekday),
    /// Ends one other login, or all of them.
    EndLogins(Option<i64>),
    Delete,
}

impl AccountChange {
    /// Sends a change that needs no password.
    pub fn make(self, app: AppState) {
        drop(app.live.write(move |_| change_account(self.clone(), String::new())));
    }
}

/// For when the login has ended. The next person at this browser sees nothing of this one.
pub async fn forget_device() {
    _ = device::sign_out().await;
    browser::navigate("/login");
}

pub fn section(data: RwSignal<Settings>) -> AnyView {
    let (app, account) = (AppState::get(), Memo::new(move |_| data.read().account.clone()));
    let secret = |label, autocomplete| Question { kind: "password", autocomplete, ..Question::text(label, "") };
    let proof =
        move || account.read().has_password.then(|| secret(text!(account.current_password), "current-password"));
    // The new value comes first, and then the password if one is asked for.
    let ask = move |title, hint, fields: Vec<Question>, change: fn(String) -> AccountChange| {
        app.overlay.form(Form { title, hint, fields, danger: None }, move |answers| async move {
            change_account(change(answers[0].clone()), answers[1..].concat()).await?;
            app.toasts.show(Toast { text: text!(instructions.saved), ..Toast::default() });
            Ok(())
        });
    };
    let name = move |_| {
        ask(
            text!(account.change_name),
            String::new(),
            vec![Question::text(text!(common.name), &account.read().name)],
            AccountChange::Name,
        )
    };
    let email = move |_| {
        let fields = [Question::text(text!(login.email), &account.read().email)].into_iter().chain(proof()).collect();
        ask(text!(account.change_email), String::new(), fields, AccountChange::Email);
    };
    let password = move |_| {
        let fields = [secret(text!(account.new_password), "new-password")].into_iter().chain(proof()).collect();
        ask(text!(account.change_password), text!(account.password_hint), fields, AccountChange::Password);
    };
    let delete = move |_| {
        let form = Form {
            title: text!(account.delete),
            hint: text!(account.delete_hint),
            fields: proof().into_iter().collect(),
            danger: Some(text!(account.delete)),
        };
        app.overlay.form(form, |answers| async move {
            change_account(AccountChange::Delete, answers.concat()).await?;
            forget_device().await;
            Ok(())
        });
    };
    let sign_on = data.get().provider.map(|name| match account.read().has_identity {
        true => view! { <small>{text!(account.connected, name)}</small> }.into_any(),
        false => view! {
            <a class="button" href="/sso/start?next=/settings" rel="external">
                {text!(account.connect, name)}
            </a>
        }
        .into_any(),
    });
    view! {
        <section class="setting" id="account">
            <h2>{text!(settings.account)}</h2>
            <p>
                <b>{move || account.get().name}</b>
                " · "
                {move || account.get().email}
                {account.read().is_admin.then(|| view! { <span class="badge">{text!(settings.admin)}</span> })}
            </p>
            <div class="controls">
                <button class="button" on:click=name>
                    {text!(account.change_name)}
                </button>
                <button class="button" on:click=email>
                    {text!(account.change_email)}
                </button>
                <button class="button" on:click=password>
                    {text!(account.change_password)}
                </button>
                <button class="button danger" on:click=delete>
                    {text!(account.delete)}
                </button>
            </div>
            {sign_on}
        </section>
    }
    .into_any()
}

#[server(input = Json)]
async fn change_account(change: AccountChange, password: String) -> Result<(), AppError> {
    let ((store, actor), token) = (&request::signed_in()?, request::caller()?.token);
    Ok(match change {
        AccountChange::Name(name) => store.set_name(actor, &name).await,
        AccountChange::Email(email) => store.set_email(actor, &password, &email).await,
        AccountChange::Password(new) => store.set_password(actor, (&password, &new), &token).await,
        AccountChange::WeekStart(day) => store.set_week_start(actor, day).await,
        AccountChange::EndLogins(only) => store.end_logins(actor, only, &token).await,
        AccountChange::Delete => store.delete_own_account(actor, &password).await,
    }?)
}
