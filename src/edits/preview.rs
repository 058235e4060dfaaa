//! What an edit will look like, put into what is on screen before the server has answered.

use domain::{Board, Column, ColumnPlace, Hidden, NamedValue, NoteSummary, Placement, Property, Slot, Tag};

use super::Edit;
use crate::catalog::{Catalog, same_name};

impl Edit {
    pub fn preview_note(&self, note: &mut NoteSummary, catalog: &Catalog) {
        match self {
            Self::Move(ids, to) if ids.contains(&note.id) => {
                note.card = to.and_then(|slot| catalog.column(slot.column)).map(|(board, column)| Placement {
                    board: board.clone(),
                    column: column.id,
                    column_name: column.name.clone(),
                    finished: column.finished,
                    moved_at: note.updated_at,
                });
            }
            Self::AddTags(ids, names) if ids.contains(&note.id) => {
                note.tags.retain(|tag| !names.iter().any(|name| same_name(name, &tag.name)));
                note.tags
                    .extend(names.iter().map(|name| catalog.tag(name).cloned().unwrap_or_else(|| plain_tag(name))));
                note.tags.sort_by_key(|tag| tag.name.to_lowercase());
            }
            Self::RemoveTag(ids, name) if ids.contains(&note.id) => note.tags.retain(|tag| tag.name != *name),
            Self::Pin(ids, pinned) if ids.contains(&note.id) => note.pinned = *pinned,
            Self::Hide(ids, hidden) if ids.contains(&note.id) => note.hidden = hidden.then_some(Hidden::Itself),
            Self::Trash(ids) | Self::Restore(ids) if ids.contains(&note.id) => {
                note.trashed = matches!(self, Self::Trash(_))
            }
            Self::SetValue(id, property, value) if *id == note.id => {
                let Some(Property { name, .. }) = catalog.properties.iter().find(|other| other.id == *property) else {
                    return;
                };
                note.properties.retain(|named| named.name != *name);
                note.properties.extend(value.clone().map(|value| NamedValue { name: name.clone(), value }));
                note.properties.sort_by_key(|named| named.name.to_lowercase());
            }
            _ => {}
        }
    }

    pub fn preview_board(&self, board: &mut Board, catalog: &Catalog) {
        board.columns.iter_mut().flat_map(|column| &mut column.cards).for_each(|card| self.preview_note(card, catalog));
        let index_of = |board: &Board, id| board.columns.iter().position(|column| column.id == id);
        match self {
            Self::Move(ids, to) => {
                for card in ids.iter().filter_map(|id| board.take(*id)).collect::<Vec<_>>() {
                    _ = to.map(|slot| board.put(card, slot));
                }
            }
            Self::Trash(ids) => ids.iter().for_each(|id| _ = board.take(*id)),
            Self::CreateColumn(id, owner, name) if *owner == board.link.id => board.columns.push(Column {
                id: *id,
                name: name.clone(),
                finished: false,
                wip_limit: None,
                collapsed: false,
                total: 0,
                hidden: 0,
                cards: Vec::new(),
            }),
            Self::UpdateColumn(id, edit) => {
                let Some(index) = index_of(board, *id) else { return };
                let mut column = board.columns.remove(index);
                column.name = edit.name.clone().unwrap_or(column.name);
                column.finished = edit.finished.unwrap_or(column.finished);
                column.wip_limit = edit.wip_limit.or(column.wip_limit).filter(|limit| *limit > 0);
                let index = match edit.place {
                    Some(ColumnPlace::Before(next)) => index_of(board, next).unwrap_or(index),
                    Some(ColumnPlace::Last) => board.columns.len(),
                    None => index,
                };
                board.columns.insert(index, column);
            }
            Self::DeleteColumn { id, heir } => {
                let Some(index) = index_of(board, *id) else { return };
                for card in board.columns.remove(index).cards {
                    _ = heir.map(|column| board.put(card, Slot { column, before: None }));
                }
            }
            Self::Collapse(id, collapsed) => {
                _ = index_of(board, *id).map(|index| board.columns[index].collapsed = *collapsed)
            }
            _ => {}
        }
    }

    pub fn preview_properties(&self, properties: &mut Vec<Property>) {
        match self {
            Self::UpdateProperty(id, edit) => {
                for property in properties.iter_mut().filter(|property| property.id == *id) {
                    property.options.retain(|option| !edit.remove_options.contains(option));
                    property.options.extend(edit.add_options.clone());
                }
            }
            Self::DeleteProperty(id) => properties.retain(|property| property.id != *id),
            _ => {}
        }
    }

    pub fn preview_catalog(&self, catalog: &mut Catalog) {
        self.preview_properties(&mut catalog.properties);
        match self {
            Self::CreateColumn(..) | Self::UpdateColumn(..) | Self::DeleteColumn { .. } => {
                catalog.boards.iter_mut().for_each(|board| self.preview_board(board, &Catalog::default()));
            }
            Self::AddTags(ids, names) => {
                let new: Vec<_> = names.iter().filter(|name| catalog.tag(name).is_none()).collect();
                catalog.tags.extend(new.into_iter().map(|name| (plain_tag(name), ids.len())));
            }
            Self::UpdateTag { tag, name, color } => {
                for (tag, _) in catalog.tags.iter_mut().filter(|(other, _)| other.name == *tag) {
                    _ = name.as_ref().map(|name| tag.name.clone_from(name));
                    _ = color.as_ref().map(|color| tag.color.clone_from(color));
                }
            }
            Self::DeleteTag { tag, .. } => catalog.tags.retain(|(other, _)| other.name != *tag),
            Self::SaveView(view) => {
                catalog.views.retain(|other| other.id != view.id);
                catalog.views.push(view.clone());
                catalog.views.sort_by_key(|view| view.name.to_lowercase());
            }
            Self::DeleteView(id) => catalog.views.retain(|view| view.id != *id),
            _ => {}
        }
    }
}

/// The server picks a new tag's colour.
fn plain_tag(name: &str) -> Tag {
    Tag::new(name, "gray")
}
