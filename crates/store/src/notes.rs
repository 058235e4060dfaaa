//! Creating notes and setting their fields, and what every write asks of one.

use chrono::{DateTime, Utc};
use domain::{BoardRef, ColumnId, Error, Limited, NoteId, Problem, PropertyId, PropertyValue, Result, Slot, limits};
use serde_json::{Value, json};
use sqlx::{query, query_scalar};

use crate::{
    Actor, Store, Written, cards,
    change::{Change, Subject, begin},
    comments, files, links, on_constraint, property_values, tagging,
    texts::{self, Saving, Text},
};

#[derive(Clone, Debug, Default)]
pub struct NewNote {
    /// A browser chooses the id, to show the note before the server has answered.
    pub id: Option<NoteId>,
    pub title: String,
    pub body: String,
    pub tags: Vec<String>,
    pub values: Vec<(PropertyId, PropertyValue)>,
    pub slot: Option<Slot>,
}

/// Parts that are left empty stay as they are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NoteEdit {
    pub title: Option<String>,
    pub add_tags: Vec<String>,
    pub remove_tags: Vec<String>,
    /// `None` clears a value.
    pub values: Vec<(PropertyId, Option<PropertyValue>)>,
    pub pinned: Option<bool>,
    /// To add.
    pub comment: Option<String>,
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

    pub async fn create_notes(&self, actor: &Actor, notes: Vec<NewNote>) -> Result<Written<Vec<NoteId>>> {
        Limited::Items.check(notes.len(), limits::SELECTION)?;
        let mut change = begin!(self, actor, "create_notes");
        let mut ids = Vec::new();
        for note in notes {
            ids.push(create(&mut change, note).await?);
        }
        change.commit(ids).await
    }

    pub async fn update_notes(&self, actor: &Actor, ids: &[NoteId], edit: &NoteEdit) -> Result<Written<()>> {
        Limited::Items.check(ids.len(), limits::BULK)?;
        let mut change = begin!(self, actor, "update_notes");
        for &id in ids {
            let before = change.live_note(id).await?;
            if let Some(title) = edit.title.as_ref().filter(|title| **title != before.title) {
                let text = Text::checked(title, &change.body(id).await?)?;
                texts::save(&mut change, id, &before, &text, Saving::NewVersion).await?;
            }
            for (property, value) in &edit.values {
                property_values::set(&mut change, id, *property, value.clone()).await?;
            }
            if let Some(pinned) = edit.pinned {
                set_pinned(&mut change, id, pinned).await?;
            }
            if let Some(comment) = &edit.comment {
                comments::add(&mut change, id, comment).await?;
            }
            if !(edit.values.is_empty() && edit.add_tags.is_empty() && edit.remove_tags.is_empty()) {
                change.touch(id).await?;
            }
        }
        tagging::remove(&mut change, ids, &edit.remove_tags).await?;
        tagging::add(&mut change, ids, &edit.add_tags).await?;
        change.commit(()).await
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
    change.record(Subject::Note(id), "version", Value::Null, json!(1));
    change.record(Subject::Note(id), "title", Value::Null, json!(text.title));
    change.record(Subject::Note(id), "place", Value::Null, cards::place_value(column, position.as_deref()));
    let tags = tagging::resolve(change, &note.tags).await?;
    tags.iter().for_each(|tag| change.record(Subject::Note(id), "tag", Value::Null, json!(tag)));
    query!(
        "with note as (
             insert into notes (id, workspace_id, title, body, title_key, excerpt, folded_text, folded_title,
                                checked_items, check_items, column_id, position, moved_at, tag_ids)
             values ($1, $2, $3, $4, $5, $6, $7, $12, $13, $14, $8, $9, case when $8::text is not null then now() end, $15)
         ), tagged as (
             insert into note_tags select $1, unnest($15::text[])
         ), claimed as (
             update note_links set target_id = $1 where target_id is null and name_key = $5
               and (select workspace_id from notes where id = note_id) = $2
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
        &tags as _,
    )
    .execute(change.db())
    .await
    .map_err(on_constraint("notes_pkey", Error::Conflict))?;
    for (property, value) in note.values {
        property_values::set(change, id, property, Some(value)).await?;
    }
    if text.body.contains("[[") {
        links::store(change.db(), id, &text.body).await?;
    }
    files::adopt(change, id, &text.body).await?;
    Ok(id)
}

/// What a write needs to know of a note before changing it.
pub(crate) struct NoteState {
    pub title: String,
    pub version: i64,
    pub has_board: bool,
    pub column: Option<ColumnId>,
    pub position: Option<String>,
    pub moved_at: Option<DateTime<Utc>>,
    pub trashed: bool,
    /// Nobody has changed it for a little while.
    pub at_rest: bool,
}

impl Change<'_> {
    pub async fn note(&mut self, id: NoteId) -> Result<NoteState> {
        sqlx::query_as!(
            NoteState,
            r#"select title as "title!", version as "version!", has_board as "has_board!",
                      column_id as "column: ColumnId", position, moved_at, trashed_at is not null as "trashed!",
                      updated_at < now() - interval '15 seconds' as "at_rest!"
               from visible_notes($1, $2, $4) where id = $3"#,
            self.workspace(),
            self.user(),
            id.as_str(),
            self.for_ai,
        )
        .fetch_optional(self.db())
        .await?
        .ok_or(Error::NotFound)
    }

    /// For what a change of structure does to every note in it, hidden or not.
    pub async fn any_note(&mut self, id: NoteId) -> Result<NoteState> {
        let for_ai = std::mem::take(&mut self.for_ai);
        let note = self.note(id).await;
        self.for_ai = for_ai;
        note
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
