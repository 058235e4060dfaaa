//! What can be done with a note, from its card, its row, its panel or the command menu.

use domain::{BoardRef, Hidden, NoteSummary, Shared, Slot};
use leptos::{prelude::*, task::spawn_local};

use super::{
    app_state::AppState,
    export, nesting,
    new_note::{new_columns, open_new_board},
    note_labels::hiding_label,
    questions::Question,
    share_sheet::open_sharing,
    tag_menus::tag_picker,
    triage,
};
use crate::{
    platform::{
        names::{board_name, note_title},
        session,
    },
    sync::edits::Edit,
    ui::{Icon, Item},
};

/// `own` are the items that only the caller can offer.
pub fn note_menu(app: AppState, note: &NoteSummary, own: Vec<Item>) {
    app.overlay.actions(note_title(&note.title), note_items(app, note, own));
}

pub fn note_items(app: AppState, note: &NoteSummary, own: Vec<Item>) -> Vec<Item> {
    let step = |label, act: fn(AppState, &NoteSummary)| {
        let note = note.clone();
        Item::new(label, move || act(app, &note))
    };
    let share = step(text!(share.open), |app, note| open_sharing(app, Shared::Note(note.id))).icon(Icon::Share);
    let export =
        step(text!(export.note), |app, note| export::vault(app, Some(BoardRef::Note(note.id)))).icon(Icon::Export);
    let own_board =
        step(if note.has_board { text!(details.open_board) } else { text!(details.add_board) }, open_own_board)
            .icon(Icon::Board);
    let is_favourite = app.rows.shown.read_untracked().favourites.contains(&note.id);
    let label = if is_favourite { text!(tree.unstar) } else { text!(tree.star) };
    let favourite = app.item(label, Edit::Favourite(note.id, !is_favourite)).icon(Icon::Star);
    if !session::may_write() {
        return [favourite, share, export].into_iter().chain(note.has_board.then_some(own_board)).collect();
    }
    let first = [
        step(text!(board.move_to), |app, note| move_menu(app, std::slice::from_ref(note), || {})).icon(Icon::Right),
        step(text!(tags.edit), |app, note| tag_picker(app, std::slice::from_ref(note))).icon(Icon::Tag),
    ];
    let hidden = note.hidden == Some(Hidden::Itself);
    let last = [
        app.item(if note.pinned { text!(note.unpin) } else { text!(note.pin) }, Edit::Pin(vec![note.id], !note.pinned))
            .icon(Icon::Pin),
        favourite,
        step(text!(tree.add_child), |app, note| nesting::new_child(app, note.id)).icon(Icon::Plus),
        step(text!(note.duplicate), duplicate).icon(Icon::Copy),
        app.item(
            if note.schedule.template { text!(template.unmark) } else { text!(template.mark) },
            Edit::Schedule(vec![note.id], domain::ScheduleEdit::Template(!note.schedule.template)),
        )
        .icon(Icon::Copy),
        own_board,
        share,
        export,
        app.item(hiding_label(hidden), Edit::Hide(vec![note.id], !hidden)).icon(Icon::EyeOff),
        step(text!(trash.put), discard).icon(Icon::Trash).danger(),
    ];
    first.into_iter().chain(triage::items(app, note)).chain(own).chain(last).collect()
}

/// Every place that the notes could go to: for cards the columns of their board first, and for other notes the tree.
pub fn move_menu(app: AppState, notes: &[NoteSummary], moved: impl Fn() + Copy + Send + Sync + 'static) {
    let ids: Vec<_> = notes.iter().map(|note| note.id).collect();
    let home = notes.first().and_then(|note| note.card.as_ref()).map(|card| card.board.id);
    let mut boards = app.catalog.get_untracked().boards;
    boards.retain(|board| board.link.id.note().is_none_or(|owner| !ids.contains(&owner)));
    boards.sort_by_key(|board| Some(board.link.id) != home);
    let item = |label: String, to| {
        let edit = Edit::Move(ids.clone(), to);
        Item::new(label, move || {
            app.edits.make(edit.clone());
            moved();
        })
    };
    let columns = boards.iter().flat_map(|board| board.columns.iter().map(|column| (&board.link, column)));
    let columns = columns.map(|(board, column)| {
        let here = notes.iter().all(|note| note.card.as_ref().is_some_and(|card| card.column == column.id));
        let to = Some(Slot { column: column.id, before: None });
        let item = if here { Item::new(&column.name, || {}).checked(true) } else { item(column.name.clone(), to) };
        if Some(board.id) == home { item } else { item.hint(board_name(board)) }
    });
    let off = home.map(|_| item(text!(details.no_board), None));
    let (mut items, tree): (Vec<_>, _) = (columns.chain(off).collect(), nesting::destinations(app, notes));
    let at = if home.is_some() { items.len() } else { 0 };
    items.splice(at..at, tree);
    app.overlay.menu(text!(board.move_to), items);
}

/// Gives the note a board first, if it has none.
pub fn open_own_board(app: AppState, note: &NoteSummary) {
    let (id, columns) = (note.id, new_columns(&text!(board.first_columns)));
    let created = (!note.has_board).then(|| app.edits.outcome(Edit::AddBoard(id, columns)));
    spawn_local(async move {
        if futures::future::OptionFuture::from(created).await != Some(None) {
            app.url_state.go(BoardRef::Note(id).path());
        }
    });
}

/// Asks for a name, and makes a note of that title with a board.
pub fn new_board(app: AppState) {
    app.overlay.centred().ask(Question::text(text!(board.name), ""), move |title| {
        open_new_board(app, title, &text!(board.first_columns))
    });
}

fn duplicate(app: AppState, note: &NoteSummary) {
    let (id, title) = (note.id, text!(note.copy, name = note_title(&note.title)));
    spawn_local(async move {
        app.drafts.flush().await;
        let copy = app.edits.outcome(Edit::Duplicate(id, title)).await.and_then(|applied| applied.note);
        if copy.is_some() && app.url_state.note.get_untracked() == Some(id) {
            app.url_state.open_note(copy);
        }
    });
}

fn discard(app: AppState, note: &NoteSummary) {
    app.edits.make(Edit::Trash(vec![note.id]));
    // The note's own board goes with it.
    if app.url_state.path.get_untracked() == BoardRef::Note(note.id).path() {
        app.url_state.go(note.card.as_ref().map_or(BoardRef::Workspace, |card| card.board.id).path());
    } else if app.url_state.note.get_untracked() == Some(note.id) {
        app.url_state.open_note(None);
    }
}
