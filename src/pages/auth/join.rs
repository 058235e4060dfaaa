//! Accepting an invitation, and signing up.

use domain::Offer;
use leptos::{form::ActionForm, prelude::*, server_fn::codec::Json};

use super::{
    form::{dead_end, email_field, page, password_field, submit},
    other_methods,
};
#[cfg(feature = "ssr")]
use crate::platform::{request, session};
use crate::{
    platform::{error::AppError, keyboard::hold_composing_enter, names::role_name, session::Session, url_state},
    widgets::loading::loaded_once,
};

#[component]
pub fn SignUpPage() -> impl IntoView {
    loaded_once(other_methods::ways_in(), |ways| match ways.unwrap_or_default().is_open {
        true => page(
            text!(login.welcome),
            (sign_up_form(String::new()), other_methods::provider_button("next", ""), sign_in_link("/board")),
        ),
        false => dead_end(text!(login.welcome), text!(error.sign_up_closed)),
    })
}

#[component]
pub fn JoinPage() -> impl IntoView {
    let code = StoredValue::new(url_state::code());
    loaded_once(read_invitation(code.get_value()), move |offer| match offer {
        Ok(offer) => invitation(offer, code.get_value()),
        Err(error) => dead_end(text!(entry.invitation), error.message()),
    })
}

fn invitation(offer: Offer, code: String) -> AnyView {
    let words = match offer.held.filter(|_| !offer.is_gain()) {
        Some(held) => text!(entry.member_already, role = role_name(held)),
        None => text!(entry.invited, name = &offer.from, role = role_name(offer.role)),
    };
    let button = if offer.is_gain() { text!(entry.join) } else { text!(common.open) };
    let Offer { workspace, admits, .. } = offer;
    let action = ServerAction::<AcceptInvitation>::new();
    let way = match Session::get() {
        Some(_) => view! {
            <ActionForm action>
                <input type="hidden" name="code" value=code />
                {submit(button, action.value())}
            </ActionForm>
        }
        .into_any(),
        None => view! {
            {if admits { sign_up_form(code.clone()) } else { view! { <p>{text!(entry.needs_account)}</p> }.into_any() }}
            {other_methods::provider_button("invitation", &code)}
            {sign_in_link(&format!("/join/{code}"))}
        }
        .into_any(),
    };
    page(
        text!(entry.join_named, name = workspace),
        view! {
            <p>{words}</p>
            {way}
        },
    )
}

fn sign_up_form(code: String) -> AnyView {
    let action = ServerAction::<SignUp>::new();
    view! {
        <ActionForm action on:keydown=hold_composing_enter>
            <input type="hidden" name="code" value=code />
            <label>{text!(common.name)} <input class="field" name="name" autocomplete="name" autofocus /></label>
            {email_field(false)}
            {password_field(true)}
            {submit(text!(login.create_account), action.value())}
        </ActionForm>
    }
    .into_any()
}

fn sign_in_link(next: &str) -> AnyView {
    view! {
        <p>
            {text!(entry.has_account)} " " <a href=format!("/login?next={next}") rel="external">
                {text!(login.sign_in)}
            </a>
        </p>
    }
    .into_any()
}

#[server(endpoint = "public/read_invitation", input = Json)]
async fn read_invitation(code: String) -> Result<Offer, AppError> {
    Ok(request::store().offer(&code, Session::get().map(|session| session.user), &request::visitor()?).await?)
}

#[server]
async fn accept_invitation(code: String) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    let member = store.accept_invitation(&actor, &code, &request::visitor()?).await?;
    leptos_axum::redirect(&session::board_url(member.workspace));
    Ok(())
}

#[server(endpoint = "public/sign_up")]
async fn sign_up(
    #[server(default)] code: String,
    #[server(default)] name: String,
    email: String,
    password: String,
) -> Result<(), AppError> {
    let (store, visitor) = (request::store(), request::visitor()?);
    let applicant = store::Applicant { name: &name, email: &email, password: &password };
    let invitation = Some(code.as_str()).filter(|code| !code.is_empty());
    let actor = store.sign_up(applicant, invitation, &visitor, &crate::platform::first_names::first_names()).await?;
    Ok(request::begin_login(&store.begin_login(actor.user, &visitor).await?, "")?)
}
