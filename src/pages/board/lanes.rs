//! Swimlanes. They are a projection: a card has one place in its column, and shows in the lane of each value that it has.

use std::collections::HashMap;

use domain::{Board, ColumnId, Edit, Field, NoteId, PropertyKind, replica::Workspace};
use leptos::prelude::*;

use super::{
    card::Card,
    column::{ColumnView, NewColumn, card},
    composer::Composer,
    drag::Dragging,
    state::BoardState,
};
use crate::{
    ui::{Each, Icon},
    widgets::{
        fields::groups::{crossing, group_label, group_name, made_in},
        note_labels::face_key,
    },
};

/// The lanes after these start folded.
const UNFOLDED: usize = 12;
/// Of one column in one lane, at first and with each "more".
const CARDS: usize = 15;

#[derive(Clone, PartialEq)]
pub struct Lane {
    /// An option, a tag or a member's id. It is empty for the cards that have none.
    pub key: String,
    /// For each column, the indexes of its cards that are in this lane.
    pub cards: Vec<Vec<usize>>,
}

impl Lane {
    pub fn all(workspace: &Workspace, board: &Board, field: &Field) -> Vec<Self> {
        let catalog = &workspace.catalog;
        let (keys, keeps_empty): (Vec<_>, _) = match catalog.property_of(field) {
            None => (catalog.tags.iter().map(|(tag, _)| tag.name.clone()).collect(), false),
            Some(property) => match property.kind {
                PropertyKind::Person => (catalog.members.iter().map(|it| it.person.id.to_string()).collect(), true),
                PropertyKind::Checkbox => (vec![true.to_string()], true),
                _ => (property.options.clone(), true),
            },
        };
        let lane = |key| Self { key, cards: vec![Vec::new(); board.columns.len()] };
        let mut lanes: Vec<_> = keys.iter().cloned().chain([String::new()]).map(lane).collect();
        let places: HashMap<_, _> = keys.iter().zip(0..).collect();
        for (at, column) in board.columns.iter().enumerate() {
            for (index, card) in column.cards.iter().enumerate() {
                let values =
                    workspace.notes.get(&card.id).map(|row| workspace.values_of(row, field)).unwrap_or_default();
                let own: Vec<usize> = values.iter().filter_map(|value| places.get(value).copied()).collect();
                let own = if own.is_empty() { vec![keys.len()] } else { own };
                own.into_iter().for_each(|lane| lanes[lane].cards[at].push(index));
            }
        }
        lanes.retain(|lane| keeps_empty || lane.key.is_empty() || lane.total() > 0);
        lanes
    }

    /// The board with only this lane's cards.
    pub fn of(&self, board: &Board) -> Board {
        let mut own = board.clone();
        for ((own, whole), cards) in own.columns.iter_mut().zip(&board.columns).zip(&self.cards) {
            own.cards = cards.iter().map(|index| whole.cards[*index].clone()).collect();
        }
        own
    }

    fn total(&self) -> usize {
        self.cards.iter().map(Vec::len).sum()
    }
}

/// As one change, so that one undo takes back both the move and the value.
pub fn cross(state: BoardState, ids: &[NoteId], moving: Option<Edit>, [from, to]: [&str; 2]) -> Edit {
    let (shown, field) = (state.app.rows.shown.read_untracked(), untrack(|| state.lane_field()).unwrap_or(Field::Tags));
    let values =
        ids.iter().filter_map(|id| shown.notes.get(id)).flat_map(|row| crossing(&shown, row, &field, from, to));
    Edit::Batch(moving.into_iter().chain(values).collect())
}

