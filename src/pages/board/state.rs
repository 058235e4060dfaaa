//! A board's data and selection.

use std::sync::Arc;

use chrono::DateTime;
use domain::{Board, BoardLink, BoardRef, ColumnId, NoteId, NoteSummary, Slot, ViewFilters, limits};
use futures::{FutureExt, future::LocalBoxFuture};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{error::AppError, toasts::Toast},
    sync::pending_notes::PendingNote,
    widgets::{app_state::AppState, assignees, cursor::Cursor, filters::Filtering},
};

/// How many cards are drawn at a time, over all the columns.
const CARDS_PER_FRAME: usize = 40;
/// Enough of each column to fill a screen.
const DRAWN_AT_ONCE: usize = 25;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct BoardData {
    pub board: Board,
    /// The boards that lead here, the outermost first.
    pub trail: Vec<BoardLink>,
    pub filtering: Filtering,
}

#[derive(Clone, Copy)]
pub struct BoardState {
    pub data: RwSignal<BoardData>,
    pub selected: RwSignal<Vec<NoteId>>,
    /// How many cards of each column are drawn so far.
    pub drawn: RwSignal<usize>,
    pub cursor: Cursor,
    pub app: AppState,
    /// Cards added here, until a load shows whether the filters let them through.
    added: StoredValue<Vec<(NoteId, String)>>,
}

impl BoardState {
    pub fn new(data: RwSignal<BoardData>, selected: RwSignal<Vec<NoteId>>) -> Self {
        let state = Self {
            data,
            selected,
            drawn: RwSignal::new(DRAWN_AT_ONCE),
            cursor: Cursor::new(move || data.track()),
            app: AppState::get(),
            added: StoredValue::default(),
        };
        state.app.edits.show_in(data, |data, edit, catalog| edit.preview_board(&mut data.board, catalog));
        Effect::new(move || {
            data.track();
            untrack(|| state.deselect_absent());
            untrack(|| state.mention_hidden_additions());
        });
        state.draw_by_degrees();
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
        let slot = Slot { column, before: None };
        let creation = PendingNote::new(title, self.app.url_state.filters.get_untracked().tags, Some(slot));
        let id = creation.id;
        self.added.write_value().push((id, creation.title.clone()));
        self.data.update(|data| data.board.put(creation.summary(), slot));
        let forget = move || self.added.try_update_value(|added| added.retain(|(other, _)| *other != id));
        let created = creation.send(self.app.edits);
        assignees::assign_as_filtered(self.app, id);
        created.inspect(move |created| _ = created.or_else(forget)).boxed_local()
    }

    fn deselect_absent(self) {
        let showing: Vec<_> = self.cards(&self.selected.get()).iter().map(|card| card.id).collect();
        if showing.len() != self.selected.read().len() {
            self.selected.set(showing);
        }
    }

    fn mention_hidden_additions(self) {
        let AppState { url_state, live, toasts, .. } = self.app;
        self.added.write_value().retain(|&(id, ref name)| {
            match self.data.read().board.cards().find(|card| card.id == id) {
                Some(card) => card.created_at == DateTime::UNIX_EPOCH,
                // While a write is under way, a card is absent because that write took it.
                None if live.quiet_mark().is_none() => false,
                None => {
                    toasts.show(Toast {
                        text: text!(board.added_out_of_view, name),
                        action: Some((text!(common.open), Arc::new(move || url_state.open_note(Some(id))))),
                        ..Toast::default()
                    });
                    false
                }
            }
        });
    }

    /// Drawing a thousand cards in one go would hold up the page, so long columns grow over a few frames.
    fn draw_by_degrees(self) {
        Effect::new(move || {
            let (data, drawn) = (self.data.read(), self.drawn.get());
            let lengths = data.board.columns.iter().map(|column| column.cards.len());
            let enough = lengths.clone().max().unwrap_or_default() + DRAWN_AT_ONCE;
            match lengths.filter(|length| *length > drawn).count() {
                0 if drawn > enough => self.drawn.set(enough),
                0 => {}
                growing => {
                    request_animation_frame(move || _ = self.drawn.try_set(drawn + CARDS_PER_FRAME.div_ceil(growing)))
                }
            }
        });
    }
}

#[server(input = Json)]
pub async fn load_board(id: BoardRef, filters: ViewFilters) -> Result<BoardData, AppError> {
    let (store, actor) = request::signed_in()?;
    let (filter, broken) = store.view_filter(&actor, request::clock(), &filters).await?;
    let limits = store::CardLimits { per_column: limits::CARDS_SHOWN, latest_finished: None };
    let trail = match id {
        BoardRef::Note(owner) => store.trail(&actor, owner).await?,
        BoardRef::Workspace => Vec::new(),
    };
    let board = store.board(&actor, id, &filter, limits).await?;
    let tags = store.board_tags(&actor, &board).await?;
    Ok(BoardData { board, trail, filtering: Filtering { tags, broken } })
}
