//! Days as people read them. The server does not know the reader's day, so that part arrives after hydration.

use std::time::Duration;

use chrono::{DateTime, NaiveDate, Utc};
use domain::{PropertyValue, clock_time};
use leptos::prelude::*;

use crate::platform::{
    browser::{self, local_day},
    names::{day_label, day_words},
};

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
        self.day().map_or_else(|| day_label(day, false), |today| day_words(day, today))
    }

    /// "Tomorrow 15:00".
    pub fn label_value(self, date: &PropertyValue) -> String {
        let day = self.label(date.day().unwrap_or_default());
        date.time().map_or_else(|| day.clone(), |time| format!("{day} {}", clock_time(time)))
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
