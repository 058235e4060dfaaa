//! The page on which a person lets an MCP client in, or does not.

use domain::{Membership, Permissions, WorkspaceId};
use leptos::{ev::SubmitEvent, prelude::*, server_fn::codec::Json, task::spawn_local};
use leptos_meta::Title;
use leptos_router::hooks::use_location;
use serde::{Deserialize, Serialize};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError},
    ui::{Logo, problem_line},
    widgets::{loading::loaded_once, permission_fields::permission_fields},
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ConsentRequest {
    client: String,
    /// The host that the answer goes to, and whether it is the person's own machine.
    destination: (String, bool),
    wants_to_write: bool,
    email: String,
    workspaces: Vec<Membership>,
    current: WorkspaceId,
}

#[component]
pub fn ConsentPage() -> impl IntoView {
    let query = StoredValue::new(use_location().search.get_untracked());
    let content = move |asking| match asking {
        Ok(asking) => question(asking, query),
        Err(error) => view! {
            <h1>{text!(consent.failed)}</h1>
            <p role="alert">{AppError::message(&error)}</p>
            <a class="button" href="/board" rel="external">
                {text!(error.go_home)}
            </a>
        }
        .into_any(),
    };
    view! {
        <Title text=text!(consent.title) />
        <main class="welcome consent">
            <Logo />
            {loaded_once(load_asking(query.get_value()), content)}
        </main>
    }
}

fn question(asking: ConsentRequest, query: StoredValue<String>) -> AnyView {
    let ConsentRequest { client, destination: (host, is_local), wants_to_write, email, workspaces, current } = asking;
    let (access, chosen) = (
        RwSignal::new(Permissions { may_write: wants_to_write, sees_screen: false, sees_hidden: false }),
        RwSignal::new(vec![current]),
    );
    let (ready, problem, answered) = (RwSignal::new(false), RwSignal::new(None), RwSignal::new(false));
    Effect::new(move || ready.set(true));
    let answer = move |granted| {
        ready.set(false);
        spawn_local(async move {
            match answer_asking(query.get_value(), granted).await {
                Ok(back) => {
                    answered.set(true);
                    browser::navigate(&back);
                }
                Err(error) => {
                    problem.set(Some(error.message()));
                    ready.set(true);
                }
            }
        });
    };
    let allow = move |event: SubmitEvent| {
        event.prevent_default();
        answer(Some((access.get(), chosen.get())));
    };
    let workspace = move |workspace: Membership| {
        let (id, name) = (workspace.id, workspace.name.clone() + &workspace.suffix());
        let tick = move |event| {
            chosen.update(|chosen| {
                if event_target_checked(&event) { chosen.push(id) } else { chosen.retain(|other| *other != id) }
            });
        };
        view! {
            <label class="tick">
                <input type="checkbox" checked=id == current on:change=tick />
                {name}
            </label>
        }
    };
    view! {
        <h1>{text!(consent.question, name = client)}</h1>
        <p>{text!(consent.acts_as, email)}</p>
        <form on:submit=allow>
            <fieldset class="choices" disabled=move || !ready.get()>
                <legend>{text!(consent.workspaces)}</legend>
                {workspaces.into_iter().map(workspace).collect_view()}
            </fieldset>
            <fieldset disabled=move || !ready.get()>{permission_fields(access, wants_to_write, false)}</fieldset>
            <p class="notice">
                {if is_local { text!(consent.back_here, host) } else { text!(consent.back_there, host) }}
            </p>
            {problem_line(problem)}
            {move || answered.get().then(|| view! { <p role="status">{text!(consent.answered)}</p> })}
            <footer>
                <button type="button" class="button" disabled=move || !ready.get() on:click=move |_| answer(None)>
                    {text!(consent.deny)}
                </button>
                <button class="button primary" disabled=move || !ready.get() || chosen.read().is_empty()>
                    {text!(consent.allow)}
                </button>
            </footer>
        </form>
    }
    .into_any()
}

#[server(input = Json)]
async fn load_asking(query: String) -> Result<ConsentRequest, AppError> {
    let (store, actor) = request::signed_in()?;
    let request = api::Authorization::read(&store, request::site(), &query).await?;
    Ok(ConsentRequest {
        destination: request.destination(),
        wants_to_write: request.wants_to_write,
        client: request.client.name,
        email: store.account(&actor).await?.email,
        workspaces: store.workspaces(&actor).await?,
        current: actor.workspace,
    })
}

/// Returns the client's address, with the answer in it.
#[server(input = Json)]
async fn answer_asking(query: String, granted: Option<(Permissions, Vec<WorkspaceId>)>) -> Result<String, AppError> {
    let (store, actor) = request::signed_in()?;
    let request = api::Authorization::read(&store, request::site(), &query).await?;
    match granted {
        Some((access, workspaces)) => Ok(request.allow(&store, &actor, access, &workspaces).await?),
        None => Ok(request.deny()),
    }
}
