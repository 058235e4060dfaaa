//! Creating and pinning notes, and what every write asks of one.

use domain::{BoardRef, ColumnId, Error, Limited, NoteId, Problem, Result, Slot, limits};
use serde_json::{Value, json};
use sqlx::{query, query_scalar};

use crate::{
    Actor, Store, Written, cards,
    change::{Change, Subject, begin},
    files, links, on_constraint, tagging,
    texts::Text,
};

#[derive(Clone, Debug, Default)]
pub struct NewNote {
    /// A browser chooses the id, to show the note before the server has answered.
    pub id: Option<NoteId>,
    pub title: String,
    pub body: String,
    pub tags: Vec<String>,
    pub slot: Option<Slot>,
}

impl NewNote {
    /// A card at the bottom of a column.
    pub fn card(title: &str, column: ColumnId) -> Self {
        Self { title: title.to_owned(), slot: Some(Slot { column, before: None }), ..Self::default() }
    }
}

impl Store {
    pub async fn create_note(&self, actor: &Actor, note: NewNote) -> Result<Written<NoteId>> {
        let mut change = begin!(self, actor, "create_note");
        let id = create(&mut change, note).await?;
        change.commit(id).await
    }

    /// Pinned notes come first in the list.
    pub async fn pin_notes(&self, actor: &Actor, ids: &[NoteId], pinned: bool) -> Result<Written<()>> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        let mut change = begin!(self, actor, "pin_notes");
        for &id in ids {
            change.live_note(id).await?;
            set_pinned(&mut change, id, pinned).await?;
        }
        change.commit(()).await
    }
}

pub(crate) async fn set_pinned(change: &mut Change<'_>, id: NoteId, pinned: bool) -> Result<()> {
    let changed = query!("update notes set pinned = $2 where id = $1 and pinned <> $2", id.as_str(), pinned);
    if changed.execute(change.db()).await?.rows_affected() > 0 {
        change.record(Subject::Note(id), "pinned", json!(!pinned), json!(pinned));
    }
    Ok(())
}

pub(crate) async fn create(change: &mut Change<'_>, note: NewNote) -> Result<NoteId> {
    let id = note.id.unwrap_or_else(NoteId::random);
    let text = Text::checked(&note.title, &note.body)?;
    let position = match note.slot {
        Some(slot) => {
            change.column(slot.column).await?;
            Some(cards::free_position(change, slot).await?)
        }
        None => None,
    };
    let column = note.slot.map(|slot| slot.column);
    query!(
        "with note as (
             insert into notes (id, workspace_id, title, body, title_key, excerpt, folded_text, folded_title,
                                checked_items, check_items, column_id, position, moved_at)
             values ($1, $2, $3, $4, $5, $6, $7, $12, $13, $14, $8, $9, case when $8::text is not null then now() end)
         )
         insert into note_versions (note_id, first_version, version, title, body, user_id, surface)
         values ($1, 1, 1, $3, $4, $10, $11)",
        id.as_str(),
        change.workspace(),
        text.title,
        text.body,
        text.title_key,
        text.excerpt,
        text.folded,
        column as _,
        position,
        change.user(),
        change.actor.surface.label(),
        text.folded_title,
        text.checklist.done,
        text.checklist.total,
    )
    .execute(change.db())
    .await
    .map_err(on_constraint("notes_pkey", Error::Conflict))?;
    change.record(Subject::Note(id), "version", Value::Null, json!(1));
    change.record(Subject::Note(id), "title", Value::Null, json!(text.title));
    change.record(Subject::Note(id), "place", Value::Null, cards::place_value(column, position.as_deref()));
    tagging::add(change, &[id], &note.tags).await?;
    links::claim(change, id).await?;
    if !text.body.is_empty() {
        links::store(change.db(), id, &text.body).await?;
        files::adopt(change, id, &text.body).await?;
    }
    Ok(id)
}

/// What a write needs to know of a note before changing it.
pub(crate) struct NoteState {
    pub title: String,
    pub version: i64,
    pub has_board: bool,
    pub column: Option<ColumnId>,
    pub position: Option<String>,
    pub trashed: bool,
    /// Nobody has changed it for a little while.
    pub at_rest: bool,
}

impl Change<'_> {
    pub async fn note(&mut self, id: NoteId) -> Result<NoteState> {
        sqlx::query_as!(
            NoteState,
            r#"select title as "title!", version as "version!", has_board as "has_board!",
                      column_id as "column: ColumnId", position, trashed_at is not null as "trashed!",
                      updated_at < now() - interval '15 seconds' as "at_rest!"
               from visible_notes($1, $2) where id = $3"#,
            self.workspace(),
            self.user(),
            id.as_str(),
        )
        .fetch_optional(self.db())
        .await?
        .ok_or(Error::NotFound)
    }

    pub async fn live_note(&mut self, id: NoteId) -> Result<NoteState> {
        let note = self.note(id).await?;
        if note.trashed { Err(Problem::InTrash.into()) } else { Ok(note) }
    }

    /// Of a note that has already been found.
    pub async fn body(&mut self, id: NoteId) -> Result<String> {
        Ok(query_scalar!("select body from notes where id = $1", id.as_str()).fetch_one(self.db()).await?)
    }

    /// Checks that a board exists and is not in the trash.
    pub async fn live_board(&mut self, board: BoardRef) -> Result<()> {
        match board {
            BoardRef::Note(id) if !self.live_note(id).await?.has_board => Err(Error::NotFound),
            _ => Ok(()),
        }
    }

    pub async fn touch(&mut self, id: NoteId) -> Result<()> {
        query!("update notes set updated_at = now() where id = $1", id.as_str()).execute(self.db()).await?;
        Ok(())
    }
}
