//! Days as people read them. The server does not know the reader's day, so that part arrives after hydration.

use crate::platform::browser::local_day;
use std::time::Duration;

use chrono::{DateTime, Datelike, NaiveDate, Utc};
use leptos::prelude::*;

use crate::platform::{browser, names::day_label};

const LOOK_EVERY: Duration = Duration::from_secs(20);

/// The browser's date, which moves on at midnight.
#[derive(Clone, Copy)]
pub struct Today(Memo<Option<NaiveDate>>);

impl Today {
    pub fn provide() {
        let day = RwSignal::new(None);
        Effect::new(move || {
            let look = move || _ = day.try_set(local_day(&js_sys::Date::new_0()));
            look();
            browser::repeat(LOOK_EVERY, look);
        });
        provide_context(Self(Memo::new(move |_| day.get())));
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn day(self) -> Option<NaiveDate> {
        self.0.get()
    }

    pub fn label(self, day: NaiveDate) -> String {
        match self.day().map(|today| (day - today).num_days()) {
            Some(0) => text!(date.today),
            Some(1) => text!(date.tomorrow),
            Some(-1) => text!(date.yesterday),
            _ => day_label(day, self.day().is_some_and(|today| today.year() != day.year())),
        }
    }

    /// Empty until the reader's zone is known.
    pub fn label_instant(self, instant: DateTime<Utc>) -> String {
        let local = || local_day(&js_sys::Date::new(&(instant.timestamp_millis() as f64).into()));
        self.day().and_then(|_| local()).map(|day| self.label(day)).unwrap_or_default()
    }

    /// "Today, 09:05". Empty until the reader's zone is known.
    pub fn label_time(self, instant: DateTime<Utc>) -> String {
        if self.day().is_none() {
            return String::new();
        }
        let local = js_sys::Date::new(&(instant.timestamp_millis() as f64).into());
        format!("{}, {:02}:{:02}", self.label_instant(instant), local.get_hours(), local.get_minutes())
    }
}
