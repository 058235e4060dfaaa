//! Which days a calendar shows, and the notes on each.

use std::collections::BTreeMap;

use chrono::{Datelike, Months, NaiveDate, NaiveTime, TimeDelta};
use domain::{BoardRef, CalendarSpan, Edit, Field, NoteId, Property, PropertyValue, limits, replica::Query};
use leptos::prelude::*;

use crate::{
    platform::{browser, names::note_title},
    widgets::{
        app_state::AppState,
        filters::{Filtering, filter_day},
        schedule,
        triage::due_property,
    },
};

const AGENDA_DAYS: i64 = 28;

#[derive(Clone, Copy)]
pub struct Calendar {
    pub app: AppState,
    pub board: Option<BoardRef>,
    pub span: Memo<CalendarSpan>,
    /// A day among those that show.
    pub anchor: RwSignal<NaiveDate>,
    /// The first and the last.
    pub days: Memo<(NaiveDate, NaiveDate)>,
    /// `None` holds the notes without a date.
    pub entries: Memo<BTreeMap<Option<NaiveDate>, Vec<Entry>>>,
    /// How many notes of these days do not show.
    pub left_out: Memo<usize>,
    pub filtering: Memo<Filtering>,
    property: Memo<Option<Property>>,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Entry {
    pub time: Option<NaiveTime>,
    pub title: String,
    pub id: NoteId,
    pub is_finished: bool,
    /// An occurrence of a repeat that is still to be made.
    pub is_later: bool,
}

thread_local! {
    /// The day that the last calendar was turned to, for when its person comes back.
    static LEFT_AT: std::cell::Cell<Option<(Option<BoardRef>, NaiveDate)>> = const { std::cell::Cell::new(None) };
}

impl Calendar {
    pub fn new(board: Option<BoardRef>, period: RwSignal<Option<String>>) -> Self {
        let app @ AppState { rows, url_state, .. } = AppState::get();
        let span =
            Memo::new(move |before| url_state.view.read().calendar.or(before.copied()).unwrap_or(CalendarSpan::Month));
        let left_at = LEFT_AT.get().filter(|(other, _)| *other == board).map(|(_, day)| day);
        let (anchor, week_start) =
            (RwSignal::new(left_at.unwrap_or_else(browser::today)), schedule::calendar(app).week_start);
        Effect::new(move || LEFT_AT.set(Some((board, anchor.get()))));
        let days = Memo::new(move |_| {
            let (day, week) = (anchor.get(), |day: NaiveDate| day.week(week_start));
            match span.get() {
                CalendarSpan::Month => {
                    let first = day.with_day(1).unwrap_or(day);
                    (week(first).first_day(), week(first + Months::new(1) - TimeDelta::days(1)).last_day())
                }
                CalendarSpan::Week => (week(day).first_day(), week(day).last_day()),
                CalendarSpan::Agenda => (day, day + TimeDelta::days(AGENDA_DAYS - 1)),
            }
        });
        let query = Memo::new(move |_| {
            let (view, (first, last)) = (url_state.view.get(), days.get());
            let filters = if board.is_some() { view.filters } else { view.filters.for_list() };
            Query::Calendar(board, filters, view.group.as_ref().map(Field::parameter), format!("{first}..{last}"))
        });
        Effect::new(move || _ = period.try_set(Some(days.with(|(first, last)| format!("{first}..{last}")))));
        let failure = rows.watch(query, filter_day());
        let property = Memo::new(move |_| {
            let field = url_state.view.read().group.as_ref().map(Field::parameter);
            app.catalog.read().calendar_property(field.as_deref()).cloned()
        });
        let entries = Memo::new(move |_| {
            let (query, shown, confirmed) = (query.read(), rows.shown.read(), rows.confirmed.read());
            let (answer, property) = (confirmed.answer(&query), property.read().as_ref().map(|it| it.id));
            let mut entries = BTreeMap::<_, Vec<_>>::new();
            for row in shown.calendar_rows(board, query.filters(), answer, rows.reader) {
                let value = property.and_then(|id| row.value(id));
                let is_finished =
                    row.column().and_then(|id| shown.catalog.column(id)).is_some_and(|(_, it)| it.finished);
                let (title, day) = (note_title(&row.title), value.and_then(PropertyValue::day));
                let entry = Entry {
                    time: value.and_then(PropertyValue::time),
                    title,
                    id: row.id,
                    is_finished,
                    is_later: false,
                };
                let repeats = answer
                    .iter()
                    .flat_map(|it| &it.groups)
                    .filter(|it| row.schedule.repeat.is_some() && it.ids.contains(&row.id));
                for later in repeats.filter_map(|it| it.key.first()?.parse().ok()).filter(|later| Some(*later) > day) {
                    entries.entry(Some(later)).or_default().push(Entry { is_later: true, ..entry.clone() });
                }
                let list = entries.entry(day).or_default();
                list.extend((day.is_some() || (!is_finished && list.len() < limits::UNDATED)).then_some(entry));
            }
            entries.iter_mut().filter(|(day, _)| day.is_some()).for_each(|(_, list)| list.sort());
            entries
        });
        let left_out = Memo::new(move |_| {
            rows.confirmed.read().answer(&query.read()).map_or(0, |it| it.total.saturating_sub(limits::CALENDAR))
        });
        let filtering = Memo::new(move |_| {
            let (query, is_stuck) = (query.read(), failure.read().is_some());
            Filtering::new(Vec::new(), rows.confirmed.read().answer(&query), is_stuck, || {
                rows.shown.read().can_test(query.filters(), rows.reader)
            })
        });
        let on_screen = move || {
            entries
                .read()
                .range(Some(days.get().0)..=Some(days.get().1))
                .flat_map(|(_, list)| list)
                .filter(|it| !it.is_later)
                .map(|it| it.id)
                .collect()
        };
        app.screen.notes.set(Some(Signal::derive(on_screen)));
        Self { app, board, span, anchor, days, entries, left_out, filtering, property }
    }

    pub fn show(self, span: CalendarSpan) {
        self.app.url_state.change_view(|view| view.calendar = Some(span));
    }

    /// One page on, or back.
    pub fn turn(self, direction: i64) {
        self.anchor.update(|day| {
            *day = match self.span.get_untracked() {
                CalendarSpan::Month if direction < 0 => *day - Months::new(1),
                CalendarSpan::Month => *day + Months::new(1),
                CalendarSpan::Week => *day + TimeDelta::days(7 * direction),
                CalendarSpan::Agenda => *day + TimeDelta::days(AGENDA_DAYS * direction),
            }
        });
    }

    /// Turns to a day, unless it shows.
    pub fn reveal(self, day: NaiveDate) {
        if self.days.with_untracked(|(first, last)| day < *first || day > *last) {
            self.anchor.set(day);
        }
    }

    /// The calendar's own, or the one that its first date will make.
    pub fn property(self) -> Property {
        self.property.get_untracked().unwrap_or_else(|| due_property(self.app, &[]))
    }

    /// It keeps its time of day.
    pub fn reschedule(self, note: NoteId, day: Option<NaiveDate>) {
        let property = self.property();
        let now = self.app.rows.shown.with_untracked(|shown| shown.notes.get(&note)?.value(property.id).cloned());
        let value = day.map(|day| PropertyValue::dated(day, now.as_ref().and_then(PropertyValue::time)));
        if value != now {
            self.app.edits.make(Edit::SetField(vec![note], property, value));
        }
    }
}
