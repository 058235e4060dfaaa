//! The switch for search by meaning, and how far indexing has got.

use std::time::Duration;

use domain::{MeaningState, MeaningStatus};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError, names::format_number},
    widgets::{app_state::AppState, loading::loaded},
};

const ASK_EVERY: Duration = Duration::from_secs(2);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    status: MeaningStatus,
    notes: usize,
    is_fixed: bool,
    is_admin: bool,
}

pub fn section() -> AnyView {
    let ticks = RwSignal::new(0_u64);
    let content = move |data: RwSignal<Overview>| {
        let (live, is_on) = (AppState::get().live, move || data.read().status.state != MeaningState::Off);
        Effect::new(move || {
            if is_on() {
                browser::repeat(ASK_EVERY, move || *ticks.write() += 1);
            }
        });
        let switch = move |event| {
            let on = event_target_checked(&event);
            drop(live.write(move |_| switch_meaning(on)));
        };
        let Overview { is_fixed, is_admin, .. } = data.get();
        let hint = match (is_fixed, is_admin) {
            (true, _) => text!(search.fixed),
            (_, false) => text!(search.admins_only),
            (_, true) => text!(search.switch_hint),
        };
        view! {
            <label class="tick">
                <input
                    type="checkbox"
                    checked=is_on()
                    prop:checked=is_on
                    disabled=is_fixed || !is_admin
                    on:change=switch
                />
                <span>{text!(search.switch)} <small>{hint}</small></span>
            </label>
            <div class="meter wide" role="status" hidden=move || !is_on()>
                {move || progress(&data.read())}
            </div>
        }
        .into_any()
    };
    view! {
        <section class="setting" id="search">
            <h2>{text!(search.title)}</h2>
            {loaded(move || ticks.get(), |_| load_search(), content)}
        </section>
    }
    .into_any()
}

fn progress(Overview { status: MeaningStatus { state, unindexed }, notes, .. }: &Overview) -> AnyView {
    let bar = |words: String, value: usize, max: usize| {
        view! {
            <span>{words.clone()}</span>
            <progress aria-label=words max=max value=value></progress>
        }
        .into_any()
    };
    let done = notes.saturating_sub(*unindexed);
    match state {
        MeaningState::Off => ().into_any(),
        MeaningState::Starting => text!(search.starting).into_any(),
        MeaningState::Downloading(percent) => bar(text!(search.downloading, percent), usize::from(*percent), 100),
        MeaningState::Ready(name) => {
            let count = match unindexed {
                0 => view! { <span>{text!(search.indexed)}</span> }.into_any(),
                _ => bar(
                    text!(search.indexing, done = format_number(done as i64), all = format_number(*notes as i64)),
                    done,
                    *notes,
                ),
            };
            view! {
                {count}
                <small>{name.clone()}</small>
            }
            .into_any()
        }
        MeaningState::Failing(reason) => view! {
            <p class="problem">{text!(search.failing)}</p>
            <small lang="en">{reason.clone()}</small>
        }
        .into_any(),
    }
}

#[server(input = Json)]
async fn load_search() -> Result<Overview, AppError> {
    let ((store, actor), search) = (request::signed_in()?, request::search());
    let (status, is_admin) = (search.meaning_status(&store, &actor).await?, store.account(&actor).await?.is_admin);
    let notes = match status.unindexed {
        0 => 0,
        _ => store.list_notes(&actor, &Default::default(), store::Page::latest(0)).await?.total,
    };
    Ok(Overview { status, notes, is_fixed: search.is_fixed(), is_admin })
}

#[server(input = Json)]
async fn switch_meaning(on: bool) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(request::search().switch_meaning(&store, &actor, on).await?)
}
