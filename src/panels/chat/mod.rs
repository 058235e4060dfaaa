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
mod preview;
mod question;
mod receipt;
mod requests;
mod statements;
mod steps;
mod turn;
mod welcome;

use crate::sync::replica::Rows;
use domain::{Error, Request};
use leptos::{html::Div, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use self::{
    conversation::Conversation,
    requests::{Stored, load_conversation},
    welcome::Welcome,
};
use crate::{
    platform::{browser, error::AppError, session},
    sync::live::Live,
    ui::{Each, Icon, IconButton},
    widgets::page_header::Layout,
};

/// Within this many pixels of the end, the conversation keeps following new words.
const NEAR_THE_END: i32 = 80;

lazy! {
    static CONTENTS in chat: fn(RwSignal<bool>) -> AnyView = contents;
}

/// The server draws a still picture of it, so that the page works before its code has come.
#[component]
pub fn Chat() -> impl IntoView {
    let (live, contents, is_drawn) = (Live::get(), RwSignal::new(None), RwSignal::new(false));
    Effect::new(move || spawn_local(async move { _ = contents.try_set(Some(live.keep_trying(&CONTENTS).await)) }));
    view! {
        <aside class="chat" aria-label=text!(chat.title)>
            {move || (!is_drawn.get()).then(|| view! { <div class="chat-preview" inner_html=preview::html()></div> })}
            {move || contents.get().map(|draw| untrack(|| draw(is_drawn)))}
        </aside>
    }
}

fn contents(is_drawn: RwSignal<bool>) -> AnyView {
    let (live, layout, stored) = (Live::get(), expect_context::<Layout>(), RwSignal::new(None));
    spawn_local(async move {
        loop {
            let found = load_conversation().await;
            let tries_again = found.as_ref().is_err_and(AppError::is_passing);
            stored.try_set(Some(found));
            is_drawn.try_set(true);
            if !tries_again {
                return;
            }
            live.pause(5).await;
        }
    });
    let draw = move || match stored.get() {
        None => ().into_any(),
        Some(Ok(stored)) => untrack(|| view! { <Panel stored /> }.into_any()),
        Some(Err(error)) => view! {
            <header>
                <h2>{text!(chat.title)}</h2>
                <IconButton
                    icon=Icon::Close
                    label=text!(chat.hide)
                    on:click=move |_| layout.chat_open.set(Some(false))
                />
            </header>
            <div class="empty">
                {Icon::Offline.draw()}
                <p>{if error.0 == Error::Unavailable { text!(sync.needs_server) } else { error.message() }}</p>
            </div>
        }
        .into_any(),
    };
    draw.into_any()
}

#[component]
fn Panel(stored: Stored) -> impl IntoView {
    let (layout, personal, first) = (expect_context::<Layout>(), Rows::get().personal, stored.mode);
    let (has_model, in_history) = (Memo::new(move |_| personal.read().has_model), RwSignal::new(false));
    let conversation = Conversation::new(stored);
    let local_problem = Memo::new(move |_| personal.read().local_problem.clone());
    // It was asked for before it was here.
    if layout.chat_open.get_untracked() == Some(true) {
        layout.open_chat();
    }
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
            {move || (has_model.get() && session::may_write()).then(|| view! { <mode::ModeButton first /> })}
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
            <Each each=ids key=|id| *id children=move |id| view! { <turn::TurnView conversation id /> } />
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
