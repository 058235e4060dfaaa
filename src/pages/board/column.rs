//! One column, and the field that adds another.

use domain::{BoardRef, Column, ColumnId};
use futures::FutureExt;
use leptos::prelude::*;

use super::{card::Card, column_menu::column_menu, composer::Composer, drag::Dragging, state::BoardState};
use crate::{
    platform::{browser, session},
    sync::edits::Edit,
    ui::{Icon, IconButton, MenuButton},
    widgets::note_labels::face_key,
};

/// With more cards than this, those out of sight are not laid out.
const LONG: usize = 20;

#[component]
pub fn ColumnView(state: BoardState, dragging: Dragging, id: ColumnId) -> impl IntoView {
    fn part<T: Default + PartialEq + Send + Sync + 'static>(
        state: BoardState,
        id: ColumnId,
        read: fn(&Column) -> T,
    ) -> Memo<T> {
        Memo::new(move |_| state.data.read().board.column(id).map(read).unwrap_or_default())
    }
    let name = part(state, id, |column| column.name.clone());
    let finished = part(state, id, |column| column.finished);
    let collapsed = part(state, id, |column| column.collapsed);
    let over = part(state, id, Column::is_over_limit);
    let count = part(state, id, |column| match column.wip_limit {
        Some(limit) => format!("{} / {limit}", column.total + column.hidden),
        None => column.total.to_string(),
    });
    let beyond = part(state, id, |column| column.total.saturating_sub(column.cards.len()));
    let faces: Memo<Vec<_>> =
        part(state, id, |column| column.cards.iter().filter(|_| !column.collapsed).map(face_key).collect());
    let reach = Memo::new(move |_| faces.read().len().min(state.drawn.get()));
    let drawn = move || faces.read().iter().take(reach.get()).copied().collect::<Vec<_>>();
    let draw = move |(id, _)| {
        let card = state.data.read_untracked().board.cards().find(|card| card.id == id).cloned();
        card.map(|card| view! { <Card state dragging card /> })
    };
    let expand = move |_| state.app.edits.make(Edit::Collapse(id, false));
    view! {
        <section class="column" class:collapsed=collapsed class:over=over data-column=id.to_string() aria-label=name>
            <header>
                <Show when=move || collapsed.get()>
                    <IconButton icon=Icon::Chevron label=text!(board.expand) on:click=expand />
                </Show>
                <h2 class="status" class:finished=finished>
                    {name}
                </h2>
                <small>{count} <Show when=move || over.get()>" · " {text!(board.over_limit)}</Show></small>
                {session::may_write()
                    .then(|| {
                        view! { <MenuButton label=text!(board.column_options) open=move || column_menu(state, id) /> }
                    })}
            </header>
            <ul class:long=move || { reach.get() > LONG }>
                <For each=drawn key=|face| *face children=draw />
            </ul>
            <Show when=move || beyond.get() != 0>
                <p class="list-end">{move || text!(note.narrow, hidden = beyond.get())}</p>
            </Show>
            <Composer
                storage_key=format!("card:{id}")
                action=text!(board.add_card)
                label=text!(board.card_title)
                submit=move |title| state.add_card(id, title)
            />
        </section>
    }
}

#[component]
pub fn NewColumn(state: BoardState, board: BoardRef) -> impl IntoView {
    let create = move |name| {
        let created = state.app.edits.outcome(Edit::CreateColumn(ColumnId::from_random(browser::random), board, name));
        request_animation_frame(|| browser::reveal(".new-column"));
        created.map(|applied| applied.map(drop)).boxed_local()
    };
    view! {
        <div class="new-column">
            <Composer
                storage_key=format!("column:{}", board.path())
                action=text!(board.add_column)
                label=text!(board.column_name)
                submit=create
            />
        </div>
    }
}
