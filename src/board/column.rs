use domain::{BoardRef, Column, ColumnId, RequestKey, Slot};
use leptos::{ev::KeyboardEvent, prelude::*, server_fn::codec::Json};

use super::{
    card::{Card, face},
    composer::Composer,
    drag::Dragging,
    state::BoardState,
};
use crate::{browser, fault::Fault, ui::Icon};

#[component]
pub fn ColumnView(state: BoardState, dragging: Dragging, id: ColumnId) -> impl IntoView {
    let part = move |data: &super::BoardData| data.board.columns.iter().find(|column| column.id == id).cloned();
    let column: Memo<Option<Column>> = Memo::new(move |_| state.data.with(part));
    let name = Memo::new(move |_| column.read().as_ref().map(|column| column.name.clone()).unwrap_or_default());
    let finished = Memo::new(move |_| column.read().as_ref().is_some_and(|column| column.finished));
    let total = move || column.read().as_ref().map_or(0, |column| column.total);
    let cards = move || column.get().map(|column| column.cards).unwrap_or_default();
    let beyond = move || {
        let hidden = column.read().as_ref().map_or(0, |column| column.total.saturating_sub(column.cards.len()));
        (hidden > 0).then(|| view! { <p class="list-end">{text!(note.narrow, hidden)}</p> })
    };
    view! {
        <section class="column" data-column=id.to_string() aria-label=name>
            <header>
                <h2 class="status" class:finished=finished>{name}</h2>
                <small>{total}</small>
                <ColumnMenu state id name finished />
            </header>
            <ul class:drop-at-end=move || dragging.slot.get() == Some(Slot { column: id, before: None })>
                <For each=cards key=face children=move |card| view! { <Card state dragging card /> } />
            </ul>
            {beyond}
            <Composer
                kept_as=format!("card:{id}")
                action=text!(board.add_card)
                label=text!(board.card_title)
                submit=move |title| state.add_card(id, title)
            />
        </section>
    }
}

#[component]
fn ColumnMenu(state: BoardState, id: ColumnId, name: Memo<String>, finished: Memo<bool>) -> impl IntoView {
    let rename = move |event| {
        let typed = event_target_value(&event);
        if name.try_get().is_some_and(|name| name != typed) {
            state.live.send(move |key| update_column(key, id, Some(typed.clone()), None));
        }
    };
    let flag = move |event| {
        let finished = event_target_checked(&event);
        state.live.send(move |key| update_column(key, id, None, Some(finished)));
    };
    let menu = NodeRef::<leptos::html::Div>::new();
    let field = NodeRef::<leptos::html::Input>::new();
    let reset = move || _ = field.get().map(|field| field.set_value(&name.get()));
    // Leaving the field is what saves it, so Escape first puts the old name back.
    let close = move |event: KeyboardEvent| {
        let cancelled = browser::pressed(&event, "Escape");
        if cancelled {
            reset();
        }
        if cancelled || browser::pressed(&event, "Enter") {
            event.prevent_default();
            _ = menu.get().map(|menu| menu.hide_popover());
        }
    };
    // Browsers centre a popover. This puts it under its button.
    let place = move |event: leptos::ev::MouseEvent| {
        let Some(menu) = menu.get() else { return };
        reset();
        let button = event_target::<web_sys::Element>(&event).get_bounding_client_rect();
        _ = menu.set_attribute("style", &format!("--x: {}px; --y: {}px", button.right(), button.bottom()));
    };
    let label = text!(board.column_options);
    view! {
        <button class="icon-button" aria-label=label.clone() title=label popovertarget=format!("menu-{id}") on:click=place>
            {Icon::More.draw()}
        </button>
        <div class="popover" popover="auto" id=format!("menu-{id}") node_ref=menu>
            <label>{text!(board.column_name)} <input class="field" node_ref=field on:blur=rename on:keydown=close /></label>
            <label class="check"><input type="checkbox" prop:checked=finished on:change=flag /> {text!(board.finished)}</label>
            <small>{text!(board.finished_hint)}</small>
        </div>
    }
}

#[component]
pub fn NewColumn(state: BoardState) -> impl IntoView {
    let board = state.data.read_untracked().board.link.id;
    view! {
        <div class="new-column">
            <Composer
                kept_as=format!("column:{}", board.path())
                action=text!(board.add_column)
                label=text!(board.column_name)
                submit=move |name: String| state.live.write(move |key| create_column(key, board, name.clone()))
            />
        </div>
    }
}

#[server(input = Json)]
async fn create_column(key: RequestKey, board: BoardRef, name: String) -> Result<(), Fault> {
    let (store, actor) = crate::server::signed_in()?;
    store.create_column(&actor.with_key(key), board, &name).await?;
    Ok(())
}

#[server(input = Json)]
async fn update_column(
    key: RequestKey,
    id: ColumnId,
    name: Option<String>,
    finished: Option<bool>,
) -> Result<(), Fault> {
    let (store, actor) = crate::server::signed_in()?;
    store.update_column(&actor.with_key(key), id, store::ColumnEdit { name, finished }).await?;
    Ok(())
}
