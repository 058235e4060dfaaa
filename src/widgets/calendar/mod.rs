//! The notes of a board or of the list on a calendar of one date property: a month, a week or an agenda.

mod days;
mod state;

use chrono::Datelike;
use domain::{BoardRef, CalendarSpan};
use leptos::prelude::*;

use self::state::Calendar;
use super::{filters::FilterBar, loading::spinner};
use crate::{
    platform::{browser, names::day_label},
    ui::{Icon, IconButton, Today},
};

/// `tools` go at the end of the filter bar. `period` is told the days on screen.
pub fn calendar(
    board: Option<BoardRef>,
    period: RwSignal<Option<String>>,
    tools: fn(Option<BoardRef>) -> AnyView,
) -> AnyView {
    // Only the browser knows which day it is.
    let (today, is_known) = (Today::get(), RwSignal::new(false));
    Effect::new(move || crate::sync::live::set(is_known, today.day().is_some()));
    let draw = move || {
        let calendar = Calendar::new(board, period);
        view! {
            <FilterBar filtering=calendar.filtering board>
                {tools(board)}
            </FilterBar>
            {toolbar(calendar)}
            {days::days(calendar)}
        }
        .into_any()
    };
    (move || if is_known.get() { untrack(draw) } else { spinner() }).into_any()
}

fn toolbar(calendar: Calendar) -> AnyView {
    let title = move || match (calendar.span.get(), calendar.days.get(), calendar.anchor.get()) {
        (CalendarSpan::Month, _, day) => format!(
            "{} {}",
            text!(calendar.months).split(' ').nth(day.month0() as usize).unwrap_or_default(),
            day.year()
        ),
        (_, (first, last), _) => format!("{} – {}", day_label(first, false), day_label(last, true)),
    };
    let spans =
        CalendarSpan::ALL.into_iter().zip([text!(calendar.month), text!(calendar.week), text!(calendar.agenda)]);
    let spans = spans.map(|(span, name)| {
        view! {
            <button
                class="button quiet"
                aria-pressed=move || (calendar.span.get() == span).to_string()
                on:click=move |_| calendar.show(span)
            >
                {name}
            </button>
        }
    });
    view! {
        <div class="calendar-bar">
            <h2 aria-live="polite">{title}</h2>
            <IconButton icon=Icon::Left label=text!(calendar.earlier) on:click=move |_| calendar.turn(-1) />
            <button class="button quiet" on:click=move |_| calendar.anchor.set(browser::today())>
                {text!(date.today)}
            </button>
            <IconButton icon=Icon::Right label=text!(calendar.later) on:click=move |_| calendar.turn(1) />
            <span>{spans.collect_view()}</span>
        </div>
    }
    .into_any()
}
