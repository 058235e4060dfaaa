//! The menus for a card's repeat and a note's reminder.

use chrono::{DateTime, Days, NaiveDateTime, NaiveTime, Utc, Weekday};
use domain::{
    Edit, NoteSummary, Reminder, Repeat, ScheduleEdit, due_among,
    language::{Words, dates::Calendar, repeats},
};
use leptos::prelude::*;

use super::{app_state::AppState, questions::Question};
use crate::{
    platform::{browser, repeat_words::repeat_words},
    ui::{Item, Today},
};

const RULES: [&str; 6] = [
    "FREQ=DAILY",
    "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR",
    "FREQ=WEEKLY",
    "FREQ=WEEKLY;INTERVAL=2",
    "FREQ=MONTHLY",
    "FREQ=YEARLY",
];
const DAY: u32 = 24 * 60;
const MORNING: NaiveTime = NaiveTime::from_hms_opt(9, 0, 0).expect("it is a time");

/// The reader's own.
pub fn calendar(app: AppState) -> Calendar {
    let week_start = Weekday::try_from(app.rows.personal.read_untracked().week_start).unwrap_or(Weekday::Mon);
    Calendar { today: browser::today(), week_start, month_first: browser::puts_month_first() }
}

pub fn new_repeat(rule: String, from_completion: bool) -> Repeat {
    Repeat { rule, zone: browser::time_zone(), start: browser::today(), from_completion }
}

pub fn repeat_menu(app: AppState, notes: &[NoteSummary]) {
    if notes.iter().any(|note| note.card.is_none()) {
        return app.toasts.error(text!(repeat.only_cards));
    }
    let (ids, now) =
        (Vec::from_iter(notes.iter().map(|note| note.id)), notes.first().and_then(|note| note.schedule.repeat.clone()));
    let from_completion = now.as_ref().is_some_and(|it| it.from_completion);
    let edit = move |repeat| Edit::Schedule(ids.clone(), ScheduleEdit::Repeat(repeat));
    let usual = RULES.map(|rule| {
        let item = app.item(repeat_words(rule, false), edit(Some(new_repeat(rule.to_owned(), from_completion))));
        item.checked(now.as_ref().is_some_and(|it| it.rule == rule))
    });
    let ask = edit.clone();
    let other = Item::new(text!(repeat.other), move || {
        let edit = ask.clone();
        app.overlay.ask(
            Question { hint: text!(repeat.hint), ..Question::text(text!(repeat.title), "") },
            move |typed| {
                let words = Words::folded_with(&typed, browser::fold);
                let said = repeats::find(&words).filter(|(span, ..)| span.len() == words.len());
                let (rule, once_done) = said.map_or((typed, false), |(_, rule, once_done)| (rule, once_done));
                app.edits.make(edit(Some(new_repeat(rule, from_completion || once_done))));
            },
        );
    });
    let own = now.into_iter().flat_map(|now| {
        let counting = app.item(text!(repeat.from_completion), edit(Some(new_repeat(now.rule, !from_completion))));
        [counting.checked(from_completion), app.item(text!(repeat.never), edit(None))]
    });
    app.overlay.numbered_menu(text!(repeat.title), usual.into_iter().chain([other]).chain(own).collect());
}

pub fn remind_menu(app: AppState, notes: &[NoteSummary]) {
    let ids = Vec::from_iter(notes.iter().map(|note| note.id));
    let edit = move |when: Option<(Option<DateTime<Utc>>, u32)>| {
        let reminder =
            when.map(|(at, minutes)| Reminder { by: app.rows.reader.user, zone: browser::time_zone(), at, minutes });
        Edit::Schedule(ids.clone(), ScheduleEdit::Remind(reminder))
    };
    let dues: Option<Vec<_>> = notes.iter().map(|note| due_among(&note.properties)).collect();
    let latest =
        dues.iter().flatten().filter_map(|due| Some(instant(due.day()?.and_time(due.time().unwrap_or(MORNING))))).max();
    let is_to_come = |minutes: &&u32| {
        latest.is_some_and(|due| due.timestamp_millis() as f64 - f64::from(**minutes) * 60_000.0 > browser::now())
    };
    let before: &[u32] = match dues {
        Some(dues) if dues.iter().all(|due| due.time().is_some()) => &[0, 10, 60, DAY],
        Some(_) => &[0, DAY, 7 * DAY],
        None => &[],
    };
    let mut items: Vec<_> = before
        .iter()
        .filter(is_to_come)
        .map(|minutes| app.item(before_words(*minutes), edit(Some((None, *minutes)))))
        .collect();
    items.extend(soon().map(|(label, at)| app.item(label, edit(Some((Some(at), 0))))));
    let ask = edit.clone();
    items.push(Item::new(text!(remind.other), move || {
        let edit = ask.clone();
        app.overlay.ask(Question { kind: "datetime-local", ..Question::text(text!(remind.title), "") }, move |typed| {
            let local = domain::PropertyValue::parse_date(&typed).and_then(|it| Some(it.day()?.and_time(it.time()?)));
            match local.map(instant).filter(|at| at.timestamp_millis() as f64 > browser::now()) {
                Some(at) => app.edits.make(edit(Some((Some(at), 0)))),
                None => app.toasts.error(text!(remind.passed)),
            }
        });
    }));
    items.extend(
        notes.iter().any(|note| note.schedule.reminder.is_some()).then(|| app.item(text!(triage.clear), edit(None))),
    );
    app.overlay.numbered_menu(text!(remind.title), items);
}

/// The usual times to be reminded at, or to snooze until.
pub fn soon() -> [(String, DateTime<Utc>); 3] {
    let morning = |days| instant((browser::today() + Days::new(days)).and_time(MORNING));
    let in_an_hour = DateTime::from_timestamp_millis(browser::now() as i64 + 3_600_000).unwrap_or_default();
    [
        (text!(remind.in_an_hour), in_an_hour),
        (text!(remind.tomorrow), morning(1)),
        (text!(triage.in_a_week), morning(7)),
    ]
}

pub fn reminder_words(reminder: &Reminder, today: Today) -> String {
    reminder.at.map_or_else(|| before_words(reminder.minutes), |at| today.label_time(at))
}

fn before_words(minutes: u32) -> String {
    match minutes {
        0 => text!(remind.when_due),
        _ if minutes.is_multiple_of(DAY) => text!(remind.days, count = minutes / DAY),
        _ if minutes.is_multiple_of(60) => text!(remind.hours, count = minutes / 60),
        count => text!(remind.minutes, count),
    }
}

fn instant(local: NaiveDateTime) -> DateTime<Utc> {
    let millis = js_sys::Date::parse(&domain::PropertyValue::At(local).to_string());
    DateTime::from_timestamp_millis(millis as i64).unwrap_or_default()
}
