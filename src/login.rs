//! Signing in, and creating the first account. Both are plain forms, so they work before the WASM has loaded.

use leptos::{form::ActionForm, prelude::*};
use leptos_meta::Title;
use leptos_router::hooks::use_location;

use crate::{address, fault::Fault, loading::loaded_once, ui::Logo};

#[component]
pub fn LoginPage() -> impl IntoView {
    let action = ServerAction::<SignIn>::new();
    let next = parameter("next");
    let hint = loaded_once(needs_setup(), |needed| {
        (needed == Ok(true)).then(|| view! { <p>{text!(login.no_account)}</p> }).into_any()
    });
    view! {
        <Title text=text!(login.sign_in) />
        <main class="welcome">
            <Logo />
            <h1>{text!(login.title)}</h1>
            {hint}
            <ActionForm action on:keydown=crate::browser::hold_composing_enter>
                <input type="hidden" name="next" value=next />
                <Credentials new=false outcome=action.value() />
                <button class="button primary">{text!(login.sign_in)}</button>
            </ActionForm>
        </main>
    }
}

#[component]
pub fn SetupPage() -> impl IntoView {
    let action = ServerAction::<SetUp>::new();
    let code = parameter("code");
    view! {
        <Title text=text!(login.welcome) />
        <main class="welcome">
            <Logo />
            <h1>{text!(login.welcome)}</h1>
            <p>{text!(login.first_account)}</p>
            <ActionForm action on:keydown=crate::browser::hold_composing_enter>
                <input type="hidden" name="code" value=code />
                <Credentials new=true outcome=action.value() />
                <button class="button primary">{text!(login.create_account)}</button>
            </ActionForm>
        </main>
    }
}

#[component]
fn Credentials(new: bool, outcome: MappedSignal<Option<Result<(), Fault>>>) -> impl IntoView {
    let fault =
        move || outcome.get()?.err().map(|fault| view! { <p class="problem" role="alert">{fault.message()}</p> });
    view! {
        <label>
            {text!(login.email)}
            <input class="field" name="email" inputmode="email" autocapitalize="none" autocomplete="username" required autofocus />
        </label>
        <label>
            {text!(login.password)}
            <input
                class="field"
                name="password"
                type="password"
                autocomplete=if new { "new-password" } else { "current-password" }
                required
            />
        </label>
        {fault}
    }
}

fn parameter(name: &str) -> String {
    use_location().search.with_untracked(|query| address::value(query, name)).unwrap_or_default()
}

#[server(endpoint = "public/needs_setup", input = leptos::server_fn::codec::Json)]
async fn needs_setup() -> Result<bool, Fault> {
    Ok(crate::server::store().needs_setup().await?)
}

#[server(endpoint = "public/sign_in")]
async fn sign_in(email: String, password: String, #[server(default)] next: String) -> Result<(), Fault> {
    let token = crate::server::store().sign_in(&email, &password).await?;
    Ok(crate::server::begin_login(&token, &next)?)
}

#[server(endpoint = "public/set_up")]
async fn set_up(#[server(default)] code: String, email: String, password: String) -> Result<(), Fault> {
    crate::server::store().set_up(&code, &email, &password).await?;
    sign_in(email, password, String::new()).await
}

#[server(endpoint = "public/sign_out", input = leptos::server_fn::codec::Json)]
pub async fn sign_out() -> Result<(), Fault> {
    Ok(crate::server::end_login().await?)
}
