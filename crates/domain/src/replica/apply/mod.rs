//! What an edit does to a workspace, before the server has confirmed it.
//!
//! An edit may be applied to rows that already show it, which then stay as they are. What only the server can work out,
//! such as an undo or which notes a hidden board hides, comes with its patch.

mod boards;
mod details;
mod labels;
mod notes;

use std::sync::Arc;

use chrono::{DateTime, Utc};

use self::{
    boards::{new_column, update_column},
    labels::{add_tag, choose, set_value},
    notes::excerpt,
};
use super::rows::{Catalog, NoteRow, NoteText, Workspace, same_name};
use crate::{Creation, Edit, Hidden, Lower, NoteId, PropertyKind, PropertyValue, SavedView, Slot, UserId};

impl Workspace {
    pub fn apply(&mut self, edit: &Edit, author: UserId, now: DateTime<Utc>) {
        if let Edit::Batch(edits) = edit {
            return edits.iter().for_each(|edit| self.apply(edit, author, now));
        }
        self.apply_to_details(edit, author, now);
        if let Edit::AddComment(note, ..) = edit {
            self.change(*note, &|row| row.badges.0 += 1);
        }
        let touch = |this: &mut Self, ids: &[NoteId], change: &dyn Fn(&mut NoteRow)| {
            for &id in ids {
                this.change(id, &|row| {
                    change(row);
                    row.updated_at = now;
                });
            }
        };
        match edit {
            Edit::Create(creation) => self.create(creation, now),
            Edit::SaveText(save) => {
                touch(self, &[save.note], &|row| {
                    (row.title, row.excerpt) = (one_line(&save.title), excerpt(&save.body))
                });
                if let Some(text) = self.texts.get_mut(&save.note).filter(|text| text.version == save.version) {
                    *text = Arc::new(NoteText {
                        title: save.title.clone(),
                        body: save.body.clone(),
                        version: save.version,
                    });
                }
            }
            Edit::Move(ids, to) => ids.iter().for_each(|id| self.move_card(*id, *to, now)),
            Edit::Nest(ids, parent) => {
                for &id in ids {
                    _ = parent.map(|_| self.move_card(id, None, now));
                    self.change(id, &|row| row.parent = *parent);
                }
            }
            Edit::Favourite(id, is_favourite) => {
                self.favourites.retain(|other| other != id);
                self.favourites.extend(is_favourite.then_some(*id));
            }
            Edit::Rename(id, title) => touch(self, &[*id], &|row| row.title = one_line(title)),
            Edit::AddTags(ids, names) => {
                let names = self.define_tags(names);
                touch(self, ids, &|row| names.iter().for_each(|name| add_tag(row, name)));
            }
            Edit::RemoveTag(ids, name) => touch(self, ids, &|row| row.tags.retain(|tag| !same_name(tag, name))),
            Edit::Pin(ids, pinned) => ids.iter().for_each(|id| self.change(*id, &|row| row.pinned = *pinned)),
            Edit::Hide(ids, hidden) => {
                ids.iter().for_each(|id| self.change(*id, &|row| row.hidden = hidden.then_some(Hidden::Itself)));
            }
            Edit::Archive(ids, archived) => ids.iter().for_each(|id| self.change(*id, &|row| row.archived = *archived)),
            Edit::Schedule(ids, edit) => ids.iter().for_each(|id| self.change(*id, &|row| row.schedule.edit(edit))),
            Edit::OpenDaily(id, day) => {
                self.apply(&Edit::Create(Creation::titled(*id, day.to_string())), author, now);
                self.change(*id, &|row| (row.schedule.daily, row.trashed) = (Some(*day), false));
            }
            Edit::ArchiveColumn(id) => {
                let cards = self.ids_where(&|row| row.column() == Some(*id) && !row.trashed);
                cards.into_iter().for_each(|card| self.change(card, &|row| row.archived = true));
                // The replica may hold only some of them.
                _ = self.catalog_mut().column_mut(*id).map(|it| it.archived += std::mem::take(&mut it.total));
            }
            Edit::SetField(ids, wanted, value) => {
                let known =
                    self.catalog.properties.iter().find(|it| it.id == wanted.id || same_name(&it.name, &wanted.name));
                let id = known.map(|it| it.id).unwrap_or_else(|| {
                    insert_by_name(&mut self.catalog_mut().properties, wanted.clone(), |it| &it.name);
                    wanted.id
                });
                touch(self, ids, &|row| set_value(row, id, value.clone()));
            }
            Edit::SetValue(id, property, value) => {
                let value = match value.clone() {
                    Some(PropertyValue::People(people)) => {
                        Some(PropertyValue::Choices(people.iter().map(|person| person.id.to_string()).collect()))
                    }
                    other => other,
                };
                touch(self, &[*id], &|row| set_value(row, *property, value.clone()));
            }
            Edit::SetChoice { note, property, choice, chosen } => {
                let catalog = self.catalog.clone();
                touch(self, &[*note], &|row| {
                    _ = catalog.property(*property).map(|it| choose(row, it, choice, *chosen, &catalog))
                });
            }
            Edit::Assign { notes, user, assigned, property } => {
                let catalog = self.catalog.clone();
                let fields = || catalog.properties.iter().filter(|it| it.kind == PropertyKind::Person);
                let usual = fields().find(|field| field.name == *property).or(fields().next());
                let fields: Vec<_> = fields().filter(|field| !assigned || Some(*field) == usual).collect();
                touch(self, notes, &|row| {
                    fields.iter().for_each(|it| choose(row, it, user.as_str(), *assigned, &catalog))
                });
            }
            Edit::Trash(ids) => self.trash(ids.clone()),
            Edit::Restore(ids) => ids.iter().for_each(|id| self.change(*id, &|row| row.trashed = false)),
            Edit::Delete(id) => _ = self.notes.remove(id),
            Edit::EmptyTrashAsOf(_) => self.notes.retain(|_, row| !row.trashed),
            Edit::DiscardBlank(id) => {
                let is_blank = |row: &Arc<NoteRow>| {
                    row.title.is_empty() && row.updated_at == row.created_at && !row.has_board && !row.pinned
                };
                if self.notes.get(id).is_some_and(is_blank)
                    && self.notes.values().all(|row| row.parent != Some(*id))
                    && self.details.get(id).is_none_or(|it| it.comments.is_empty() && it.attachments.is_empty())
                {
                    self.trash(vec![*id]);
                    self.notes.remove(id);
                }
            }
            Edit::AddBoard(id, columns) => self.add_board(*id, columns),
            Edit::DeleteBoard(id) => {
                self.cards_on(*id).into_iter().for_each(|card| self.move_card(card, None, now));
                self.remove_board(*id);
                self.change(*id, &|row| row.has_board = false);
            }
            Edit::CreateColumn(id, board, name) if self.catalog.column(*id).is_none() => {
                let board = self.catalog_mut().boards.iter_mut().find(|it| it.link.id == *board);
                _ = board.map(|board| board.columns.push(new_column(*id, name)));
            }
            Edit::UpdateColumn(id, edit) => {
                self.catalog_mut().boards.iter_mut().for_each(|it| update_column(it, *id, edit))
            }
            Edit::DeleteColumn { id, move_to } => {
                let cards: Vec<_> = self.cards_in(*id).iter().map(|row| row.id).collect();
                cards
                    .into_iter()
                    .for_each(|card| self.place(card, move_to.map(|column| Slot { column, before: None }), now));
                self.catalog_mut().boards.iter_mut().for_each(|board| board.columns.retain(|column| column.id != *id));
            }
            Edit::Collapse(id, collapsed) => {
                self.collapsed.retain(|other| other != id);
                self.collapsed.extend(collapsed.then_some(*id));
            }
            Edit::UpdateTag { tag, name, color } => self.update_tag(tag, name.as_deref(), color.as_deref()),
            Edit::DeleteTag { tag, merge_into } => {
                self.retag(tag, merge_into.as_deref());
                self.catalog_mut().tags.retain(|(other, _)| other.name != *tag);
            }
            Edit::HideTag(name, hidden) => {
                self.catalog_mut()
                    .tags
                    .iter_mut()
                    .filter(|(tag, _)| tag.name == *name)
                    .for_each(|(tag, _)| tag.hidden = *hidden);
            }
            Edit::AddProperty(property) if self.catalog.property(property.id).is_none() => {
                insert_by_name(&mut self.catalog_mut().properties, property.clone(), |it| &it.name);
            }
            Edit::UpdateProperty(id, edit) => self.update_property(*id, edit),
            Edit::DeleteProperty(id) => self.catalog_mut().properties.retain(|property| property.id != *id),
            Edit::SaveView(view) => {
                let is_replaced =
                    |old: &SavedView| old.id == view.id || (&old.name, old.board) == (&view.name, view.board);
                self.catalog_mut().views.retain(|other| !is_replaced(other));
                insert_by_name(&mut self.catalog_mut().views, view.clone(), |it| &it.name);
            }
            Edit::DeleteView(id) => self.catalog_mut().views.retain(|view| view.id != *id),
            _ => {}
        }
    }

