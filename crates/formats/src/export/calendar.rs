//! Dated notes as iCalendar (RFC 5545).

use chrono::TimeDelta;
use domain::{Clock, NoteSummary, PropertyValue, text};
use icalendar::{Calendar, Component, Event, EventLike};

const LENGTH: TimeDelta = TimeDelta::minutes(30);

/// A day is the same in every zone. A time of day is read on `clock`.
pub fn write<'a>(
    name: &str,
    site: &str,
    clock: Clock,
    notes: impl Iterator<Item = (&'a NoteSummary, &'a PropertyValue)>,
) -> String {
    let mut calendar = Calendar::new();
    calendar.name(&printable(name));
    for (note, date) in notes {
        let (mut event, Some(day)) = (Event::new(), date.day()) else { continue };
        event.uid(&format!("{}@sidelong", note.id)).timestamp(note.updated_at).summary(&printable(&note.title));
        event.url(&format!("{site}/today?note={}", note.id));
        match date.time().map(|time| clock.instant(day.and_time(time))) {
            Some(start) => event.starts(start).ends(start + LENGTH),
            None => event.starts(day).ends(day + TimeDelta::days(1)),
        };
        calendar.push(event.done());
    }
    calendar.to_string()
}

fn printable(name: &str) -> String {
    text::one_line(&name.replace(char::is_control, " "))
}
