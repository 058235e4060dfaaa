//! Working a board from the keyboard.

use domain::{Board, Column, NoteId, Slot};
use leptos::{ev, prelude::*};

use super::{
    card::{beside_card, card_menu},
    lanes::{Lane, cross},
    state::BoardState,
};
use crate::{
    platform::{browser, keyboard},
    sync::edits::Edit,
    widgets::{cursor::Cursor, note_menu::move_menu, tag_menus::tag_picker, triage},
};

lazy! {
    static ACT in everyday: fn(BoardState, &str, bool) -> Option<()> = act;
}

pub fn listen(state: BoardState) {
    browser::listen(ev::keydown, move |event| {
        let Some(key) = keyboard::shortcut(&event) else { return };
        ACT.with(move |act| {
            if state.data.try_with_untracked(|_| ()).is_some()
                && untrack(|| act(state, &key, event.shift_key())).is_some()
            {
                event.prevent_default();
            }
        });
    });
}

/// `None` if the key means nothing here.
fn act(state: BoardState, key: &str, shift: bool) -> Option<()> {
    let BoardState { app, cursor, data, selected, .. } = state;
    let here = cursor.note().filter(|id| data.read().board.locate(*id).is_some());
    let subject = || here.or(selected.read().first().copied()).map(|id| (id, state.with_selection(id)));
    // In lanes, the keys work on the lane that has the focus.
    let lanes = state.lane_field().map(|field| Lane::all(&app.rows.shown.read(), &data.read().board, &field));
    let lanes = lanes.unwrap_or_default();
    let focused =
        document().active_element().and_then(|it| it.closest("[data-lane]").ok()??.get_attribute("data-lane"));
    let has_card = |lane: &Lane| subject().is_none_or(|(id, _)| lane.of(&data.read().board).locate(id).is_some());
    let lane =
        lanes.iter().position(|it| Some(&it.key) == focused.as_ref()).or_else(|| lanes.iter().position(has_card));
    let board = &lane.map_or_else(|| data.read().board.clone(), |lane| lanes[lane].of(&data.read().board));
    let beyond = |way: &str| match (lane, way) {
        (Some(lane), "Up") => lanes[..lane].iter().rev().collect(),
        (Some(lane), "Down") => lanes[lane + 1..].iter().collect(),
        _ => Vec::new(),
    };
    let go = |lane: Option<&Lane>, id: NoteId| {
        let at = lane.map(|lane| lanes.iter().take_while(|other| other.key != lane.key).count() + 1);
        match at.and_then(|at| browser::find(&format!(".lane:nth-of-type({at}) [data-note='{id}'] a"))) {
            Some(link) => _ = link.focus(),
            None => cursor.go(id),
        }
    };
    match (key, key.strip_prefix("Arrow")) {
        (_, Some(way)) if shift => {
            let (id, ids) = subject()?;
            let is_sorted = app.url_state.view.read().order.sorts_board() && ["Up", "Down"].contains(&way);
            match (shifted(board, &ids, way).filter(|_| !is_sorted), lane.zip(beyond(way).first().copied())) {
                (Some(slot), _) => app.edits.make(Edit::Move(ids, Some(slot))),
                (None, Some((from, to))) => app.edits.make(cross(state, &ids, None, [&lanes[from].key, &to.key])),
                _ if is_sorted => app.toasts.error(text!(board.is_sorted)),
                _ => {}
            }
            request_animation_frame(move || browser::reveal(&Cursor::link(id)));
        }
        (_, Some(way)) => {
            let whole = &data.read().board;
            let entered = |lane: &Lane| {
                let Some((column, _)) = here.and_then(|id| whole.locate(id)) else {
                    return neighbour(&lane.of(whole), None, way);
                };
                let cards = &lane.cards[column];
                Some(whole.columns[column].cards[*if way == "Up" { cards.last() } else { cards.first() }?].id)
            };
            let own = neighbour(board, here, way).map(|id| (lane.map(|lane| &lanes[lane]), id));
            let others = || {
                beyond(if here.is_some() { way } else { "Down" })
                    .into_iter()
                    .find_map(|it| Some((Some(it), entered(it)?)))
            };
            _ = own.or_else(others).map(|(lane, id)| go(lane, id));
        }
        ("c", _) => {
            let column = here.and_then(|id| browser::find(&format!(".column:has([data-note='{id}']) textarea")));
            column.or_else(|| browser::find(".column:not(.collapsed) textarea"))?.focus().ok()?;
        }
        ("x", _) => state.toggle(here?),
        ("m", _) => {
            let (id, ids) = subject()?;
            let next = next_staying(board, id, &ids);
            beside_card(state, id, || move_menu(app, &state.cards(&ids), move || _ = next.map(|next| cursor.go(next))));
        }
        ("t", _) => subject().map(|(id, ids)| beside_card(state, id, || tag_picker(app, &state.cards(&ids))))?,
        ("." | "ContextMenu", _) => here.map(|id| beside_card(state, id, || card_menu(state, id)))?,
        ("Delete" | "Backspace", _) => {
            let (id, ids) = subject()?;
            _ = next_staying(board, id, &ids).map(|next| cursor.go(next));
            app.edits.make(Edit::Trash(ids));
        }
        // While the side panel is open, Escape is for closing that.
        ("Escape", _) if app.url_state.note.get().is_none() && !selected.read().is_empty() => selected.set(Vec::new()),
        _ => {
            let (act, (id, ids)) = (triage::action(key)?, subject()?);
            let next = next_staying(board, id, &ids).filter(|_| key == "e");
            beside_card(state, id, || act(app, &state.cards(&ids)));
            _ = next.map(|next| cursor.go(next));
        }
    }
    Some(())
}

