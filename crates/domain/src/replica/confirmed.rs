//! What the server has confirmed. Patches and answers may arrive in any order, and an older row never replaces a newer.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::{
    query::{Answer, Found, Query},
    rows::{Catalog, LoadedNote, NoteRow, NoteText, Patch, Workspace},
};
use crate::{NoteId, limits};

/// Past this many rows, those that no view shows are let go.
const MOST_ROWS: usize = 20_000;

#[derive(Clone, Default)]
pub struct Replica {
    pub workspace: Workspace,
    /// Every change up to this one has been taken in.
    pub change: i64,
    /// The latest used last.
    pub queries: Vec<Remembered>,
    /// The rows that were read before this change have missed patches.
    pub reset_at: i64,
    /// The change at which each note was found deleted.
    gone: HashMap<NoteId, i64>,
    /// The change at which the details of each note, and those of all notes, were last outdated.
    outdated: HashMap<NoteId, i64>,
    all_outdated: i64,
}

#[derive(Clone)]
pub struct Remembered {
    pub query: Query,
    pub answer: Option<Arc<Answer>>,
    /// The last change that may have altered the answer.
    pub due: i64,
    /// The answer comes from the device, or has only a board's first cards. It shows until it has been fetched.
    pub is_provisional: bool,
}

impl Replica {
    pub fn new(change: i64, catalog: Catalog) -> Self {
        Self { change, workspace: Workspace { catalog: Arc::new(catalog), ..Workspace::default() }, ..Self::default() }
    }

    /// Returns false, and changes nothing, if changes lie between the replica and the patch.
    pub fn take_patch(&mut self, patch: Patch) -> bool {
        let Patch { from, to, reset, notes, gone, outdated, catalog, totals, tag_counts } = patch;
        if from > self.change || to <= self.change {
            return from <= self.change;
        }
        self.change = to;
        if reset {
            self.reset_at = to;
        }
        if reset || !gone.is_empty() {
            self.all_outdated = to;
        }
        if catalog.is_some() || !gone.is_empty() {
            self.queries.iter_mut().filter(|it| reset || !it.query.is_whole_board()).for_each(|it| it.due = to);
        }
        self.take_counts(catalog, totals, tag_counts);
        self.outdated.extend(outdated.into_iter().map(|id| (id, to)));
        for row in notes {
            let Workspace { notes, catalog, .. } = &self.workspace;
            // If the row was fetched ahead of this patch, what it was before is no longer known.
            let before = notes.get(&row.id).map(|held| &**held).filter(|held| held.read_at <= from);
            self.queries.iter_mut().filter(|it| it.query.depends_on(before, &row, catalog)).for_each(|it| it.due = to);
            self.take_row(NoteRow { changed_at: to, ..row }, to);
        }
        gone.into_iter().for_each(|id| self.forget_note(id, to));
        true
    }

    fn take_counts(
        &mut self,
        new: Option<Catalog>,
        totals: Vec<(crate::ColumnId, usize, usize)>,
        tags: Vec<(String, usize)>,
    ) {
        if let Some(new) = new {
            self.workspace.catalog = Arc::new(new);
        } else if !(totals.is_empty() && tags.is_empty()) {
            let catalog = Arc::make_mut(&mut self.workspace.catalog);
            for (id, total, archived) in totals {
                _ = catalog.column_mut(id).map(|column| (column.total, column.archived) = (total, archived));
            }
            for (name, count) in tags {
                _ = catalog.tags.iter_mut().find(|(tag, _)| tag.name == name).map(|entry| entry.1 = count);
            }
        }
    }

    /// Notes a query as the latest used. Call it before the query is sent, so that patches meanwhile count against it.
    pub fn remember(&mut self, query: &Query) -> &mut Remembered {
        let known = self.queries.iter().position(|it| it.query == *query).map(|at| self.queries.remove(at));
        // Each unfolding is a query of its own, and those would crowd out the views.
        self.queries.retain(|it| !matches!((&it.query, query), (Query::Tree(_), Query::Tree(_))));
        self.queries.drain(..(self.queries.len() + 1).saturating_sub(limits::DEVICE_VIEWS));
        let new = || Remembered { query: query.clone(), answer: None, due: 0, is_provisional: false };
        self.queries.push_mut(known.unwrap_or_else(new))
    }

    pub fn remembered(&self, query: &Query) -> Option<&Remembered> {
        self.queries.iter().find(|it| it.query == *query)
    }

    pub fn answer(&self, query: &Query) -> Option<&Answer> {
        self.remembered(query)?.answer.as_deref()
    }

    /// Whether the query should be sent.
    pub fn is_due(&self, query: &Query) -> bool {
        let is_current =
            |it: &Remembered| !it.is_provisional && it.answer.as_ref().is_some_and(|own| own.change >= it.due);
        !self.remembered(query).is_some_and(is_current)
    }

    /// Whether patches have kept its rows current, so that its ids are enough.
    pub fn holds_rows_of(&self, query: &Query) -> bool {
        self.remembered(query).is_some_and(|it| !it.is_provisional)
            && self.answer(query).is_some_and(|answer| answer.change >= self.reset_at)
    }

