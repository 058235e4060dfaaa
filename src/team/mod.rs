//! Workspaces and the people in them.

mod assign;
mod change;
mod inbox;
mod links;
mod members;
mod sharing;
mod switcher;

pub use assign::{assign_as_filtered, assignee_menu, member_item, my_cards};
use domain::{Invitation, Member, Role, Share};
pub use inbox::{InboxPage, read_on_opening};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};
pub use sharing::open_sharing;
pub use switcher::switcher;

use self::change::{TeamChange, change_team};
use crate::{
    app_state::AppState,
    fault::Fault,
    here,
    live::AFTER_LEAVING,
    loading::loaded,
    shell::PageHeader,
    ui::{Form, Question},
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Team {
    name: String,
    members: Vec<Member>,
    invitations: Vec<Invitation>,
    shares: Vec<Share>,
    /// The server's address.
    site: String,
}

#[component]
pub fn WorkspacePage() -> impl IntoView {
    let sections = |data| {
        (name_section(data), members::section(data), links::invitations(data), links::shares(data), ending(data))
            .into_any()
    };
    view! { <PageHeader title=text!(team.title) /> <div class="page">{loaded(|| (), |()| load_team(), sections)}</div> }
}

pub fn role_name(role: Role) -> String {
    match role {
        Role::Owner => text!(role.owner),
        Role::Editor => text!(role.editor),
        Role::Viewer => text!(role.viewer),
    }
}

fn name_section(data: RwSignal<Team>) -> AnyView {
    let app = AppState::get();
    let rename = move |_| {
        let form = Form {
            title: text!(team.rename),
            hint: String::new(),
            fields: vec![Question::text(text!(common.name), &data.read().name)],
            danger: None,
        };
        app.overlay.form(form, |answers| change_team(TeamChange::Rename(answers.concat())));
    };
    view! {
        <section class="setting">
            <h2>{text!(common.name)}</h2>
            <div class="controls">
                <span>{move || data.read().name.clone()}</span>
                {here::is_owner().then(|| view! { <button class="button" on:click=rename>{text!(common.rename)}</button> })}
            </div>
        </section>
    }
    .into_any()
}

fn ending(data: RwSignal<Team>) -> AnyView {
    let app = AppState::get();
    let end = move |change| async move {
        app.drafts.flush().await;
        change_team(change).await?;
        app.live.leave(Some(AFTER_LEAVING)).await;
        Ok(())
    };
    let leave = move |_| {
        let hint = text!(team.leave_hint, name = &data.read().name);
        app.overlay.form(
            Form { title: text!(team.leave), hint, fields: Vec::new(), danger: Some(text!(team.leave)) },
            move |_| end(TeamChange::Leave),
        );
    };
    let delete = move |_| {
        let (hint, fields) =
            (text!(team.delete_hint, name = &data.read().name), vec![Question::text(text!(team.type_name), "")]);
        let form = Form { title: text!(team.delete), hint, fields, danger: Some(text!(team.delete)) };
        app.overlay.form(form, move |answers| async move {
            match answers.concat().trim() == data.read_untracked().name {
                true => end(TeamChange::Delete).await,
                false => Err(Fault(domain::Problem::Argument(text!(team.wrong_name)).into())),
            }
        });
    };
    view! {
        <section class="setting">
            <div class="controls">
                <button class="button danger" hidden=move || data.read().members.len() == 1 on:click=leave>{text!(team.leave)}</button>
                {here::is_owner().then(|| view! { <button class="button danger" on:click=delete>{text!(team.delete)}</button> })}
            </div>
        </section>
    }
    .into_any()
}

#[server(input = Json)]
async fn load_team() -> Result<Team, Fault> {
    let (store, actor) = crate::server::signed_in()?;
    let (name, members, invitations, shares) = futures::try_join!(
        store.workspace_name(&actor),
        store.members(&actor),
        store.invitations(&actor),
        store.shares(&actor)
    )?;
    Ok(Team { name, members, invitations, shares, site: crate::server::site() })
}
