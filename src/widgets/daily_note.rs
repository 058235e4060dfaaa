//! A person's note for each day.

use chrono::{NaiveDate, TimeDelta};
use domain::{Edit, NoteId, limits};
use leptos::{prelude::*, task::spawn_local};

use super::app_state::AppState;
use crate::platform::{
    browser,
    session::{self, Session},
};

pub fn id_of(day: NaiveDate) -> Option<NoteId> {
    Session::get().map(|session| NoteId::daily(session.user, session.workspace, day))
}

pub fn open_today(app: AppState) {
    open(app, browser::today());
}

/// Makes it if there is none.
pub fn open(app: AppState, day: NaiveDate) {
    let Some(id) = id_of(day) else { return };
    let open_before = app.url_state.note.get_untracked();
    spawn_local(async move {
        if !app.live.is_held_up() {
            _ = app.rows.fetch_rows(app.rows.lacking(&[id])).await;
        }
        // The person has opened another note meanwhile.
        if app.url_state.note.get_untracked().is_some_and(|open| Some(open) != open_before) {
            return;
        }
        if app.rows.shown.read_untracked().link(id).is_none() {
            app.edits.make(Edit::OpenDaily(id, day));
        }
        if session::may_write() || app.rows.shown.read_untracked().link(id).is_some() {
            app.url_state.open_note(Some(id));
        }
    });
}

/// Opens the nearest daily note before or after a day, or else makes the very next.
pub fn step(app: AppState, from: NaiveDate, direction: i64) {
    let days: Vec<_> = (1..=limits::ROWS_FETCHED as i64).map(|days| from + TimeDelta::days(days * direction)).collect();
    let ids: Vec<_> = days.iter().filter_map(|day| id_of(*day)).collect();
    spawn_local(async move {
        _ = app.rows.fetch_rows(app.rows.lacking(&ids)).await;
        let nearest = app.rows.shown.with_untracked(|shown| ids.iter().position(|id| shown.link(*id).is_some()));
        open(app, days[nearest.unwrap_or_default()]);
    });
}
