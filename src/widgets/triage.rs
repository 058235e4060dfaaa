//! Giving notes an assignee, a due date or a priority, and archiving them, each by one key or one menu entry.

use chrono::{Datelike, Days, NaiveDate};
use domain::{Edit, Lower, NoteId, NoteSummary, Property, PropertyId, PropertyKind, PropertyValue, replica::same_name};
use leptos::prelude::*;

use super::{app_state::AppState, assignees::assignee_menu, questions::Question, schedule};
use crate::{
    platform::{browser, names::day_label, session},
    ui::{Icon, Item},
};

const PRIORITY_COLORS: [&str; 4] = ["red", "orange", "yellow", "gray"];

pub type Act = fn(AppState, &[NoteSummary]);

/// What a key does, in lower case.
pub fn action(key: &str) -> Option<Act> {
    Some(match key {
        _ if !session::may_write() => return None,
        "i" => assignee_menu,
        "d" => due_menu,
        "p" => priority_menu,
        "r" => schedule::repeat_menu,
        "b" => schedule::remind_menu,
        "e" => toggle_archived,
        _ => return None,
    })
}

pub fn items(app: AppState, note: &NoteSummary) -> Vec<Item> {
    let item = |label: String, icon, act: Act| {
        let note = note.clone();
        Item::new(label, move || act(app, std::slice::from_ref(&note))).icon(icon)
    };
    let archive = if note.archived { text!(archive.restore) } else { text!(archive.put) };
    let mut items = vec![
        item(text!(team.assign), Icon::Person, assignee_menu).key('i'),
        item(text!(triage.due), Icon::Calendar, due_menu).key('d'),
        item(text!(triage.priority), Icon::Flag, priority_menu).key('p'),
        item(text!(remind.menu), Icon::Bell, schedule::remind_menu).key('b'),
    ];
    items.extend(note.card.is_some().then(|| item(text!(repeat.menu), Icon::Again, schedule::repeat_menu).key('r')));
    items
        .extend((note.card.is_some() || note.archived).then(|| item(archive, Icon::Archive, toggle_archived).key('e')));
    items
}

pub fn toggle_archived(app: AppState, notes: &[NoteSummary]) {
    let archived = notes.iter().all(|note| note.archived);
    match archived || notes.iter().all(|note| note.card.is_some()) {
        true => app.edits.make(Edit::Archive(ids(notes), !archived)),
        false => app.toasts.error(text!(archive.only_cards)),
    }
}

/// Into the first finished column of its board, or back into the first pending one.
pub fn toggle_finished(app: AppState, notes: &[NoteSummary]) {
    for (id, card) in notes.iter().filter_map(|note| Some((note.id, note.card.as_ref()?))) {
        let catalog = app.catalog.get_untracked();
        match catalog
            .board(card.board.id)
            .and_then(|board| board.columns.iter().find(|it| it.finished != card.finished))
        {
            Some(column) => {
                app.edits.make(Edit::Move(vec![id], Some(domain::Slot { column: column.id, before: None })))
            }
            None => app.toasts.error(text!(today.no_column, name = crate::platform::names::board_name(&card.board))),
        }
    }
}

pub fn due_property(app: AppState, notes: &[NoteSummary]) -> Property {
    field(app, notes, PropertyKind::Date, Property::is_due_date, text!(triage.due_name), Vec::new())
}

/// Each note keeps its time of day.
pub fn rescheduling(app: AppState, notes: &[NoteSummary], day: NaiveDate) -> Edit {
    let property = due_property(app, notes);
    let time = |note| value(note, &property).and_then(PropertyValue::time);
    let edit = |ids, time| Edit::SetField(ids, property.clone(), Some(PropertyValue::dated(day, time)));
    match notes.iter().all(|note| time(note) == time(&notes[0])) {
        true => edit(ids(notes), notes.first().and_then(time)),
        false => Edit::Batch(notes.iter().map(|note| edit(vec![note.id], time(note))).collect()),
    }
}

/// Gives these dates a time of day, or takes it away.
pub fn ask_time(app: AppState, property: Property, dates: Vec<(NoteId, PropertyValue)>) {
    let now = dates.first().and_then(|(_, date)| date.time()).map(domain::clock_time).unwrap_or_default();
    app.overlay.ask(
        Question { kind: "time", optional: true, ..Question::text(text!(remind.time), &now) },
        move |typed| {
            let timed = |date: &PropertyValue| Some(PropertyValue::dated(date.day()?, typed.parse().ok()));
            app.edits.make(Edit::Batch(
                dates.iter().map(|(id, date)| Edit::SetValue(*id, property.id, timed(date))).collect(),
            ));
        },
    );
}

