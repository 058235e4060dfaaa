//! Making a card from one line, whose dates, tags and people are understood as they are typed.

use std::sync::{Arc, LazyLock};

use chrono::NaiveDate;
use domain::{
    BoardRef, Creation, Edit, Property, PropertyValue, RequestKey, ScheduleEdit, Slot, clock_time,
    language::quick_add::{Meaning, QuickAdd},
};
use futures::{FutureExt, future::LocalBoxFuture};
use leptos::{ev, prelude::*, task::spawn_local};

use super::{
    app_state::AppState,
    new_note::{fitted, titled},
    schedule::{calendar, new_repeat},
    triage::{due_property, priority_property},
};
use crate::{
    platform::{
        browser, keyboard,
        names::{board_name, day_words},
        repeat_words::repeat_words,
        storage,
        toasts::Toast,
    },
    ui::{Icon, Item},
};

/// The words of the line being typed that have been taken back as plain.
static PLAIN: LazyLock<ArcRwSignal<Vec<String>>> = LazyLock::new(ArcRwSignal::default);

/// For the board, whose own code comes first. Until this has come too, a line is all title.
#[derive(Clone, Copy)]
pub struct Code {
    pub marks: fn(&str) -> AnyView,
    pub create: fn(AppState, Creation) -> LocalBoxFuture<'static, Option<()>>,
}

lazy! {
    pub static QUICK_ADD in everyday: Code = Code {
        marks: |typed| marks(typed, true),
        create: |app, card| create(app, fitted(app, card), None),
    };
}

/// Where a line goes.
#[derive(Clone, Default)]
pub struct Target {
    /// Without one it becomes a note.
    pub board: Option<BoardRef>,
    /// What it gets if the line names no day.
    pub date: Option<(Property, NaiveDate)>,
    /// It gets what the view on screen asks for.
    pub fits_view: bool,
}

pub fn open_dialog(app: AppState) {
    app.overlay.centred();
    ask(app, on_screen(app));
}

/// The board on screen, or else the workspace's. What is added on Today is due today.
fn on_screen(app: AppState) -> Target {
    let (path, catalog) = (app.url_state.path.get_untracked(), app.catalog.read_untracked());
    let board = catalog.boards.iter().map(|board| board.link.id).find(|board| board.path() == path);
    let date = (path == "/today").then(|| (untrack(|| due_property(app, &[])), browser::today()));
    Target { board: board.or(Some(BoardRef::Workspace)), date, fits_view: board.is_some() }
}

pub fn ask(app: AppState, target: Target) {
    app.overlay.open("prompt", text!(quick.title), move || {
        let board = target.board.and_then(|id| Some(board_name(&app.catalog.read_untracked().board(id)?.link)));
        let place = board
            .into_iter()
            .chain(target.date.iter().map(|(_, day)| day_words(*day, browser::today())))
            .collect::<Vec<_>>();
        view! {
            <div>
                <small>{place.join(" · ")}</small>
                {field(app, target.clone(), true)}
            </div>
        }
        .into_any()
    });
}

/// Half-typed text stays as a draft.
pub fn field(app: AppState, target: Target, is_dialog: bool) -> AnyView {
    let key = if is_dialog { "quick-add" } else { "quick-add-today" };
    let (typed, is_card) = (storage::persisted_text(key.to_owned()), target.board.is_some());
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let line = typed.get().trim().to_owned();
        if !line.is_empty() {
            add(app, &target, line);
            typed.set(String::new());
            storage::remove(key);
        }
        if is_dialog {
            app.overlay.close();
        }
    };
    view! {
        <form class="quick-add writes" on:submit=submit on:keydown=keyboard::hold_composing_enter>
            <input
                class="field"
                data-first=is_dialog
                enterkeyhint="done"
                autocomplete="off"
                aria-label=text!(quick.title)
                placeholder=text!(quick.example)
                bind:value=typed
            />
            {move || marks(&typed.read(), is_card)}
        </form>
    }
    .into_any()
}

/// Offers to make a card of a line in which something was understood.
pub fn item(app: AppState, line: &str) -> Option<Item> {
    let ((title, marks), line) = (untrack(|| read(app, line, true)), line.to_owned());
    let labels: Vec<_> = marks.into_iter().map(|(_, meaning)| described(app, meaning).1).collect();
    let item = Item::new(text!(quick.add_named, name = title), move || add(app, &on_screen(app), line.clone()));
    (!labels.is_empty()).then(|| item.icon(Icon::Board).hint(labels.join(" · ")))
}

fn add(app: AppState, target: &Target, line: String) {
    let catalog = app.catalog.get_untracked();
    let columns = target.board.and_then(|board| catalog.board(board)).map_or(&[][..], |board| &board.columns);
    let slot =
        columns.iter().find(|it| !it.finished).or(columns.first()).map(|it| Slot { column: it.id, before: None });
    let note = Creation { slot, ..titled(line) };
    // It may not be on this page.
    let (id, text) = (note.id, text!(edit.created, name = untrack(|| read(app, &note.title, slot.is_some()).0)));
    let open = Arc::new(move || app.url_state.open_note(Some(id)));
    app.toasts.show(Toast { text, action: Some((text!(common.open), open)), of_edit: true, ..Toast::default() });
    spawn_local(create(app, if target.fits_view { fitted(app, note) } else { note }, target.date.clone()).map(drop));
}

