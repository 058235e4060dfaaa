//! The command palette: every action and page by name, and notes by title and by text.

use domain::{BoardRef, Hit, NoteSummary, View, ViewFilters};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use super::shortcuts::open_sheet;
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError, names::board_name, preferences::Preference, session::may_write},
    ui::{Icon, Item, matching},
    widgets::{
        app_state::AppState,
        assignees, daily_note,
        new_note::{create_titled, new_note},
        note_menu::{new_board, note_items},
        note_suggestions::on_device,
        page_header::Layout,
        quick_add, templates,
    },
};

const RECENT_NOTES: usize = 4;

/// Notes with the words in their title, and the others that a search finds, each with the reason.
type Found = (Vec<NoteSummary>, Vec<(NoteSummary, Hit)>);

pub fn open_palette(app: AppState, layout: Layout) {
    lazily!(palette(app: AppState, layout: Layout));
}

fn palette(app: AppState, layout: Layout) {
    let commands = commands(app, layout);
    let (asked, found) = (ArcStoredValue::new(None), ArcRwSignal::new((String::new(), Found::default())));
    app.overlay.centred().search(text!(commands.prompt), move |typed| {
        let words = typed.to_owned();
        if asked.get_value().as_ref() != Some(&words) {
            asked.set_value(Some(words.clone()));
            let (asked, found) = (asked.clone(), found.clone());
            spawn_local(async move {
                let notes = find_notes(words.clone()).await.unwrap_or_else(|_| found_on_device(app, &words));
                if asked.get_value().as_ref() == Some(&words) {
                    found.set((words, notes));
                }
            });
        }
        let (found_for, (titled, others)) = found.get();
        let notes = matching(titled.into_iter().map(|note| note_item(app, note)), typed);
        let others = others.into_iter().filter(|_| found_for == typed).map(|(note, hit)| match hit.by_meaning {
            true => note_item(app, note).icon(Icon::Near).hint(text!(search.by_meaning)),
            false => note_item(app, note).hint(hit.snippet.to_string()),
        });
        match typed {
            "" => commands
                .iter()
                .take(3)
                .cloned()
                .chain(notes.into_iter().take(RECENT_NOTES))
                .chain(commands.iter().skip(3).cloned())
                .collect(),
            _ => [
                matching(matching(commands.clone(), typed).into_iter().chain(notes), typed),
                vec![search_item(app, typed)],
                others.collect(),
                [Some(create_item(app, typed)), quick_add::item(app, typed)]
                    .into_iter()
                    .flatten()
                    .filter(|_| may_write())
                    .collect(),
            ]
            .concat(),
        }
    });
}

fn found_on_device(app: AppState, words: &str) -> Found {
    let (reader, wanted) = (app.rows.reader, browser::fold(words));
    let notes = on_device(app.rows, &|workspace, row| workspace.has_words(row, words, reader)).into_iter();
    let (titled, others): (Vec<_>, Vec<_>) = notes.partition(|note| browser::fold(&note.title).contains(&wanted));
    (titled, others.into_iter().map(|note| (note, Hit::default())).collect())
}

