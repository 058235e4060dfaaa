//! A board's data and selection.

use std::{collections::HashSet, sync::Arc};

use domain::{
    Board, BoardRef, Creation, Edit, Field, NoteId, NoteSummary, Order,
    replica::{NoteRow, Query, Workspace},
};
use futures::{FutureExt, future::LocalBoxFuture};
use leptos::prelude::*;

use crate::{
    platform::toasts::Toast,
    sync::replica::Rows,
    widgets::{
        app_state::AppState,
        assignees,
        cursor::Cursor,
        filters::Filtering,
        quick_add::{self, QUICK_ADD},
        selection_bar::select,
    },
};

/// The edit that moves cards, together with those that take them from one lane to another.
pub type Crossing = fn(BoardState, &[NoteId], Option<Edit>, [&str; 2]) -> Edit;

#[derive(Clone, PartialEq)]
pub struct BoardData {
    pub board: Board,
    pub filtering: Filtering,
}

#[derive(Clone, Copy)]
pub struct BoardState {
    pub data: Memo<Arc<BoardData>>,
    pub selected: RwSignal<Vec<NoteId>>,
    pub cursor: Cursor,
    pub app: AppState,
    /// Set by the lanes, whose code comes later.
    pub crossing: StoredValue<Option<Crossing>>,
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
        Some(Self { board, filtering })
    }
}

impl BoardState {
    pub fn new(data: Memo<Arc<BoardData>>, selected: RwSignal<Vec<NoteId>>) -> Self {
        let (cursor, app) = (Cursor::new(move || data.track()), AppState::get());
        let state =
            Self { data, selected, cursor, app, crossing: StoredValue::default(), added: StoredValue::default() };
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
        select(self.app, self.selected, &Vec::from_iter(ids));
    }

    /// The field that the board has lanes for, if it has.
    pub fn lane_field(self) -> Option<Field> {
        let field = self.app.url_state.view.read().group.clone()?;
        Some(field).filter(|field| *field != Field::Column && field.can_group(&self.app.catalog.read()))
    }

    /// The card gets what the view's filters ask for.
    pub fn add_card(self, mut card: Creation) -> LocalBoxFuture<'static, Option<()>> {
        let (app, filters) = (self.app, self.app.url_state.filters.get_untracked());
        self.added.try_update_value(|added| added.push((card.id, card.title.clone())));
        let create = move |code: quick_add::Code, card: Creation| {
            let (id, created) = (card.id, (code.create)(app, card));
            assignees::assign_as_filtered(app, id);
            created
        };
        let has_template = app.catalog.read_untracked().views.iter().any(|view| view.query.contains("template="));
        match QUICK_ADD.get() {
            Some(code) => create(code, card),
            None if filters.conditions.is_empty() && !has_template => {
                card.tags.extend(filters.tags);
                app.edits.outcome(Edit::Create(card)).map(|applied| applied.map(drop)).boxed_local()
            }
            None => async move { create(QUICK_ADD.demand().await?, card).await }.boxed_local(),
        }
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
