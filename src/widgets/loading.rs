//! Code and data that the replica does not have, such as settings.
//!
//! The first HTML holds the data, which then stays current without its view being built again. Building it again
//! would lose the cursor, the scroll position and any drag.

use std::time::Duration;

use domain::Error;
use gloo_timers::future::TimeoutFuture;
use leptos::{
    prelude::*,
    server::codee::{Decoder, Encoder},
    task::spawn_local,
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    platform::{error::AppError, lazy::Lazy},
    sync::live::Live,
    ui::{Empty, Icon, Missing},
};

/// A busy workspace changes faster than a view loads, so a view waits for its last load, unless that takes this long.
const PATIENCE: Duration = Duration::from_secs(2);

pub trait Data: Clone + PartialEq + Send + Sync + Serialize + DeserializeOwned + 'static {}
impl<T: Clone + PartialEq + Send + Sync + Serialize + DeserializeOwned + 'static> Data for T {}

/// Draws `view` once, with a signal that follows `load` as `key` and the workspace change.
pub fn loaded<K, T, F>(
    key: impl Fn() -> K + Send + Sync + 'static,
    load: impl Fn(K) -> F + Copy + Send + Sync + 'static,
    view: impl Fn(RwSignal<T>) -> AnyView + Copy + Send + Sync + 'static,
) -> AnyView
where
    K: Clone + PartialEq + Send + Sync + 'static,
    T: Data,
    F: Future<Output = Result<T, AppError>> + Send + 'static,
{
    let live = Live::get();
    let key = Memo::new(move |_| key());
    let began = StoredValue::new((key.get_untracked(), live.revision.get_untracked()));
    let follow = move |first: Result<T, AppError>| {
        let began_badly = first == Err(AppError(Error::Unavailable));
        let shown = RwSignal::new(first.map(ArcRwSignal::new));
        let (asked, applied) = (StoredValue::new(0_u64), StoredValue::new(0_u64));
        // The load under way, by its key, and whether another is due after it.
        let (loading, is_due, again) = (StoredValue::new(None::<K>), StoredValue::new(false), Trigger::new());
        let failures = StoredValue::new(0);
        Effect::new(move || {
            again.track();
            let now = (key.get(), live.revision.get());
            // A write under way will advance the revision again when it ends.
            let Some(mark) = live.quiet_mark() else { return };
            if !began_badly && asked.get_value() == 0 && began.with_value(|began| *began == now) {
                return;
            }
            is_due.set_value(loading.with_value(|loading| loading.as_ref() == Some(&now.0)));
            if is_due.get_value() {
                return;
            }
            loading.set_value(Some(now.0.clone()));
            asked.update_value(|asked| *asked += 1);
            let ticket = asked.get_value();
            let is_latest = move || asked.try_get_value() == Some(ticket);
            let stop_waiting = move || {
                if is_latest() && loading.write_value().take().is_some() && is_due.get_value() {
                    again.notify();
                }
            };
            set_timeout(stop_waiting, PATIENCE);
            spawn_local(async move {
                let result = load(now.0).await;
                let has_failed = result == Err(AppError(Error::Unavailable));
                if applied.try_get_value().is_some_and(|applied| applied < ticket) && live.quiet_mark() == Some(mark) {
                    applied.set_value(ticket);
                    show(shown, result, live);
                }
                if !is_latest() {
                    return;
                }
                loading.set_value(None);
                failures.update_value(|failures| *failures = if has_failed { *failures + 1 } else { 0 });
                if has_failed {
                    live.pause(failures.get_value()).await;
                }
                if is_latest() && (has_failed || is_due.get_value()) {
                    again.notify();
                }
            });
        });
        (move || match shown.get() {
            Ok(data) => untrack(|| view(data.into())),
            Err(AppError(Error::Unavailable)) => {
                view! { <p class="needs-server">{Icon::Offline.draw()} {text!(sync.needs_server)}</p> }.into_any()
            }
            Err(error) => view! { <Missing error /> }.into_any(),
        })
        .into_any()
    };
    loaded_once(load(key.get_untracked()), follow)
}

