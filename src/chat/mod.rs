//! The assistant's panel.

mod chips;
mod composer;
mod conversation;
mod criteria;
mod mode;
mod receipt;
mod steps;
mod turn;

use domain::Request;
use leptos::{html::Div, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use self::conversation::{Conversation, Stored, load_conversation};
use crate::{
    loading::loaded_once,
    shell::Layout,
    ui::{Icon, IconButton, Missing},
};

/// Within this many pixels of the end, the conversation keeps following new words.
const NEAR_THE_END: i32 = 80;

#[component]
pub fn Chat() -> impl IntoView {
    let content = |stored| match stored {
        Ok(stored) => view! { <Panel stored /> }.into_any(),
        Err(fault) => view! { <Missing fault /> }.into_any(),
    };
    view! { <aside class="chat" aria-label=text!(chat.title)>{loaded_once(load_conversation(), content)}</aside> }
}

#[component]
fn Panel(stored: Stored) -> impl IntoView {
    let (layout, has_model, first) = (expect_context::<Layout>(), stored.has_model, stored.mode);
    let conversation = Conversation::new(stored);
    let log = NodeRef::<Div>::new();
    let following = StoredValue::new(true);
    Effect::new(move |turns_before: Option<usize>| {
        layout.chat_open.track();
        let turns = conversation.turns.read().len();
        if following.get_value() || turns_before != Some(turns) {
            request_animation_frame(move || _ = log.try_get_untracked().flatten().map(|log| scroll_to_news(&log)));
        }
        turns
    });
    let scrolled = move |_| {
        _ = log
            .get()
            .map(|log| following.set_value(log.scroll_height() - log.scroll_top() - log.client_height() < NEAR_THE_END))
    };
    let ids = move || conversation.turns.read().iter().map(|turn| turn.id).collect::<Vec<_>>();
    view! {
        <header>
            <h2>{text!(chat.title)}</h2>
            {has_model.then(|| view! { <mode::ModeButton first /> })}
            <IconButton icon=Icon::Compose label=text!(chat.new) on:click=move |_| conversation.start_afresh() />
            <IconButton icon=Icon::Close label=text!(chat.hide) on:click=move |_| layout.chat_open.set(Some(false)) />
        </header>
        <div class="chat-log" role="log" tabindex="0" aria-label=text!(chat.log) node_ref=log on:scroll=scrolled>
            <Show when=move || conversation.turns.read().is_empty()><Welcome conversation has_model /></Show>
            <For each=ids key=|id| *id children=move |id| view! { <turn::TurnView conversation id /> } />
        </div>
        <footer>
            {(!has_model).then(|| view! {
                <button class="button my-tasks" on:click=move |_| conversation.send(Request::MyTasks)>
                    {Icon::Board.draw()} {text!(chat.my_tasks)} <span class="badge">{text!(chat.not_ai)}</span>
                </button>
            })}
            <chips::ContextRow conversation />
            <composer::Composer conversation />
        </footer>
    }
}

/// To the end, unless a long receipt would push the answer out of sight.
fn scroll_to_news(log: &HtmlElement) {
    let receipt = log.query_selector(".turn:last-of-type .receipt").ok().flatten();
    let limit = receipt.map(|receipt| receipt.unchecked_into::<HtmlElement>().offset_top() - log.client_height() / 4);
    log.set_scroll_top(limit.unwrap_or(log.scroll_height()));
}

#[component]
fn Welcome(conversation: Conversation, has_model: bool) -> impl IntoView {
    let next = if has_model {
        let ask = move |_| conversation.send(Request::Message(text!(chat.suggestion)));
        view! { <button class="button" on:click=ask>{text!(chat.suggestion)}</button> }.into_any()
    } else {
        view! { <HowToConnect /> }.into_any()
    };
    view! {
        <div class="chat-welcome">
            {Icon::Eye.draw()}
            <h3>{text!(chat.welcome)}</h3>
            <p>{text!(chat.welcome_hint)}</p>
            {next}
        </div>
    }
}

#[component]
pub fn HowToConnect() -> impl IntoView {
    view! {
        <div class="how-to-connect">
            <p><strong>{text!(chat.no_model)}</strong> " " {text!(chat.connect_local)}</p>
            <pre>"scripts/run --local-model"</pre>
            <p>{text!(chat.connect_hosted)}</p>
            <pre>"SIDELONG_LLM_BASE_URL\nSIDELONG_LLM_MODEL\nSIDELONG_LLM_API_KEY"</pre>
        </div>
    }
}
