//! A board's data and selection.

use std::{collections::HashSet, sync::Arc};

use domain::{
    Board, BoardLink, BoardRef, ColumnId, Creation, Edit, NoteId, NoteSummary, Order, Slot, limits,
    replica::{NoteRow, Query, Workspace},
};
use futures::{FutureExt, future::LocalBoxFuture};
use leptos::prelude::*;

use crate::{
    platform::toasts::Toast,
    sync::replica::Rows,
    widgets::{app_state::AppState, assignees, cursor::Cursor, filters::Filtering, new_note::titled},
};

#[derive(Clone, PartialEq)]
pub struct BoardData {
    pub board: Board,
    /// The boards that lead here, the outermost first.
    pub trail: Vec<BoardLink>,
    pub filtering: Filtering,
}

#[derive(Clone, Copy)]
pub struct BoardState {
    pub data: Memo<Arc<BoardData>>,
    pub selected: RwSignal<Vec<NoteId>>,
    pub cursor: Cursor,
    pub app: AppState,
    /// Cards added here, until it is known whether the filters let them through.
    added: StoredValue<Vec<(NoteId, String)>>,
}

impl BoardData {
    /// `None` while it is worth waiting for the server, which it is not once `is_stuck`.
    pub fn of(rows: Rows, id: BoardRef, query: &Query, order: &Order, is_stuck: bool) -> Option<Self> {
        let (shown, confirmed, reader) = (rows.shown.read(), rows.confirmed.read(), rows.reader);
        let (answer, filters, whole) = (confirmed.answer(query), query.filters(), Query::whole_board(id));
        let is_empty = |board: &Board| board.pending_total() + board.finished_total() == 0;
        let has_all_cards = confirmed.answer(&whole).is_some_and(|answer| answer.rests.is_empty())
            || confirmed.workspace.catalog.board(id).is_none_or(is_empty);
        let can_test = || shown.can_test(filters, reader);
        let can_tell = || has_all_cards && filters.search.is_empty() && !filters.shows_archive() && can_test();
        if answer.is_none() && !is_stuck && !can_tell() {
            return None;
        }
        let mut board = shown.board(id, filters, answer, reader)?;
        board.sort(order, &shown.catalog.properties);
        let (cards, _) = shown.rows_of(&whole, None, reader);
        let mut names: HashSet<_> = cards.iter().flat_map(|row| &row.tags).collect();
        names.extend(answer.iter().flat_map(|answer| &answer.tags));
        let Workspace { catalog, .. } = &*shown;
        let tags = catalog.tags.iter().map(|(tag, _)| tag).filter(|tag| names.contains(&tag.name)).cloned().collect();
        let filtering = Filtering::new(tags, answer, is_stuck && !can_tell(), can_test);
        Some(Self { board, trail: catalog.trail(id), filtering })
    }
}

impl BoardState {
    pub fn new(data: Memo<Arc<BoardData>>, selected: RwSignal<Vec<NoteId>>) -> Self {
        let (cursor, app) = (Cursor::new(move || data.track()), AppState::get());
        let state = Self { data, selected, cursor, app, added: StoredValue::default() };
        app.screen.notes.set(Some(Signal::derive(move || data.read().board.cards().map(|card| card.id).collect())));
        Effect::new(move || {
            data.track();
            untrack(|| state.deselect_absent());
        });
        Effect::new(move || {
            app.rows.shown.track();
            untrack(|| state.mention_hidden_additions());
        });
        state
    }

    /// In board order.
    pub fn cards(self, ids: &[NoteId]) -> Vec<NoteSummary> {
        self.data.read_untracked().board.cards().filter(|card| ids.contains(&card.id)).cloned().collect()
    }

    /// What acting on a card acts on: the whole selection, if the card is in it. In board order.
    pub fn with_selection(self, id: NoteId) -> Vec<NoteId> {
        let selected = self.selected.get_untracked();
        if selected.contains(&id) { self.cards(&selected).iter().map(|card| card.id).collect() } else { vec![id] }
    }

    pub fn toggle(self, id: NoteId) {
        match self.selected.with_untracked(|selected| selected.contains(&id)) {
            true => self.selected.write().retain(|other| *other != id),
            false => self.select([id]),
        }
    }

    pub fn select(self, ids: impl IntoIterator<Item = NoteId>) {
        let mut selected = self.selected.get_untracked();
        ids.into_iter().for_each(|id| selected.extend(Some(id).filter(|id| !selected.contains(id))));
        if selected.len() > limits::SELECTION {
            selected.truncate(limits::SELECTION);
            self.app.toasts.error(text!(board.selection_full, limit = limits::SELECTION));
        }
        self.selected.set(selected);
    }

    pub fn add_card(self, column: ColumnId, title: String) -> LocalBoxFuture<'static, Option<()>> {
        let (tags, slot) = (self.app.url_state.filters.get_untracked().tags, Some(Slot { column, before: None }));
        let creation = Creation { tags, slot, ..titled(title) };
        let id = creation.id;
        self.added.write_value().push((id, creation.title.clone()));
        let created = self.app.edits.outcome(Edit::Create(creation));
        assignees::assign_as_filtered(self.app, id);
        created.map(|applied| applied.map(drop)).boxed_local()
    }

    fn deselect_absent(self) {
        let showing: Vec<_> = self.cards(&self.selected.get()).iter().map(|card| card.id).collect();
        if showing.len() != self.selected.read().len() {
            self.selected.set(showing);
        }
    }

    fn mention_hidden_additions(self) {
        let AppState { url_state, rows, toasts, .. } = self.app;
        self.added.write_value().retain(|&(id, ref name)| {
            let (board, shown) = (&self.data.read().board, rows.shown.read());
            let is_on_board =
                |row: &&Arc<NoteRow>| !row.trashed && row.column().is_some_and(|it| board.column(it).is_some());
            let Some(row) = shown.notes.get(&id).filter(is_on_board) else { return false };
            let query = Query::Board(board.link.id, url_state.filters.get());
            let is_decided = row.read_at != NoteRow::PENDING && !rows.confirmed.read().is_due(&query);
            if board.locate(id).is_some() || !(is_decided || rows.live.is_held_up()) {
                return !is_decided;
            }
            toasts.show(Toast {
                text: text!(board.added_out_of_view, name),
                action: Some((text!(common.open), Arc::new(move || url_state.open_note(Some(id))))),
                ..Toast::default()
            });
            false
        });
    }
}
