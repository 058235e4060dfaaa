//! One column, and the field that adds another.

use domain::{BoardRef, Column, ColumnId, Creation, Slot, limits};
use futures::FutureExt;
use leptos::prelude::*;

use super::{card_list::CardList, column_menu::column_menu, composer::Composer, drag::Dragging, state::BoardState};
use crate::{
    platform::{browser, session},
    sync::edits::Edit,
    ui::{Icon, IconButton, MenuButton},
    widgets::{new_note::titled, note_labels::face_key},
};

/// Above lanes it is only its heading.
#[component]
pub fn ColumnView(
    state: BoardState,
    dragging: Dragging,
    id: ColumnId,
    #[prop(optional)] heading_only: bool,
) -> impl IntoView {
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
    let total = part(state, id, |column| column.total);
    let faces: Memo<Vec<_>> =
        part(state, id, |column| column.cards.iter().filter(|_| !column.collapsed).map(face_key).collect());
    // Otherwise they are on their way.
    let rest = move || match beyond.get() {
        0 => None,
        hidden if total.get() > limits::CARDS_SHOWN => Some(text!(note.narrow, hidden)),
        number => state.app.live.offline.get().then(|| text!(sync.more_cards, number)),
    };
    let cards = (!heading_only).then(|| {
        view! {
            <CardList state dragging faces total />
            {move || rest().map(|words| view! { <p class="list-end">{words}</p> })}
            <Composer
                storage_key=format!("card:{id}")
                action=text!(board.add_card)
                is_for_cards=true
                label=text!(board.card_title)
                submit=move |title| state.add_card(card(id, title))
            />
        }
        .into_any()
    });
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
            {cards}
        </section>
    }
}

/// For the bottom of a column.
pub fn card(column: ColumnId, title: String) -> Creation {
    Creation { slot: Some(Slot { column, before: None }), ..titled(title) }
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
