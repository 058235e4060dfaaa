//! The assistant's panel.

mod actions;
mod cards;
mod checks;
mod chips;
mod composer;
mod conversation;
mod criteria;
mod current;
mod history;
mod mention_picker;
mod mentions;
mod mode;
mod note_links;
mod question;
mod receipt;
mod requests;
mod statements;
mod steps;
mod turn;
mod welcome;

use domain::Request;
use leptos::{html::Div, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use self::{
    conversation::Conversation,
    requests::{Stored, load_conversation},
    welcome::Welcome,
};
use crate::{
    platform::browser,
    sync::catalog::Catalog,
    ui::{Icon, IconButton, Missing},
    widgets::{loading::loaded_once, page_header::Layout},
};

/// Within this many pixels of the end, the conversation keeps following new words.
const NEAR_THE_END: i32 = 80;

#[component]
pub fn Chat() -> impl IntoView {
    let content = |stored| match stored {
        Ok(stored) => view! { <Panel stored /> }.into_any(),
        Err(error) => view! { <Missing error /> }.into_any(),
    };
    view! {
        <aside class="chat" aria-label=text!(chat.title)>
            {loaded_once(load_conversation(), content)}
        </aside>
    }
}

#[component]
fn Panel(stored: Stored) -> impl IntoView {
    let (layout, catalog, Stored { has_model, mode: first, .. }) =
        (expect_context::<Layout>(), Catalog::get(), &stored);
    let (had_model, first, in_history) = (*has_model, *first, RwSignal::new(false));
    let has_model = Memo::new(move |_| catalog.read().has_model.unwrap_or(had_model));
    let conversation = Conversation::new(stored);
    let local_problem = Memo::new(move |_| catalog.read().local_problem.clone());
    let log = NodeRef::<Div>::new();
    let following = StoredValue::new(true);
    Effect::new(move |turns_before: Option<usize>| {
        layout.chat_open.track();
        in_history.track();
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
    let start_afresh = move |_| {
        in_history.set(false);
        conversation.start_afresh();
        request_animation_frame(|| browser::focus(".message-box textarea"));
    };
    let ids = move || conversation.turns.read().iter().map(|turn| turn.id).collect::<Vec<_>>();
    view! {
        <header>
            <h2>{text!(chat.title)}</h2>
            {move || has_model.get().then(|| view! { <mode::ModeButton first /> })}
            <IconButton
                icon=Icon::History
                label=text!(conversations.title)
                attr:aria-expanded=move || in_history.get().to_string()
                on:click=move |_| in_history.update(|showing| *showing = !*showing)
            />
            <IconButton icon=Icon::Compose label=text!(chat.new) on:click=start_afresh />
            <IconButton icon=Icon::Close label=text!(chat.hide) on:click=move |_| layout.chat_open.set(Some(false)) />
        </header>
        <Show when=move || in_history.get()>
            <history::History conversation showing=in_history />
        </Show>
        <div
            class="chat-log"
            hidden=in_history
            role="log"
            tabindex="0"
            aria-label=text!(chat.log)
            node_ref=log
            on:scroll=scrolled
        >
            <Show when=move || conversation.turns.read().is_empty()>
                <Welcome conversation has_model />
            </Show>
            <For each=ids key=|id| *id children=move |id| view! { <turn::TurnView conversation id /> } />
        </div>
        <footer hidden=in_history>
            {move || {
                local_problem
                    .get()
                    .map(|reason| {
                        view! {
                            <p class="notice" role="status">
                                {text!(chat.local_failed, reason)}
                            </p>
                        }
                    })
            }}
            {move || {
                (!has_model.get())
                    .then(|| {
                        view! {
                            <button class="button my-tasks" on:click=move |_| conversation.send(Request::MyTasks)>
                                {Icon::Board.draw()}
                                {text!(chat.my_tasks)}
                                <span class="badge">{text!(chat.not_ai)}</span>
                            </button>
                        }
                    })
            }} <chips::ContextRow conversation /> <composer::Composer conversation />
        </footer>
    }
}

/// To the end, unless a long list or receipt would push the start of the answer out of sight.
fn scroll_to_news(log: &HtmlElement) {
    let receipt = log.query_selector(".turn:last-of-type :is(.answer-cards, .receipt)").ok().flatten();
    let limit = receipt.map(|receipt| receipt.unchecked_into::<HtmlElement>().offset_top() - log.client_height() / 4);
    log.set_scroll_top(limit.unwrap_or(log.scroll_height()));
}
