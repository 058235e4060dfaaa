//! Cells as text, and the edits that write into cells.

use std::collections::BTreeMap;

use domain::{
    BoardRef, Edit, Field, NoteId, NoteSummary, Property, PropertyEdit, PropertyId, PropertyKind, PropertyValue, Slot,
    ValueReader, limits,
    replica::{NoteRow, Workspace, same_name},
    split_names,
    spreadsheet::guarded,
};

use super::state::Column;
use crate::platform::{browser, names::value_text};

/// As a spreadsheet should have it.
pub fn text_of(note: &NoteSummary, column: &Column) -> String {
    let day = |at: chrono::DateTime<chrono::Utc>| {
        browser::local_day(&js_sys::Date::new(&(at.timestamp_millis() as f64).into()))
    };
    let value = column.property.as_ref().and_then(|it| note.properties.iter().find(|named| named.name == it.name));
    guarded(&match (&column.field, value.map(|named| &named.value)) {
        (Field::Title, _) => note.title.clone(),
        (Field::Column, _) => note.card.as_ref().map(|card| card.column_name.clone()).unwrap_or_default(),
        (Field::Tags, _) => Vec::from_iter(note.tags.iter().map(|tag| &*tag.name)).join(", "),
        (Field::Created, _) => day(note.created_at).unwrap_or_default().to_string(),
        (Field::Updated, _) => day(note.updated_at).unwrap_or_default().to_string(),
        (_, Some(number @ PropertyValue::Number(_))) => return value_text(number),
        (_, value) => value.map(ToString::to_string).unwrap_or_default(),
    })
}

/// Collects the edits of one paste, fill or clearing.
pub struct CellWriter<'a> {
    workspace: &'a Workspace,
    board: Option<BoardRef>,
    /// The properties that need more options, with those added.
    widened: BTreeMap<PropertyId, Property>,
    edits: Vec<Edit>,
}

impl<'a> CellWriter<'a> {
    /// `first` are the edits that make new rows.
    pub fn new(workspace: &'a Workspace, board: Option<BoardRef>, first: Vec<Edit>) -> Self {
        Self { workspace, board, widened: BTreeMap::new(), edits: first }
    }

    /// `None` if the text does not fit the column. An empty one clears the cell, but leaves a title and a card's column.
    pub fn write(
        &mut self,
        note: NoteId,
        column @ Column { field, property }: &Column,
        text: &str,
        reader: &ValueReader,
    ) -> Option<()> {
        let (text, row) = (text.trim(), self.row(note));
        match (field, property) {
            (Field::Title | Field::Column, _) if text.is_empty() => {}
            (Field::Title, _) => self.rename(note, Some(text).filter(|text| text.chars().count() <= limits::TITLE)?),
            (Field::Column, _) => {
                let catalog = &self.workspace.catalog;
                let own = row.and_then(|row| Some(catalog.column(row.column()?)?.0.id));
                let columns = &catalog.board(self.board.or(own).unwrap_or(BoardRef::Workspace))?.columns;
                self.place(note, columns.iter().find(|column| same_name(&column.name, text))?.id);
            }
            (Field::Tags, _) => {
                let tags = split_names(text, |name| self.workspace.catalog.tag(name).is_some());
                let fits =
                    tags.len() <= limits::TAGS_PER_NOTE && tags.iter().all(|it| it.chars().count() <= limits::NAME);
                fits.then(|| self.tag(note, tags))?;
            }
            (_, Some(property)) if text.is_empty() => self.set(note, property.id, None),
            (_, Some(property)) => {
                let mut property = self.widened.get(&property.id).unwrap_or(property).clone();
                let (id, value) = (property.id, reader.read(&property, text)?);
                let lacking = property.lacks(&value);
                if !lacking.is_empty() {
                    property.options.extend(lacking);
                    (property.options.len() <= limits::PROPERTIES).then(|| self.widened.insert(id, property))?;
                }
                self.set(note, id, Some(value));
            }
            _ if text.is_empty() => {}
            _ => (text_of(&self.workspace.summary(row?), column) == text).then_some(())?,
        }
        Some(())
    }

    /// Gives a note the value that another has.
    pub fn copy(&mut self, from: &NoteRow, to: NoteId, Column { field, property }: &Column) {
        match (field, property) {
            (Field::Title, _) => self.rename(to, &from.title),
            (Field::Column, _) => _ = from.column().map(|column| self.place(to, column)),
            (Field::Tags, _) => self.tag(to, from.tags.clone()),
            (_, Some(property)) => self.set(to, property.id, from.value(property.id).cloned()),
            _ => {}
        }
    }

    /// `None` if nothing would change.
    pub fn finish(self) -> Option<Edit> {
        let options = self.widened.into_iter().map(|(id, property)| {
            Edit::UpdateProperty(id, PropertyEdit { add_options: property.options, ..PropertyEdit::default() })
        });
        (!self.edits.is_empty()).then(|| Edit::Batch(options.chain(self.edits).collect()))
    }

    fn row(&self, note: NoteId) -> Option<&'a NoteRow> {
        self.workspace.notes.get(&note).map(|row| &**row)
    }

    fn rename(&mut self, note: NoteId, title: &str) {
        let is_new = self
            .edits
            .iter()
            .take_while(|edit| matches!(edit, Edit::Create(_)))
            .position(|edit| matches!(edit, Edit::Create(new) if new.id == note));
        match is_new.map(|at| &mut self.edits[at]) {
            Some(Edit::Create(new)) => title.clone_into(&mut new.title),
            _ if self.workspace.notes.get(&note).is_some_and(|row| row.title == title) => {}
            _ => self.edits.push(Edit::Rename(note, title.to_owned())),
        }
    }

    fn place(&mut self, note: NoteId, column: domain::ColumnId) {
        if self.row(note).and_then(NoteRow::column) != Some(column) {
            self.edits.push(Edit::Move(vec![note], Some(Slot { column, before: None })));
        }
    }

    fn tag(&mut self, note: NoteId, mut tags: Vec<String>) {
        let row = self.row(note);
        let lost = row.iter().flat_map(|row| &row.tags).filter(|old| tags.iter().all(|new| !same_name(new, old)));
        self.edits.extend(lost.map(|tag| Edit::RemoveTag(vec![note], tag.clone())));
        tags.retain(|tag| row.is_none_or(|row| !row.has_tag(tag)));
        self.edits.extend((!tags.is_empty()).then(|| Edit::AddTags(vec![note], tags)));
    }

    fn set(&mut self, note: NoteId, property: PropertyId, value: Option<PropertyValue>) {
        if self.row(note).is_none_or(|row| row.value(property) != value.as_ref()) {
            self.edits.push(Edit::SetValue(note, property, value));
        }
    }
}

/// Why a text did not fit a column.
pub fn expected(column: &Column) -> String {
    match (&column.field, column.kind()) {
        (Field::Column, _) => text!(table.no_column),
        (Field::Created | Field::Updated, _) => text!(table.read_only),
        (_, Some(PropertyKind::Number)) => text!(table.no_number),
        (_, Some(PropertyKind::Date)) => text!(table.no_date),
        (_, Some(PropertyKind::Checkbox)) => text!(table.no_tick),
        (_, Some(PropertyKind::Url)) => text!(table.no_address),
        (_, Some(PropertyKind::Person)) => text!(table.no_member),
        (_, Some(PropertyKind::Relation)) => text!(table.no_note),
        _ => text!(table.too_much),
    }
}
