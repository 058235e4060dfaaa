//! The page of a workspace's name, members and links.

mod links;
mod members;

use leptos::prelude::*;

use crate::{
    platform::{error::AppError, session},
    sync::live::AFTER_LEAVING,
    widgets::{
        app_state::AppState,
        loading::loaded,
        page_header::PageHeader,
        questions::{Form, Question},
        team::{Team, TeamChange, change_team, load_team},
    },
};

#[component]
pub fn WorkspacePage() -> impl IntoView {
    let sections = |data| {
        (name_section(data), members::section(data), links::invitations(data), links::shares(data), ending(data))
            .into_any()
    };
    view! {
        <PageHeader title=text!(team.title) />
        <div class="page">{loaded(|| (), |()| load_team(), sections)}</div>
    }
}

fn name_section(data: RwSignal<Team>) -> AnyView {
    let app = AppState::get();
    let rename = move |_| {
        let form = Form {
            title: text!(team.rename),
            hint: String::new(),
            fields: vec![Question::text(text!(common.name), &data.read().name)],
            danger: None,
        };
        app.overlay.form(form, |answers| change_team(TeamChange::Rename(answers.concat())));
    };
    view! {
        <section class="setting">
            <h2>{text!(common.name)}</h2>
            <div class="controls">
                <span>{move || data.read().name.clone()}</span>
                {session::is_owner()
                    .then(|| {
                        view! {
                            <button class="button" on:click=rename>
                                {text!(common.rename)}
                            </button>
                        }
                    })}
            </div>
        </section>
    }
    .into_any()
}

fn ending(data: RwSignal<Team>) -> AnyView {
    let app = AppState::get();
    let end = move |change| async move {
        app.drafts.flush().await;
        change_team(change).await?;
        app.rows.forget_workspace().await;
        app.live.leave(Some(AFTER_LEAVING)).await;
        Ok(())
    };
    let leave = move |_| {
        let hint = text!(team.leave_hint, name = &data.read().name);
        app.overlay.form(
            Form { title: text!(team.leave), hint, fields: Vec::new(), danger: Some(text!(team.leave)) },
            move |_| end(TeamChange::Leave),
        );
    };
    let delete = move |_| {
        let (hint, fields) =
            (text!(team.delete_hint, name = &data.read().name), vec![Question::text(text!(team.type_name), "")]);
        let form = Form { title: text!(team.delete), hint, fields, danger: Some(text!(team.delete)) };
        app.overlay.form(form, move |answers| async move {
            match answers.concat().trim() == data.read_untracked().name {
                true => end(TeamChange::Delete).await,
                false => Err(AppError(domain::Problem::Argument(text!(team.wrong_name)).into())),
            }
        });
    };
    view! {
        <section class="setting">
            <div class="controls">
                <button class="button danger" hidden=move || data.read().members.len() == 1 on:click=leave>
                    {text!(team.leave)}
                </button>
                {session::is_owner()
                    .then(|| {
                        view! {
                            <button class="button danger" on:click=delete>
                                {text!(team.delete)}
                            </button>
                        }
                    })}
            </div>
        </section>
    }
    .into_any()
}
