//! What an empty conversation shows: questions that fit the screen, or how to get a model.

use domain::{Request, ViewContext};
use leptos::prelude::*;

use super::conversation::Conversation;
use crate::{
    platform::session,
    ui::{Each, Icon},
    widgets::model_offers::model_offers,
};

#[component]
pub fn Welcome(conversation: Conversation, has_model: Memo<bool>) -> impl IntoView {
    let suggestions = Memo::new(move |_| suggestions(&conversation.context.read()));
    let button = move |words: String| {
        let message = Request::Message(words.clone());
        view! {
            <button class="button" on:click=move |_| conversation.send(message.clone())>
                {words}
            </button>
        }
    };
    let next = move || match has_model.get() {
        true => view! {
            <div class="suggestions">
                <Each each=move || suggestions.get() key=String::clone children=button />
            </div>
        }
        .into_any(),
        false => view! { <HowToConnect /> }.into_any(),
    };
    view! {
        <div class="chat-welcome">
            {Icon::Eye.draw()} <h3>{text!(chat.welcome)}</h3> <p>{text!(chat.welcome_hint)}</p> {next}
        </div>
    }
}

fn suggestions(context: &ViewContext) -> Vec<String> {
    match context {
        _ if !context.passage.is_empty() => vec![text!(suggest.explain), text!(suggest.shorten)],
        ViewContext { note: Some(_), .. } => vec![text!(suggest.summarise), text!(suggest.open_questions)],
        _ if !context.selected.is_empty() => vec![text!(suggest.cards), text!(suggest.finish)],
        ViewContext { trash: true, .. } => vec![text!(suggest.trash)],
        ViewContext { board: Some(_), .. } => vec![text!(chat.suggestion), text!(suggest.due)],
        _ => vec![text!(suggest.changed), text!(chat.suggestion)],
    }
}

#[component]
pub fn HowToConnect() -> impl IntoView {
    if !session::is_admin() {
        return view! {
            <p class="how-to-connect">
                <strong>{text!(chat.no_model)}</strong>
                {text!(chat.ask_admin)}
            </p>
        }
        .into_any();
    }
    view! {
        <div class="how-to-connect">
            <p>
                <strong>{text!(chat.no_model)}</strong>
            </p>
            {model_offers()}
            <a class="button" href="/settings#model">
                {Icon::Settings.draw()}
                {text!(chat.connect)}
            </a>
        </div>
    }
    .into_any()
}
