//! The box in which a message is written.

use domain::Request;
use leptos::{ev::KeyboardEvent, prelude::*};

use super::{conversation::Conversation, mention_picker};
use crate::{platform::keyboard, ui::Icon};

#[component]
pub fn Composer(conversation: Conversation) -> impl IntoView {
    let Conversation { typed, running, .. } = conversation;
    let picker = mention_picker::picker(conversation);
    let send = move || {
        let message = typed.read().trim().to_owned();
        if !message.is_empty() && running.get().is_none() {
            conversation.send(Request::Message(message));
            typed.set(String::new());
            picker.close();
        }
    };
    let key = move |event: KeyboardEvent| {
        if picker.take_key(&event) {
            event.prevent_default();
        } else if keyboard::pressed(&event, "Enter") && !event.shift_key() {
            event.prevent_default();
            send();
        } else if keyboard::pressed(&event, "Escape") && !typed.read().is_empty() {
            // Closing the note would change what this half-written message is about.
            event.prevent_default();
            _ = event_target::<web_sys::HtmlElement>(&event).blur();
        }
    };
    let is_typing = Memo::new(move |_| !typed.read().is_empty() && running.read().is_none());
    Effect::new(move || _ = is_typing.get().then(|| conversation.read_ahead()));
    let busy = move || running.get().is_some();
    let label = move || if busy() { text!(chat.stop) } else { text!(chat.send) };
    view! {
        <div class="message-box">
            {move || picker.list(text!(chat.mention))}
            <textarea
                node_ref=picker.field
                aria-autocomplete="list"
                aria-controls=move || picker.pointed().map(|_| "mentions")
                aria-activedescendant=move || picker.pointed()
                rows="1"
                enterkeyhint="send"
                aria-label=text!(chat.message)
                placeholder=text!(chat.message_hint)
                bind:value=typed
                on:keydown=key
                on:input=move |_| picker.look()
                on:click=move |_| picker.look()
                on:blur=move |_| picker.close()
            ></textarea>
            <button
                class="icon-button"
                aria-label=label
                title=label
                disabled=move || !busy() && typed.read().trim().is_empty()
                on:click=move |_| if busy() { conversation.stop() } else { send() }
            >
                {move || if busy() { Icon::Stop.draw() } else { Icon::Send.draw() }}
            </button>
        </div>
    }
}
