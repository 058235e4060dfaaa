//! A button that becomes a field, for adding a card or a column. Half-typed text stays, through a reload too.

use futures::future::LocalBoxFuture;
use leptos::{ev::KeyboardEvent, html::Textarea, prelude::*, task::spawn_local};

use crate::{browser, ui::Icon};

#[component]
pub fn Composer(
    kept_as: String,
    action: String,
    label: String,
    submit: impl Fn(String) -> LocalBoxFuture<'static, Option<()>> + Copy + Send + Sync + 'static,
) -> impl IntoView {
    let typed = browser::kept_text(kept_as);
    let focused = RwSignal::new(false);
    let field = NodeRef::<Textarea>::new();
    let open = move || focused.get() || !typed.read().is_empty();

    // Each pasted line is an item of its own.
    let add = move || {
        for line in typed.get().lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned) {
            let added = submit(line.clone());
            spawn_local(async move {
                if added.await.is_none() {
                    typed.try_update(|typed| *typed = format!("{typed}\n{line}").trim().to_owned());
                }
            });
        }
        typed.set(String::new());
        request_animation_frame(move || {
            let list = field
                .try_get_untracked()
                .flatten()
                .and_then(|field| field.closest(".column").ok()??.query_selector("ul").ok()?);
            _ = list.map(|list| list.set_scroll_top(list.scroll_height()));
        });
    };
    let key = move |event: KeyboardEvent| {
        if browser::pressed(&event, "Enter") {
            event.prevent_default();
            add();
        } else if browser::pressed(&event, "Escape") {
            event.prevent_default();
            _ = field.get().map(|field| field.blur());
        }
    };
    // The field is only ever clipped, never removed, so it can take the focus within the click, as phones require.
    view! {
        <div class="composer" class:open=open>
            <button class="button quiet" tabindex="-1" title=action.clone() on:click=move |_| _ = field.get().map(|field| field.focus())>
                {Icon::Plus.draw()} <span>{action.clone()}</span>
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
            <button class="button primary" on:pointerdown=|event| event.prevent_default() on:click=move |_| add()>
                {text!(common.add)}
            </button>
        </div>
    }
}
