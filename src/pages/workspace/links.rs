//! The lists of open invitations and of public links.

use domain::{Invitation, Role, Share, Shared, limits};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{
        error::AppError,
        names::{note_title, role_name},
        session,
    },
    ui::{Each, Icon, Today},
    widgets::{
        app_state::AppState,
        team::{Team, TeamChange, change_team},
    },
};

pub fn invitations(data: RwSignal<Team>) -> Option<AnyView> {
    let (app, today) = (AppState::get(), Today::get());
    let hint = if session::is_admin() {
        text!(team.invite_hint, days = limits::INVITATION_DAYS)
    } else {
        text!(team.invite_hint_known, days = limits::INVITATION_DAYS)
    };
    let hint = StoredValue::new(hint);
    let (people, addresses) = (RwSignal::new("1".to_owned()), RwSignal::new(String::new()));
    let is_by_mail = move || !addresses.read().trim().is_empty();
    let button = move |role, label: String| {
        let invite = move |_| {
            spawn_local(async move {
                let count = people.get_untracked().parse().unwrap_or(1);
                let show = |url| app.overlay.show_link(text!(team.invitation_link), text!(team.link_once, count), url);
                let sent = match untrack(is_by_mail) {
                    true => change_team(TeamChange::InviteByMail(role, addresses.get_untracked()))
                        .await
                        .map(|()| _ = addresses.try_set(String::new())),
                    false => invite(role, count).await.map(show),
                };
                if let Err(error) = sent {
                    app.live.report(&error);
                }
                app.live.refresh();
            });
        };
        view! {
            <button class="button" on:click=invite>
                {Icon::Plus.draw()}
                {label}
            </button>
        }
    };
    let row = move |Invitation { id, role, expires_at, uses, sent_to }| {
        let expiry = move || text!(connections.expires, when = today.label_time(expires_at));
        view! {
            <li>
                <p>
                    <b>{role_name(role)}</b>
                    <small>
                        {sent_to.unwrap_or_else(|| text!(team.for_people, count = uses as usize))} " · " {expiry}
                    </small>
                </p>
                {revoke(app, TeamChange::RevokeInvitation(id))}
            </li>
        }
    };
    session::is_owner().then(|| {
        view! {
            <section class="setting">
                <h2>{text!(team.invitations)}</h2>
                <small>{hint.get_value()}</small>
                <ul class="rows" aria-label=text!(team.invitations)>
                    <Each each=move || data.read().invitations.clone() key=Clone::clone children=row />
                </ul>
                <input
                    class="field"
                    inputmode="email"
                    autocapitalize="none"
                    hidden=move || !data.read().sends_mail
                    aria-label=text!(team.mail_to)
                    placeholder=text!(team.mail_to)
                    bind:value=addresses
                />
                <div class="controls">
                    <select
                        hidden=is_by_mail
                        class="field"
                        aria-label=text!(team.how_many)
                        on:change=move |event| people.set(event_target_value(&event))
                    >
                        {[1_usize, 5, 10, 25, 100]
                            .map(|count| {
                                view! { <option value=count.to_string()>{text!(team.for_people, count)}</option> }
                            })}
                    </select>
                    {button(Role::Editor, text!(team.invite_editor))}
                    {button(Role::Viewer, text!(team.invite_viewer))}
                </div>
            </section>
        }
        .into_any()
    })
}

pub fn shares(data: RwSignal<Team>) -> AnyView {
    let app = AppState::get();
    let row = move |Share { what, secret, title, by, works, .. }| {
        let is_note = matches!(what, Shared::Note(_));
        let icon = if is_note { Icon::Note } else { Icon::Board };
        let title = if what.note().is_some() { note_title(&title) } else { text!(board.workspace) };
        view! {
            <li>
                {icon.draw()} <p>
                    <a href=format!("/shared/{secret}") target="_blank">
                        <b>{title}</b>
                    </a>
                    <small>{text!(share.by, name = by)}</small>
                    {(!works)
                        .then(|| {
                            view! {
                                <small class="problem">
                                    {if is_note { text!(share.in_trash) } else { text!(share.dead) }}
                                </small>
                            }
                        })}
                </p> {revoke(app, TeamChange::Unshare(what))}
            </li>
        }
    };
    view! {
        <section class="setting" hidden=move || data.read().shares.is_empty()>
            <h2>{text!(share.all)}</h2>
            <ul class="rows" aria-label=text!(share.all)>
                <Each each=move || data.read().shares.clone() key=Clone::clone children=row />
            </ul>
        </section>
    }
    .into_any()
}

fn revoke(app: AppState, change: TeamChange) -> impl IntoView {
    view! {
        <button class="button danger" on:click=move |_| change.clone().make(app)>
            {text!(connections.revoke)}
        </button>
    }
}

/// Returns the link.
#[server(input = Json)]
async fn invite(role: Role, #[server(default)] people: usize) -> Result<String, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(format!("{}/join/{}", request::site(), store.invite_several(&actor, role, people).await?))
}
