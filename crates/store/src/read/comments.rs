//! A note's comments.

use domain::{Comment, CommentId, NoteId, Person, Result, Through, UserId};
use sqlx::{PgExecutor, query};

use crate::{change::Actor, db::Store};

impl Store {
    /// A note's comments, oldest first.
    pub async fn comments(&self, actor: &Actor, note: NoteId) -> Result<Vec<Comment>> {
        note_comments(&self.pool, actor, note).await
    }
}

pub(crate) async fn note_comments(db: impl PgExecutor<'_>, actor: &Actor, note: NoteId) -> Result<Vec<Comment>> {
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
