//! Optimistic updates: puts an edit into the data on screen before the server has answered.

use domain::{
    Board, Column, ColumnPlace, Hidden, NamedValue, NoteSummary, Placement, Property, PropertyEdit, PropertyKind,
    PropertyValue, Slot, Tag,
};

use super::edit::Edit;
use crate::sync::catalog::{Catalog, same_name};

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
            Self::SetChoice { note: id, property, choice, chosen } if *id == note.id => {
                let Some(definition) = catalog.properties.iter().find(|other| other.id == *property) else { return };
                let now = note.properties.iter().find(|named| named.name == definition.name).map(|named| &named.value);
                let value = with_choice(definition.kind, now, choice, *chosen, catalog);
                Self::SetValue(*id, *property, value).preview_note(note, catalog);
            }
            Self::UpdateProperty(id, PropertyEdit { name: Some(name), .. }) => {
                let old = catalog.properties.iter().find(|property| property.id == *id).map(|property| &property.name);
                let value = note.properties.iter_mut().find(|named| Some(&named.name) == old);
                _ = value.map(|named| named.name.clone_from(name));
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
            Self::DeleteColumn { id, move_to } => {
                let Some(index) = index_of(board, *id) else { return };
                for card in board.columns.remove(index).cards {
                    _ = move_to.map(|column| board.put(card, Slot { column, before: None }));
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
                    _ = edit.name.as_ref().map(|name| property.name.clone_from(name));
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

fn with_choice(
    kind: PropertyKind,
    now: Option<&PropertyValue>,
    choice: &str,
    chosen: bool,
    catalog: &Catalog,
) -> Option<PropertyValue> {
    if kind == PropertyKind::Person {
        let mut people = if let Some(PropertyValue::People(people)) = now { people.clone() } else { Vec::new() };
        people.retain(|person| person.id.as_str() != choice);
        let member = catalog.members.iter().find(|member| chosen && member.person.id.as_str() == choice);
        people.extend(member.map(|member| member.person.clone()));
        return (!people.is_empty()).then_some(PropertyValue::People(people));
    }
    let mut choices = if let Some(PropertyValue::Choices(choices)) = now { choices.clone() } else { Vec::new() };
    choices.retain(|other| other != choice);
    choices.extend(chosen.then(|| choice.to_owned()));
    (!choices.is_empty()).then_some(PropertyValue::Choices(choices))
}

/// The server picks a new tag's colour.
fn plain_tag(name: &str) -> Tag {
    Tag::new(name, "gray")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::fixtures::{board, card, column, layout};

    #[test]
    fn an_edit_shows_on_the_board_as_the_server_will_make_it() {
        let last = domain::ColumnEdit { place: Some(ColumnPlace::Last), ..Default::default() };
        let cases = [
            (
                Edit::Move(vec![card('a'), card('b')], Some(Slot { column: column(1), before: Some(card('d')) })),
                "|cabd",
            ),
            (Edit::Move(vec![card('c')], None), "ab|d"),
            (Edit::Trash(vec![card('b'), card('z')]), "a|cd"),
            (Edit::DeleteColumn { id: column(0), move_to: Some(column(1)) }, "cdab"),
            (Edit::UpdateColumn(column(0), last), "cd|ab"),
        ];
        for (edit, expected) in cases {
            let mut board = board("ab|cd");
            edit.preview_board(&mut board, &Catalog::default());
            assert_eq!(layout(&board), expected, "{edit:?}");
            assert!(board.columns.iter().all(|column| column.total == column.cards.len()), "{edit:?}");
        }
    }

    #[test]
    fn a_tag_that_a_note_has_in_another_case_is_not_doubled() {
        let (mut note, mut catalog) = (board("a").columns[0].cards[0].clone(), Catalog::default());
        note.tags.push(Tag::new("Work", "red"));
        catalog.tags.push((Tag::new("Work", "red"), 1));
        Edit::AddTags(vec![card('a')], vec!["work".into(), "new".into()]).preview_note(&mut note, &catalog);
        assert_eq!(note.tags, [Tag::new("new", "gray"), Tag::new("Work", "red")]);
    }
}