    /// Every change to a row goes through here, which keeps the catalog's counts in step.
    fn change(&mut self, id: NoteId, change: &dyn Fn(&mut NoteRow)) {
        let Some(before) = self.notes.get(&id).cloned() else { return };
        let mut after = NoteRow { changed_at: NoteRow::PENDING, ..NoteRow::clone(&before) };
        change(&mut after);
        if (before.column(), before.trashed, before.archived, &before.tags)
            != (after.column(), after.trashed, after.archived, &after.tags)
        {
            count(self.catalog_mut(), &before, -1);
            count(self.catalog_mut(), &after, 1);
        }
        self.notes.insert(id, Arc::new(after));
    }

    fn catalog_mut(&mut self) -> &mut Catalog {
        Arc::make_mut(&mut self.catalog)
    }

    fn ids_where(&self, is_wanted: &dyn Fn(&NoteRow) -> bool) -> Vec<NoteId> {
        self.notes.values().filter(|row| is_wanted(row)).map(|row| row.id).collect()
    }
}

fn count(catalog: &mut Catalog, row: &NoteRow, step: isize) {
    if !row.trashed {
        let column = row.column().and_then(|id| catalog.column_mut(id));
        let total = column.map(|column| if row.archived { &mut column.archived } else { &mut column.total });
        _ = total.map(|total| *total = total.saturating_add_signed(step));
        for (_, notes) in catalog.tags.iter_mut().filter(|(tag, _)| row.tags.contains(&tag.name)) {
            *notes = notes.saturating_add_signed(step);
        }
    }
}

fn insert_by_name<T>(items: &mut Vec<T>, item: T, name: fn(&T) -> &String) {
    let key = name(&item).lower();
    items.insert(items.iter().take_while(|other| name(other).lower() <= key).count(), item);
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
