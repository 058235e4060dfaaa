//! A board on screen, and the changes to it. Each shows at once, and is undone by the next load if it is refused.

use std::sync::Arc;

use domain::{Board, BoardRef, ColumnId, NoteId, RequestKey, Slot, Tag, ViewFilters, limits};
use futures::future::LocalBoxFuture;
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

use crate::{
    address::Address,
    fault::Fault,
    live::Live,
    notes::{Creation, Trash},
    ui::{Toast, Toasts},
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct BoardData {
    pub board: Board,
    /// The tags worth filtering this board by.
    pub tags: Vec<Tag>,
}

#[derive(Clone, Copy)]
pub struct BoardState {
    pub data: RwSignal<BoardData>,
    pub selected: RwSignal<Vec<NoteId>>,
    pub live: Live,
    pub address: Address,
    trash: Trash,
    toasts: Toasts,
}

impl BoardState {
    pub fn new(data: RwSignal<BoardData>, selected: RwSignal<Vec<NoteId>>) -> Self {
        let state = Self {
            data,
            selected,
            live: Live::get(),
            address: Address::get(),
            trash: Trash::get(),
            toasts: Toasts::get(),
        };
        // A card that has left the screen is no longer selected.
        Effect::new(move || {
            let showing = state.in_board_order(&selected.get_untracked());
            if showing.len() != selected.read_untracked().len() {
                selected.set(showing);
            }
        });
        state
    }

    pub fn in_board_order(self, ids: &[NoteId]) -> Vec<NoteId> {
        let data = self.data.read();
        data.board
            .columns
            .iter()
            .flat_map(|column| &column.cards)
            .map(|card| card.id)
            .filter(|id| ids.contains(id))
            .collect()
    }

    pub fn toggle(self, id: NoteId) {
        self.selected.update(|selected| match selected.iter().position(|other| *other == id) {
            Some(index) => _ = selected.remove(index),
            None if selected.len() < limits::SELECTION => selected.push(id),
            None => {}
        });
    }

    pub fn add_card(self, column: ColumnId, title: String) -> LocalBoxFuture<'static, Option<()>> {
        let (slot, filters) = (Slot { column, before: None }, self.address.filters.get_untracked());
        let creation = Creation::new(title, filters.tags, Some(slot));
        let is_full = |data: &BoardData| {
            data.board.columns.iter().any(|other| other.id == column && other.total >= limits::CARDS_SHOWN)
        };
        let title = creation.title.to_lowercase();
        if self.data.with_untracked(is_full)
            || !filters.search.to_lowercase().split_whitespace().all(|word| title.contains(word))
        {
            let id = creation.id;
            self.toasts.show(Toast {
                text: text!(board.added_out_of_view, name = &creation.title),
                action: Some((text!(common.open), Arc::new(move || self.address.open_note(Some(id))))),
                ..Toast::default()
            });
        }
        self.data.update(|data| data.board.put(creation.summary(), slot));
        creation.send(self.live)
    }

    pub fn move_cards(self, ids: Vec<NoteId>, slot: Slot) {
        self.data.update(|data| {
            for card in ids.iter().filter_map(|id| data.board.take(*id)).collect::<Vec<_>>() {
                data.board.put(card, slot);
            }
        });
        self.live.send(move |key| move_cards(key, ids.clone(), Some(slot)));
    }

    pub fn trash_cards(self, ids: Vec<NoteId>) {
        self.data.update(|data| ids.iter().for_each(|id| _ = data.board.take(*id)));
        self.trash.put(ids);
    }
}

#[server(input = Json)]
pub async fn load_board(id: BoardRef, filters: ViewFilters) -> Result<BoardData, Fault> {
    let (store, actor) = crate::server::signed_in()?;
    let limits = store::CardLimits { per_column: limits::CARDS_SHOWN, latest_finished: None };
    let board = store.board(&actor, id, &(&filters).into(), limits).await?;
    Ok(BoardData { board, tags: store.board_tags(&actor, id).await? })
}

#[server(input = Json)]
pub async fn move_cards(key: RequestKey, ids: Vec<NoteId>, to: Option<Slot>) -> Result<(), Fault> {
    let (store, actor) = crate::server::signed_in()?;
    store.move_cards(&actor.with_key(key), &ids, to).await?;
    Ok(())
}
