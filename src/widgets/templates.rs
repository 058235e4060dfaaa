//! Choosing a template, for one new note or for all those of a view.

use domain::{BoardRef, Condition, Creation, NoteId, Order, ViewFilters, replica::Query};
use leptos::{prelude::*, task::spawn_local};

use super::{
    app_state::AppState,
    new_note::{open_new, open_new_board, titled},
};
use crate::{
    platform::{
        browser,
        names::{day_label, note_title},
    },
    ui::{Icon, Item, matching},
};

/// The workspace's templates, and then those that come with Sidelong.
pub fn new_from_template(app: AppState) {
    let shipped = [
        (text!(template.meeting), text!(template.meeting_text)),
        (text!(template.review), text!(template.review_text)),
        (text!(template.bug), text!(template.bug_text)),
    ];
    let shipped = shipped.map(|(name, body)| {
        let title = format!("{name} {}", day_label(browser::today(), true));
        Item::new(name, move || open_new(app, Creation { body: body.clone(), ..titled(title.clone()) }))
            .icon(Icon::Note)
    });
    let boards = [
        (text!(template.project), text!(template.project_columns)),
        (text!(template.week), text!(template.week_columns)),
    ];
    let boards = boards.map(|(name, columns)| {
        Item::new(name.clone(), move || open_new_board(app, name.clone(), &columns)).icon(Icon::Board)
    });
    app.overlay.centred();
    choose(
        app,
        move |id, title| Item::new(title, move || start_from(app, id)),
        boards.into_iter().chain(shipped).collect(),
    );
}

pub fn start_from(app: AppState, template: NoteId) {
    open_new(app, Creation { template: Some(template), ..titled(String::new()) });
}

/// `keep` stores the choice for the view on screen.
pub fn default_menu(
    app: AppState,
    board: Option<BoardRef>,
    keep: impl Fn(Option<NoteId>) + Copy + Send + Sync + 'static,
) {
    let now = app.url_state.view.get_untracked().on_board(board, &app.catalog.read_untracked()).template;
    let none = Item::new(text!(fields.none), move || keep(None)).checked(now.is_none());
    choose(app, move |id, title| Item::new(title, move || keep(Some(id))).checked(now == Some(id)), vec![none]);
}

fn choose(app: AppState, item: impl Fn(NoteId, String) -> Item + Send + Sync + 'static, last: Vec<Item>) {
    let filters = ViewFilters { conditions: vec![Condition::Templates(true)], ..ViewFilters::default() };
    spawn_local(async move {
        _ = app.rows.fetch(Query::List { filters, order: Order::default(), trashed: false, page: 1 }).await
    });
    app.overlay.search(text!(template.find), move |typed| {
        let shown = app.rows.shown.read();
        let templates = shown.latest().into_iter().filter(|row| row.schedule.template);
        let items = templates
            .map(|row| item(row.id, note_title(&row.title)).icon(if row.has_board { Icon::Board } else { Icon::Copy }));
        matching(items.chain(last.clone()), typed)
    });
}
