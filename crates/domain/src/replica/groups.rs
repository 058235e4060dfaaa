//! The groups of a table and the levels of the tree: the server's last answer, with the notes that have changed since.

use std::collections::{HashMap, HashSet};

use super::{
    matching::Reader,
    projection::sort,
    query::{Answer, Group, Query},
    rows::{NoteRow, Workspace},
};
use crate::{Field, NoteId, Order, PropertyValue, SortKey};

impl Workspace {
    /// A note that has come to a group is at its end, until the next answer. Without an answer, they hold what the replica does.
    pub fn groups(&self, query: &Query, answer: Option<&Answer>, reader: Reader) -> Vec<Group> {
        let mut groups = answer.map(|answer| answer.groups.clone()).unwrap_or_default();
        // A level that is unfolded offline has only the notes that happen to be here.
        let unlisted = groups.iter().filter(|group| group.ids.is_empty()).filter_map(|it| it.key.first()?.parse().ok());
        let unlisted: HashSet<NoteId> = unlisted.collect();
        let is_unsettled = |row: &&NoteRow| {
            answer.is_none_or(|answer| row.changed_at > answer.change)
                || row.parent.is_some_and(|parent| unlisted.contains(&parent))
        };
        let mut rows: Vec<_> = self.notes.values().map(|row| &**row).filter(is_unsettled).collect();
        if rows.is_empty() {
            return groups;
        }
        let by = if matches!(query, Query::Tree(_)) { SortKey::Title } else { SortKey::Created };
        sort(&mut rows, &Order { by, descending: false }, true);

        let mut unplaced: HashMap<_, _> = rows.iter().map(|row| (row.id, *row)).collect();
        for Group { key, ids, total, .. } in &mut groups {
            let listed = ids.len();
            ids.retain(|id| {
                let Some(row) = unplaced.get(id) else { return true };
                let stays = self.key_in(query, row, true, reader).as_ref() == Some(key);
                stays && unplaced.remove(id).is_some()
            });
            *total -= listed - ids.len();
        }
        let was_listed: HashSet<_> = (answer.iter().flat_map(|answer| &answer.groups).flat_map(|group| &group.ids))
            .filter(|id| unplaced.contains_key(id))
            .collect();
        for row in rows.into_iter().filter(|row| unplaced.contains_key(&row.id)) {
            let Some(key) = self.key_in(query, row, was_listed.contains(&row.id), reader) else { continue };
            let group = match groups.iter().position(|group| group.key == key) {
                Some(at) => &mut groups[at],
                None => groups.push_mut(Group { key, ..Group::default() }),
            };
            group.ids.push(row.id);
            group.total = group.total.max(group.ids.len());
        }
        groups.retain(|group| group.total > 0);
        groups
    }

    /// The key of a note's group, if the query shows the note. Where only the server can tell, its last word stands.
    fn key_in(&self, query: &Query, row: &NoteRow, was_listed: bool, reader: Reader) -> Option<Vec<String>> {
        let Query::Table(board, filters, _, group) = query else {
            return (!row.trashed && row.place.is_none()).then(|| Vec::from_iter(row.parent.map(|id| id.to_string())));
        };
        let is_here = self.is_on(row, *board, filters);
        let passes = self.passes(row, filters, reader).unwrap_or(was_listed || row.read_at == NoteRow::PENDING);
        let group = group.as_deref().map(Field::parse).filter(|field| field.can_group(&self.catalog));
        (!row.trashed && is_here && passes && (was_listed || self.has_words(row, &filters.search, reader)))
            .then(|| group.map(|field| self.values_of(row, &field)).unwrap_or_default())
    }

    /// The options, tags or ids that a note has for a field that groups. An unticked box is no value.
    pub fn values_of(&self, row: &NoteRow, field: &Field) -> Vec<String> {
        match field {
            Field::Column => Vec::from_iter(row.column().map(|id| id.to_string())),
            Field::Tags => row.tags.clone(),
            _ => {
                let value = self.catalog.property_of(field).and_then(|property| row.value(property.id));
                value.filter(|value| **value != PropertyValue::Checked(false)).map_or(Vec::new(), PropertyValue::items)
            }
        }
    }
}