fn commands(app: AppState, layout: Layout) -> Vec<Item> {
    let place = |label: String, icon, url: String| Item::new(label, move || app.url_state.go(url.clone())).icon(icon);
    let click = |label: String, selector: &'static str| {
        browser::find(selector)
            .filter(|_| may_write())
            .map(|_| Item::new(label, move || _ = browser::find(selector).map(|control| control.click())))
    };
    let catalog = app.catalog.get_untracked();
    let mut items = Vec::from_iter(
        may_write().then(|| Item::new(text!(note.new), move || new_note(app)).icon(Icon::Plus).hint("N")),
    );
    items.extend(click(text!(board.add_card), ".column .composer .quiet").map(|item| item.icon(Icon::Plus).hint("C")));
    items.push(Item::new(text!(commands.ask), move || layout.open_chat()).icon(Icon::Eye).hint("A"));
    items.extend([
        place(text!(date.today), Icon::Sun, "/today".into()),
        place(text!(board.workspace), Icon::Board, BoardRef::Workspace.path()),
        place(text!(nav.notes), Icon::Note, "/notes".into()),
        place(text!(nav.organise), Icon::Tag, "/organise".into()),
        place(text!(activity.title), Icon::History, "/activity".into()),
        place(text!(nav.trash), Icon::Trash, "/trash".into()),
        place(text!(inbox.title), Icon::Inbox, "/inbox".into()),
        place(text!(team.my_cards), Icon::Person, assignees::my_cards()),
        place(text!(team.title), Icon::People, "/workspace".into()),
        place(text!(nav.settings), Icon::Settings, "/settings".into()),
    ]);
    items.extend(may_write().then(|| Item::new(text!(board.new), move || new_board(app)).icon(Icon::Plus)));
    if may_write() {
        items.extend([
            Item::new(text!(quick.title), move || quick_add::open_dialog(app)).icon(Icon::Plus).hint("Q"),
            Item::new(text!(daily.title), move || daily_note::open_today(app)).icon(Icon::Compose).hint("W"),
            Item::new(text!(template.new), move || templates::new_from_template(app)).icon(Icon::Copy),
        ]);
    }
    items.extend(catalog.named_views().map(|view| place(view.name.clone(), Icon::Bookmark, view.url())));
    items.extend(
        catalog.boards.iter().skip(1).map(|board| place(board_name(&board.link), Icon::Board, board.link.id.path())),
    );
    if let Some(note) =
        app.drafts.showing.get_value().and_then(|note| note.try_get_untracked()).filter(|note| !note.trashed)
    {
        items.extend(note_items(app, &note, Vec::new()).into_iter().map(|item| item.hint(text!(context.note))));
    }
    items.extend(may_write().then(|| Item::new(text!(common.undo), move || app.undo()).icon(Icon::Restore)));
    items.extend(click(text!(import.button), ".sidebar .import").map(|item| item.icon(Icon::Import)));
    for preference in [Preference::Theme, Preference::Language] {
        items.extend(preference.choices().into_iter().map(|(value, name)| {
            let label = format!("{}{}{name}", preference.label(), text!(common.colon));
            Item::new(label, move || preference.choose(app, value)).icon(Icon::Settings)
        }));
    }
    items.push(Item::new(text!(shortcuts.title), move || open_sheet(app.overlay)).icon(Icon::Keyboard).hint("?"));
    items
}

fn note_item(app: AppState, note: NoteSummary) -> Item {
    let item = Item::new(note.title, move || app.url_state.open_note(Some(note.id)));
    item.icon(Icon::Note).hint(note.card.map(|card| card.column_name).unwrap_or_default())
}

fn search_item(app: AppState, words: &str) -> Item {
    let query =
        View { filters: ViewFilters { search: words.to_owned(), ..Default::default() }, ..Default::default() }.query();
    Item::new(text!(commands.search, words), move || app.url_state.go(format!("/notes?{query}"))).icon(Icon::Search)
}

fn create_item(app: AppState, words: &str) -> Item {
    let title = words.to_owned();
    Item::new(text!(common.create, name = words), move || create_titled(app, title.clone())).icon(Icon::Plus)
}

#[server(input = Json)]
async fn find_notes(words: String) -> Result<Found, AppError> {
    const MOST: usize = 20;
    let ((store, actor), search) = (request::signed_in()?, request::search());
    let titled = store.suggest_notes(&actor, &words, MOST as i64).await?;
    if words.is_empty() {
        return Ok((titled, Vec::new()));
    }
    let matches = search.matches(&store, &actor, search::Query::typed(&words, &Default::default())).await?;
    let mut others = matches.page(&store, &actor, 0, MOST).await?;
    others.retain(|note| titled.iter().all(|known| known.id != note.id));
    let hits = matches.hits(&store, &actor, &others).await?;
    Ok((titled, others.into_iter().zip(hits).collect()))
}