/// Where the focus goes when these cards leave: to the next of their column, or else to the one before.
fn next_staying(board: &Board, from: NoteId, leaving: &[NoteId]) -> Option<NoteId> {
    let (column, index) = board.locate(from)?;
    let (above, below) = board.columns[column].cards.split_at(index);
    below.iter().chain(above.iter().rev()).map(|card| card.id).find(|id| !leaving.contains(id))
}

/// The card in that direction, or the board's first if there is none to start from.
fn neighbour(board: &Board, from: Option<NoteId>, way: &str) -> Option<NoteId> {
    let has_cards = |column: &&Column| !column.collapsed && !column.cards.is_empty();
    let Some((column, index)) = from.and_then(|id| board.locate(id)) else {
        return board.columns.iter().find(has_cards).map(|column| column.cards[0].id);
    };
    let card = match way {
        "Up" => board.columns[column].cards.get(index.checked_sub(1)?),
        "Down" => board.columns[column].cards.get(index + 1),
        _ => beside(board, column, way)
            .find(has_cards)
            .and_then(|column| column.cards.get(index).or(column.cards.last())),
    };
    card.map(|card| card.id)
}

/// Where cards go when they take one step. Sideways, they keep their height in the column.
fn shifted(board: &Board, ids: &[NoteId], way: &str) -> Option<Slot> {
    let (home, index) = board.locate(*ids.first()?)?;
    let (column, index) = match way {
        "Up" => (&board.columns[home], index.checked_sub(1)?),
        "Down" => (&board.columns[home], index + 1),
        _ => (beside(board, home, way).find(|column| !column.collapsed)?, index),
    };
    let staying: Vec<_> = column.cards.iter().map(|card| card.id).filter(|id| !ids.contains(id)).collect();
    (way != "Down" || index <= staying.len()).then(|| Slot { column: column.id, before: staying.get(index).copied() })
}

/// The columns to one side, the nearest first.
fn beside<'a>(board: &'a Board, column: usize, way: &str) -> impl Iterator<Item = &'a Column> + use<'a> {
    let (left, right) =
        if way == "Left" { (&board.columns[..column], &[][..]) } else { (&[][..], &board.columns[column + 1..]) };
    left.iter().rev().chain(right)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::fixtures::{board, card, column};

    #[test]
    fn arrows_skip_empty_columns_and_stop_at_the_edges() {
        let board = board("abc||d");
        let cases = [
            ('a', "Down", Some('b')),
            ('a', "Up", None),
            ('c', "Down", None),
            ('c', "Right", Some('d')),
            ('d', "Left", Some('a')),
            ('d', "Right", None),
        ];
        for (from, way, to) in cases {
            assert_eq!(neighbour(&board, Some(card(from)), way), to.map(card), "{way} from {from}");
        }
        assert_eq!(neighbour(&board, None, "Up"), Some(card('a')));
    }

    #[test]
    fn a_card_moves_one_step_and_keeps_its_height_sideways() {
        let board = board("abc|de");
        let slot = |index, before: Option<char>| Some(Slot { column: column(index), before: before.map(card) });
        assert_eq!(shifted(&board, &[card('a')], "Down"), slot(0, Some('c')));
        assert_eq!(shifted(&board, &[card('b')], "Down"), slot(0, None));
        assert_eq!(shifted(&board, &[card('b')], "Right"), slot(1, Some('e')));
        for (letter, way) in [('c', "Down"), ('a', "Up"), ('a', "Left")] {
            assert_eq!(shifted(&board, &[card(letter)], way), None, "{way} from {letter}");
        }
    }
}
