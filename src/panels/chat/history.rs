//! Earlier conversations, to search, open, rename and delete.

use domain::{ConversationId, ConversationLink, limits};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use super::conversation::Conversation;
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError, keyboard},
    ui::{Each, Icon, Item, MenuButton, Today},
    widgets::{app_state::AppState, loading::loaded, questions::Question},
};

#[component]
pub fn History(conversation: Conversation, showing: RwSignal<bool>) -> impl IntoView {
    let words = RwSignal::new(String::new());
    Effect::new(move || browser::focus(".conversations input"));
    let list = move |found: RwSignal<Vec<ConversationLink>>| {
        let end = move || match (found.read().len(), words.read().is_empty()) {
            (0, true) => Some(text!(conversations.none)),
            (0, false) => Some(text!(filter.no_matches)),
            (limits::CONVERSATIONS_SHOWN, _) => Some(text!(conversations.more)),
            _ => None,
        };
        view! {
            <ul>
                <Each each=move || found.get() key=Clone::clone children=move |link| row(conversation, showing, link) />
            </ul>
            {move || end().map(|words| view! { <p class="list-end">{words}</p> })}
        }
        .into_any()
    };
    let enter_list = |event| {
        if keyboard::pressed(&event, "ArrowDown") || keyboard::pressed(&event, "Enter") {
            event.prevent_default();
            browser::focus(".conversations li button");
        }
    };
    let escape = move |event| {
        if keyboard::pressed(&event, "Escape") {
            event.prevent_default();
            leave(showing);
        }
    };
    view! {
        <section class="conversations" aria-label=text!(conversations.title) on:keydown=escape>
            <input
                class="field"
                type="search"
                maxlength=limits::SEARCH
                aria-label=text!(conversations.search)
                placeholder=text!(conversations.search)
                bind:value=words
                on:keydown=enter_list
            />
            {loaded(move || words.get(), list_conversations, list)}
        </section>
    }
}

fn leave(showing: RwSignal<bool>) {
    showing.set(false);
    request_animation_frame(|| browser::focus(".message-box textarea"));
}

fn row(conversation: Conversation, showing: RwSignal<bool>, link: ConversationLink) -> AnyView {
    let (app, today, ConversationLink { id, title, updated_at }) = (AppState::get(), Today::get(), link);
    let title = if title.is_empty() { text!(chat.my_tasks) } else { title };
    let (name, label) = (title.clone(), text!(common.options, name = &title));
    let open = move |_| spawn_local(async move { _ = conversation.switch_to(id).await.then(|| leave(showing)) });
    view! {
        <li>
            <button aria-current=(conversation.id.get_value() == Some(id)).then_some("true") on:click=open>
                <span>{title}</span>
                <small>{move || today.label_time(updated_at)}</small>
            </button>
            <MenuButton label open=move || menu(app, conversation, id, &name) />
        </li>
    }
    .into_any()
}

fn menu(app: AppState, conversation: Conversation, id: ConversationId, title: &str) {
    let (name, warning) = (title.to_owned(), text!(conversations.confirm, name = title));
    let rename = move || {
        let save = move |title: String| drop(app.live.write(move |_| rename_conversation(id, title.clone())));
        app.overlay.ask(Question::text(text!(common.name), &name), save);
    };
    let delete = move || {
        if conversation.id.get_value() == Some(id) {
            conversation.show(None, Vec::new());
        }
        drop(app.live.write(move |_| delete_conversation(id)));
        browser::focus(".conversations input");
    };
    let confirm = move || app.overlay.confirm(warning.clone(), text!(common.delete), delete);
    let items = [
        Item::new(text!(common.rename), rename).icon(Icon::Pencil),
        Item::new(text!(common.delete), confirm).icon(Icon::Trash).danger(),
    ];
    app.overlay.menu(text!(common.options, name = title), items);
}

#[server(input = Json)]
async fn list_conversations(words: String) -> Result<Vec<ConversationLink>, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.conversations(&actor, &words).await?)
}

#[server(input = Json)]
async fn rename_conversation(id: ConversationId, title: String) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.rename_conversation(&actor, id, &title).await?)
}

#[server(input = Json)]
async fn delete_conversation(id: ConversationId) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.delete_conversation(&actor, id).await?)
}
