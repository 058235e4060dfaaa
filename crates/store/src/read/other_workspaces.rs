//! Links between a person's workspaces. They go by a note's id, and models do not follow them.

use domain::{NoteId, NoteLink, Result, text};
use sqlx::{query, query_scalar};

use crate::{change::Actor, db::Store};

const MAX_RESULTS: i64 = 20;

impl Store {
    /// Whether the note is in another of the person's workspaces.
    pub async fn is_elsewhere(&self, actor: &Actor, note: NoteId) -> Result<bool> {
        actor.must_be_person()?;
        let found = query_scalar!(
            r#"select exists (
                   select from members m, visible_notes(m.workspace_id, $2, false) where user_id = $2 and m.workspace_id <> $1 and id = $3
               ) as "found!""#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            note.as_str(),
        );
        Ok(found.fetch_one(&self.pool).await?)
    }

    /// The notes in the person's other workspaces that link to this one, each with its workspace's name.
    pub async fn backlinks_elsewhere(&self, actor: &Actor, note: NoteId) -> Result<Vec<(NoteLink, String)>> {
        actor.must_be_person()?;
        let rows = query!(
            r#"select n.id as "id!: NoteId", title as "title!", w.name
               from members m join workspaces w on w.id = m.workspace_id, visible_notes(w.id, $2, false) n
               where user_id = $2 and w.id <> $1 and trashed_at is null
                 and n.id in (select note_id from note_links where target_id is null and name_key = $3)
               order by updated_at desc limit $4"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            note.as_str(),
            MAX_RESULTS,
        );
        Ok(rows
            .fetch_all(&self.pool)
            .await?
            .into_iter()
            .map(|row| (NoteLink { id: row.id, title: row.title }, row.name))
            .collect())
    }

    /// The notes in the person's other workspaces whose titles have these words, each with its workspace's name.
    pub async fn suggest_elsewhere(&self, actor: &Actor, words: &str) -> Result<Vec<(NoteLink, String)>> {
        actor.must_be_person()?;
        let rows = query!(
            r#"select n.id as "id!: NoteId", title as "title!", w.name
               from members m join workspaces w on w.id = m.workspace_id, visible_notes(w.id, $2, false) n
               where user_id = $2 and w.id <> $1 and not is_scratch and trashed_at is null and $3 <> '' and strpos(folded_title, $3) > 0
               order by updated_at desc limit $4"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            text::fold(words.trim()),
            MAX_RESULTS,
        );
        Ok(rows
            .fetch_all(&self.pool)
            .await?
            .into_iter()
            .map(|row| (NoteLink { id: row.id, title: row.title }, row.name))
            .collect())
    }
}