/// For what a page does not wait for, and what the server works out a little after each change.
pub fn followed<T: Data + Default, F>(load: impl Fn() -> F + Copy + 'static) -> RwSignal<T>
where
    F: Future<Output = Result<T, AppError>> + 'static,
{
    const SETTLING_MILLIS: u32 = 4_000;

    let (live, shown, is_waiting) = (Live::get(), RwSignal::default(), StoredValue::new(false));
    let fetch = async move || _ = load().await.map(|fresh| shown.try_set(fresh));
    Effect::new(move |earlier: Option<()>| {
        live.revision.track();
        if std::mem::replace(&mut *is_waiting.write_value(), true) {
            return;
        }
        spawn_local(async move {
            if earlier.is_none() {
                fetch().await;
            }
            let mut settled = None;
            while let Some(revision) = live.revision.try_get_untracked().filter(|now| Some(*now) != settled) {
                TimeoutFuture::new(SETTLING_MILLIS).await;
                if shown.is_disposed() {
                    return;
                }
                fetch().await;
                settled = Some(revision);
            }
            is_waiting.try_set_value(false);
        });
    });
    shown
}

/// What is on screen stays there through a passing failure.
fn show<T: Data>(shown: RwSignal<Result<ArcRwSignal<T>, AppError>>, result: Result<T, AppError>, live: Live) {
    live.heard(result.as_ref().err());
    match (result, shown.get_untracked()) {
        (Ok(fresh), Ok(data)) if data.with_untracked(|data| *data == fresh) => {}
        (Ok(fresh), Ok(data)) => data.set(fresh),
        (Ok(fresh), Err(_)) => shown.set(Ok(ArcRwSignal::new(fresh))),
        (Err(error @ AppError(Error::NotFound)), before) if before.as_ref().err() != Some(&error) => {
            shown.set(Err(error))
        }
        (Err(error @ AppError(Error::Invalid(_) | Error::Internal)), _) => live.report(&error),
        (Err(_), _) => {}
    }
}

pub fn loaded_once<T: Data>(
    load: impl Future<Output = Result<T, AppError>> + Send + 'static,
    view: impl Fn(Result<T, AppError>) -> AnyView + Copy + Send + Sync + 'static,
) -> AnyView {
    let first = OnceResource::<_, Json>::new_with_options(load, false);
    let ready = move || {
        Suspend::new(async move {
            let first = first.await;
            untrack(|| view(first))
        })
    };
    view! { <Suspense fallback=spinner>{ready}</Suspense> }.into_any()
}

/// Draws with code that may have to be fetched first.
pub fn with_code<T: Copy + Send + Sync>(
    code: &'static Lazy<T>,
    draw: impl Fn(T) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    if let Some(code) = code.get() {
        return draw(code);
    }
    let (live, loaded) = (use_context::<Live>(), RwSignal::new(None));
    spawn_local(async move {
        let found = code.demand().await;
        loaded.try_set(Some(found));
        if let (None, Some(live)) = (found, live) {
            loaded.try_set(Some(Some(live.keep_trying(code).await)));
        }
    });
    (move || match loaded.get() {
        None => spinner(),
        Some(None) => not_here(),
        Some(Some(code)) => untrack(|| draw(code)),
    })
    .into_any()
}

pub fn spinner() -> AnyView {
    view! { <div class="loading" aria-busy="true"></div> }.into_any()
}

/// Stands in for what only the server has, while that cannot be reached.
pub fn not_here() -> AnyView {
    view! {
        <Empty icon=Icon::Offline title=text!(sync.offline)>
            <p>{text!(sync.not_here)}</p>
        </Empty>
    }
    .into_any()
}

/// Parses bytes, as server functions do, so that each type's parser is in the WASM file once.
struct Json;

impl<T: Serialize> Encoder<T> for Json {
    type Error = serde_json::Error;
    type Encoded = String;

    fn encode(value: &T) -> serde_json::Result<String> {
        serde_json::to_string(value)
    }
}

impl<T: DeserializeOwned> Decoder<T> for Json {
    type Error = serde_json::Error;
    type Encoded = str;

    fn decode(text: &str) -> serde_json::Result<T> {
        serde_json::from_slice(text.as_bytes())
    }
}
