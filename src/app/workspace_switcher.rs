//! The button at the top of the sidebar, which names this workspace and leads to the others.

use domain::{Membership, WorkspaceId};
use leptos::{prelude::*, task::spawn_local};

use crate::{
    platform::{browser, names::role_name, session},
    ui::{Icon, Item, Logo},
    widgets::{
        app_state::AppState,
        questions::{Form, Question},
        team::{TeamChange, change_team},
    },
};

pub fn switcher() -> AnyView {
    let app = AppState::get();
    let open = move |event: leptos::ev::MouseEvent| {
        app.overlay.at(&event);
        lazily!(menu(app: AppState));
    };
    let name = move || {
        let suffix =
            app.rows.personal.read().workspaces.iter().find(|it| session::is_current(it.id)).map(Membership::suffix);
        app.catalog.read().name.clone() + &suffix.unwrap_or_default()
    };
    view! {
        <button class="brand" aria-haspopup="menu" title=text!(team.switch) on:click=open>
            <Logo />
            <span>{name}</span>
            {Icon::Switch.draw()}
        </button>
    }
    .into_any()
}

fn menu(app: AppState) {
    let workspaces = app.rows.personal.get().workspaces.into_iter().map(|workspace| {
        let Membership { id, role, .. } = workspace;
        Item::new(workspace.name.clone() + &workspace.suffix(), move || spawn_local(enter(app, id)))
            .hint(role_name(role))
            .checked(session::is_current(id))
    });
    let more = [
        Item::new(text!(team.title), move || app.url_state.go("/workspace".into())).icon(Icon::People),
        Item::new(text!(team.new), move || create(app)).icon(Icon::Plus),
    ];
    app.overlay.menu(text!(plan.workspaces), workspaces.chain(more));
}

async fn enter(app: AppState, id: WorkspaceId) {
    if app.live.offline.get_untracked() {
        return app.toasts.error(text!(sync.needs_server));
    }
    app.drafts.flush().await;
    app.live.leave(Some(&session::board_url(id))).await;
}

fn create(app: AppState) {
    let id = WorkspaceId::from_random(browser::random);
    let form = Form {
        title: text!(team.new),
        hint: text!(team.new_hint),
        fields: vec![Question::text(text!(common.name), "")],
        danger: None,
    };
    app.overlay.form(form, move |answers| async move {
        let columns = text!(board.first_columns).split(", ").map(str::to_owned).collect();
        change_team(TeamChange::Create { id, name: answers.concat(), columns }).await?;
        enter(app, id).await;
        Ok(())
    });
}
