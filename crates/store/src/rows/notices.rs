//! Puts notices in people's inboxes, and queues them for mail and push.

use domain::{CommentId, NoteId, NoticeKind, Result, UserId};
use sqlx::query_scalar;

use crate::{change::Change, db::Topic};

/// Notifies these people, except the actor. Nobody is notified twice of one comment, and any other notice of a note
/// replaces the last.
pub(crate) async fn send(
    change: &mut Change<'_>,
    people: &[UserId],
    kind: NoticeKind,
    note: NoteId,
    comment: Option<CommentId>,
) -> Result<()> {
    send_as(change, change.actor.user, people, kind, note, comment).await
}

pub(super) async fn send_as(
    change: &mut Change<'_>,
    author: UserId,
    people: &[UserId],
    kind: NoticeKind,
    note: NoteId,
    comment: Option<CommentId>,
) -> Result<()> {
    if people.is_empty() {
        return Ok(());
    }
    let told = query_scalar!(
        r#"with told as (
               insert into notices (workspace_id, user_id, kind, note_id, comment_id, author_id)
               select $1, user_id, $4, $5, $6, $2 from members where workspace_id = $1 and user_id = any($3) and user_id <> $2
               on conflict (note_id, user_id, comment_id) do update
               set id = default, kind = $4, author_id = $2, created_at = now(), is_read = false, is_late = false
               where excluded.comment_id is null returning user_id
           )
           select user_id as "user!: UserId" from told, queue_deliveries(user_id, $5, jsonb_build_object('notice', jsonb_build_object(
               'kind', initcap($4), 'is_late', false, 'author', (select name from users where id = $2),
               'text', (select left(text, 1000) from comments where id = $6),
               'note', (select jsonb_build_object('id', id, 'title', left(title, 200)) from notes where id = $5)
           )))"#,
        change.workspace(),
        author.as_str(),
        people as _,
        kind as NoticeKind,
        note.as_str(),
        comment as _,
    );
    told.fetch_all(change.db()).await?.into_iter().for_each(|user| change.notify_on_commit(Topic::Person(user), 0));
    Ok(())
}
