//! The plans, and each workspace with its plan and usage.

use domain::{Admissions, Plan, PlanId, Usage};
use leptos::prelude::*;

use super::{
    data::{AdminChange, Overview},
    plan_form,
};
use crate::{
    platform::names::format_number,
    ui::{Each, Icon, Item, MenuButton},
    widgets::app_state::AppState,
};

pub fn sections(data: RwSignal<Overview>) -> AnyView {
    let (app, plans) = (AppState::get(), Memo::new(move |_| data.read().plans.clone()));
    let workspaces =
        move || data.get().workspaces.into_iter().map(|usage| assignment(app, usage, &plans.read())).collect_view();
    let default_plan = move || {
        let admissions = data.read().admissions;
        let choose = move |plan| AdminChange::Admit(Admissions { plan, ..admissions }).make(app);
        plan_choice(text!(admin.default_plan), &plans.read(), admissions.plan, choose)
    };
    view! {
        <section class="setting" aria-label=text!(plan.title)>
            <h2>{text!(plan.title)}</h2>
            <small>{text!(plan.hint)}</small>
            <ul class="definitions" hidden=move || plans.read().is_empty()>
                <Each each=move || plans.get() key=Plan::clone children=move |plan| row(app, plan) />
            </ul>
            <button class="button" on:click=move |_| plan_form::open(app, None)>
                {Icon::Plus.draw()}
                {text!(plan.new)}
            </button>
            {move || {
                (!plans.read().is_empty())
                    .then(|| view! { <p class="controls">{text!(admin.default_plan)} {default_plan()}</p> })
            }}
        </section>
        <section class="setting" aria-label=text!(plan.workspaces)>
            <h2>{text!(plan.workspaces)}</h2>
            <small>{text!(admin.workspaces_hint)}</small>
            <ul class="rows">{workspaces}</ul>
        </section>
    }
    .into_any()
}

fn row(app: AppState, plan: Plan) -> AnyView {
    let limits = plan_form::limits(&plan).into_iter();
    let limits =
        limits.filter_map(|(label, limit)| Some(format!("{label}{}{}", text!(common.colon), format_number(limit?))));
    let limits = Some(limits.collect::<Vec<_>>().join(" · ")).filter(|all| !all.is_empty());
    let (id, name, label) = (plan.id, plan.name.clone(), text!(common.options, name = &plan.name));
    let plan = StoredValue::new(plan);
    let edit = move || plan_form::open(app, Some(plan.get_value()));
    let delete = move || {
        let warning = text!(plan.confirm, name = plan.get_value().name);
        app.overlay.confirm(warning, text!(common.delete), move || AdminChange::DeletePlan(id).make(app));
    };
    let menu = move || {
        let items = [
            Item::new(text!(plan.edit), edit).icon(Icon::Pencil),
            Item::new(text!(common.delete), delete).icon(Icon::Trash).danger(),
        ];
        app.overlay.menu(plan.get_value().name, items);
    };
    view! {
        <li>
            <button on:click=move |_| edit()>
                <span>{name}</span>
                <small>{limits.unwrap_or_else(|| text!(plan.unlimited))}</small>
            </button>
            <MenuButton label open=menu />
        </li>
    }
    .into_any()
}

fn assignment(app: AppState, Usage { workspace, name, owner, members, plan, used }: Usage, plans: &[Plan]) -> AnyView {
    let (name, assign) = (format!("{name} · {owner}"), move |plan| AdminChange::AssignPlan(workspace, plan).make(app));
    let facts = [
        text!(admin.members, count = members),
        text!(plan.used, messages = format_number(used.messages), tokens = format_number(used.tokens)),
    ];
    let choice = (!plans.is_empty())
        .then(|| plan_choice(text!(plan.of_workspace, name = &name), plans, plan.map(|plan| plan.id), assign));
    view! {
        <li>
            <p>{name} <small>{facts.join(" · ")}</small></p>
            {choice}
        </li>
    }
    .into_any()
}

fn plan_choice(
    label: String,
    plans: &[Plan],
    chosen: Option<PlanId>,
    choose: impl Fn(Option<PlanId>) + 'static,
) -> AnyView {
    let options = plans.iter().map(|Plan { id, name, .. }| {
        view! {
            <option value=id.to_string() selected=chosen == Some(*id) prop:selected=chosen == Some(*id)>
                {name.clone()}
            </option>
        }
    });
    view! {
        <select class="field" aria-label=label on:change=move |event| choose(event_target_value(&event).parse().ok())>
            <option value="" prop:selected=chosen.is_none()>
                {text!(plan.unlimited)}
            </option>
            {options.collect_view()}
        </select>
    }
    .into_any()
}
