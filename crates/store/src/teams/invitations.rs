//! Links that let people into a workspace. Only a hash of each is kept.

use std::collections::BTreeSet;

use domain::{Error, Invitation, InvitationId, Limited, Offer, Problem, Result, Role, UserId, WorkspaceId, limits};
use sqlx::{PgTransaction, query, query_as, query_scalar};

use super::{members, workspaces::count_for};
use crate::{
    auth::{email::checked_email, passwords, rate_limit::Visitor},
    change::{Actor, Change, Surface},
    db::Store,
};

impl Store {
    /// For one person.
    pub async fn invite(&self, actor: &Actor, role: Role) -> Result<String> {
        self.invite_several(actor, role, 1).await
    }

    /// Returns the code. Owners are made from members, never invited.
    pub async fn invite_several(&self, actor: &Actor, role: Role, people: usize) -> Result<String> {
        Limited::Items.check(people, limits::MEMBERS)?;
        actor.must_be_person()?;
        Limited::Items.check(self.invitations(actor).await?.len() + 1, limits::INVITATIONS)?;
        let code = passwords::random_secret();
        let made = query!(
            "with expired as (delete from invitations where workspace_id = $2 and expires_at < now())
             insert into invitations select $1, workspace_id, user_id, $4, $5::text, now() + make_interval(days => $6), $7 from members
             where workspace_id = $2 and user_id = $3 and role = 'owner' and $5 <> 'owner' for share",
            InvitationId::random() as _,
            actor.workspace.as_str(),
            actor.user.as_str(),
            passwords::digest(&code),
            role as Role,
            limits::INVITATION_DAYS as i32,
            people.max(1) as i32,
        );
        if made.execute(&self.pool).await?.rows_affected() == 0 { Err(Error::Forbidden) } else { Ok(code) }
    }

    /// Queues one invitation for each address that is no member's, in place of any earlier one.
    pub async fn invite_by_mail(&self, actor: &Actor, role: Role, addresses: &[&str]) -> Result<()> {
        Limited::Items.check(self.invitations(actor).await?.len() + addresses.len(), limits::INVITATIONS)?;
        let members = self.members(actor).await?;
        let mut checked = addresses.iter().map(|it| checked_email(it)).collect::<Result<BTreeSet<_>>>()?;
        checked.retain(|address| members.iter().all(|it| !it.person.email.eq_ignore_ascii_case(address)));
        for address in checked {
            self.count_under(&format!("mailed invitation {}", actor.user), limits::INVITATIONS as i32).await?;
            query!(
                "with earlier as (delete from invitations where workspace_id = $3 and lower(sent_to) = lower($2)),
                      addressed as (update invitations set sent_to = $2 where code_hash = $1 returning id, user_id)
                 insert into deliveries (user_id, notification) select user_id, jsonb_build_object('invitation', id) from addressed",
                passwords::digest(&self.invite(actor, role).await?),
                address,
                actor.workspace.as_str(),
            )
            .execute(&self.pool)
            .await?;
        }
        Ok(())
    }

    /// Gives an invitation a new code. Returns its address, the code and what it offers, unless it has ended.
    pub async fn invitation_to_mail(&self, id: InvitationId) -> Result<Option<(String, String, Offer)>> {
        let code = passwords::random_secret();
        let address = query_scalar!(
            "update invitations set code_hash = $2 where id = $1 and expires_at > now() returning sent_to",
            id.as_str(),
            passwords::digest(&code),
        );
        let Some(address) = address.fetch_optional(&self.pool).await?.flatten() else { return Ok(None) };
        let offer = self.offer(&code, None, &Visitor::default()).await?;
        Ok(Some((address, code, offer)))
    }

    /// The invitations that have not expired. Only owners see any.
    pub async fn invitations(&self, actor: &Actor) -> Result<Vec<Invitation>> {
        let invitations = query_as!(
            Invitation,
            r#"select id as "id: InvitationId", role as "role: Role", expires_at, uses, sent_to from invitations
               where workspace_id = $1 and expires_at > now()
                 and exists (select from members where workspace_id = $1 and user_id = $2 and role = 'owner')
               order by expires_at"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
        );
        Ok(invitations.fetch_all(&self.pool).await?)
    }

    pub async fn revoke_invitation(&self, actor: &Actor, id: InvitationId) -> Result<()> {
        let mut change = self.begin_as_owner(actor, "revoke_invitation").await?;
        query!("delete from invitations where workspace_id = $1 and id = $2", change.workspace(), id.as_str())
            .execute(change.db())
            .await?;
        change.commit_unlogged().await
    }

    /// `reader` is whoever is signed in.
    pub async fn offer(&self, code: &str, reader: Option<UserId>, visitor: &Visitor) -> Result<Offer> {
        let offer = query_as!(
            Offer,
            r#"select w.name as workspace, u.name as from, role as "role: Role", is_admin or sign_up = 'open' as "admits!",
                   (select role from members where workspace_id = w.id and user_id = $2) as "held: Role"
               from invitations join workspaces w on w.id = workspace_id join users u on u.id = user_id, admissions
               where code_hash = $1 and expires_at > now() and ($2 = any(used_by)) is not true"#,
            passwords::digest(code),
            reader as _,
        );
        match offer.fetch_optional(&self.pool).await? {
            Some(offer) => Ok(offer),
            None => Err(self.wrong_secret(visitor, Problem::BadLink).await),
        }
    }

    /// Returns the person in their new workspace. Somebody who is in it already keeps the higher role.
    pub async fn accept_invitation(&self, actor: &Actor, code: &str, visitor: &Visitor) -> Result<Actor> {
        actor.must_be_person()?;
        self.offer(code, None, visitor).await?;
        join(self, self.pool.begin().await?, actor.user, code).await
    }
}

/// Spends one use of the invitation, and commits.
pub(crate) async fn join(
    store: &Store,
    mut transaction: PgTransaction<'static>,
    user: UserId,
    code: &str,
) -> Result<Actor> {
    let others = count_for(&mut transaction, user).await?;
    let invitation = query!(
        r#"update invitations i set uses = uses - 1, used_by = used_by || $2::text
           where code_hash = $1 and expires_at > now() and $2 <> all(used_by)
           returning workspace_id as "workspace: WorkspaceId", role as "role: Role",
               (select role from members where workspace_id = i.workspace_id and user_id = $2) as "held: Role""#,
        passwords::digest(code),
        user.as_str(),
    );
    let invitation = invitation.fetch_optional(&mut *transaction).await?.ok_or(Problem::BadLink)?;
    query!("delete from invitations where code_hash = $1 and uses = 0", passwords::digest(code))
        .execute(&mut *transaction)
        .await?;
    let actor = Actor::new(user, invitation.workspace, invitation.role, Surface::App);
    if let Some(held) = invitation.held {
        if !invitation.role.allows_more_than(held) {
            return Ok(Actor::new(user, invitation.workspace, held, Surface::App));
        }
        let mut change = Change::take_counter(store, transaction, &actor, Change::JOINING).await?;
        members::put(&mut change, user, Some(actor.role)).await?;
        change.commit(()).await?;
        return Ok(actor);
    }
    Limited::Items.check(others + 1, limits::WORKSPACES)?;
    query!(
        "insert into members (workspace_id, user_id, role) values ($1, $2, $3)",
        actor.workspace.as_str(),
        user.as_str(),
        actor.role as Role,
    )
    .execute(&mut *transaction)
    .await?;
    let mut change = Change::take_counter(store, transaction, &actor, Change::JOINING).await?;
    members::record_joining(&mut change).await?;
    change.commit(()).await?;
    Ok(actor)
}
