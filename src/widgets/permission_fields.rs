//! The form fields that say what an MCP client may do.

use domain::Permissions;
use leptos::prelude::*;

pub fn permission_fields(access: RwSignal<Permissions>, offers_writing: bool, offers_hidden: bool) -> AnyView {
    let level = move |may_write: bool, label: String, hint: String| {
        view! {
            <label class="tick">
                <input
                    type="radio"
                    name="access"
                    checked=access.get_untracked().may_write == may_write
                    on:change=move |_| access.write().may_write = may_write
                />
                <span>{label} <small>{hint}</small></span>
            </label>
        }
    };
    let hidden = move || {
        view! {
            <label class="tick">
                <input
                    type="checkbox"
                    on:change=move |event| access.write().sees_hidden = event_target_checked(&event)
                />
                <span>{text!(access.hidden)} <small>{text!(access.hidden_hint)}</small></span>
            </label>
        }
    };
    view! {
        <fieldset class="choices">
            <legend>{text!(access.title)}</legend>
            {offers_writing.then(|| level(true, text!(access.write), text!(access.write_hint)))}
            {level(false, text!(access.read), text!(access.read_hint))}
            <label class="tick">
                <input
                    type="checkbox"
                    on:change=move |event| access.write().sees_screen = event_target_checked(&event)
                />
                <span>{text!(access.screen)} <small>{text!(access.screen_hint)}</small></span>
            </label>
            {offers_hidden.then(hidden)}
        </fieldset>
    }
    .into_any()
}
