//! The models on the server's machine that an admin can have with one click, and the local one's progress.

use std::time::Duration;

use domain::{LocalModelState as State, ModelChoice, ModelDraft, ModelOffers};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use super::{app_state::AppState, loading::followed};
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::platform::{browser, error::AppError};

const LOOK_EVERY: Duration = Duration::from_secs(1);

pub fn model_offers() -> AnyView {
    let (app, offers) = (AppState::get(), followed(load_offers));
    let local = Memo::new(move |_| offers.read().local.clone());
    Effect::new(move || {
        if local.get() == Some(State::Running) {
            untrack(|| app.live.refresh());
        }
    });
    let look = move || async move { _ = load_offers().await.map(|latest| offers.try_set(latest)) };
    let watch = move || {
        if local.get_untracked().is_some_and(|state| state.is_on_its_way()) {
            spawn_local(look());
        }
    };
    Effect::new(move || browser::repeat(LOOK_EVERY, watch));
    let switch = move |is_on| {
        spawn_local(async move {
            app.live.write(move |_| switch_local_model(is_on)).await;
            look().await;
        })
    };
    let ollama = move |choice: ModelChoice| {
        let label = text!(offer.ollama, name = &choice.name);
        let choose = move |_| {
            let draft = ModelDraft { choice: choice.clone(), key: String::new() };
            drop(app.live.write(move |_| choose_model(draft.clone())))
        };
        view! {
            <button class="button" on:click=choose>
                {label}
            </button>
        }
    };
    view! {
        <div class="model-offers">
            {move || local.get().map(|state| local_model(state, switch))}
            {move || offers.get().ollama.into_iter().map(ollama).collect_view()}
        </div>
    }
    .into_any()
}

fn local_model(state: State, switch: impl Fn(bool) + 'static) -> AnyView {
    let (step, percent) = match &state {
        State::Off | State::Failed(_) => {
            let failure = if let State::Failed(reason) = state { Some(text!(chat.local_failed, reason)) } else { None };
            return view! {
                {failure
                    .map(|failure| {
                        view! {
                            <p class="problem" role="alert">
                                {failure}
                            </p>
                        }
                    })}
                <button class="button primary" on:click=move |_| switch(true)>
                    {text!(offer.start)}
                </button>
                <small>{text!(offer.start_hint)}</small>
            }
            .into_any();
        }
        State::Downloading(percent) => (text!(offer.downloading), Some(*percent)),
        State::Converting => (text!(offer.converting), None),
        State::Compiling => (text!(offer.compiling), None),
        State::Starting => (text!(offer.starting), None),
        State::Running => (text!(offer.running), None),
    };
    view! {
        <p>{step.clone()}</p>
        {state.is_on_its_way().then(|| view! { <progress aria-label=step max=100 value=percent /> })}
        <button class="button" on:click=move |_| switch(false)>
            {text!(offer.stop)}
        </button>
    }
    .into_any()
}

#[server(input = Json)]
async fn load_offers() -> Result<ModelOffers, AppError> {
    let ((_, actor), assistant) = (request::signed_in()?, request::assistant());
    Ok(assistant.models().offers(&actor).await?)
}

#[server(input = Json)]
async fn switch_local_model(is_on: bool) -> Result<(), AppError> {
    let ((_, actor), assistant) = (request::signed_in()?, request::assistant());
    assistant.models().switch_local(&actor, is_on).await?;
    tokio::spawn(assistant.warm_up());
    Ok(())
}

#[server(input = Json)]
pub async fn choose_model(draft: ModelDraft) -> Result<(), AppError> {
    let ((_, actor), assistant) = (request::signed_in()?, request::assistant());
    assistant.models().choose(&actor, draft).await?;
    tokio::spawn(assistant.warm_up());
    Ok(())
}
