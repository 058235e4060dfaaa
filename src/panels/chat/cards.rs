//! The cards of an answer, which can be opened and ticked.

use crate::sync::replica::Rows;
use domain::{ColumnId, ShownCard, Slot};
use leptos::prelude::*;

use super::conversation::Conversation;
use crate::{
    platform::{names::note_title, session, url_state::UrlState},
    sync::edits::{Edit, Edits},
    widgets::note_labels::date_badge,
};

/// With `by_column`, each run of cards of one column gets its name as a heading.
pub fn card_list(conversation: Conversation, cards: Vec<ShownCard>, total: usize, by_column: bool) -> AnyView {
    let groups = cards.chunk_by(|a, b| !by_column || a.column == b.column).map(|cards| {
        let heading = cards[0].column.clone().filter(|_| by_column).map(|(_, name)| view! { <h3>{name}</h3> });
        let rows: Vec<_> = cards.iter().map(|card| row(conversation, card.clone(), by_column)).collect();
        view! {
            {heading}
            <ul>{rows}</ul>
        }
    });
    let more =
        (total > cards.len()).then(|| view! { <small>{text!(stated.more, number = total - cards.len())}</small> });
    (!cards.is_empty())
        .then(|| view! { <div class="answer-cards">{groups.collect::<Vec<_>>()} {more}</div> })
        .into_any()
}

/// Its due date and short values, and its column unless that is `known`.
pub fn details(card: &ShownCard, known: Option<ColumnId>) -> AnyView {
    let column = card.column.clone().filter(|(id, _)| Some(*id) != known && !card.trashed);
    let is_settled = card.finished || card.trashed || card.column.is_none();
    let due =
        card.due.clone().map(|(name, day)| date_badge(&name, &domain::PropertyValue::Date(day), !is_settled, None));
    let values = card.values.iter().map(|value| {
        view! {
            <span class="badge">
                <span>{value.clone()}</span>
            </span>
        }
    });
    view! {
        <span class="labels">
            {card.trashed.then(|| view! { <span class="badge">{text!(criterion.trashed)}</span> })}
            {column
                .map(|(_, name)| {
                    view! {
                        <span class="status" class:finished=card.finished>
                            {name}
                        </span>
                    }
                })} {due} {values.collect::<Vec<_>>()}
        </span>
    }
    .into_any()
}

fn row(conversation: Conversation, then: ShownCard, by_column: bool) -> AnyView {
    let (url_state, edits, catalog, id) = (UrlState::get(), Edits::get(), Rows::get().catalog, then.id);
    let home = then.column.as_ref().map(|(column, _)| *column);
    let card = Memo::new(move |_| {
        let current = conversation.current.read();
        let known = current.cards.iter().find(|card| card.id == id).cloned();
        known.unwrap_or_else(|| ShownCard { trashed: then.trashed || current.gone.contains(&id), ..then.clone() })
    });
    // Where a tick takes it: to a finished column, or back to the one that it was in.
    let destination = Memo::new(move |_| {
        let (card, catalog) = (card.read(), catalog.read());
        let (now, _) = card.column.as_ref().filter(|_| !card.trashed)?;
        let board = catalog.boards.iter().find(|board| board.column(*now).is_some())?;
        let columns = board.columns.iter().filter(|column| column.finished != card.finished);
        columns.min_by_key(|column| Some(column.id) != home).map(|column| (column.id, column.name.clone()))
    });
    let tick = move |_| {
        let Some((column, name)) = destination.get() else { return };
        let moved = ShownCard { finished: !card.read().finished, column: Some((column, name)), ..card.get() };
        conversation.current.update(|current| current.cards.insert(0, moved));
        edits.make(Edit::Move(vec![id], Some(Slot { column, before: None })));
    };
    let may_write = session::may_write();
    view! {
        <li class:ticked=move || {
            card.read().finished || card.read().trashed
        }>
            {home
                .map(|_| {
                    view! {
                        <input
                            type="checkbox"
                            aria-label=move || text!(stated.tick, name = note_title(&card.read().title))
                            disabled=move || !may_write || destination.read().is_none()
                            prop:checked=move || card.read().finished
                            on:change=tick
                        />
                    }
                })} <div>
                <a href=move || url_state.with_note(Some(id))>{move || note_title(&card.read().title)}</a>
                {move || details(&card.read(), home.filter(|_| by_column))}
            </div>
        </li>
    }
    .into_any()
}
