//! Comments on notes. Only its author changes one, and an owner may delete it too.

use domain::{
    Comment, CommentId, Error, Limited, NoteId, NoticeKind, Person, Problem, Result, Role, Through, UserId, limits,
    mentions, text,
};
use serde_json::{Value, json};
use sqlx::{PgExecutor, query, query_scalar};

use crate::{
    Actor, Store, Written,
    change::{Change, Subject, begin},
    inbox, workspaces,
};

/// The field under which the log has one come or go.
pub(crate) const FIELD: &str = "comment";

impl Store {
    /// The oldest first.
    pub async fn comments(&self, actor: &Actor, note: NoteId) -> Result<Vec<Comment>> {
        of_note(&self.pool, actor, note).await
    }

    pub async fn add_comment(&self, actor: &Actor, note: NoteId, text: &str) -> Result<Written<CommentId>> {
        let mut change = begin!(self, actor, "add_comment");
        change.live_note(note).await?;
        let id = add(&mut change, note, text).await?;
        change.commit(id).await
    }

    /// Tells only those whom it did not mention before.
    pub async fn edit_comment(&self, actor: &Actor, id: CommentId, text: &str) -> Result<Written<()>> {
        let (text, mut change) = (checked(text)?, begin!(self, actor, "edit_comment"));
        let (note, is_own) = find(&mut change, id).await?;
        if !is_own {
            return Err(Error::Forbidden);
        }
        query!("update comments set text = $2, edited = edited or text <> $2 where id = $1", id.as_str(), text)
            .execute(change.db())
            .await?;
        change.record(Subject::Note(note), "comment_text", Value::Null, json!(id));
        tell_mentioned(&mut change, note, id, &text).await?;
        change.commit(()).await
    }

    pub async fn delete_comment(&self, actor: &Actor, id: CommentId) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "delete_comment");
        set_deleted(&mut change, id, true).await?;
        change.commit(()).await
    }
}

pub(crate) async fn of_note(db: impl PgExecutor<'_>, actor: &Actor, note: NoteId) -> Result<Vec<Comment>> {
    let rows = query!(
        r#"select c.id as "id: CommentId", text, surface, c.created_at, edited,
                   u.id as "user?: UserId", u.name as "name?", u.email as "email?"
               from visible_notes($1, $2, $4) n join comments c on note_id = n.id left join users u on u.id = user_id
               where n.id = $3 and not deleted order by c.created_at"#,
        actor.workspace.as_str(),
        actor.user.as_str(),
        note.as_str(),
        actor.is_ai(),
    );
    let comments = rows.fetch_all(db).await?.into_iter().map(|row| Comment {
        id: row.id,
        author: row.user.map(|id| Person {
            id,
            name: row.name.unwrap_or_default(),
            email: row.email.unwrap_or_default(),
        }),
        through: Through::from_label(&row.surface),
        text: row.text,
        created_at: row.created_at,
        edited: row.edited,
    });
    Ok(comments.collect())
}

/// To a note that has been found.
pub(crate) async fn add(change: &mut Change<'_>, note: NoteId, text: &str) -> Result<CommentId> {
    let (id, text) = (CommentId::random(), checked(text)?);
    let others = query_scalar!(
        r#"with added as (insert into comments (id, note_id, user_id, text, surface) values ($1, $2, $3, $4, $5))
           select count(*) as "count!" from comments where note_id = $2 and not deleted"#,
        id.as_str(),
        note.as_str(),
        change.user(),
        text,
        change.actor.surface.label(),
    );
    Limited::Items.check(others.fetch_one(change.db()).await? as usize + 1, limits::COMMENTS_PER_NOTE)?;
    change.record(Subject::Note(note), FIELD, Value::Null, json!(id));
    tell_mentioned(change, note, id, &text).await?;
    let followers = query_scalar!(
        r#"select user_id as "user!: UserId" from comments where note_id = $1 and not deleted and user_id is not null
           union select unnest(choices) from property_values join properties on id = property_id where note_id = $1 and kind = 'person'"#,
        note.as_str(),
    );
    let followers = followers.fetch_all(change.db()).await?;
    inbox::tell(change, &followers, NoticeKind::Comment, note, Some(id)).await?;
    Ok(id)
}

pub(crate) async fn set_deleted(change: &mut Change<'_>, id: CommentId, deleted: bool) -> Result<()> {
    let (note, is_own) = find(change, id).await?;
    if !is_own && (change.actor.is_ai() || change.role_of(change.actor.user).await? != Some(Role::Owner)) {
        return Err(Error::Forbidden);
    }
    let changed = query!("update comments set deleted = $2 where id = $1 and deleted <> $2", id.as_str(), deleted);
    if changed.execute(change.db()).await?.rows_affected() > 0 {
        change.record(Subject::Note(note), FIELD, json!(deleted.then_some(id)), json!((!deleted).then_some(id)));
    }
    Ok(())
}

/// Its note, and whether the actor wrote it.
async fn find(change: &mut Change<'_>, id: CommentId) -> Result<(NoteId, bool)> {
    let row = query!(
        r#"select note_id as "note: NoteId", user_id as "user: UserId" from comments where id = $1"#,
        id.as_str()
    );
    let row = row.fetch_optional(change.db()).await?.ok_or(Error::NotFound)?;
    change.note(row.note).await?;
    Ok((row.note, row.user == Some(change.actor.user)))
}

async fn tell_mentioned(change: &mut Change<'_>, note: NoteId, id: CommentId, text: &str) -> Result<()> {
    let actor = change.actor;
    let members = workspaces::members(change.db(), actor).await?;
    let mentioned: Vec<_> = mentions(text, &members).into_iter().flat_map(|(_, people)| people).collect();
    inbox::tell(change, &mentioned, NoticeKind::Mention, note, Some(id)).await
}

fn checked(comment: &str) -> Result<String> {
    let comment = text::storable(comment.trim()).replace("\r\n", "\n");
    Limited::Text.check(comment.chars().count(), limits::COMMENT)?;
    if comment.is_empty() { Err(Problem::Empty.into()) } else { Ok(comment) }
}
