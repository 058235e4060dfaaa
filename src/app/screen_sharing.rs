//! Tells the server what this tab shows, for MCP clients that may look, and tells the person when one has.

use crate::sync::live::Live;
use std::time::Duration;

use domain::{TabId, ViewContext};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError, toasts::Toast, view_context::Screen},
    ui::{Icon, Today},
    widgets::app_state::AppState,
};

const REPEAT_EVERY: Duration = Duration::from_secs(20);

pub fn keep_reporting() {
    let (screen, live) = (Screen::get().winner, Live::get());
    // One report at a time, so that an old one cannot overtake a new one. `had_focus` is since the last.
    let (tab, sending, wanted, had_focus) =
        (StoredValue::new(None), StoredValue::new(false), StoredValue::new(false), StoredValue::new(false));
    let report = move |focused: bool| {
        had_focus.try_update_value(|had| *had |= focused || document().has_focus() == Ok(true));
        wanted.try_set_value(live.offline.try_get_untracked() == Some(false));
        if sending.try_update_value(|sending| std::mem::replace(sending, true)) != Some(false) {
            return;
        }
        spawn_local(async move {
            while wanted.try_update_value(std::mem::take) == Some(true) {
                let tab = *tab.write_value().get_or_insert_with(|| TabId::from_random(browser::random));
                let focused = had_focus.try_update_value(std::mem::take) == Some(true);
                _ = report_screen(tab, focused, screen.get_untracked(), browser::time_zone()).await;
            }
            sending.try_set_value(false);
        });
    };
    Effect::watch(move || screen.track(), move |_, _, _| report(false), true);
    browser::listen(leptos::ev::focus, move |_| report(true));
    Effect::new(move || browser::repeat(REPEAT_EVERY, move || report(false)));
}

pub fn last_look() -> AnyView {
    let (app, today) = (AppState::get(), Today::get());
    let look = Memo::new(move |_| app.rows.personal.read().last_look.clone());
    let announce = move |now: &Option<(String, _)>, before: Option<&Option<(String, _)>>, _| {
        if let Some((name, at)) = now
            && before.and_then(Option::as_ref).is_none_or(|(_, earlier)| earlier < at)
        {
            app.toasts.show(Toast { text: text!(connections.has_looked, name), ..Toast::default() });
        }
    };
    Effect::watch(move || look.get(), announce, false);
    let line = move |(name, at)| {
        view! {
            <a class="last-look" href="/settings#connections">
                {Icon::Eye.draw()}
                <span>{text!(connections.has_looked, name)} " " <time>{move || today.label_time(at)}</time></span>
            </a>
        }
    };
    (move || look.get().map(line)).into_any()
}

#[server(input = Json)]
async fn report_screen(tab: TabId, focused: bool, context: ViewContext, time_zone: String) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.report_screen(&actor, tab, focused, &context, &time_zone).await?)
}
