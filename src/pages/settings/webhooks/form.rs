//! Making a webhook, and showing its secret the one time.

use domain::{WebhookEvent, WebhookSettings, limits};
use leptos::{ev::SubmitEvent, prelude::*, server_fn::codec::Json, task::spawn_local};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{error::AppError, names::board_name},
    ui::problem_line,
    widgets::app_state::AppState,
};

pub fn open(app: AppState) {
    app.overlay.sheet(text!(webhook.new), move || form(app));
}

fn form(app: AppState) -> AnyView {
    let settings =
        WebhookSettings { url: String::new(), events: WebhookEvent::ALL.to_vec(), board: None, sees_hidden: false };
    let (settings, busy, problem) = (RwSignal::new(settings), RwSignal::new(false), RwSignal::new(None));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        busy.set(true);
        let added = add_webhook(settings.get());
        spawn_local(async move {
            let added = added.await;
            busy.try_set(false);
            app.live.refresh();
            match added {
                Ok(secret) => app.overlay.show_link(text!(webhook.secret), text!(webhook.secret_hint), secret),
                Err(error) => _ = problem.try_set(Some(error.message())),
            }
        });
    };
    let boards = app.catalog.get_untracked().boards;
    let options = boards
        .iter()
        .enumerate()
        .map(|(index, board)| view! { <option value=index>{board_name(&board.link)}</option> });
    let options = options.collect_view();
    let choose_board = move |event| {
        let index = event_target_value(&event).parse::<usize>().ok();
        settings.write().board = index.and_then(|index| boards.get(index)).map(|board| board.link.id);
    };
    let tick = move |kind: WebhookEvent| {
        let switch = move |event| {
            let (is_on, events) = (event_target_checked(&event), &mut settings.write().events);
            *events = WebhookEvent::ALL
                .into_iter()
                .filter(|it| if *it == kind { is_on } else { events.contains(it) })
                .collect();
        };
        view! {
            <label class="tick">
                <input type="checkbox" checked on:change=switch />
                {event_name(kind)}
            </label>
        }
    };
    view! {
        <form on:submit=submit>
            <label>
                {text!(webhook.url)}
                <input
                    class="field"
                    type="url"
                    data-first
                    required
                    maxlength=limits::WEBHOOK_URL
                    placeholder="https://"
                    on:input=move |event| settings.write().url = event_target_value(&event)
                />
            </label>
            <label>
                {text!(webhook.board)} <select class="field" on:change=choose_board>
                    <option value="">{text!(webhook.all_notes)}</option>
                    {options}
                </select>
            </label>
            <fieldset class="choices webhook-events">
                <legend>{text!(webhook.events)}</legend>
                {WebhookEvent::ALL.map(tick)}
            </fieldset>
            <label class="tick">
                <input
                    type="checkbox"
                    on:change=move |event| settings.write().sees_hidden = event_target_checked(&event)
                />
                {text!(access.hidden)}
            </label>
            {problem_line(problem)}
            <footer>
                <button class="button primary" disabled=move || busy.get() || settings.read().events.is_empty()>
                    {text!(common.add)}
                </button>
            </footer>
        </form>
    }
    .into_any()
}

pub fn event_name(event: WebhookEvent) -> String {
    match event {
        WebhookEvent::Created => text!(webhook.created),
        WebhookEvent::Changed => text!(webhook.changed),
        WebhookEvent::Moved => text!(webhook.moved),
        WebhookEvent::Finished => text!(webhook.finished),
        WebhookEvent::Trashed => text!(webhook.trashed),
        WebhookEvent::Commented => text!(webhook.commented),
    }
}

/// Returns its secret.
#[server(input = Json)]
async fn add_webhook(settings: WebhookSettings) -> Result<String, AppError> {
    let ((store, actor), api) = (request::signed_in()?, request::api());
    Ok(api::webhooks::add(&store, &actor, settings, &api.hosting.webhooks_allowed).await?)
}
