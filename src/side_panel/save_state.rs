//! An honest word on whether the text is saved, and what to do when it cannot be.

use domain::{Error, Problem, limits};
use leptos::prelude::*;

use super::{
    draft::{Draft, Status},
    text::Text,
};
use crate::{fault::Fault, ui::Icon};

#[component]
pub fn SaveState(status: RwSignal<Status>) -> impl IntoView {
    let failed = move || matches!(*status.read(), Status::Failed { .. } | Status::Conflict(_));
    let words = move || match *status.read() {
        Status::Saved => (Some(Icon::Check.draw()), text!(editor.saved)),
        Status::Saving => (None, text!(editor.saving)),
        Status::Failed { .. } | Status::Conflict(_) => (Some(Icon::Alert.draw()), text!(editor.not_saved)),
    };
    view! { <span class="save-state" class:failed=failed role="status">{words}</span> }
}

#[component]
pub fn Trouble(draft: StoredValue<Draft>, status: RwSignal<Status>) -> impl IntoView {
    let choice = move |label: String, choose: fn(&mut Text, &Text)| {
        view! { <button class="button" on:click=move |_| draft.read_value().resolve(choose)>{label}</button> }
    };
    move || match status.get() {
        Status::Saved | Status::Saving => ().into_any(),
        Status::Failed { fault, kept } => {
            let reason = match fault {
                Fault(Error::Invalid(Problem::OverLimit { limit: limits::BODY_BYTES, .. })) => {
                    text!(editor.too_large, limit = limits::BODY_BYTES >> 20)
                }
                other => other.message(),
            };
            let message = if kept { text!(editor.kept_here, reason) } else { text!(editor.only_here, reason) };
            view! { <p class="notice trouble">{message}</p> }.into_any()
        }
        Status::Conflict(theirs) => view! {
            <div class="notice trouble conflict" role="alert">
                <p>{text!(editor.conflict)}</p>
                <pre tabindex="0"><strong>{theirs.title}</strong> {format!("\n{}", theirs.body)}</pre>
                {choice(text!(editor.keep_both), Text::append)}
                {choice(text!(editor.keep_mine), |_, _| {})}
                {choice(text!(editor.take_theirs), Text::clone_from)}
            </div>
        }
        .into_any(),
    }
}
