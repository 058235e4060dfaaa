//! The standing instructions that the assistant and MCP clients are given.

use domain::{Instructions, RequestKey, limits};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError},
    sync::edits::{Edits, Step},
    ui::escaped,
    widgets::loading::loaded,
};

pub fn section() -> AnyView {
    let fields = |data: RwSignal<(Instructions, bool)>| {
        let (own, shared) =
            (Memo::new(move |_| data.read().0.own.clone()), Memo::new(move |_| data.read().0.workspace.clone()));
        vec![
            field(text!(instructions.own), text!(instructions.own_hint), own, false, true),
            field(text!(instructions.workspace), text!(instructions.workspace_hint), shared, true, data.read().1),
        ]
        .into_any()
    };
    view! {
        <section class="setting">
            <h2>{text!(instructions.title)}</h2>
            <small>{text!(instructions.hint)}</small>
            {loaded(|| (), |()| load_instructions(), fields)}
        </section>
    }
    .into_any()
}

/// A text area with a Save button. It also saves when it loses the focus, or its page is left.
fn field(label: String, hint: String, stored: Memo<String>, for_workspace: bool, editable: bool) -> AnyView {
    let edits = Edits::get();
    let (typed, unsaved, saved) = (RwSignal::new(stored.get_untracked()), RwSignal::new(false), RwSignal::new(false));
    Effect::watch(
        move || stored.get(),
        move |text, _, _| _ = (!unsaved.get_untracked()).then(|| typed.set(text.clone())),
        false,
    );
    browser::listen(leptos::ev::beforeunload, move |event| {
        _ = unsaved.get_untracked().then(|| event.prevent_default())
    });
    let sending = StoredValue::new(None);
    let save = move || {
        if unsaved.try_get_untracked() != Some(true) || sending.get_value() == Some(typed.get_untracked()) {
            return;
        }
        sending.set_value(Some(typed.get_untracked()));
        let (text, sent) = (typed.get_untracked(), typed.get_untracked());
        let key = RequestKey::from_random(browser::random);
        let written = edits.live.write(move |_| save_instructions(key, for_workspace, sent.clone()));
        spawn_local(async move {
            let written = written.await;
            _ = written.map(|()| edits.record(if for_workspace { Step::Sent(key) } else { Step::Final }));
            sending.try_set_value(None);
            if written.is_some() && typed.try_get_untracked() == Some(text) {
                unsaved.set(false);
                saved.set(true);
            }
        });
    };
    on_cleanup(save);
    let length = move || typed.read().chars().count();
    let status = move || match (length() > limits::INSTRUCTIONS, saved.get() && !unsaved.get()) {
        (true, _) => text!(error.too_long, limit = limits::INSTRUCTIONS),
        (false, true) => text!(instructions.saved),
        (false, false) => String::new(),
    };
    view! {
        <div class="instructions">
            <label>
                {label}
                <textarea
                    class="field"
                    rows="3"
                    placeholder=hint
                    readonly=!editable
                    bind:value=typed
                    on:input=move |_| unsaved.set(true)
                    on:change=move |_| save()
                    inner_html=escaped(&stored.get_untracked())
                ></textarea>
            </label>
            <p>
                <button class="button" hidden=move || !unsaved.get() on:click=move |_| save()>
                    {text!(common.save)}
                </button>
                <small role="status">{status}</small>
            </p>
        </div>
    }
    .into_any()
}

/// Also returns whether the caller may change the workspace's instructions.
#[server(input = Json)]
async fn load_instructions() -> Result<(Instructions, bool), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok((store.instructions(&actor).await?, actor.role == store::Role::Owner))
}

#[server(input = Json)]
async fn save_instructions(key: RequestKey, for_workspace: bool, text: String) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    match for_workspace {
        true => store.set_workspace_instructions(&actor.with_key(key), &text).await.map(drop)?,
        false => store.set_own_instructions(&actor, &text).await?,
    }
    Ok(())
}
