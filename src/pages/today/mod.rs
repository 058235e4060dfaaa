//! Today: what is overdue, due, under way and coming up on every board, the daily note, and the past week.

mod agenda;
mod rows;

use domain::{BoardRef, NoteSummary, ViewContext, ViewMode, replica::Query};
use leptos::{ev, prelude::*};

use self::agenda::Agenda;
use crate::{
    platform::{
        browser, keyboard, session,
        view_context::{Screen, Source},
    },
    ui::{Empty, Icon, Today},
    widgets::{
        app_state::AppState,
        cursor::Cursor,
        daily_note,
        display::provide_fields,
        loading::spinner,
        page_header::PageHeader,
        quick_add::{self, Target},
        triage,
    },
};

#[component]
pub fn TodayPage() -> impl IntoView {
    // Only the browser knows which day it is.
    let (today, is_known) = (Today::get(), RwSignal::new(false));
    Effect::new(move || crate::sync::live::set(is_known, today.day().is_some()));
    Screen::register(Source::List, || ViewContext { mode: Some(ViewMode::Today), ..Default::default() });
    view! {
        <PageHeader title=text!(date.today) />
        {move || if is_known.get() { untrack(|| page(today)) } else { spinner() }}
    }
}

fn page(today: Today) -> AnyView {
    let (app, day) = (AppState::get(), Memo::new(move |_| today.day()));
    provide_fields(app, None);
    Effect::new(move || {
        day.track();
        app.rows.confirmed.write_untracked().remember(&Query::Agenda).is_provisional = true;
    });
    let failure = app.rows.watch(Memo::new(|_| Query::Agenda), day);
    let day_of = |at: chrono::DateTime<chrono::Utc>| {
        browser::local_day(&js_sys::Date::new(&(at.timestamp_millis() as f64).into())).unwrap_or_default()
    };
    let agenda = Memo::new(move |_| {
        Agenda::of(&app.rows.shown.read(), day.get().unwrap_or_default(), app.rows.reader.user, day_of)
    });
    let section = |name, part: fn(&Agenda) -> &Vec<NoteSummary>| {
        rows::section(name, Memo::new(move |_| part(&agenda.read()).clone()))
    };
    let is_free = move || {
        agenda.read().pending().next().is_none()
            && (app.rows.confirmed.read().answer(&Query::Agenda).is_some() || failure.read().is_some())
    };
    let has_past = move || agenda.with(|it| !(it.finished.is_empty() && it.slipped.is_empty()));
    let target = move || Target {
        board: Some(BoardRef::Workspace),
        date: day.get().map(|day| (untrack(|| triage::due_property(app, &[])), day)),
        fits_view: false,
    };
    listen_for_keys(app, agenda);
    view! {
        <div class="page agenda">
            <div>
                {move || quick_add::field(app, target(), false)}
                <div class="pending">
                    {section(text!(today.overdue), |it| &it.overdue)} {section(text!(today.due), |it| &it.today)}
                    {section(text!(today.under_way), |it| &it.under_way)}
                    {section(text!(today.coming), |it| &it.coming)}
                </div> <Show when=is_free>
                    <Empty icon=Icon::Check title=text!(today.free)>
                        <p>{text!(today.free_hint)}</p>
                    </Empty>
                </Show> <details hidden=move || !has_past()>
                    <summary>{text!(today.look_back)}</summary>
                    {section(text!(today.finished), |it| &it.finished)}
                    {section(text!(today.slipped), |it| &it.slipped)}
                </details>
            </div>
            {daily(app, day)}
        </div>
    }
    .into_any()
}

fn daily(app: AppState, day: Memo<Option<chrono::NaiveDate>>) -> AnyView {
    let id = Memo::new(move |_| Vec::from_iter(day.get().and_then(daily_note::id_of)));
    app.rows.hold(id);
    let words = move || {
        let shown = app.rows.shown.read();
        let row =
            id.read().first().and_then(|id| shown.notes.get(id)).filter(|row| !row.trashed && !row.excerpt.is_empty());
        row.map_or_else(|| text!(daily.hint), |row| row.excerpt.clone())
    };
    view! {
        <button class="daily writes" on:click=move |_| daily_note::open_today(app)>
            <strong>{Icon::Compose.draw()} {text!(daily.title)}</strong>
            <span>{words}</span>
        </button>
    }
    .into_any()
}

fn listen_for_keys(app: AppState, agenda: Memo<Agenda>) {
    let cursor = Cursor::new(move || agenda.track());
    app.screen.notes.set(Some(Signal::derive(move || agenda.read().pending().map(|note| note.id).collect())));
    browser::listen(ev::keydown, move |event| {
        let (Some(key), notes) =
            (keyboard::shortcut(&event), Vec::from_iter(agenda.read_untracked().pending().cloned()))
        else {
            return;
        };
        let here = notes.iter().position(|note| Some(note.id) == cursor.note());
        let go = |next: usize| _ = notes.get(next).map(|note| cursor.go(note.id));
        let act = match key.as_str() {
            "x" if session::may_write() => Some(triage::toggle_finished as triage::Act),
            "t" if session::may_write() => Some(rows::put_off as triage::Act),
            other => triage::action(other),
        };
        match (key.as_str(), here.zip(act)) {
            ("ArrowDown", _) => go(here.map_or(0, |here| here + 1)),
            ("ArrowUp", _) => go(here.map_or(0, |here| here.saturating_sub(1))),
            (key, Some((here, act))) => {
                _ = browser::find(&Cursor::link(notes[here].id)).map(|row| app.overlay.beside(&row));
                act(app, &notes[here..=here]);
                if ["x", "t", "e"].contains(&key) {
                    go(here + 1);
                }
            }
            _ => return,
        }
        event.prevent_default();
    });
}
