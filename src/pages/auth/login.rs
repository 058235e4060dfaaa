//! Signing in and out, and creating the first account.

use leptos::{form::ActionForm, prelude::*, server_fn::codec::Json};
use leptos_meta::Title;

use super::{
    form::{email_field, page, password_field, submit},
    other_methods,
};
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{error::AppError, keyboard::hold_composing_enter, url_state::parameter},
    widgets::loading::loaded_once,
};

#[component]
pub fn LoginPage() -> impl IntoView {
    let (action, next) = (ServerAction::<SignIn>::new(), parameter("next"));
    let hint = loaded_once(needs_setup(), |needed| {
        (needed == Ok(true)).then(|| view! { <p>{text!(login.no_account)}</p> }).into_any()
    });
    let provider = other_methods::provider_button("next", &next);
    let content = view! {
        <Title text=text!(login.sign_in) />
        {hint}
        <ActionForm action on:keydown=hold_composing_enter>
            <input type="hidden" name="next" value=next />
            {email_field(true)}
            {password_field(false)}
            {submit(text!(login.sign_in), action.value())}
        </ActionForm>
        {provider}
        {other_methods::sign_up_link()}
        {other_methods::forgotten_password()}
    };
    page(text!(login.title), content)
}

#[component]
pub fn SetupPage() -> impl IntoView {
    let (action, code) = (ServerAction::<SetUp>::new(), parameter("code"));
    let content = view! {
        <p>{text!(login.first_account)}</p>
        <ActionForm action on:keydown=hold_composing_enter>
            <input type="hidden" name="code" value=code />
            {email_field(true)}
            {password_field(true)}
            {submit(text!(login.create_account), action.value())}
        </ActionForm>
    };
    page(text!(login.welcome), content)
}

#[server(endpoint = "public/needs_setup", input = Json)]
async fn needs_setup() -> Result<bool, AppError> {
    Ok(request::store().needs_setup().await?)
}

#[server(endpoint = "public/sign_in")]
async fn sign_in(email: String, password: String, #[server(default)] next: String) -> Result<(), AppError> {
    let token = request::store().sign_in(&email, &password, &request::visitor()?).await?;
    Ok(request::begin_login(&token, &next)?)
}

#[server(endpoint = "public/set_up")]
async fn set_up(#[server(default)] code: String, email: String, password: String) -> Result<(), AppError> {
    let (store, visitor) = (request::store(), request::visitor()?);
    store.count(store::Attempt::SignUp, &visitor).await?;
    let admin = store.set_up(&code, &email, &password, &crate::platform::first_names::first_names()).await?;
    Ok(request::begin_login(&store.begin_login(admin.user, &visitor).await?, "")?)
}
