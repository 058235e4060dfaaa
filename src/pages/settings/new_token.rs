//! Making a token, and showing it the one time.

use domain::{Permissions, limits};
use leptos::{ev::SubmitEvent, prelude::*, server_fn::codec::Json, task::spawn_local};

use super::client_setup::client_setup;
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError, keyboard, session},
    ui::{copyable, problem_line},
    widgets::{app_state::AppState, permission_fields::permission_fields},
};

pub fn open(app: AppState, url: String) {
    app.overlay.sheet(text!(token.new), move || {
        let (secret, url) = (RwSignal::new(None::<String>), url.clone());
        let content = move || match secret.get() {
            None => form(app, secret),
            Some(secret) => view! {
                <div>
                    <p class="notice">{text!(token.once)}</p>
                    {copyable(text!(connections.token), secret.clone().into())}
                    {client_setup(url.clone(), Some(secret))}
                    <footer>
                        <button class="button primary" on:click=move |_| app.overlay.close()>
                            {text!(token.done)}
                        </button>
                    </footer>
                </div>
            }
            .into_any(),
        };
        content.into_any()
    });
}

fn form(app: AppState, secret: RwSignal<Option<String>>) -> AnyView {
    let (name, days) = (RwSignal::new(String::new()), RwSignal::new("90".to_owned()));
    let (access, busy, problem) = (
        RwSignal::new(Permissions { may_write: session::may_write(), sees_screen: false, sees_hidden: false }),
        RwSignal::new(false),
        RwSignal::new(None),
    );
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        busy.set(true);
        let made = create_token(name.get(), access.get(), days.read().parse().ok());
        spawn_local(async move {
            let made = made.await;
            busy.try_set(false);
            app.live.refresh();
            match made {
                Ok(made) => {
                    secret.try_set(Some(made));
                    request_animation_frame(|| browser::focus(".copyable button"));
                }
                Err(error) => _ = problem.try_set(Some(error.message())),
            }
        });
    };
    let spans = [30, 90, 365].map(|count| {
        view! {
            <option value=count selected=count == 90>
                {text!(token.days, number = count)}
            </option>
        }
    });
    view! {
        <form on:submit=submit on:keydown=keyboard::hold_composing_enter>
            <label>
                {text!(common.name)}
                <input
                    class="field"
                    data-first
                    required
                    autocomplete="off"
                    maxlength=limits::CLIENT_NAME
                    placeholder=text!(token.name_hint)
                    bind:value=name
                />
            </label>
            <label>
                {text!(token.expiry)} <select class="field" on:change=move |event| days.set(event_target_value(&event))>
                    {spans}
                    <option value="">{text!(token.never)}</option>
                </select>
            </label>
            {permission_fields(access, session::may_write(), true)}
            {problem_line(problem)}
            <footer>
                <button class="button primary" disabled=busy>
                    {text!(token.create)}
                </button>
            </footer>
        </form>
    }
    .into_any()
}

#[server(input = Json)]
async fn create_token(name: String, access: Permissions, days: Option<u32>) -> Result<String, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.create_token(&actor, &name, access, days).await?)
}
