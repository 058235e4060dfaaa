//! Inserts a note with its tags, values and links.

use domain::{ColumnId, Creation, Error, NoteId, Problem, PropertyId, PropertyValue, Result, Slot};
use sqlx::query;

use super::{cards, files, links, note_tags, set_value::set_value, texts::Text, tree};
use crate::{
    change::{Change, Diff, NoteField},
    db::on_constraint,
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
    /// Only for a note that has no slot.
    pub parent: Option<NoteId>,
    pub template: Option<NoteId>,
    pub schedule: Vec<domain::ScheduleEdit>,
}

impl NewNote {
    /// A card at the bottom of a column.
    pub fn card(title: &str, column: ColumnId) -> Self {
        Self { title: title.to_owned(), slot: Some(Slot { column, before: None }), ..Self::default() }
    }
}

impl From<Creation> for NewNote {
    fn from(Creation { id, title, body, tags, slot, parent, values, template }: Creation) -> Self {
        Self { id: Some(id), title, body, tags, values, slot, parent, template, schedule: Vec::new() }
    }
}

pub(crate) async fn create(change: &mut Change<'_>, note: NewNote) -> Result<NoteId> {
    let id = note.id.unwrap_or_else(NoteId::random);
    let text = Text::checked(&note.title, &note.body).await?;
    let position = match note.slot {
        Some(slot) => Some(cards::reach(change, slot).await?.1),
        None => None,
    };
    let column = note.slot.map(|slot| slot.column);
    if let Some(parent) = note.parent {
        if column.is_some() {
            return Err(Problem::Argument("A card's place is its board, so it has no parent.".into()).into());
        }
        change.live_note(parent).await?;
        tree::check_room(change, &[], parent).await?;
    }
    change.record_note(id, NoteField::Version(Diff::added(1)));
    change.record_note(id, NoteField::Title(Diff::added(text.title.clone())));
    change.record_note(id, NoteField::Place(Diff::new(None, cards::logged_place(column, position.clone()))));
    change.record_note(id, NoteField::Parent(Diff::new(None, note.parent)));
    let tags = note_tags::resolve(change, &note.tags).await?;
    tags.iter().for_each(|tag| change.record_note(id, NoteField::Tag(Diff::added(*tag))));
    query!(
        "with note as (
             insert into notes (id, workspace_id, title, body, title_key, excerpt, folded_text, folded_title,
                                checked_items, check_items, column_id, position, moved_at, tag_ids, parent_id)
             values ($1, $2, $3, $4, $5, $6, $7, $12, $13, $14, $8, $9, case when $8::text is not null then now() end, $15, $16)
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
        note.parent as _,
    )
    .execute(change.db())
    .await
    .map_err(on_constraint("notes_pkey", Error::Conflict))?;
    for (property, value) in note.values {
        set_value(change, id, property, Some(value)).await?;
    }
    if text.body.contains("[[") {
        links::store(change.db(), id, &text.body, true).await?;
    }
    files::attach_linked(change, id, &text.body).await?;
    Ok(id)
}
