//! The sheet with a note's or a board's two links: the one for members, and the public one.

use domain::{BoardRef, Shared};
use leptos::prelude::*;

use super::{
    app_state::AppState,
    loading::loaded,
    team::{Team, TeamChange, load_team},
};
use crate::{
    platform::session::{self, Session},
    ui::copyable,
};

pub fn open_sharing(app: AppState, what: Shared) {
    app.overlay.sheet(text!(share.title), move || {
        view! { <div>{loaded(|| (), |()| load_team(), move |data| links(app, what, data))}</div> }.into_any()
    });
}

fn links(app: AppState, what: Shared, data: RwSignal<Team>) -> AnyView {
    let site = data.read().site.clone();
    let (path, hint) = match what {
        Shared::Note(id) => (format!("/notes?note={id}"), text!(share.note_hint)),
        Shared::Board(BoardRef::Workspace) => (
            Session::get().map(|session| session::board_url(session.workspace)).unwrap_or_default(),
            text!(share.board_hint),
        ),
        Shared::Board(board) => (board.path(), text!(share.board_hint)),
    };
    let for_members = copyable(text!(share.members), format!("{site}{path}").into());
    let public = Memo::new(move |_| {
        data.read()
            .shares
            .iter()
            .find(|share| share.what == what)
            .map(|share| format!("{site}/shared/{}", share.secret))
    });
    let toggle =
        move |_| if public.read().is_some() { TeamChange::Unshare(what) } else { TeamChange::Share(what) }.make(app);
    view! {
        <section class="sharing">
            <h3>{text!(share.members)}</h3>
            {for_members}
        </section>
        <section class="sharing writes">
            <h3>{text!(share.public)}</h3>
            <small>{hint}</small>
            {move || public.get().map(|url| copyable(text!(share.public), url.into()))}
            <button class="button" class:danger=move || public.read().is_some() on:click=toggle>
                {move || if public.read().is_some() { text!(share.revoke) } else { text!(share.create) }}
            </button>
        </section>
    }
    .into_any()
}
