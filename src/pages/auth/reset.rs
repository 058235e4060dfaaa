//! Choosing a new password, by a link from an admin or from the mail.

use leptos::{form::ActionForm, prelude::*, server_fn::codec::Json};

use super::form::{dead_end, page, password_field, submit};
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{error::AppError, keyboard::hold_composing_enter, url_state},
    widgets::loading::loaded_once,
};

#[component]
pub fn ResetPage() -> impl IntoView {
    let (action, code) = (ServerAction::<ResetPassword>::new(), StoredValue::new(url_state::code()));
    let form = move |email: String| {
        view! {
            <p>{text!(entry.reset_hint, email)}</p>
            <ActionForm action on:keydown=hold_composing_enter>
                <input type="hidden" name="code" value=code.get_value() />
                {password_field(true)}
                {submit(text!(common.save), action.value())}
            </ActionForm>
        }
    };
    loaded_once(read_reset(code.get_value()), move |email| match email {
        Ok(email) => page(text!(entry.reset), form(email)),
        Err(error) => dead_end(text!(entry.reset), error.message()),
    })
}

#[server(endpoint = "public/read_reset", input = Json)]
async fn read_reset(code: String) -> Result<String, AppError> {
    Ok(request::store().reset_is_for(&code, &request::visitor()?).await?)
}

#[server(endpoint = "public/reset_password")]
async fn reset_password(code: String, password: String) -> Result<(), AppError> {
    let (store, visitor) = (request::store(), request::visitor()?);
    let user = store.reset_password(&code, &password, &visitor).await?;
    Ok(request::begin_login(&store.begin_login(user, &visitor).await?, "")?)
}
