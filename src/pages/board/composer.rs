//! A button that becomes a field, for adding a card or a column. Half-typed text stays as a draft, through a reload.

use futures::future::LocalBoxFuture;
use leptos::{
    ev::KeyboardEvent,
    html::{Button, Textarea},
    prelude::*,
    task::spawn_local,
};

use crate::{
    platform::{browser, keyboard, storage},
    ui::Icon,
    widgets::quick_add::QUICK_ADD,
};

const SCROLLS: u32 = 5;

#[component]
pub fn Composer(
    storage_key: String,
    action: String,
    label: String,
    /// Its lines become cards, and what quick add understands of them shows.
    #[prop(optional)]
    is_for_cards: bool,
    submit: impl Fn(String) -> LocalBoxFuture<'static, Option<()>> + Copy + Send + Sync + 'static,
) -> impl IntoView {
    let typed = storage::persisted_text(storage_key);
    let focused = RwSignal::new(false);
    let field = NodeRef::<Textarea>::new();
    let opener = NodeRef::<Button>::new();
    let title = action.clone();
    let words = move || {
        typed.with(|typed| if typed.trim().is_empty() { action.clone() } else { text!(board.draft, words = typed) })
    };

    // Each pasted line is an item of its own.
    let add = move || {
        for line in typed.get().lines().map(without_marker).filter(|line| !line.is_empty()).map(str::to_owned) {
            let added = submit(line.clone());
            spawn_local(async move {
                if added.await.is_none() {
                    typed.try_update(|typed| *typed = format!("{typed}\n{line}").trim().to_owned());
                }
            });
        }
        typed.set(String::new());
        scroll_to_end(field, SCROLLS);
    };
    let key = move |event: KeyboardEvent| {
        if keyboard::pressed(&event, "Enter") {
            event.prevent_default();
            add();
        } else if keyboard::pressed(&event, "Escape") {
            event.prevent_default();
            _ = field.get().map(|field| field.blur());
            request_animation_frame(move || {
                _ = opener
                    .try_get_untracked()
                    .flatten()
                    .filter(|_| browser::nothing_has_focus())
                    .map(|opener| opener.focus())
            });
        }
    };
    // The field is only ever clipped, never removed, so it can take the focus within the click, as phones require.
    view! {
        <div class="composer writes" class:open=focused>
            <button
                class="button quiet"
                tabindex="-1"
                title=title
                node_ref=opener
                on:click=move |_| _ = field.get().map(|field| field.focus())
            >
                {Icon::Plus.draw()}
                <span>{words}</span>
            </button>
            <textarea
                class="field"
                rows="1"
                enterkeyhint="done"
                node_ref=field
                aria-label=label.clone()
                placeholder=label
                bind:value=typed
                on:keydown=key
                on:focus=move |_| focused.set(true)
                on:blur=move |_| _ = focused.try_set(false)
            ></textarea>
            {move || {
                typed
                    .with(|typed| {
                        QUICK_ADD.get().filter(|_| is_for_cards && focused.get()).map(|code| (code.marks)(typed))
                    })
            }}
            <button
                class="button primary"
                tabindex="-1"
                on:pointerdown=|event| event.prevent_default()
                on:click=move |_| add()
            >
                {text!(common.add)}
            </button>
        </div>
    }
}

/// Again in each of the next frames, as a long column draws its end and learns how high that is.
fn scroll_to_end(field: NodeRef<Textarea>, frames: u32) {
    request_animation_frame(move || {
        let list = field
            .try_get_untracked()
            .flatten()
            .and_then(|field| field.closest(".column").ok()??.query_selector("ul").ok()?);
        _ = list.map(|list| list.set_scroll_top(list.scroll_height()));
        if frames > 1 {
            scroll_to_end(field, frames - 1);
        }
    });
}

/// A line of a pasted list, without its bullet or empty checkbox.
fn without_marker(line: &str) -> &str {
    let markers = ["- [ ] ", "* [ ] ", "- ", "* ", "• "];
    markers.iter().find_map(|marker| line.trim_start().strip_prefix(marker)).unwrap_or(line).trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_line_loses_its_bullet_and_nothing_else() {
        let lines = ["  - [ ] Rent", "* Rent", "• Rent ", "Rent", "-5 degrees", "- - Rent"];
        assert_eq!(lines.map(without_marker), ["Rent", "Rent", "Rent", "Rent", "-5 degrees", "- Rent"]);
    }
}
