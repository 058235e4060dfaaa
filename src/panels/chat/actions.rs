//! What can be done with an answer: copy it, keep it, ask again, or read what led to it.

use domain::{Creation, Edit, PromptPart, Request, TurnId};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use super::conversation::Conversation;
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError, toasts::Toast},
    ui::{Icon, IconButton, SheetHeader},
    widgets::{app_state::AppState, new_note::titled},
};

/// Of the title that a saved answer takes from its question, in characters.
const LONGEST_TITLE: usize = 100;

pub fn actions(conversation: Conversation, id: TurnId, question: String, answer: String, may_retry: bool) -> AnyView {
    let (app, has_words, words) = (AppState::get(), !answer.is_empty(), StoredValue::new((question, answer)));
    let copy = move |_| {
        let origin = window().location().origin().unwrap_or_default();
        browser::copy(&words.read_value().1.replace("](note:", &format!("]({origin}/notes?note=")));
        app.toasts.show(Toast { text: text!(answer.copied), ..Toast::default() });
    };
    let saved = StoredValue::new(None);
    let save = move |_| match saved.get_value() {
        Some(note) => app.url_state.open_note(Some(note)),
        None => {
            let (question, answer) = words.get_value();
            let title = question.lines().next().unwrap_or_default().chars().take(LONGEST_TITLE).collect();
            let creation = Creation { body: answer, ..titled(title) };
            let (note, sent) = (creation.id, app.edits.outcome(Edit::Create(creation)));
            saved.set_value(Some(note));
            spawn_local(async move {
                match sent.await {
                    Some(_) => app.url_state.open_note(Some(note)),
                    None => _ = saved.try_set_value(None),
                }
            });
        }
    };
    view! {
        <div class="turn-actions">
            {has_words
                .then(|| {
                    view! {
                        <IconButton icon=Icon::Copy label=text!(answer.copy) on:click=copy />
                        <IconButton icon=Icon::Note label=text!(answer.save) on:click=save />
                    }
                })}
            {may_retry
                .then(|| {
                    view! {
                        <IconButton
                            icon=Icon::Again
                            label=text!(chat.retry)
                            on:click=move |_| conversation.send(Request::Retry(id))
                        />
                    }
                })}
            <IconButton
                icon=Icon::Braces
                label=text!(answer.prompt)
                on:click=move |_| spawn_local(show_prompt(app, id))
            />
        </div>
    }
    .into_any()
}

async fn show_prompt(app: AppState, turn: TurnId) {
    let parts = match load_prompt(turn).await {
        Ok(parts) => parts,
        Err(error) => return app.live.report(&error),
    };
    app.overlay.centred().open("sent-prompt", text!(answer.prompt_title), move || {
        let hint = if parts.is_empty() { text!(answer.no_prompt) } else { text!(answer.prompt_hint) };
        let parts = parts.iter().cloned().map(|PromptPart { label, text }| {
            let is_open = !["tools", "settings"].contains(&label.as_str());
            view! {
                <details open=is_open lang="en">
                    <summary>{Icon::Chevron.draw()} {label}</summary>
                    <pre>{text}</pre>
                </details>
            }
        });
        view! {
            <div>
                <SheetHeader title=text!(answer.prompt_title) />
                <div role="region" tabindex="0" data-first aria-label=text!(answer.prompt_title)>
                    <small>{hint}</small>
                    {parts.collect_view()}
                </div>
            </div>
        }
        .into_any()
    });
}

#[server(input = Json)]
async fn load_prompt(turn: TurnId) -> Result<Vec<PromptPart>, AppError> {
    let (_, actor) = request::signed_in()?;
    Ok(request::assistant().prompt(&actor, turn).await?)
}
