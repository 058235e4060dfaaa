//! The page that lists every change, with who made it and through what.

use domain::{Activity, Through};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::error::AppError,
    sync::edits::Edit,
    ui::{Each, Empty, Icon, Today},
    widgets::{
        app_state::AppState,
        effects::{effect_list, through_name},
        loading::loaded,
        page_header::PageHeader,
    },
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ActivityData {
    changes: Vec<Activity>,
    has_older: bool,
    /// The MCP clients that have changed something.
    clients: Vec<String>,
    may_undo: bool,
}

#[component]
pub fn ActivityPage() -> impl IntoView {
    // Where each page after the first begins.
    let (through, pages) = (RwSignal::new(None::<Through>), RwSignal::new(Vec::<i64>::new()));
    let key = move || (through.get(), pages.read().last().copied());
    view! {
        <PageHeader title=text!(activity.title) />
        <div class="page">
            {loaded(key, |(through, before)| load_activity(through, before), move |data| listing(data, through, pages))}
        </div>
    }
}

fn listing(data: RwSignal<ActivityData>, through: RwSignal<Option<Through>>, pages: RwSignal<Vec<i64>>) -> AnyView {
    let choices = Memo::new(move |_| {
        [Through::App, Through::Chat]
            .into_iter()
            .chain(data.read().clients.iter().cloned().map(Through::Client))
            .collect::<Vec<_>>()
    });
    let choose = move |event| {
        pages.set(Vec::new());
        through.set(
            Some(event_target_value(&event)).filter(|label| !label.is_empty()).map(|label| Through::from_label(&label)),
        );
    };
    let older = move |_| pages.update(|pages| pages.extend(data.read().changes.last().map(|change| change.number)));
    let may_undo = data.read().may_undo;
    view! {
        <section class="activity">
            <select class="field" aria-label=text!(activity.through) on:change=choose>
                <option value="">{text!(activity.everything)}</option>
                <Each
                    each=move || choices.get()
                    key=Clone::clone
                    children=|choice| view! { <option value=choice.label()>{through_name(&choice)}</option> }
                />
            </select>
            <ol>
                <Each
                    each=move || data.read().changes.clone()
                    key=|change| (
                        change.number,
                        change.undone,
                        change.effects.first.iter().map(|effect| effect.name.clone()).collect::<String>(),
                    )
                    children=move |change| row(change, may_undo)
                />
            </ol>
            {move || {
                data.read()
                    .changes
                    .is_empty()
                    .then(|| {
                        view! {
                            <Empty icon=Icon::History title=text!(activity.empty)>
                                <p>{text!(activity.empty_hint)}</p>
                            </Empty>
                        }
                    })
            }}
            <footer>
                <button class="button" hidden=move || pages.read().is_empty() on:click=move |_| _ = pages.write().pop()>
                    {text!(activity.newer)}
                </button>
                <button class="button" hidden=move || !data.read().has_older on:click=older>
                    {text!(activity.older)}
                </button>
            </footer>
        </section>
    }
    .into_any()
}

fn row(change: Activity, may_undo: bool) -> AnyView {
    let (app, today, number, made_at) = (AppState::get(), Today::get(), change.number, change.made_at);
    let is_undo = change.action == "undo";
    let action = if change.undone {
        Some(view! { <span class="badge">{text!(activity.undone)}</span> }.into_any())
    } else {
        (may_undo && change.can_be_undone()).then(|| {
            let label = if is_undo { text!(activity.redo) } else { text!(common.undo) };
            view! {
                <button
                    class="button"
                    on:click=move |_| {
                        app.edits.make(if is_undo { Edit::Redo(number) } else { Edit::Undo(vec![number]) })
                    }
                >
                    {Icon::Restore.draw()}
                    {label}
                </button>
            }
            .into_any()
        })
    };
    view! {
        <li class:undone=change.undone>
            <div>
                {effect_list(change.effects, true)} <p class="byline">
                    <span class="badge" class:by-ai=matches!(change.through, Through::Chat | Through::Client(_))>
                        {through_name(&change.through)}
                    </span>
                    {is_undo.then(|| view! { <span>{text!(activity.an_undo)}</span> })}
                    <span>{move || change.author.as_deref().map(|email| app.catalog.read().name_of(email))}</span>
                    <time datetime=made_at.to_rfc3339()>{move || today.label_time(made_at)}</time>
                </p>
            </div>
            {action}
        </li>
    }
    .into_any()
}

#[server(input = Json)]
async fn load_activity(through: Option<Through>, before: Option<i64>) -> Result<ActivityData, AppError> {
    const CHANGES_PER_PAGE: usize = 50;
    const EFFECTS_EACH: usize = 8;
    let (store, actor) = request::signed_in()?;
    let filter = store::ActivityFilter { through: through.map(|through| vec![through]), ..Default::default() };
    let mut changes = store.activity(&actor, &filter, before, (CHANGES_PER_PAGE + 1, EFFECTS_EACH)).await?;
    let has_older = changes.len() > CHANGES_PER_PAGE;
    changes.truncate(CHANGES_PER_PAGE);
    Ok(ActivityData { changes, has_older, clients: store.clients_in_log(&actor).await?, may_undo: actor.may_write })
}
