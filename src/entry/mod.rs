//! The pages before the app. Their forms are plain ones, so they work before the WASM has loaded.

mod join;
mod login;
mod reset;
mod ways;

pub use join::{JoinPage, SignUpPage};
use leptos::prelude::*;
use leptos_meta::Title;
pub use login::{LoginPage, SetupPage, sign_out};
pub use reset::ResetPage;
pub use ways::SignOnFailedPage;

use crate::{fault::Fault, ui::Logo};

type Outcome = MappedSignal<Option<Result<(), Fault>>>;

fn page(title: String, content: impl IntoView + 'static) -> AnyView {
    view! { <Title text=title.clone() /> <main class="welcome"><Logo /> <h1>{title}</h1> {content}</main> }.into_any()
}

fn dead_end(title: String, reason: String) -> AnyView {
    page(
        title,
        view! { <p role="alert">{reason}</p> <a class="button" href="/board" rel="external">{text!(entry.go_on)}</a> },
    )
}

fn email_field(first: bool) -> AnyView {
    view! {
        <label>
            {text!(login.email)}
            <input class="field" name="email" inputmode="email" autocapitalize="none" autocomplete="username" required autofocus=first />
        </label>
    }
    .into_any()
}

fn password_field(new: bool) -> AnyView {
    view! {
        <label>
            {text!(login.password)}
            <input class="field" name="password" type="password" autocomplete=if new { "new-password" } else { "current-password" } required />
        </label>
    }
    .into_any()
}

/// The button, under the reason why it last failed.
fn submit(label: String, outcome: Outcome) -> AnyView {
    let fault =
        move || outcome.get()?.err().map(|fault| view! { <p class="problem" role="alert">{fault.message()}</p> });
    view! { {fault} <button class="button primary">{label}</button> }.into_any()
}
