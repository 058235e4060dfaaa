//! The page that lists every change, with who made it and through what.

use domain::{Activity, Through};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{error::AppError, names::board_name},
    sync::edits::Edit,
    ui::{Each, Empty, Icon, Today},
    widgets::{
        app_state::AppState,
        effects::{effect_list, through_name},
        filters::named_period,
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

/// Each is the value of its field, which is empty for no filter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wanted {
    through: String,
    author: String,
    board: String,
    period: String,
}

const PERIODS: [&str; 6] = ["today", "yesterday", "this_week", "last_week", "this_month", "last_month"];

#[component]
pub fn ActivityPage() -> impl IntoView {
    // Where each page after the first begins.
    let (wanted, pages) = (RwSignal::new(Wanted::default()), RwSignal::new(Vec::<i64>::new()));
    let key = move || (wanted.get(), pages.read().last().copied());
    view! {
        <PageHeader title=text!(activity.title) />
        <div class="page">
            {loaded(key, |(wanted, before)| load_activity(wanted, before), move |data| listing(data, wanted, pages))}
        </div>
    }
}

fn filters(data: RwSignal<ActivityData>, wanted: RwSignal<Wanted>, pages: RwSignal<Vec<i64>>) -> AnyView {
    let catalog = AppState::get().catalog;
    let field = move |label: String,
                      all: String,
                      part: fn(&mut Wanted) -> &mut String,
                      choices: Signal<Vec<(String, String)>>| {
        let choose = move |event| {
            pages.set(Vec::new());
            *part(&mut wanted.write()) = event_target_value(&event);
        };
        view! {
            <select class="field" aria-label=label on:change=choose>
                <option value="">{all}</option>
                <Each
                    each=move || choices.get()
                    key=Clone::clone
                    children=|(value, name)| view! { <option value=value>{name}</option> }
                />
            </select>
        }
    };
    let ways = Signal::derive(move || {
        let clients = data.read().clients.clone().into_iter().map(Through::Client);
        [Through::App, Through::Chat].into_iter().chain(clients).map(|way| (way.label(), through_name(&way))).collect()
    });
    let people =
        Signal::derive(move || catalog.get().members.into_iter().map(|it| (it.person.email, it.person.name)).collect());
    let boards = Signal::derive(move || {
        catalog.read().boards.iter().map(|it| (it.link.id.path(), board_name(&it.link))).collect()
    });
    let periods = PERIODS.iter().filter_map(|period| Some(((*period).to_owned(), named_period(period)?))).collect();
    view! {
        <div class="controls">
            {field(text!(activity.through), text!(activity.everything), |it| &mut it.through, ways)}
            {field(text!(activity.by), text!(activity.anybody), |it| &mut it.author, people)}
            {field(text!(activity.on), text!(activity.any_board), |it| &mut it.board, boards)}
            {field(text!(filter.period), text!(activity.any_time), |it| &mut it.period, Signal::stored(periods))}
        </div>
    }
    .into_any()
}

fn listing(data: RwSignal<ActivityData>, wanted: RwSignal<Wanted>, pages: RwSignal<Vec<i64>>) -> AnyView {
    let older = move |_| pages.update(|pages| pages.extend(data.read().changes.last().map(|change| change.number)));
    let may_undo = data.read().may_undo;
    view! {
        <section class="activity">
            {filters(data, wanted, pages)} <ol>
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
            }} <footer>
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
async fn load_activity(#[server(default)] wanted: Wanted, before: Option<i64>) -> Result<ActivityData, AppError> {
    const CHANGES_PER_PAGE: usize = 50;
    const EFFECTS_EACH: usize = 8;
    let (store, actor) = request::signed_in()?;
    let (given, clock) = (|text: String| Some(text).filter(|text| !text.is_empty()), request::clock());
    let filter = store::ActivityFilter {
        note: None,
        through: given(wanted.through).map(|label| vec![Through::from_label(&label)]),
        author: given(wanted.author),
        board: given(wanted.board)
            .map(|path| domain::BoardRef::of(path.strip_prefix("/board/").and_then(|id| id.parse().ok()))),
        when: clock.days(&wanted.period, actor.week_start).map(|days| clock.interval(days)),
    };
    let mut changes = store.activity(&actor, &filter, before, (CHANGES_PER_PAGE + 1, EFFECTS_EACH)).await?;
    let has_older = changes.len() > CHANGES_PER_PAGE;
    changes.truncate(CHANGES_PER_PAGE);
    Ok(ActivityData { changes, has_older, clients: store.clients_in_log(&actor).await?, may_undo: actor.may_write })
}
