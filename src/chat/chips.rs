//! The chips that show what the assistant is told, and the sentences behind them.

use domain::Chip;
use leptos::{prelude::*, task::spawn_local};

use super::conversation::Conversation;
use crate::{
    browser,
    filters::condition_label,
    live::Live,
    ui::{Icon, IconButton, Today},
};

#[component]
pub fn ContextRow(conversation: Conversation) -> impl IntoView {
    let Conversation { context, removed, .. } = conversation;
    let (live, today) = (Live::get(), Today::get());
    let (revealed, sentences, asked) = (RwSignal::new(false), RwSignal::new(Vec::new()), StoredValue::new(0));
    Effect::new(move || {
        if !revealed.get() {
            return sentences.set(Vec::new());
        }
        let (context, _, _) = (context.get(), live.revision.get(), today.day());
        asked.update_value(|asked| *asked += 1);
        let ticket = asked.get_value();
        spawn_local(async move {
            let found = conversation.sentences(context).await.unwrap_or_else(|fault| vec![fault.message()]);
            if asked.try_get_value() == Some(ticket) {
                sentences.set(found);
            }
        });
    });
    let toggle = move |_| revealed.update(|revealed| *revealed = !*revealed);
    let chip = move |chip: Chip| {
        let name = label(&chip);
        let remove = move |_| {
            removed.write().push(chip.clone());
            browser::focus(".context-row button");
        };
        view! {
            <li class="chip">
                <button title=text!(context.reveal) on:click=toggle>{name.clone()}</button>
                <IconButton icon=Icon::Close label=text!(common.remove, name) on:click=remove />
            </li>
        }
    };
    view! {
        <Show when=move || revealed.get()><Sentences sentences label=text!(context.next) /></Show>
        <div class="context-row">
            <IconButton icon=Icon::Eye label=text!(context.reveal) attr:aria-expanded=move || revealed.get().to_string() on:click=toggle />
            <ul class="chips" aria-label=text!(context.title)>
                <For each=move || context.read().chips() key=Chip::clone children=chip />
            </ul>
            <Show when=move || !removed.read().is_empty()>
                <IconButton icon=Icon::Restore label=text!(context.restore) on:click=move |_| removed.set(Vec::new()) />
            </Show>
        </div>
    }
}

#[component]
pub fn Sentences(#[prop(into)] sentences: Signal<Vec<String>>, label: String) -> impl IntoView {
    view! {
        <figure class="sentences" aria-label=label.clone()>
            <figcaption>{label.clone()}</figcaption>
            {move || sentences.get().into_iter().map(|sentence| view! { <p lang="en">{sentence}</p> }).collect_view()}
        </figure>
    }
}

pub fn label(chip: &Chip) -> String {
    match chip {
        Chip::ListView => text!(context.list),
        Chip::BoardView => text!(context.board),
        Chip::Trash => text!(nav.trash),
        Chip::ThisNote => text!(context.note),
        Chip::Search(words) => text!(context.search, words),
        Chip::Tag(name) => text!(context.tag, name),
        Chip::Filter(condition) => condition_label(condition),
        Chip::Selected(number) => text!(context.selected, number),
    }
}
