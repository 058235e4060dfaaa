//! Asking for one value, or for a yes.

use std::sync::Arc;

use leptos::{ev, html::Input, prelude::*};

use super::Overlay;
use crate::browser;

pub struct Question {
    pub label: String,
    pub value: String,
    /// The field's `type`.
    pub kind: &'static str,
    /// Empty is an answer too.
    pub optional: bool,
    pub hint: String,
}

impl Question {
    pub fn text(label: String, value: &str) -> Self {
        Self { label, value: value.to_owned(), kind: "text", optional: false, hint: String::new() }
    }
}

impl Overlay {
    pub fn ask(self, question: Question, answered: impl Fn(String) + Send + Sync + 'static) {
        let answered = Arc::new(answered);
        self.open("prompt", question.label.clone(), move || {
            let (field, answered) = (NodeRef::<Input>::new(), answered.clone());
            Effect::new(move || _ = field.get().map(|field| field.select()));
            let submit = move |event: ev::SubmitEvent| {
                event.prevent_default();
                let typed = field.get().map(|field| field.value()).unwrap_or_default();
                self.close();
                answered(typed.trim().to_owned());
            };
            view! {
                <form on:submit=submit on:keydown=browser::hold_composing_enter>
                    <label>
                        {question.label.clone()}
                        <input
                            class="field"
                            data-first
                            node_ref=field
                            type=question.kind
                            step="any"
                            autocomplete="off"
                            required=!question.optional
                            value=question.value.clone()
                        />
                    </label>
                    <small>{question.hint.clone()}</small>
                    <footer>{self.cancel(false)} <button class="button primary">{text!(common.save)}</button></footer>
                </form>
            }
            .into_any()
        });
    }

    /// For what cannot be undone.
    pub fn confirm(self, warning: String, action: String, confirmed: impl Fn() + Copy + Send + Sync + 'static) {
        self.centred().open("prompt", action.clone(), move || {
            let agree = move |_| {
                self.close();
                confirmed();
            };
            view! {
                <div>
                    <p>{warning.clone()}</p>
                    <footer>{self.cancel(true)} <button class="button danger" on:click=agree>{action.clone()}</button></footer>
                </div>
            }
            .into_any()
        });
    }

    fn cancel(self, first: bool) -> AnyView {
        view! { <button type="button" class="button" data-first=first on:click=move |_| self.close()>{text!(common.cancel)}</button> }
            .into_any()
    }
}
