//! A message that was sent, which can be edited and sent again.

use domain::{Request, TurnId};
use leptos::{ev::KeyboardEvent, html::Textarea, prelude::*};

use super::conversation::Conversation;
use crate::{
    platform::{browser, keyboard},
    ui::{Icon, IconButton},
};

pub fn question(conversation: Conversation, id: TurnId, words: String) -> AnyView {
    let (editing, typed) = (RwSignal::new(false), RwSignal::new(words.clone()));
    (move || match editing.get() {
        true => form(conversation, id, typed, editing),
        false => view! {
            <div class="asked">
                <IconButton icon=Icon::Pencil label=text!(answer.edit) on:click=move |_| editing.set(true) />
                <p class="question">{words.clone()}</p>
            </div>
        }
        .into_any(),
    })
    .into_any()
}

fn form(conversation: Conversation, id: TurnId, typed: RwSignal<String>, editing: RwSignal<bool>) -> AnyView {
    let field = NodeRef::<Textarea>::new();
    Effect::new(move || _ = field.get().map(|field| field.focus()));
    let cannot_send = move || conversation.running.get().is_some() || typed.read().trim().is_empty();
    let leave = move || {
        editing.set(false);
        browser::focus(".message-box textarea");
    };
    let send = move || {
        if !cannot_send() {
            leave();
            conversation.send(Request::Edit(id, typed.read().trim().to_owned()));
        }
    };
    let key = move |event: KeyboardEvent| {
        if keyboard::pressed(&event, "Enter") && !event.shift_key() {
            event.prevent_default();
            send();
        } else if keyboard::pressed(&event, "Escape") {
            event.prevent_default();
            leave();
        }
    };
    view! {
        <div class="editing">
            <textarea
                class="field"
                rows="2"
                node_ref=field
                aria-label=text!(answer.edit)
                bind:value=typed
                on:keydown=key
            ></textarea>
            <small>
                {move || {
                    if conversation.running.get().is_some() {
                        text!(error.turn_running)
                    } else {
                        text!(answer.edit_hint)
                    }
                }}
            </small>
            <footer>
                <button class="button" on:click=move |_| leave()>
                    {text!(common.cancel)}
                </button>
                <button class="button primary" disabled=cannot_send on:click=move |_| send()>
                    {text!(answer.resend)}
                </button>
            </footer>
        </div>
    }
    .into_any()
}
