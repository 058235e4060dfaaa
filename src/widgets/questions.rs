//! Asking for one value, for several, or for a yes.

use std::sync::Arc;

use leptos::{ev, html::Input, prelude::*, task::spawn_local};

use crate::{
    platform::{
        error::{AppError, not_a_number},
        keyboard,
        language::numerals,
    },
    sync::live::Live,
    ui::{Overlay, problem_line},
};

#[derive(Clone)]
pub struct Question {
    pub label: String,
    pub value: String,
    /// The field's `type`, or `decimal` for a number in the person's locale, which is answered with a point.
    pub kind: &'static str,
    pub autocomplete: &'static str,
    /// Empty is an answer too.
    pub optional: bool,
    pub hint: String,
}

impl Question {
    pub fn text(label: String, value: &str) -> Self {
        Self { label, value: value.to_owned(), kind: "text", autocomplete: "off", optional: false, hint: String::new() }
    }
}

pub struct Form {
    pub title: String,
    pub hint: String,
    pub fields: Vec<Question>,
    /// The label of a button that destroys something. Otherwise it says "Save".
    pub danger: Option<String>,
}

impl Overlay {
    /// Stays open, with the reason, for as long as the server refuses the answers.
    pub fn form<F>(self, form: Form, send: impl Fn(Vec<String>) -> F + Copy + Send + Sync + 'static)
    where
        F: Future<Output = Result<(), AppError>> + 'static,
    {
        self.sheet(form.title.clone(), move || {
            let typed: Vec<_> = form.fields.iter().map(|field| RwSignal::new(field.value.clone())).collect();
            let fields = form.fields.iter().cloned().zip(typed.clone()).enumerate().map(|(index, (field, typed))| {
                let Question { label, kind, autocomplete, optional, .. } = field;
                view! {
                    <label>
                        {label}
                        <input
                            class="field"
                            data-first=index == 0
                            type=kind
                            autocomplete=autocomplete
                            required=!optional
                            bind:value=typed
                        />
                    </label>
                }
            });
            let (live, busy, problem) = (Live::get(), RwSignal::new(false), RwSignal::new(None));
            let submit = move |event: ev::SubmitEvent| {
                event.prevent_default();
                busy.set(true);
                let sent = send(typed.iter().map(|typed| typed.get()).collect());
                spawn_local(async move {
                    match sent.await {
                        Ok(()) => self.close(),
                        Err(error) => _ = problem.try_set(Some(error.message())),
                    }
                    busy.try_set(false);
                    live.refresh();
                });
            };
            let (class, action) =
                form.danger.clone().map_or(("button primary", text!(common.save)), |action| ("button danger", action));
            view! {
                <form on:submit=submit on:keydown=keyboard::hold_composing_enter>
                    <p hidden=form.hint.is_empty()>{form.hint.clone()}</p>
                    {fields.collect_view()}
                    {problem_line(problem)}
                    <footer>
                        {self.cancel(false)} <button class=class disabled=busy>
                            {action}
                        </button>
                    </footer>
                </form>
            }
            .into_any()
        });
    }

    pub fn ask(self, question: Question, answered: impl Fn(String) + Send + Sync + 'static) {
        self.prompt(question, Arc::new(answered));
    }

    /// Not generic, so that the WASM has it once.
    fn prompt(self, question: Question, answered: Arc<dyn Fn(String) + Send + Sync>) {
        self.open("prompt", question.label.clone(), move || {
            let (field, answered) = (NodeRef::<Input>::new(), answered.clone());
            let (is_number, problem) = (question.kind == "decimal", RwSignal::new(None));
            Effect::new(move || _ = field.get().map(|field| field.select()));
            let submit = move |event: ev::SubmitEvent| {
                event.prevent_default();
                let Some(field) = field.get() else { return };
                let typed = field.value().trim().to_owned();
                let answer =
                    if is_number { numerals().read(&typed).map(|it| it.to_string()) } else { Some(typed.clone()) };
                let Some(answer) = answer else { return problem.set(Some(not_a_number(&typed))) };
                self.close();
                answered(answer);
            };
            view! {
                <form on:submit=submit on:keydown=keyboard::hold_composing_enter>
                    <label>
                        {question.label.clone()}
                        <input
                            class="field"
                            data-first
                            node_ref=field
                            type=if is_number { "text" } else { question.kind }
                            step="any"
                            autocomplete=question.autocomplete
                            required=!question.optional
                            value=question.value.clone()
                        />
                    </label>
                    <small>{question.hint.clone()}</small>
                    {problem_line(problem)}
                    <footer>{self.cancel(false)} <button class="button primary">{text!(common.save)}</button></footer>
                </form>
            }
            .into_any()
        });
    }

    /// For what cannot be undone, or replaces something.
    pub fn confirm(self, warning: String, action: String, confirmed: impl Fn() + Clone + Send + Sync + 'static) {
        self.centred().open("prompt", action.clone(), move || {
            let confirmed = confirmed.clone();
            let agree = move |_| {
                self.close();
                confirmed();
            };
            view! {
                <div>
                    <p>{warning.clone()}</p>
                    <footer>
                        {self.cancel(true)} <button class="button danger" on:click=agree>
                            {action.clone()}
                        </button>
                    </footer>
                </div>
            }
            .into_any()
        });
    }

    fn cancel(self, first: bool) -> AnyView {
        view! {
            <button type="button" class="button" data-first=first on:click=move |_| self.close()>
                {text!(common.cancel)}
            </button>
        }
        .into_any()
    }
}