fn read(app: AppState, line: &str, is_card: bool) -> (String, Vec<(String, Meaning)>) {
    let (catalog, plain) = (app.catalog.read_untracked(), PLAIN.read());
    QuickAdd {
        calendar: calendar(app),
        fold: browser::fold,
        me: app.rows.reader.user,
        members: &catalog.members,
        is_card,
        plain: &plain,
    }
    .read(line)
}

/// A button for each thing that was understood, which takes it back as plain words.
pub fn marks(typed: &str, is_card: bool) -> AnyView {
    if typed.is_empty() {
        PLAIN.write_untracked().clear();
        return ().into_any();
    }
    let app = AppState::get();
    let mark = |(words, meaning): (String, Meaning)| {
        let (icon, label) = described(app, meaning);
        let title = text!(quick.keep, words = &words);
        view! {
            <button
                type="button"
                class="mark"
                title=title
                on:pointerdown=|event| event.prevent_default()
                on:click=move |_| PLAIN.write().push(words.clone())
            >
                {icon.draw()}
                <span>{label}</span>
                {Icon::Close.draw()}
            </button>
        }
    };
    let marks = typed.lines().take(5).flat_map(|line| read(app, line, is_card).1).map(mark).collect_view();
    view! {
        <div class="marks" role="group" aria-label=text!(quick.understood)>
            {marks}
        </div>
    }
    .into_any()
}

fn described(app: AppState, meaning: Meaning) -> (Icon, String) {
    match meaning {
        Meaning::Day(day) => (Icon::Calendar, day_words(day, browser::today())),
        Meaning::Time(time) => (Icon::History, clock_time(time)),
        Meaning::Repeat(rule, from_completion) => (Icon::Again, repeat_words(&rule, from_completion)),
        Meaning::Tag(tag) => (Icon::Tag, tag),
        Meaning::Assignee(user) => {
            let members = &app.catalog.read_untracked().members;
            (
                Icon::Person,
                members.iter().find(|it| it.person.id == user).map(|it| it.person.name.clone()).unwrap_or_default(),
            )
        }
        Meaning::Priority(level) => (Icon::Flag, priority(app, level).1.unwrap_or_default()),
    }
}

fn priority(app: AppState, level: usize) -> (Property, Option<String>) {
    let property = priority_property(app, &[]);
    let option = property.options.get(level - 1).or(property.options.last()).cloned();
    (property, option)
}

/// The note and its details are one step of undo. They are two edits, so that the note is made even if a detail is refused.
pub fn create(
    app: AppState,
    note: Creation,
    date: Option<(Property, NaiveDate)>,
) -> LocalBoxFuture<'static, Option<()>> {
    let (note, details) = understood(app, note, date);
    let created = app.edits.outcome(Edit::Create(note));
    if !details.is_empty() {
        app.edits.follow_up(RequestKey::from_random(browser::random), Edit::Batch(details));
    }
    created.map(|applied| applied.map(drop)).boxed_local()
}

/// The note with what is left of its title, and the edits that give it the rest.
pub fn understood(app: AppState, mut note: Creation, mut date: Option<(Property, NaiveDate)>) -> (Creation, Vec<Edit>) {
    let (title, marks) = untrack(|| read(app, &note.title, note.slot.is_some()));
    let (ids, mut details, mut time, mut repeat) = (vec![note.id], Vec::new(), None, None);
    let property = date.as_ref().map_or_else(|| due_property(app, &[]), |(property, _)| property.clone());
    for (_, meaning) in marks {
        match meaning {
            Meaning::Day(day) => date = Some((property.clone(), day)),
            Meaning::Time(at) => time = Some(at),
            Meaning::Repeat(rule, from_completion) => repeat = Some(new_repeat(rule, from_completion)),
            Meaning::Tag(tag) => note.tags.push(tag),
            Meaning::Assignee(user) => {
                details.push(Edit::Assign { notes: ids.clone(), user, assigned: true, property: text!(team.assignee) })
            }
            Meaning::Priority(level) => {
                let (property, option) = priority(app, level);
                details.push(Edit::SetField(ids.clone(), property, option.map(PropertyValue::Text)));
            }
        }
    }
    let day = date.map(|(_, day)| day).or((time.is_some() || repeat.is_some()).then(browser::today));
    // A repeat counts from the due date, whichever date the calendar shows.
    if repeat.is_some() && !property.is_due_date() {
        details.extend(
            day.map(|day| Edit::SetField(ids.clone(), due_property(app, &[]), Some(PropertyValue::dated(day, time)))),
        );
    }
    details.extend(day.map(|day| Edit::SetField(ids.clone(), property, Some(PropertyValue::dated(day, time)))));
    details.extend(repeat.map(|repeat| Edit::Schedule(ids, ScheduleEdit::Repeat(Some(repeat)))));
    (Creation { title, ..note }, details)
}
