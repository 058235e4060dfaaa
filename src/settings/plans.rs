//! This month's usage and, for an admin, the plans and who has which.

use domain::{Month, Plan, PlanId, Usage, WorkspaceId};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

use super::plan_form;
use crate::{
    app_state::AppState,
    fault::Fault,
    loading::loaded,
    ui::{Icon, Item, MenuButton, day_label, grouped},
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    month: Month,
    own: Usage,
    is_admin: bool,
    plans: Vec<Plan>,
    workspaces: Vec<Usage>,
}

pub fn section() -> AnyView {
    let content = |data: RwSignal<Overview>| {
        view! { {move || usage(&data.read())} {data.read().is_admin.then(|| plans(data))} }.into_any()
    };
    loaded(|| (), |()| load_usage(), content)
}

fn usage(Overview { month, own: Usage { plan, used, .. }, .. }: &Overview) -> AnyView {
    let meter = |label: String, used: i64, limit: Option<i64>| {
        let words =
            limit.map_or_else(|| grouped(used), |limit| text!(plan.of, used = grouped(used), limit = grouped(limit)));
        let bar = limit.map(|limit| view! { <progress aria-label=label.clone() class:spent={used >= limit} max=limit.max(1) value=used></progress> });
        view! { <div class="meter"><small>{label}</small> <strong>{words}</strong> {bar}</div> }
    };
    let name = plan.as_ref().map_or_else(|| text!(plan.unlimited), |plan| plan.name.clone());
    let steps =
        plan.as_ref().and_then(|plan| plan.steps).map(|limit| view! { <small>{text!(plan.steps_hint, limit)}</small> });
    view! {
        <section class="setting" id="usage" aria-label=text!(plan.usage)>
            <h2>{text!(plan.usage)}</h2>
            <small>{text!(plan.usage_hint, name, day = day_label(month.end().date_naive(), true))}</small>
            <div class="meters">
                {meter(text!(plan.messages), used.messages, plan.as_ref().and_then(|plan| plan.messages))}
                {meter(text!(plan.tokens), used.tokens, plan.as_ref().and_then(|plan| plan.tokens))}
            </div>
            {steps}
        </section>
    }
    .into_any()
}

fn plans(data: RwSignal<Overview>) -> AnyView {
    let (app, plans) = (AppState::get(), Memo::new(move |_| data.read().plans.clone()));
    let workspaces =
        move || data.get().workspaces.into_iter().map(|usage| assignment(app, usage, &plans.read())).collect_view();
    view! {
        <section class="setting" aria-label=text!(plan.title)>
            <h2>{text!(plan.title)}</h2>
            <small>{text!(plan.hint)}</small>
            <ul class="definitions" hidden=move || plans.read().is_empty()>
                <For each=move || plans.get() key=Plan::clone children=move |plan| row(app, plan) />
            </ul>
            <button class="button" on:click=move |_| plan_form::open(app, None)>{Icon::Plus.draw()} {text!(plan.new)}</button>
            <h3 hidden=move || plans.read().is_empty()>{text!(plan.workspaces)}</h3>
            <ul class="assignments" hidden=move || plans.read().is_empty()>{workspaces}</ul>
        </section>
    }
    .into_any()
}

fn row(app: AppState, plan: Plan) -> AnyView {
    let limits = plan_form::limits(&plan).into_iter();
    let limits = limits.filter_map(|(label, limit)| Some(format!("{label}{}{}", text!(common.colon), grouped(limit?))));
    let limits = Some(limits.collect::<Vec<_>>().join(" · ")).filter(|all| !all.is_empty());
    let (id, name, label) = (plan.id, plan.name.clone(), text!(common.options, name = &plan.name));
    let plan = StoredValue::new(plan);
    let edit = move || plan_form::open(app, Some(plan.get_value()));
    let delete = move || {
        let warning = text!(plan.confirm, name = plan.get_value().name);
        app.overlay.confirm(warning, text!(common.delete), move || drop(app.live.write(move |_| delete_plan(id))));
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
            <button on:click=move |_| edit()><span>{name}</span> <small>{limits.unwrap_or_else(|| text!(plan.unlimited))}</small></button>
            <MenuButton label open=menu />
        </li>
    }
    .into_any()
}

fn assignment(app: AppState, Usage { workspace, name, owner, plan, used }: Usage, plans: &[Plan]) -> AnyView {
    let chosen = plan.map(|plan| plan.id);
    let options = plans.iter().map(|Plan { id, name, .. }| {
        view! { <option value=id.to_string() selected=chosen == Some(*id) prop:selected=chosen == Some(*id)>{name.clone()}</option> }
    });
    let assign = move |event| {
        let plan = event_target_value(&event).parse().ok();
        drop(app.live.write(move |_| assign_plan(workspace, plan)));
    };
    let name = format!("{name} · {owner}");
    view! {
        <li>
            <p>{name.clone()} <small>{text!(plan.used, messages = grouped(used.messages), tokens = grouped(used.tokens))}</small></p>
            <select class="field" aria-label=text!(plan.of_workspace, name) on:change=assign>
                <option value="" prop:selected=chosen.is_none()>{text!(plan.unlimited)}</option>
                {options.collect_view()}
            </select>
        </li>
    }
    .into_any()
}

#[server(input = Json)]
async fn load_usage() -> Result<Overview, Fault> {
    let ((store, actor), month) = (crate::server::signed_in()?, crate::server::assistant().month());
    let (own, is_admin) = (store.usage(&actor, month).await?, store.account(&actor).await?.is_admin);
    let (plans, workspaces) = match is_admin {
        true => futures::try_join!(store.plans(&actor), store.all_usage(&actor, month))?,
        false => Default::default(),
    };
    Ok(Overview { month, own, is_admin, plans, workspaces })
}

#[server(input = Json)]
async fn assign_plan(workspace: WorkspaceId, plan: Option<PlanId>) -> Result<(), Fault> {
    let (store, actor) = crate::server::signed_in()?;
    Ok(store.assign_plan(&actor, workspace, plan).await?)
}

#[server(input = Json)]
async fn delete_plan(id: PlanId) -> Result<(), Fault> {
    let (store, actor) = crate::server::signed_in()?;
    Ok(store.delete_plan(&actor, id).await?)
}