    /// Returns false, and keeps the earlier answer, if this one names a note that the replica does not hold.
    pub fn take_answer(&mut self, query: &Query, Found { answer, rows }: Found) -> bool {
        let has_rows = !rows.is_empty();
        rows.into_iter().for_each(|row| self.take_row(row, answer.change));
        let is_held = |id| self.workspace.notes.contains_key(id) || self.gone.contains_key(id);
        if !has_rows && !answer.ids.iter().all(is_held) {
            return false;
        }
        if let (Query::Board(board, _), true) = (query, query.is_whole_board()) {
            self.drop_strays(*board, &answer);
        }
        if self.answer(query).is_none_or(|earlier| earlier.change <= answer.change) {
            let remembered = self.remember(query);
            (remembered.answer, remembered.is_provisional) = (Some(Arc::new(answer)), false);
        }
        true
    }

    /// Lets go of the rows that would show on a board though the server has not named them. They have missed a patch.
    fn drop_strays(&mut self, board: crate::BoardRef, answer: &Answer) {
        let (named, catalog): (HashSet<_>, _) = (answer.ids.iter().collect(), self.workspace.catalog.clone());
        let Some(board) = catalog.board(board) else { return };
        self.workspace.notes.retain(|id, row| {
            let is_beyond =
                |rest: &super::query::ColumnRest| Some(rest.column) == row.column() && row.position() > &*rest.after;
            named.contains(id)
                || row.trashed
                || row.archived
                || row.read_at >= answer.change
                || row.column().is_none_or(|column| board.column(column).is_none())
                || answer.rests.iter().any(is_beyond)
        });
    }

    pub fn take_note(&mut self, LoadedNote { row, text, details, family }: LoadedNote) {
        let id = row.id;
        family.into_iter().chain([row]).for_each(|row| self.take_row(row, details.change));
        _ = text.map(|text| self.take_text(id, text));
        if self.workspace.details.get(&id).is_none_or(|held| held.change <= details.change) {
            self.workspace.details.insert(id, Arc::new(details));
        }
    }

    pub fn take_text(&mut self, id: NoteId, text: NoteText) {
        if self.workspace.texts.get(&id).is_none_or(|held| held.version < text.version) {
            self.workspace.texts.insert(id, Arc::new(text));
        }
    }

    /// The last change that may have altered a note's text or details.
    pub fn note_due(&self, id: NoteId) -> i64 {
        self.outdated.get(&id).map_or(self.all_outdated, |own| self.all_outdated.max(*own))
    }

    /// `read_at` is a change that the row is at least as new as.
    pub fn take_row(&mut self, row: NoteRow, read_at: i64) {
        if self.gone.get(&row.id).is_some_and(|gone_at| *gone_at >= read_at) {
            return;
        }
        let held = self.workspace.notes.get(&row.id);
        let changed_at = held.map_or(0, |held| held.changed_at).max(row.changed_at);
        let row = match held {
            Some(held) if held.read_at > read_at => NoteRow { changed_at, ..NoteRow::clone(held) },
            _ => NoteRow { read_at, changed_at, ..row },
        };
        self.workspace.notes.insert(row.id, Arc::new(row));
    }

    /// Whether a note's row has yet to be fetched, or has missed a patch.
    pub fn lacks(&self, id: NoteId) -> bool {
        self.workspace.notes.get(&id).map_or_else(|| !self.gone.contains_key(&id), |row| row.read_at < self.reset_at)
    }

    pub fn is_gone(&self, id: NoteId) -> bool {
        self.gone.contains_key(&id) && !self.workspace.notes.contains_key(&id)
    }

    /// For a note that did not exist at the change `at`.
    pub fn forget_note(&mut self, id: NoteId, at: i64) {
        let Workspace { notes, texts, details, .. } = &mut self.workspace;
        if notes.get(&id).is_none_or(|held| held.read_at <= at) {
            (_, _, _) = (notes.remove(&id), texts.remove(&id), details.remove(&id));
            self.gone.insert(id, at);
        }
    }

    /// Keeps memory bounded, however long a tab stays open. `open` is the note that is on screen.
    pub fn prune(&mut self, open: Option<NoteId>) {
        let Workspace { notes, texts, details, .. } = &mut self.workspace;
        if texts.len() > limits::DEVICE_TEXTS {
            // A note that was opened counts as newer than any that was only fetched ahead.
            let age = |id: &NoteId| {
                let updated = notes.get(id).map(|row| row.updated_at.timestamp());
                (Some(*id) == open, details.get(id).map(|it| it.change), updated)
            };
            for _ in limits::DEVICE_TEXTS..texts.len() {
                _ = texts.keys().copied().min_by_key(age).map(|id| texts.remove(&id));
            }
            details.retain(|id, _| texts.contains_key(id));
        }
        if notes.len() > MOST_ROWS {
            let named = self.queries.iter().flat_map(|it| it.answer.iter().flat_map(|answer| &answer.ids));
            let named: HashSet<_> = named.collect();
            notes.retain(|id, _| named.contains(id) || texts.contains_key(id));
            // Whatever patches had added to a view is gone too.
            self.queries.iter_mut().for_each(|it| it.is_provisional = true);
        }
    }
}
