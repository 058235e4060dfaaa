//! The menu that says what the assistant may do without asking.

use domain::AssistantMode;
use leptos::{ev::MouseEvent, prelude::*, server_fn::codec::Json, task::spawn_local};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError},
    ui::{Icon, Item},
    widgets::app_state::AppState,
};

#[component]
pub fn ModeButton(first: AssistantMode) -> impl IntoView {
    let (app, mode) = (AppState::get(), RwSignal::new(first));
    // Another tab may have changed it, or the server refused a change.
    let catch_up = move || {
        spawn_local(async move {
            app.live.settle().await;
            let mark = app.live.quiet_mark();
            // A choice that is made meanwhile loads it again.
            if let Ok(stored) = load_mode().await
                && app.live.quiet_mark().is_none_or(|now| Some(now) == mark)
            {
                mode.try_set(stored);
            }
        });
    };
    browser::listen(leptos::ev::focus, move |_| catch_up());
    let open = move |event: MouseEvent| {
        let items = AssistantMode::ALL.map(|choice| {
            let choose = move || {
                mode.set(choice);
                drop(app.live.write(move |_| save_mode(choice)));
                catch_up();
            };
            Item::new(label(choice), choose).checked(mode.get() == choice)
        });
        app.overlay.at(&event);
        app.overlay.menu(text!(mode.title), items);
    };
    view! {
        <button class="button quiet mode" aria-haspopup="menu" title=text!(mode.title) on:click=open>
            <span>{move || short_label(mode.get())}</span>
            {Icon::Chevron.draw()}
        </button>
    }
}

fn label(mode: AssistantMode) -> String {
    match mode {
        AssistantMode::AskAlways => text!(mode.always),
        AssistantMode::AskIfDestructive => text!(mode.destructive),
        AssistantMode::ReadOnly => text!(access.read),
    }
}

fn short_label(mode: AssistantMode) -> String {
    match mode {
        AssistantMode::AskAlways => text!(mode.asks),
        AssistantMode::AskIfDestructive => text!(mode.edits),
        AssistantMode::ReadOnly => text!(access.read),
    }
}

#[server(input = Json)]
async fn load_mode() -> Result<AssistantMode, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.assistant_mode(&actor).await?)
}

#[server(input = Json)]
async fn save_mode(mode: AssistantMode) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.set_assistant_mode(&actor, mode).await?)
}
