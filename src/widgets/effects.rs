//! What a change did, in words: a line for each thing that it touched.

use domain::{Effect, Effects, Event, Thing, Through};
use leptos::prelude::*;

use super::people;
use crate::{
    platform::{
        names::{board_name, note_title},
        url_state::UrlState,
    },
    ui::{Icon, day_label},
};

/// Until a change is `made`, the notes that it creates cannot be opened.
pub fn effect_list(effects: Effects, made: bool) -> AnyView {
    let mut things: Vec<Vec<Effect>> = Vec::new();
    for effect in effects.first {
        match things
            .iter_mut()
            .find(|same| (same[0].thing, &same[0].name, &same[0].board) == (effect.thing, &effect.name, &effect.board))
        {
            Some(same) => same.push(effect),
            None => things.push(vec![effect]),
        }
    }
    let lines: Vec<_> = things.iter().map(|same| line(same, made)).collect();
    let more = effects.more.then(|| {
        view! {
            <li>
                <small>{text!(effect.more)}</small>
            </li>
        }
    });
    view! { <ul class="effects">{lines} {more}</ul> }.into_any()
}

fn line(effects: &[Effect], made: bool) -> AnyView {
    let (url_state, Effect { thing, name, .. }) = (UrlState::get(), &effects[0]);
    let (icon, label) = match thing {
        Thing::Note(_) if name.is_empty() && effects[0].event == Event::Deleted => (Icon::Trash, text!(effect.a_note)),
        Thing::Note(_) => (Icon::Note, note_title(name)),
        Thing::Column => (Icon::Board, text!(effect.column, name)),
        Thing::Tag => (Icon::Tag, text!(effect.tag, name)),
        Thing::Property => (Icon::Select, text!(effect.property, name)),
        Thing::View => (Icon::Bookmark, text!(effect.view, name)),
        Thing::Member if name.is_empty() => (Icon::Person, text!(team.gone)),
        Thing::Member => (Icon::Person, name.clone()),
        Thing::Workspace => (Icon::People, text!(effect.workspace)),
        Thing::Instructions => (Icon::Settings, text!(instructions.workspace)),
    };
    let label = match (*thing, &effects[0].event) {
        (Thing::Note(id), event) if *event != Event::Deleted && (made || *event != Event::Created) => {
            view! { <a href=move || url_state.with_note(Some(id))>{label}</a> }.into_any()
        }
        _ => view! { <b>{label}</b> }.into_any(),
    };
    let is_new = effects[0].event == Event::Created;
    let events = effects.iter().map(|effect| match &effect.event {
        Event::Moved(Some(name)) if is_new => text!(effect.placed, name),
        event => words(event),
    });
    let events: Vec<_> = events.collect();
    let board = effects[0].board.as_ref().map(|board| format!(" · {}", board_name(board))).unwrap_or_default();
    view! { <li>{icon.draw()} <span>{label} " " <span>{events.join(", ") + &board}</span></span></li> }.into_any()
}

fn words(event: &Event) -> String {
    match event {
        Event::Created => text!(effect.created),
        Event::Deleted => text!(effect.deleted),
        Event::Renamed { from, to } if from.is_empty() => text!(effect.named, name = to),
        Event::Renamed { from, to } => text!(effect.renamed, old = from, name = to),
        Event::Edited { .. } => text!(effect.edited),
        Event::Moved(Some(name)) => text!(effect.moved, name),
        Event::Moved(None) => text!(effect.off_board),
        Event::Reordered => text!(effect.reordered),
        Event::Trashed(true) => text!(effect.trashed),
        Event::Trashed(false) => text!(effect.restored),
        Event::Pinned(true) => text!(effect.pinned),
        Event::Pinned(false) => text!(effect.unpinned),
        Event::Hidden(true) => text!(effect.hidden),
        Event::Hidden(false) => text!(effect.shown),
        Event::HasBoard(true) => text!(effect.board_added),
        Event::HasBoard(false) => text!(effect.board_removed),
        Event::Tagged(name, true) => text!(effect.tagged, name),
        Event::Tagged(name, false) => text!(effect.untagged, name),
        Event::Attached(name, true) => text!(effect.attached, name),
        Event::Attached(name, false) => text!(effect.detached, name),
        Event::Commented(true) => text!(effect.commented),
        Event::Commented(false) => text!(effect.uncommented),
        Event::Role(Some(role)) => text!(effect.role, role = people::role_name(*role)),
        Event::Role(None) => text!(effect.left),
        Event::Value { property, value: Some(value) } => {
            text!(
                effect.value_set,
                name = property,
                value = value.parse().map_or_else(|_| value.clone(), |day| day_label(day, true))
            )
        }
        Event::Value { property, value: None } => text!(effect.value_cleared, name = property),
        Event::Changed(field) => match field.as_str() {
            "color" => text!(effect.color),
            "comment_text" => text!(effect.reworded),
            "options" => text!(effect.options),
            "wip_limit" => text!(effect.limit),
            "finished" => text!(effect.finished),
            _ => text!(effect.changed),
        },
    }
}

pub fn through_name(through: &Through) -> String {
    match through {
        Through::App => text!(activity.app),
        Through::Command => text!(activity.command),
        Through::Chat => text!(chat.title),
        Through::Client(name) => name.clone(),
    }
}
