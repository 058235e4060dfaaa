//! Choosing the model. The key goes to the server and never comes back.

use domain::{Failure, ModelChoice, ModelDraft, ModelSetUp, Provider, StoredKey, ToolMode};
use leptos::{ev::SubmitEvent, prelude::*, server_fn::codec::Json, task::spawn_local};

use super::model_test::Tester;
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError, keyboard},
    ui::{Item, problem_line},
    widgets::{
        app_state::AppState,
        loading::loaded,
        model_failure::explain,
        model_offers::{choose_model, model_offers},
    },
};

/// The name of the model in use and, for an admin, the rest.
type Known = (Option<String>, Option<ModelSetUp>);

pub fn section() -> AnyView {
    let content = |known: RwSignal<Known>| {
        let in_use =
            move || known.get().0.map_or_else(|| text!(chat.no_model), |name| text!(settings.model_in_use, name));
        let controls = match known.get().1 {
            None => view! { <small>{text!(model.admins_only)}</small> }.into_any(),
            Some(ModelSetUp::Fixed { host, .. }) => {
                let tester = Tester::default();
                view! {
                    <small>{text!(model.fixed, host)}</small>
                    {tester.button(|| None)}
                    {tester.outcome()}
                }
                .into_any()
            }
            Some(_) => form(Memo::new(move |_| match known.get().1 {
                Some(ModelSetUp::Chosen { choice, key }) => Some((choice, key)),
                _ => None,
            })),
        };
        view! {
            <p role="status">{in_use}</p>
            {known.read().1.is_some().then(model_offers)}
            {controls}
        }
        .into_any()
    };
    view! {
        <section class="setting" id="model">
            <h2>{text!(settings.model)}</h2>
            {loaded(|| (), |()| load_model(), content)}
        </section>
    }
    .into_any()
}

#[derive(Clone, Copy)]
struct Form {
    choice: RwSignal<ModelChoice>,
    key: RwSignal<String>,
    problem: RwSignal<Option<String>>,
    app: AppState,
}

fn form(stored: Memo<Option<(ModelChoice, StoredKey)>>) -> AnyView {
    let first = stored.get().map_or_else(|| preset(Provider::OpenAi), |(choice, _)| choice);
    let (choice, key, problem, app) =
        (RwSignal::new(first.clone()), RwSignal::default(), RwSignal::default(), AppState::get());
    let (form, tester) = (Form { choice, key, problem, app }, Tester::default());
    let typed =
        move |set: fn(&mut ModelChoice, String)| move |event| set(&mut choice.write(), event_target_value(&event));
    let providers = Provider::ALL.into_iter().enumerate().map(|(index, provider)| {
        let name =
            if provider == Provider::Compatible { text!(model.compatible) } else { provider.preset().0.to_owned() };
        view! {
            <option value=index selected=provider == first.provider>
                {name}
            </option>
        }
    });
    let pick_provider = move |event| {
        let provider = Provider::ALL[event_target_value(&event).parse::<usize>().unwrap_or_default()];
        let known = stored.get().map(|(known, _)| known).filter(|known| known.provider == provider);
        choice.set(known.unwrap_or_else(|| preset(provider)));
        key.set(String::new());
    };
    let key_hint = move || match stored.get().filter(|(known, _)| is_same_server(known, &choice.read())) {
        Some((_, StoredKey::Readable)) => text!(model.key_stored),
        Some((_, StoredKey::Unreadable)) => text!(model.key_unreadable),
        _ if matches!(choice.read().provider, Provider::Ollama | Provider::Compatible) => text!(model.key_optional),
        _ => String::new(),
    };
    let guide = move |event| {
        choice.write().tool_mode = if event_target_checked(&event) { ToolMode::Guided } else { ToolMode::Native }
    };
    let disconnect = move |_| {
        app.overlay.confirm(text!(model.confirm), text!(model.disconnect), move || {
            drop(app.live.write(|_| remove_model()));
            browser::focus(".model-form select")
        })
    };
    let is_saved = move || key.read().is_empty() && stored.get().is_some_and(|(known, _)| known == choice.get());
    let forget = move |_| {
        problem.set(None);
        tester.forget();
    };
    view! {
        <form
            class="model-form"
            on:submit=move |event| form.save(event)
            on:input=forget
            on:keydown=keyboard::hold_composing_enter
        >
            <label>
                <span>{text!(model.provider)}</span>
                <select class="field" on:change=pick_provider>
                    {providers.collect_view()}
                </select>
            </label>
            <label>
                <span>{text!(model.address)}</span>
                <input
                    class="field"
                    type="url"
                    required
                    placeholder="https://example.com/v1"
                    value=first.base_url.clone()
                    prop:value=move || choice.get().base_url
                    on:input=typed(|choice, url| choice.base_url = url)
                />
            </label>
            <label>
                <span>{text!(model.key)}</span>
                <input class="field" type="password" autocomplete="new-password" placeholder=key_hint bind:value=key />
            </label>
            <div>
                <label>
                    <span>{text!(model.name)}</span>
                    <input
                        class="field"
                        required
                        autocomplete="off"
                        autocapitalize="off"
                        spellcheck="false"
                        value=first.name.clone()
                        prop:value=move || choice.get().name
                        on:input=typed(|choice, name| choice.name = name)
                    />
                </label>
                <button
                    type="button"
                    class="button"
                    aria-haspopup="menu"
                    on:click=move |event| form.list(&event, tester)
                >
                    {text!(model.list)}
                </button>
            </div>
            <label class="tick">
                <input
                    type="checkbox"
                    prop:checked=move || choice.read().tool_mode == ToolMode::Guided
                    on:change=guide
                />
                <span>{text!(model.guided)} <small>{text!(model.guided_hint)}</small></span>
            </label>
            {problem_line(problem)}
            <footer>
                <button class="button" class:primary=move || !is_saved()>
                    {text!(model.use_it)}
                </button>
                {tester.button(move || Some(form.draft()))}
                <button type="button" class="button danger" hidden=move || stored.read().is_none() on:click=disconnect>
                    {text!(model.disconnect)}
                </button>
            </footer>
            {tester.outcome()}
        </form>
    }
    .into_any()
}

