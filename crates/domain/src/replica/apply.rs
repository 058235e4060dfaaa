//! What an edit does to a workspace, before the server has confirmed it.
//!
//! An edit may be applied to rows that already show it, which then stay as they are. What only the server can work out,
//! such as an undo or which notes a hidden board hides, comes with its patch.

use std::{collections::HashSet, sync::Arc};

use chrono::{DateTime, Utc};

use super::rows::{CardPlace, Catalog, Details, NoteRow, NoteText, Workspace, same_name};
use crate::{
    Board, BoardLink, BoardRef, Column, ColumnEdit, ColumnId, ColumnPlace, Comment, Creation, Edit, Hidden, Lower,
    NoteId, Property, PropertyEdit, PropertyId, PropertyKind, PropertyValue, SavedView, Slot, Tag, Through, UserId,
    position,
};

const EXCERPT: usize = 160;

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

    /// The part that no patch brings. It is also applied to the confirmed workspace, once the edit is confirmed.
    pub fn apply_to_details(&mut self, edit: &Edit, author: UserId, now: DateTime<Utc>) {
        let has = |details: &Details, id| details.comments.iter().any(|(comment, _)| comment.id == id);
        match edit {
            // Only the server knows the text that a template gives.
            Edit::Create(Creation { id, title, body, template: None, .. }) => {
                let text = || Arc::new(NoteText { title: title.clone(), body: body.clone(), version: 1 });
                self.texts.entry(*id).or_insert_with(text);
            }
            Edit::Batch(edits) => edits.iter().for_each(|edit| self.apply_to_details(edit, author, now)),
            // Its first version is blank, whoever made it.
            Edit::OpenDaily(id, day) => {
                self.apply_to_details(&Edit::Create(Creation::titled(*id, day.to_string())), author, now)
            }
            Edit::AddComment(note, id, text) => {
                let author =
                    self.catalog.members.iter().map(|member| &member.person).find(|it| it.id == author).cloned();
                let details = Arc::make_mut(self.details.entry(*note).or_default());
                let comment = Comment {
                    id: *id,
                    author,
                    through: Through::App,
                    text: text.trim().to_owned(),
                    created_at: now,
                    edited: false,
                };
                details.comments.extend((!has(details, *id)).then_some((comment, String::new())));
            }
            Edit::Reword(id, text) => {
                let comments =
                    self.details.values_mut().filter(|it| has(it, *id)).flat_map(|it| &mut Arc::make_mut(it).comments);
                for (comment, html) in comments.filter(|(comment, _)| comment.id == *id && comment.text != text.trim())
                {
                    (comment.text, comment.edited, *html) = (text.trim().to_owned(), true, String::new());
                }
            }
            Edit::DeleteComment(id) => {
                for details in self.details.values_mut().filter(|it| has(it, *id)) {
                    Arc::make_mut(details).comments.retain(|(comment, _)| comment.id != *id);
                }
            }
            Edit::RemoveFile(note, file) => {
                _ = self
                    .details
                    .get_mut(note)
                    .map(|it| Arc::make_mut(it).attachments.retain(|other| other.id != *file));
            }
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

    fn create(&mut self, Creation { id, title, body, tags, slot, parent, values, .. }: &Creation, now: DateTime<Utc>) {
        if self.notes.contains_key(id) {
            return;
        }
        let row = NoteRow {
            id: *id,
            title: one_line(title),
            excerpt: excerpt(body),
            version: 1,
            tags: Vec::new(),
            values: values.clone(),
            place: None,
            parent: *parent,
            badges: Default::default(),
            schedule: Default::default(),
            checklist: Default::default(),
            has_board: false,
            pinned: false,
            trashed: false,
            archived: false,
            hidden: None,
            created_at: now,
            updated_at: now,
            read_at: NoteRow::PENDING,
            changed_at: NoteRow::PENDING,
        };
        self.notes.insert(*id, Arc::new(row));
        let tags = self.define_tags(tags);
        self.change(*id, &|row| tags.iter().for_each(|name| add_tag(row, name)));
        self.place(*id, *slot, now);
    }

    fn place(&mut self, id: NoteId, to: Option<Slot>, now: DateTime<Utc>) {
        let to = to.map(|slot| {
            let cards = || self.notes.values().filter(|row| row.column() == Some(slot.column));
            let high = cards().find(|row| Some(row.id) == slot.before).map(|row| row.position());
            let above = cards().map(|row| row.position()).filter(|position| high.is_none_or(|high| *position < high));
            (slot.column, position::between(above.max(), high))
        });
        self.change(id, &|row| {
            let stays = row.column() == to.as_ref().map(|(column, _)| *column);
            let moved_at = row.place.as_ref().filter(|_| stays).map_or(now, |place| place.moved_at);
            row.place = to.clone().map(|(column, position)| CardPlace { column, position, moved_at });
            row.parent = row.parent.filter(|_| to.is_none());
            row.updated_at = if stays { row.updated_at } else { now };
        });
    }

    fn move_card(&mut self, id: NoteId, to: Option<Slot>, now: DateTime<Utc>) {
        self.change(id, &|row| row.archived &= row.column() == to.map(|slot| slot.column));
        self.place(id, to, now);
    }

    fn cards_on(&self, owner: NoteId) -> Vec<NoteId> {
        let columns = self.catalog.board(BoardRef::Note(owner)).into_iter().flat_map(|board| &board.columns);
        columns.flat_map(|column| self.cards_in(column.id)).map(|row| row.id).collect()
    }

    /// The notes under them and the cards of their boards go too.
    fn trash(&mut self, mut ids: Vec<NoteId>) {
        while !ids.is_empty() {
            ids.iter().for_each(|id| self.change(*id, &|row| row.trashed = true));
            let going: HashSet<_> = ids.iter().collect();
            let mut inside = self.ids_where(&|row| !row.trashed && row.parent.is_some_and(|it| going.contains(&it)));
            for &id in &ids {
                inside.extend(self.cards_on(id));
                self.remove_board(id);
            }
            ids = inside;
        }
    }

    fn add_board(&mut self, id: NoteId, columns: &[(ColumnId, String)]) {
        let Some(row) = self.notes.get(&id).filter(|row| !row.has_board).cloned() else { return };
        let outer = row.column().and_then(|column| self.catalog.column(column)).map(|(board, _)| (id, board.id));
        let board = Board {
            link: BoardLink { id: BoardRef::Note(id), title: row.title.clone() },
            columns: columns.iter().map(|(id, name)| new_column(*id, name)).collect(),
        };
        self.catalog_mut().nesting.extend(outer);
        insert_by_name(&mut self.catalog_mut().boards, board, |board| &board.link.title);
        self.change(id, &|row| row.has_board = true);
    }

    fn remove_board(&mut self, owner: NoteId) {
        if self.catalog.board(BoardRef::Note(owner)).is_some() {
            self.catalog_mut().boards.retain(|board| board.link.id != BoardRef::Note(owner));
            self.catalog_mut().views.retain(|view| view.board != Some(BoardRef::Note(owner)));
        }
    }

    /// Returns the names as the catalog spells them.
    fn define_tags(&mut self, names: &[String]) -> Vec<String> {
        let define = |name: &String| {
            let name = one_line(name);
            self.catalog.tag(&name).map(|tag| tag.name.clone()).unwrap_or_else(|| {
                let tag = Tag::new(&name, Tag::color_for(&name.lower()));
                insert_by_name(&mut self.catalog_mut().tags, (tag, 0), |(tag, _)| &tag.name);
                name
            })
        };
        names.iter().map(define).collect()
    }

    fn update_tag(&mut self, old: &str, name: Option<&str>, color: Option<&str>) {
        let Some(at) = self.catalog.tags.iter().position(|(tag, _)| tag.name == old) else { return };
        let (mut tag, count) = self.catalog_mut().tags.remove(at);
        (tag.name, tag.color) = (name.unwrap_or(old).to_owned(), color.map_or(tag.color, str::to_owned));
        if tag.name != old {
            self.retag(old, Some(&tag.name));
        }
        insert_by_name(&mut self.catalog_mut().tags, (tag, count), |(tag, _)| &tag.name);
    }

    fn retag(&mut self, old: &str, new: Option<&str>) {
        for id in self.ids_where(&|row| row.tags.iter().any(|tag| tag == old)) {
            self.change(id, &|row| {
                row.tags.retain(|tag| tag != old);
                _ = new.map(|name| add_tag(row, name));
            });
        }
    }

    fn update_property(&mut self, id: PropertyId, edit: &PropertyEdit) {
        let Some(at) = self.catalog.properties.iter().position(|property| property.id == id) else { return };
        let renamed = |option: &String| edit.renamed(option, same_name);
        let before = self.catalog_mut().properties.remove(at);
        let after = before.edited(edit, same_name);
        let (is_narrowed, options) = (!after.options.starts_with(&before.options), after.options.clone());
        insert_by_name(&mut self.catalog_mut().properties, after, |property| &property.name);
        for note in self.ids_where(&|row| is_narrowed && row.value(id).is_some()) {
            self.change(note, &|row| {
                let value = match row.value(id) {
                    Some(PropertyValue::Choices(all)) => {
                        let is_chosen =
                            |option: &&String| all.iter().filter_map(renamed).any(|it| same_name(&it, option));
                        Some(PropertyValue::Choices(options.iter().filter(is_chosen).cloned().collect()))
                    }
                    other => other.and_then(|value| renamed(&value.to_string())).map(PropertyValue::Text),
                };
                set_value(row, id, value);
            });
        }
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

fn add_tag(row: &mut NoteRow, name: &str) {
    if !row.has_tag(name) {
        insert_by_name(&mut row.tags, name.to_owned(), |tag| tag);
    }
}

fn set_value(row: &mut NoteRow, property: PropertyId, value: Option<PropertyValue>) {
    row.values.retain(|(other, _)| *other != property);
    row.values.extend(value.filter(|value| !value.to_string().is_empty()).map(|value| (property, value)));
}

/// Choices are kept in the order of the options or of the members. Notes are in the order in which they were chosen.
fn choose(row: &mut NoteRow, property: &Property, choice: &str, chosen: bool, catalog: &Catalog) {
    let mut choices = match property.kind {
        PropertyKind::Person => catalog.members.iter().map(|member| member.person.id.to_string()).collect(),
        PropertyKind::Relation => {
            let mut notes = row.value(property.id).map_or(Vec::new(), PropertyValue::items);
            notes.retain(|note| note != choice);
            notes.push(choice.to_owned());
            notes
        }
        _ => property.options.clone(),
    };
    let has =
        |option: &String| matches!(row.value(property.id), Some(PropertyValue::Choices(all)) if all.contains(option));
    choices.retain(|option| if same_name(option, choice) { chosen } else { has(option) });
    set_value(row, property.id, Some(PropertyValue::Choices(choices)));
}

fn new_column(id: ColumnId, name: &str) -> Column {
    let (name, cards) = (one_line(name), Vec::new());
    Column { id, name, finished: false, wip_limit: None, collapsed: false, total: 0, hidden: 0, archived: 0, cards }
}

fn update_column(board: &mut Board, id: ColumnId, edit: &ColumnEdit) {
    let index_of = |board: &Board, id| board.columns.iter().position(|column| column.id == id);
    let Some(index) = index_of(board, id) else { return };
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

fn insert_by_name<T>(items: &mut Vec<T>, item: T, name: fn(&T) -> &String) {
    let key = name(&item).lower();
    items.insert(items.iter().take_while(|other| name(other).lower() <= key).count(), item);
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A stand-in for the server's excerpt, which takes a Markdown parser.
fn excerpt(body: &str) -> String {
    let lines = body.lines().filter(|line| !line.starts_with("![")).flat_map(|line| line.chars().chain([' ']));
    one_line(&lines.take(EXCERPT).filter(|c| !"#*`[]".contains(*c)).collect::<String>())
}