pub fn due_menu(app: AppState, notes: &[NoteSummary]) {
    let (property, today) = (due_property(app, notes), browser::today());
    let weekday = u64::from(today.weekday().num_days_from_monday());
    let choices = [
        (text!(date.today), 0),
        (text!(date.tomorrow), 1),
        (text!(triage.friday), (10 - weekday) % 7 + 1),
        (text!(triage.monday), 7 - weekday),
        (text!(triage.in_a_week), 7),
    ];
    let days = choices.into_iter().map(|(label, ahead)| {
        let day = today + Days::new(ahead);
        let is_set = notes.iter().all(|note| value(note, &property).and_then(PropertyValue::day) == Some(day));
        app.item(format!("{label} · {}", day_label(day, false)), rescheduling(app, notes, day)).checked(is_set)
    });
    let (asked, name) = (notes.to_vec(), property.name.clone());
    let other = Item::new(text!(triage.other_day), move || {
        let notes = asked.clone();
        app.overlay.ask(Question { kind: "date", ..Question::text(name.clone(), "") }, move |day| {
            _ = day.parse().map(|day| app.edits.make(rescheduling(app, &notes, day)));
        });
    });
    let (dates, timed) =
        (Vec::from_iter(notes.iter().filter_map(|it| Some((it.id, value(it, &property)?.clone())))), property.clone());
    let time = (!dates.is_empty())
        .then(|| Item::new(text!(remind.set_time), move || ask_time(app, timed.clone(), dates.clone())));
    open(app, notes, &property, days.chain([other]).chain(time).collect());
}

pub fn priority_property(app: AppState, notes: &[NoteSummary]) -> Property {
    let options = text!(triage.priorities).split(", ").map(str::to_owned).collect();
    let is_named = |it: &Property| it.name.lower().starts_with("priori");
    field(app, notes, PropertyKind::Select, is_named, text!(triage.priority_name), options)
}

pub fn priority_menu(app: AppState, notes: &[NoteSummary]) {
    let property = priority_property(app, notes);
    let items = property.options.iter().map(|it| {
        setting(app, notes, &property, it.clone(), PropertyValue::Text(it.clone())).color(property.color_of(it))
    });
    open(app, notes, &property, items.collect());
}

/// The property that has this job, which is one that the notes use if there is one, or else the one to make.
fn field(
    app: AppState,
    notes: &[NoteSummary],
    kind: PropertyKind,
    has_job: fn(&Property) -> bool,
    name: String,
    options: Vec<String>,
) -> Property {
    let all = &app.catalog.read_untracked().properties;
    let fitting = all.iter().filter(|it| it.kind == kind && has_job(it));
    fitting
        .min_by_key(|it| (notes.iter().all(|note| value(note, it).is_none()), it.due.is_none()))
        .cloned()
        .unwrap_or_else(|| {
            let name = if all.iter().any(|it| same_name(&it.name, &name)) { format!("{name} (2)") } else { name };
            let colors = options.iter().cloned().zip(PRIORITY_COLORS.map(str::to_owned)).collect();
            Property { colors, ..Property::new(PropertyId::from_random(browser::random), name, kind, options) }
        })
}

fn setting(app: AppState, notes: &[NoteSummary], property: &Property, label: String, wanted: PropertyValue) -> Item {
    let is_set = notes.iter().all(|note| value(note, property) == Some(&wanted));
    app.item(label, Edit::SetField(ids(notes), property.clone(), Some(wanted))).checked(is_set)
}

fn open(app: AppState, notes: &[NoteSummary], property: &Property, mut items: Vec<Item>) {
    if notes.iter().any(|note| value(note, property).is_some()) {
        items.push(app.item(text!(triage.clear), Edit::SetField(ids(notes), property.clone(), None)));
    }
    app.overlay.numbered_menu(property.name.clone(), items);
}

fn value<'a>(note: &'a NoteSummary, property: &Property) -> Option<&'a PropertyValue> {
    note.properties.iter().find(|named| named.name == property.name).map(|named| &named.value)
}

fn ids(notes: &[NoteSummary]) -> Vec<NoteId> {
    notes.iter().map(|note| note.id).collect()
}