/// Close enough for a hint. The server decides whether the stored key goes along.
fn is_same_server(one: &ModelChoice, other: &ModelChoice) -> bool {
    one.base_url.split('/').take(3).eq(other.base_url.trim().split('/').take(3))
}

fn preset(provider: Provider) -> ModelChoice {
    ModelChoice { provider, base_url: provider.preset().1.to_owned(), name: String::new(), tool_mode: ToolMode::Native }
}

impl Form {
    fn draft(self) -> ModelDraft {
        ModelDraft { choice: self.choice.get_untracked(), key: self.key.get_untracked() }
    }

    fn save(self, event: SubmitEvent) {
        event.prevent_default();
        spawn_local(async move {
            match choose_model(self.draft()).await {
                Ok(()) => _ = self.key.try_set(String::new()),
                Err(error) => _ = self.problem.try_set(Some(error.message())),
            }
            self.app.live.refresh();
        });
    }

    fn list(self, event: &web_sys::Event, tester: Tester) {
        self.app.overlay.at(event);
        self.problem.set(None);
        let item = move |name: String| {
            Item::new(name.clone(), move || {
                self.choice.write().name = name.clone();
                tester.forget();
            })
        };
        spawn_local(async move {
            let problem = match list_models(self.draft()).await {
                _ if self.choice.is_disposed() => return,
                Ok(Ok(names)) if names.is_empty() => text!(model.none_listed),
                Ok(Ok(names)) => return self.app.overlay.menu(text!(model.list), names.into_iter().map(item)),
                Ok(Err(Failure::Nonsense)) => text!(model.none_listed),
                Ok(Err(failure)) => explain(failure),
                Err(error) => error.message(),
            };
            self.problem.set(Some(problem));
        });
    }
}

#[server(input = Json)]
async fn load_model() -> Result<Known, AppError> {
    let ((_, actor), assistant) = (request::signed_in()?, request::assistant());
    let set_up = match assistant.models().set_up(&actor).await {
        Err(domain::Error::Forbidden) => None,
        set_up => Some(set_up?),
    };
    Ok((assistant.models().name().await?, set_up))
}

#[server(input = Json)]
async fn list_models(draft: ModelDraft) -> Result<Result<Vec<String>, Failure>, AppError> {
    let ((_, actor), assistant) = (request::signed_in()?, request::assistant());
    Ok(assistant.models().list(&actor, draft).await?)
}

#[server(input = Json)]
async fn remove_model() -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.remove_model(&actor).await?)
}
