//! What this workspace has used of its plan this month.

use domain::{Month, Usage};
use leptos::{prelude::*, server_fn::codec::Json};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{
        error::AppError,
        names::{day_label, format_number},
    },
    widgets::loading::loaded,
};

pub fn section() -> AnyView {
    loaded(|| (), |()| load_usage(), |data| (move || usage(&data.read())).into_any())
}

fn usage((month, Usage { plan, used, .. }): &(Month, Usage)) -> AnyView {
    let meter = |label: String, used: i64, limit: Option<i64>| {
        let words = limit.map_or_else(
            || format_number(used),
            |limit| text!(plan.of, used = format_number(used), limit = format_number(limit)),
        );
        let bar = limit.map(|limit| {
            let is_spent = used >= limit;
            view! { <progress aria-label=label.clone() class:spent=is_spent max=limit.max(1) value=used></progress> }
        });
        view! {
            <div class="meter">
                <small>{label}</small>
                <strong>{words}</strong>
                {bar}
            </div>
        }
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

#[server(input = Json)]
async fn load_usage() -> Result<(Month, Usage), AppError> {
    let ((store, actor), month) = (request::signed_in()?, request::assistant().month());
    Ok((month, store.usage(&actor, month).await?))
}
