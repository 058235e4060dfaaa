//! A workspace's members and links, and the changes to them. None of those can be undone.

use domain::{Invitation, InvitationId, Member, Role, Share, Shared, UserId, WorkspaceId};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use serde::{Deserialize, Serialize};

use super::app_state::AppState;
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{platform::error::AppError, sync::edits::Step};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TeamChange {
    Create {
        id: WorkspaceId,
        name: String,
        columns: Vec<String>,
    },
    Rename(String),
    Leave,
    Delete,
    SetRole(UserId, Role),
    Transfer(UserId),
    Remove(UserId),
    /// With addresses, as they were typed.
    InviteByMail(Role, String),
    RevokeInvitation(InvitationId),
    Share(Shared),
    Unshare(Shared),
}

impl TeamChange {
    pub fn make(self, app: AppState) {
        let made = app.live.write(move |_| change_team(self.clone()));
        spawn_local(async move { _ = made.await.map(|()| app.edits.record(Step::Final)) });
    }
}

#[server(input = Json)]
pub async fn change_team(change: TeamChange) -> Result<(), AppError> {
    let (store, actor) = &request::signed_in()?;
    Ok(match change {
        TeamChange::Create { id, name, columns } => store.create_workspace(actor, id, &name, &columns).await,
        TeamChange::Rename(name) => store.rename_workspace(actor, &name).await,
        TeamChange::Leave => store.leave_workspace(actor).await,
        TeamChange::Delete => store.delete_workspace(actor).await,
        TeamChange::SetRole(user, role) => store.set_role(actor, user, role).await,
        TeamChange::Transfer(user) => store.transfer_ownership(actor, user).await,
        TeamChange::Remove(user) => store.remove_member(actor, user).await,
        TeamChange::InviteByMail(role, typed) => {
            let addresses = delivery::addresses(&typed)
                .map_err(|entry| domain::Error::from(domain::Problem::Argument(text!(team.bad_address, entry))))?;
            store.invite_by_mail(actor, role, &addresses).await
        }
        TeamChange::RevokeInvitation(id) => store.revoke_invitation(actor, id).await,
        TeamChange::Share(what) => store.share(actor, what).await.map(drop),
        TeamChange::Unshare(what) => store.unshare(actor, what).await,
    }?)
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Team {
    pub name: String,
    pub members: Vec<Member>,
    pub invitations: Vec<Invitation>,
    pub shares: Vec<Share>,
    /// The server's address.
    pub site: String,
    pub sends_mail: bool,
}

#[server(input = Json)]
pub async fn load_team() -> Result<Team, AppError> {
    let (store, actor) = request::signed_in()?;
    let (name, members, invitations, shares) = futures::try_join!(
        store.workspace_name(&actor),
        store.members(&actor),
        store.invitations(&actor),
        store.shares(&actor)
    )?;
    Ok(Team {
        name,
        members,
        invitations,
        shares,
        site: request::site(),
        sends_mail: request::api().hosting.mailer.is_some(),
    })
}