pub fn lanes(state: BoardState, dragging: Dragging) -> AnyView {
    state.crossing.set_value(Some(cross));
    let field = Memo::new(move |before| state.lane_field().or(before.cloned()).unwrap_or(Field::Tags));
    let lanes = Memo::new(move |_| Lane::all(&state.app.rows.shown.read(), &state.data.read().board, &field.read()));
    let columns = Memo::new(move |_| Vec::from_iter(state.data.read().board.columns.iter().map(|column| column.id)));
    let keys =
        move || Vec::from_iter(lanes.read().iter().enumerate().map(|(at, lane)| (at, field.get(), lane.key.clone())));
    let board = state.data.read_untracked().board.link.id;
    let beyond = Memo::new(move |_| {
        state.data.read().board.columns.iter().map(|it| it.total.saturating_sub(it.cards.len())).sum::<usize>()
    });
    let draw = move |(at, field, key): (usize, Field, String)| {
        let lane = Memo::new({
            let key = key.clone();
            move |before: Option<&Lane>| {
                let now = lanes.read().iter().find(|lane| lane.key == key).or(before).cloned();
                now.unwrap_or(Lane { key: key.clone(), cards: Vec::new() })
            }
        });
        let is_open = RwSignal::new(at < UNFOLDED || key.is_empty());
        let value = StoredValue::new((field, Vec::from_iter(Some(key.clone()).filter(|key| !key.is_empty()))));
        let name = move || value.with_value(|(field, key)| group_name(&state.app.catalog.read(), field, key));
        let label = move || value.with_value(|(field, key)| group_label(&state.app.catalog.read(), field, key));
        let cell = move |column| cell(Cell { state, dragging, lane, value, column });
        view! {
            <section class="lane" data-lane=key aria-label=name>
                <h3>
                    <button
                        aria-expanded=move || is_open.get().to_string()
                        on:click=move |_| is_open.update(|it| *it = !*it)
                    >
                        {Icon::Chevron.draw()}
                        {label}
                        <small>{move || lane.read().total()}</small>
                    </button>
                </h3>
                <div class="lane-row">
                    <Each
                        each=move || if is_open.get() { columns.get() } else { Vec::new() }
                        key=|id| *id
                        children=cell
                    />
                </div>
            </section>
        }
    };
    view! {
        <div class="lane-row lane-headings">
            <Each
                each=move || columns.get()
                key=|id| *id
                children=move |id| view! { <ColumnView state dragging id heading_only=true /> }
            />
            <NewColumn state board />
        </div>
        <Each each=keys key=|(_, field, key)| (field.clone(), key.clone()) children=draw />
        {move || {
            (beyond.get() > 0).then(|| view! { <p class="list-end">{text!(note.narrow, hidden = beyond.get())}</p> })
        }}
    }
    .into_any()
}

/// One column in one lane.
#[derive(Clone, Copy)]
struct Cell {
    state: BoardState,
    dragging: Dragging,
    lane: Memo<Lane>,
    value: StoredValue<(Field, Vec<String>)>,
    column: ColumnId,
}

fn cell(Cell { state, dragging, lane, value, column }: Cell) -> AnyView {
    let (most, catalog) = (RwSignal::new(CARDS), state.app.catalog);
    let about = Memo::new(move |_| {
        state.data.read().board.column(column).map(|it| (it.name.clone(), it.collapsed)).unwrap_or_default()
    });
    let faces = Memo::new(move |_| {
        let (data, lane) = (state.data.read(), lane.read());
        let found = data.board.columns.iter().zip(&lane.cards).find(|(it, _)| it.id == column && !it.collapsed);
        found
            .map_or(Vec::new(), |(it, own)| own.iter().filter_map(|index| it.cards.get(*index)).map(face_key).collect())
    });
    // The keys may go past the last card that is drawn.
    let count = Memo::new(move |_| {
        let cursor = state.cursor.tracked();
        most.get().max(faces.read().iter().position(|face| Some(face.0) == cursor).map_or(0, |at| at + 1))
    });
    let draw = move |(id, _): (NoteId, u64)| {
        let card = state.data.read_untracked().board.cards().find(|card| card.id == id).cloned();
        card.map(|card| view! { <Card state dragging card place=Signal::stored(None) /> })
    };
    let more = move || {
        let count = faces.read().len().checked_sub(count.get()).filter(|rest| *rest > 0)?;
        let show = move |_| most.update(|most| *most += 4 * CARDS);
        Some(view! {
            <button class="button quiet" on:click=show>
                {text!(fields.more, count)}
            </button>
        })
    };
    let add = move |title| {
        state.add_card(
            value.with_value(|(field, key)| made_in(card(column, title), &catalog.read_untracked(), field, key)),
        )
    };
    view! {
        <div
            class="column"
            role="group"
            aria-label=move || about.get().0
            class:collapsed=move || about.read().1
            data-column=column.to_string()
        >
            <ul>
                <Each each=move || faces.get().into_iter().take(count.get()) key=|face| *face children=draw />
            </ul>
            {more}
            <Composer
                storage_key=format!("card:{column}:{}", lane.read_untracked().key)
                action=text!(board.add_card)
                is_for_cards=true
                label=text!(board.card_title)
                submit=add
            />
        </div>
    }
    .into_any()
}
