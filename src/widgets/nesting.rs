//! Moving notes in the tree, and to another workspace.

use domain::{Creation, Edit, Membership, NoteId, NoteSummary, RequestKey, Role, WorkspaceId};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use super::{
    app_state::AppState,
    new_note::{open_blank, titled},
    note_suggestions::{note_item, pick_note},
};
use crate::{
    platform::{browser, error::AppError, names::note_title, session, toasts::Toast},
    ui::{Icon, Item},
};

/// The places that "Move to" offers besides columns.
pub fn destinations(app: AppState, notes: &[NoteSummary]) -> Vec<Item> {
    let ids: Vec<_> = notes.iter().map(|note| note.id).collect();
    let top = notes.iter().any(|note| note.parent.is_some());
    let top = top.then(|| app.item(text!(tree.top), Edit::Nest(ids.clone(), None)).icon(Icon::Up));
    let mut items = vec![Item::new(text!(tree.under_note), move || parent_picker(app, ids.clone())).icon(Icon::Folder)];
    items.extend(top);
    let mut others = app.rows.personal.get_untracked().workspaces;
    others.retain(|it| !session::is_current(it.id) && it.role != Role::Viewer);
    if let ([note], false) = (notes, others.is_empty()) {
        let (id, title) = (note.id, note_title(&note.title));
        items.push(
            Item::new(text!(tree.elsewhere), move || workspace_menu(app, (id, &title), &others)).icon(Icon::People),
        );
    }
    items
}

/// A cycle that the replica can see is refused at once, so that it never shows.
pub fn nest(app: AppState, ids: Vec<NoteId>, parent: Option<NoteId>) {
    let is_cycle = app.rows.shown.with_untracked(|shown| {
        let above = parent.and_then(|parent| shown.notes.get(&parent)).map(|row| shown.ancestors(row));
        above.iter().flatten().map(|row| row.id).chain(parent).any(|id| ids.contains(&id))
    });
    if is_cycle { app.toasts.error(text!(tree.cycle)) } else { app.edits.make(Edit::Nest(ids, parent)) }
}

pub fn new_child(app: AppState, parent: NoteId) {
    open_blank(app, Creation { parent: Some(parent), ..titled(String::new()) });
}

fn parent_picker(app: AppState, ids: Vec<NoteId>) {
    pick_note(app, text!(fields.find_note), move |found, _| {
        let item = |note: NoteSummary| {
            let (ids, parent) = (ids.clone(), note.id);
            note_item(&note, move || nest(app, ids.clone(), Some(parent)))
        };
        found.into_iter().filter(|note| !ids.contains(&note.id)).map(item).collect()
    });
}

fn workspace_menu(app: AppState, (note, title): (NoteId, &str), workspaces: &[Membership]) {
    let items = workspaces.iter().map(|workspace| {
        let (id, name) = (workspace.id, workspace.name.clone() + &workspace.suffix());
        let warning = text!(tree.confirm_move, title, name);
        Item::new(name.clone(), move || {
            let name = name.clone();
            app.overlay
                .confirm(warning.clone(), text!(tree.go), move || spawn_local(send(app, note, id, name.clone())));
        })
    });
    app.overlay.menu(text!(tree.elsewhere), items);
}

async fn send(app: AppState, note: NoteId, workspace: WorkspaceId, name: String) {
    app.drafts.flush().await;
    app.live.settle().await;
    let Some(count) = app.live.write(move |key| move_to_workspace(note, workspace, key)).await else { return };
    if app.url_state.note.get_untracked() == Some(note) {
        app.url_state.open_note(None);
    }
    let open = std::sync::Arc::new(move || browser::navigate(&session::board_url(workspace)));
    app.toasts.show(Toast {
        text: text!(tree.moved_away, count, name),
        action: Some((text!(common.open), open)),
        ..Toast::default()
    });
}

#[server(input = Json)]
async fn move_to_workspace(note: NoteId, workspace: WorkspaceId, key: RequestKey) -> Result<usize, AppError> {
    use crate::platform::request;
    Ok(api::move_to_workspace(request::api(), request::caller()?.actor()?, (note, workspace), key).await?)
}
