//! Inserts and deletes comments, and notifies the people whom they concern.

use domain::{
    CommentId, Error, Limited, NoteId, NoticeKind, Problem, Result, Role, UserId, body, limits, mentions, text,
};
use sqlx::{query, query_scalar};

use super::{links, notices};
use crate::{
    change::{Change, Diff, NoteField},
    db::on_constraint,
    read::all_members,
};

/// Adds a comment. The caller has checked that the actor can reach the note.
pub(crate) async fn add(change: &mut Change<'_>, id: CommentId, note: NoteId, text: &str) -> Result<CommentId> {
    let text = checked(text)?;
    let others = query_scalar!(
        r#"with added as (insert into comments (id, note_id, user_id, text, surface) values ($1, $2, $3, $4, $5))
           select count(*) as "count!" from comments where note_id = $2 and not deleted"#,
        id.as_str(),
        note.as_str(),
        change.user(),
        text,
        change.actor.surface.label(),
    );
    let others = others.fetch_one(change.db()).await.map_err(on_constraint("comments_pkey", Error::Conflict))?;
    Limited::Items.check(others as usize + 1, limits::COMMENTS_PER_NOTE)?;
    change.record_note(note, NoteField::Comment(Diff::added(id)));
    links::bind_in_comment(change, note, &text).await?;
    notify_mentioned(change, note, id, &text).await?;
    let followers = query_scalar!(
        r#"select user_id as "user!: UserId" from comments where note_id = $1 and not deleted and user_id is not null
           union select unnest(choices) from property_values join properties on id = property_id where note_id = $1 and kind = 'person'"#,
        note.as_str(),
    );
    let followers = followers.fetch_all(change.db()).await?;
    notices::send(change, &followers, NoticeKind::Comment, note, Some(id)).await?;
    Ok(id)
}

pub(crate) async fn set_deleted(change: &mut Change<'_>, id: CommentId, deleted: bool) -> Result<()> {
    let (note, is_own) = find(change, id).await?;
    if !is_own && (change.actor.is_program() || change.role_of(change.actor.user).await? != Some(Role::Owner)) {
        return Err(Error::Forbidden);
    }
    if !deleted && !may_restore(change, note, id).await? {
        return Err(Error::Forbidden);
    }
    let changed = query!("update comments set deleted = $2 where id = $1 and deleted <> $2", id.as_str(), deleted);
    if changed.execute(change.db()).await?.rows_affected() > 0 {
        change.record_note(note, NoteField::Comment(if deleted { Diff::removed(id) } else { Diff::added(id) }));
    }
    Ok(())
}

/// Whoever deleted a comment may bring it back. So may an owner, unless its author withdrew it.
async fn may_restore(change: &mut Change<'_>, note: NoteId, id: CommentId) -> Result<bool> {
    let deletion = query!(
        r#"select c.user_id as "by: UserId", c.user_id = author.user_id as by_author
           from change_entries e join changes c using (workspace_id, number), comments author
           where subject_id = $1 and field = 'comment' and before = to_jsonb($2::text) and author.id = $2 and deleted
           order by number desc limit 1"#,
        note.as_str(),
        id.as_str(),
    );
    let Some(deletion) = deletion.fetch_optional(change.db()).await? else { return Ok(true) };
    Ok(deletion.by == Some(change.actor.user)
        || (deletion.by_author != Some(true)
            && !change.actor.is_program()
            && change.role_of(change.actor.user).await? == Some(Role::Owner)))
}

/// A comment's note, and whether the actor wrote the comment.
pub async fn find(change: &mut Change<'_>, id: CommentId) -> Result<(NoteId, bool)> {
    let row = query!(
        r#"select note_id as "note: NoteId", user_id as "user: UserId" from comments where id = $1"#,
        id.as_str()
    );
    let row = row.fetch_optional(change.db()).await?.ok_or(Error::NotFound)?;
    change.note(row.note).await?;
    Ok((row.note, row.user == Some(change.actor.user)))
}

pub async fn notify_mentioned(change: &mut Change<'_>, note: NoteId, id: CommentId, text: &str) -> Result<()> {
    let actor = change.actor;
    let members = all_members(change.db(), actor).await?;
    let mentioned = body::outside_code(text).into_iter().flat_map(|prose| mentions(prose, &members));
    let mentioned: Vec<_> = mentioned.flat_map(|(_, people)| people).collect();
    notices::send(change, &mentioned, NoticeKind::Mention, note, Some(id)).await
}

pub fn checked(comment: &str) -> Result<String> {
    let comment = text::storable(comment.trim()).replace("\r\n", "\n");
    Limited::Text.check(comment.chars().count(), limits::COMMENT)?;
    if comment.is_empty() { Err(Problem::Empty.into()) } else { Ok(comment) }
}
