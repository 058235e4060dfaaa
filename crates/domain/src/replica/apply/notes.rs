//! Making, placing and trashing notes.

use std::{collections::HashSet, sync::Arc};

use chrono::{DateTime, Utc};

use super::{labels::add_tag, one_line};
use crate::{
    Creation, NoteId, Slot, position,
    replica::{CardPlace, NoteRow, Workspace},
};

const EXCERPT: usize = 160;

impl Workspace {
    pub(super) fn create(
        &mut self,
        Creation { id, title, body, tags, slot, parent, values, .. }: &Creation,
        now: DateTime<Utc>,
    ) {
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

    pub(super) fn place(&mut self, id: NoteId, to: Option<Slot>, now: DateTime<Utc>) {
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

    pub(super) fn move_card(&mut self, id: NoteId, to: Option<Slot>, now: DateTime<Utc>) {
        self.change(id, &|row| row.archived &= row.column() == to.map(|slot| slot.column));
        self.place(id, to, now);
    }

    /// The notes under them and the cards of their boards go too.
    pub(super) fn trash(&mut self, mut ids: Vec<NoteId>) {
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
}

/// A stand-in for the server's excerpt, which takes a Markdown parser.
pub(super) fn excerpt(body: &str) -> String {
    let lines = body.lines().filter(|line| !line.starts_with("![")).flat_map(|line| line.chars().chain([' ']));
    one_line(&lines.take(EXCERPT).filter(|c| !"#*`[]".contains(*c)).collect::<String>())
}
