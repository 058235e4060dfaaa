//! A note's versions, what each one changed, and bringing one back.

use domain::{Difference, NoteId, Version};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError},
    sync::edits::Edit,
    ui::{SheetHeader, Today},
    widgets::{app_state::AppState, differences::differences},
};

pub fn open_history(app: AppState, id: NoteId) {
    spawn_local(async move {
        app.drafts.flush().await;
        match list_versions(id).await {
            Ok(versions) => {
                app.overlay.centred().open("history", text!(history.title), move || history(app, id, versions.clone()))
            }
            Err(error) => app.live.report(&error),
        }
    });
}

fn history(app: AppState, id: NoteId, versions: Vec<Version>) -> AnyView {
    let latest = versions.first().map_or(1, |version| version.number);
    let (chosen, changes) = (RwSignal::new(latest), RwSignal::new(None));
    Effect::new(move || {
        let number = chosen.get();
        changes.set(None);
        spawn_local(async move {
            let found = version_changes(id, number).await;
            if chosen.try_get_untracked() == Some(number) {
                changes.set(Some(found));
                request_animation_frame(|| browser::reveal(".differences :is(ins, del)"));
            }
        });
    });
    let today = Today::get();
    let entry = move |Version { number, author, others, by_assistant, saved_at }| {
        let author =
            Vec::from_iter(author.iter().chain(&others).map(|email| app.catalog.read_untracked().name_of(email)));
        let author = (!author.is_empty()).then(|| author.join(", "));
        let by = [author, by_assistant.then(|| text!(chat.title)), (number == latest).then(|| text!(history.current))];
        view! {
            <li>
                <button
                    data-first=number == latest
                    aria-pressed=move || (chosen.get() == number).to_string()
                    on:click=move |_| chosen.set(number)
                >
                    {today.label_time(saved_at)}
                    <small>{by.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</small>
                </button>
            </li>
        }
    };
    let shown = move || match changes.get() {
        Some(Ok(parts)) => differences(parts),
        Some(Err(error)) => AppError::message(&error).into_any(),
        None => ().into_any(),
    };
    let restore = move |_| {
        app.edits.make(Edit::RestoreVersion(id, chosen.get()));
        app.overlay.close();
    };
    view! {
        <div>
            <SheetHeader title=text!(history.title) />
            <ul class="versions" aria-label=text!(history.versions)>
                {versions.into_iter().map(entry).collect_view()}
            </ul>
            <div class="differences" role="region" tabindex="0" aria-label=text!(history.changes)>
                {shown}
            </div>
            <footer>
                <small>{text!(history.hint)}</small>
                <button class="button primary writes" disabled=move || chosen.get() == latest on:click=restore>
                    {text!(history.restore)}
                </button>
            </footer>
        </div>
    }
    .into_any()
}

#[server(input = Json)]
async fn list_versions(id: NoteId) -> Result<Vec<Version>, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.versions(&actor, id).await?)
}

/// A version's text, marked against the one before it.
#[server(input = Json)]
async fn version_changes(id: NoteId, number: i64) -> Result<Vec<Difference>, AppError> {
    let (store, actor) = request::signed_in()?;
    let whole = |(title, body)| format!("{title}\n\n{body}").trim().to_owned();
    let new = whole(store.version_text(&actor, id, number).await?);
    let old = if number > 1 { whole(store.version_text(&actor, id, number - 1).await?) } else { String::new() };
    Ok(store::blocking(move || formats::diff::differences(&old, &new)).await?)
}
