//! The page on which a person lets an MCP client in, or does not.

use domain::{Access, Membership, WorkspaceId};
use leptos::{ev::SubmitEvent, prelude::*, server_fn::codec::Json, task::spawn_local};
use leptos_meta::Title;
use leptos_router::hooks::use_location;
use serde::{Deserialize, Serialize};

use crate::{fault::Fault, loading::loaded_once, ui::Logo};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Asking {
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
        Err(fault) => view! {
            <h1>{text!(consent.failed)}</h1>
            <p role="alert">{Fault::message(&fault)}</p>
            <a class="button" href="/board" rel="external">{text!(error.go_home)}</a>
        }
        .into_any(),
    };
    view! {
        <Title text=text!(consent.title) />
        <main class="welcome consent"><Logo /> {loaded_once(load_asking(query.get_value()), content)}</main>
    }
}

fn question(asking: Asking, query: StoredValue<String>) -> AnyView {
    let Asking { client, destination: (host, is_local), wants_to_write, email, workspaces, current } = asking;
    let (access, chosen) =
        (RwSignal::new(Access { may_write: wants_to_write, sees_screen: false }), RwSignal::new(vec![current]));
    let (ready, problem, answered) = (RwSignal::new(false), RwSignal::new(None), RwSignal::new(false));
    Effect::new(move || ready.set(true));
    let answer = move |granted| {
        ready.set(false);
        spawn_local(async move {
            match answer_asking(query.get_value(), granted).await {
                Ok(back) => {
                    answered.set(true);
                    crate::browser::load(&back);
                }
                Err(fault) => {
                    problem.set(Some(fault.message()));
                    ready.set(true);
                }
            }
        });
    };
    let allow = move |event: SubmitEvent| {
        event.prevent_default();
        answer(Some((access.get(), chosen.get())));
    };
    let workspace = move |Membership { id, name, .. }| {
        let tick = move |event| {
            chosen.update(|chosen| {
                if event_target_checked(&event) { chosen.push(id) } else { chosen.retain(|other| *other != id) }
            });
        };
        view! { <label class="tick"><input type="checkbox" checked=id == current on:change=tick /> {name}</label> }
    };
    view! {
        <h1>{text!(consent.question, name = client)}</h1>
        <p>{text!(consent.acts_as, email)}</p>
        <form on:submit=allow>
            <fieldset class="choices" disabled=move || !ready.get()>
                <legend>{text!(consent.workspaces)}</legend>
                {workspaces.into_iter().map(workspace).collect_view()}
            </fieldset>
            <fieldset disabled=move || !ready.get()>{access_fields(access, wants_to_write)}</fieldset>
            <p class="notice">{if is_local { text!(consent.back_here, host) } else { text!(consent.back_there, host) }}</p>
            {crate::ui::problem_line(problem)}
            {move || answered.get().then(|| view! { <p role="status">{text!(consent.answered)}</p> })}
            <footer>
                <button type="button" class="button" disabled=move || !ready.get() on:click=move |_| answer(None)>{text!(consent.deny)}</button>
                <button class="button primary" disabled=move || !ready.get() || chosen.read().is_empty()>{text!(consent.allow)}</button>
            </footer>
        </form>
    }
    .into_any()
}

pub fn access_fields(access: RwSignal<Access>, offers_writing: bool) -> AnyView {
    let level = move |may_write: bool, label: String, hint: String| {
        view! {
            <label class="tick">
                <input type="radio" name="access" checked=access.get_untracked().may_write == may_write on:change=move |_| access.write().may_write = may_write />
                <span>{label} <small>{hint}</small></span>
            </label>
        }
    };
    view! {
        <fieldset class="choices">
            <legend>{text!(access.title)}</legend>
            {offers_writing.then(|| level(true, text!(access.write), text!(access.write_hint)))}
            {level(false, text!(access.read), text!(access.read_hint))}
            <label class="tick">
                <input type="checkbox" on:change=move |event| access.write().sees_screen = event_target_checked(&event) />
                <span>{text!(access.screen)} <small>{text!(access.screen_hint)}</small></span>
            </label>
        </fieldset>
    }
    .into_any()
}

#[server(input = Json)]
async fn load_asking(query: String) -> Result<Asking, Fault> {
    let (store, actor) = crate::server::signed_in()?;
    let request = api::Authorization::read(&store, crate::server::site(), &query).await?;
    Ok(Asking {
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
async fn answer_asking(query: String, granted: Option<(Access, Vec<WorkspaceId>)>) -> Result<String, Fault> {
    let (store, actor) = crate::server::signed_in()?;
    let request = api::Authorization::read(&store, crate::server::site(), &query).await?;
    match granted {
        Some((access, workspaces)) => Ok(request.allow(&store, &actor, access, &workspaces).await?),
        None => Ok(request.deny()),
    }
}
