//! A calendar's days, and moving notes between them by pointer or by keys.

use chrono::{Datelike, NaiveDate, TimeDelta};
use domain::{CalendarSpan, NoteId, clock_time};
use leptos::{ev, prelude::*};

use super::state::{Calendar, Entry};
use crate::{
    platform::{browser, keyboard, names::day_label, session},
    ui::{Each, Icon, MenuButton, Today},
    widgets::{
        note_menu::note_menu,
        quick_add::{self, Target},
        triage,
    },
};

/// Of one day in a month. The rest are in its week.
const MOST_IN_A_DAY: usize = 4;

/// The note that is being dragged.
type Dragged = StoredValue<Option<NoteId>>;

pub fn days(calendar: Calendar) -> AnyView {
    let dragged = Dragged::default();
    let days =
        move || calendar.days.with(|(first, last)| Vec::from_iter(first.iter_days().take_while(|day| day <= last)));
    let left_out =
        move || Some(calendar.left_out.get()).filter(|count| *count > 0).map(|hidden| text!(note.narrow, hidden));
    view! {
        <div class="calendar" data-span=move || calendar.span.get().name()>
            <div class="days">
                <Each each=days key=|day| *day children=move |it| day(calendar, dragged, it) />
            </div>
            {place(
                calendar,
                dragged,
                None,
                text!(calendar.undated),
                view! { <h3>{text!(calendar.undated)}</h3> }.into_any(),
            )}
        </div>
        <p class="list-end" hidden=move || left_out().is_none()>
            {left_out}
        </p>
    }
    .into_any()
}

fn day(calendar: Calendar, dragged: Dragged, day: NaiveDate) -> AnyView {
    let weekday = text!(calendar.weekdays)
        .split(' ')
        .nth(day.weekday().num_days_from_monday() as usize)
        .unwrap_or_default()
        .to_owned();
    let (name, today) = (format!("{weekday} {}", day_label(day, false)), Today::get());
    let add = move |event: ev::MouseEvent| {
        if session::may_write() {
            calendar.app.overlay.at(&event);
            quick_add::ask(
                calendar.app,
                Target { board: calendar.board, date: Some((calendar.property(), day)), fits_view: true },
            );
        }
    };
    let key = move |event: ev::KeyboardEvent| {
        if let Some(next) = step(&event, day) {
            calendar.reveal(next);
            request_animation_frame(move || browser::focus(&format!("[data-day='{next}'] .date")));
        }
    };
    let heading = view! {
        <button
            class="date"
            aria-label=text!(calendar.add, day = &name)
            aria-current=move || (today.day() == Some(day)).then_some("date")
            tabindex=move || if calendar.anchor.get() == day { "0" } else { "-1" }
            on:click=add
            on:keydown=key
        >
            <span class="weekday">{weekday.chars().take(3).collect::<String>()}</span>
            <b>{if day.day() == 1 { day_label(day, false) } else { day.day().to_string() }}</b>
            {Icon::Plus.draw()}
        </button>
    };
    place(calendar, dragged, Some(day), name, heading.into_any())
}

/// A day, or the notes without one.
fn place(calendar: Calendar, dragged: Dragged, day: Option<NaiveDate>, name: String, heading: AnyView) -> AnyView {
    let (all, is_over) =
        (Memo::new(move |_| calendar.entries.read().get(&day).cloned().unwrap_or_default()), RwSignal::new(false));
    let most =
        move || if day.is_some() && calendar.span.get() == CalendarSpan::Month { MOST_IN_A_DAY } else { usize::MAX };
    let more = move || {
        let (count, day) = (all.read().len().checked_sub(most()).filter(|count| *count > 0)?, day?);
        let open = move |_| {
            calendar.anchor.set(day);
            calendar.show(CalendarSpan::Week);
        };
        Some(view! {
            <button class="rest" on:click=open>
                {text!(fields.more, count)}
            </button>
        })
    };
    let over = move |event: ev::DragEvent| {
        if dragged.get_value().is_some() {
            event.prevent_default();
            crate::sync::live::set(is_over, true);
        }
    };
    let drop = move |event: ev::DragEvent| {
        is_over.set(false);
        if let Some(note) = dragged.write_value().take() {
            event.prevent_default();
            calendar.reschedule(note, day);
        }
    };
    let is_outside = move || {
        calendar.span.get() == CalendarSpan::Month
            && day.is_some_and(|day| day.month() != calendar.anchor.get().month())
    };
    let shown = move || Vec::from_iter(all.read().iter().take(most()).cloned());
    view! {
        <div
            role="group"
            aria-label=name
            class=if day.is_some() { "day" } else { "undated" }
            data-day=day.map(|day| day.to_string())
            class:over=is_over
            class:outside=is_outside
            class:blank=move || all.read().is_empty()
            on:dragover=over
            on:dragleave=move |_| is_over.set(false)
            on:drop=drop
        >
            {heading}
            <ul>
                <Each each=shown key=Entry::clone children=move |it| entry(calendar, dragged, day, it) />
            </ul>
            {more}
        </div>
    }
    .into_any()
}

fn entry(
    calendar: Calendar,
    dragged: Dragged,
    day: Option<NaiveDate>,
    Entry { time, title, id, is_finished, is_later }: Entry,
) -> AnyView {
    let (app, is_movable) = (calendar.app, !is_later && session::may_write());
    let summary = move || app.rows.shown.with_untracked(|shown| Some(shown.summary(shown.notes.get(&id)?)));
    let key = move |event: ev::KeyboardEvent| {
        if let Some(next) = step(&event, day.unwrap_or_else(browser::today)).filter(|_| event.shift_key() && is_movable)
        {
            calendar.reschedule(id, Some(next));
            calendar.reveal(next);
            request_animation_frame(move || browser::focus(&format!(".calendar [data-note='{id}']:not(.later) a")));
        } else if let Some((act, note)) = keyboard::shortcut(&event).and_then(|key| triage::action(&key)).zip(summary())
        {
            event.prevent_default();
            app.overlay.at(&event);
            act(app, &[note]);
        }
    };
    let label = text!(common.options, name = &title);
    view! {
        <li data-note=id.to_string() class:later=is_later class:finished=is_finished>
            <a
                href=move || app.url_state.with_note(Some(id))
                title=title.clone()
                draggable=is_movable.to_string()
                on:keydown=key
                on:dragstart=move |_| dragged.set_value(is_movable.then_some(id))
                on:dragend=move |_| _ = dragged.try_set_value(None)
            >
                {is_later.then(|| Icon::Again.draw())}
                {time.map(|time| view! { <time>{clock_time(time)}</time> })}
                <span>{title.clone()}</span>
            </a>
            {(!is_later)
                .then(|| {
                    view! {
                        <MenuButton label open=move || _ = summary().map(|note| note_menu(app, &note, Vec::new())) />
                    }
                })}
        </li>
    }
    .into_any()
}

/// The day that an arrow key leads to.
fn step(event: &ev::KeyboardEvent, from: NaiveDate) -> Option<NaiveDate> {
    let days = [("ArrowLeft", -1), ("ArrowRight", 1), ("ArrowUp", -7), ("ArrowDown", 7)];
    let (_, days) = days.into_iter().find(|(key, _)| keyboard::pressed(event, key) && !event.alt_key())?;
    event.prevent_default();
    Some(from + TimeDelta::days(days))
}
