//! Asking for a password reset link by mail.

use leptos::{form::ActionForm, prelude::*};

use super::form::{email_field, page, submit};
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::platform::{error::AppError, keyboard::hold_composing_enter, url_state::parameter};

#[component]
pub fn ForgottenPage() -> impl IntoView {
    let action = ServerAction::<MailReset>::new();
    let is_sent = !parameter("sent").is_empty();
    let content = view! {
        <ActionForm action on:keydown=hold_composing_enter>
            {email_field(true)}
            {submit(text!(entry.send_link), action.value())}
        </ActionForm>
        <p role="status">{is_sent.then(|| text!(entry.link_sent))}</p>
        <a href="/login" rel="external">
            {text!(login.sign_in)}
        </a>
    };
    page(text!(entry.reset), content)
}

#[server(endpoint = "public/mail_reset")]
async fn mail_reset(email: String) -> Result<(), AppError> {
    request::store().mail_reset(&email, &request::visitor()?).await?;
    // The address says so, because the form may have been sent before the WASM had loaded.
    leptos_axum::redirect("/forgotten?sent=1");
    Ok(())
}
