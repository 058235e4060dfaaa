//! What a change did, with a line for each thing that it touched.

use domain::{Effect, Effects, Event, Thing, Through};
use leptos::prelude::*;

use crate::{
    platform::{
        effect_words::{event_words, thing_name},
        names::board_name,
        url_state::UrlState,
    },
    ui::Icon,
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
    let label = thing_name(&effects[0]);
    let icon = match thing {
        Thing::Note(_) if name.is_empty() && effects[0].event == Event::Deleted => Icon::Trash,
        Thing::Note(_) => Icon::Note,
        Thing::Column => Icon::Board,
        Thing::Tag => Icon::Tag,
        Thing::Property => Icon::Select,
        Thing::View => Icon::Bookmark,
        Thing::Member => Icon::Person,
        Thing::Workspace => Icon::People,
        Thing::Instructions => Icon::Settings,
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
        event => event_words(event),
    });
    let events: Vec<_> = events.collect();
    let board = effects[0].board.as_ref().map(|board| format!(" · {}", board_name(board))).unwrap_or_default();
    view! { <li>{icon.draw()} <span>{label} " " <span>{events.join(", ") + &board}</span></span></li> }.into_any()
}

pub fn through_name(through: &Through) -> String {
    match through {
        Through::App => text!(activity.app),
        Through::Command => text!(activity.command),
        Through::Chat => text!(chat.title),
        Through::Client(name) => name.clone(),
    }
}
