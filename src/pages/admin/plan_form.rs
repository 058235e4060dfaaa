//! Making or changing a plan.

use domain::{Plan, PlanId, limits::PLAN_AMOUNT};
use leptos::{ev::SubmitEvent, prelude::*, task::spawn_local};

use super::data::{AdminChange, administer};
use crate::{
    platform::{browser, keyboard},
    ui::problem_line,
    widgets::app_state::AppState,
};

/// A plan's three limits, each with its label.
pub fn limits(plan: &Plan) -> [(String, Option<i64>); 3] {
    [
        (text!(plan.messages_limit), plan.messages),
        (text!(plan.tokens_limit), plan.tokens),
        (text!(plan.steps_limit), plan.steps),
    ]
}

pub fn open(app: AppState, plan: Option<Plan>) {
    let title = if plan.is_some() { text!(plan.edit) } else { text!(plan.new) };
    let id = PlanId::from_random(browser::random);
    let plan = plan.unwrap_or(Plan { id, name: String::new(), messages: None, tokens: None, steps: None });
    app.overlay.sheet(title, move || form(app, &plan));
}

fn form(app: AppState, plan: &Plan) -> AnyView {
    let (id, name, problem) = (plan.id, RwSignal::new(plan.name.clone()), RwSignal::new(None));
    let typed = limits(plan).map(|(_, limit)| RwSignal::new(limit.map(|limit| limit.to_string()).unwrap_or_default()));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        // A number field may hold "1e6".
        let [messages, tokens, steps] = typed.map(|typed| typed.read().parse::<f64>().ok().map(|limit| limit as i64));
        let saved = administer(AdminChange::SavePlan(Plan { id, name: name.get(), messages, tokens, steps }));
        spawn_local(async move {
            match saved.await {
                Ok(()) => app.overlay.close(),
                Err(error) => _ = problem.try_set(Some(error.message())),
            }
            app.live.refresh();
        });
    };
    let fields = limits(plan).into_iter().zip(typed).map(|((label, _), typed)| {
        view! {
            <label>
                {label}
                <input
                    class="field"
                    type="number"
                    min="0"
                    max=PLAN_AMOUNT
                    placeholder=text!(plan.unlimited)
                    bind:value=typed
                />
            </label>
        }
    });
    view! {
        <form on:submit=submit on:keydown=keyboard::hold_composing_enter>
            <label>
                {text!(common.name)} <input class="field" data-first required autocomplete="off" bind:value=name />
            </label>
            {fields.collect_view()}
            {problem_line(problem)}
            <footer>
                <button class="button primary">{text!(common.save)}</button>
            </footer>
        </form>
    }
    .into_any()
}
