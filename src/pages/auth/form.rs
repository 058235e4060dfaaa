//! The parts that the sign-in forms share.

use leptos::prelude::*;
use leptos_meta::Title;

use crate::{platform::error::AppError, ui::Logo};

type Outcome = MappedSignal<Option<Result<(), AppError>>>;

pub fn page(title: String, content: impl IntoView + 'static) -> AnyView {
    view! {
        <Title text=title.clone() />
        <main class="welcome">
            <Logo />
            <h1>{title}</h1>
            {content}
        </main>
    }
    .into_any()
}

pub fn dead_end(title: String, reason: String) -> AnyView {
    page(
        title,
        view! {
            <p role="alert">{reason}</p>
            <a class="button" href="/board" rel="external">
                {text!(entry.go_on)}
            </a>
        },
    )
}

pub fn email_field(first: bool) -> AnyView {
    view! {
        <label>
            {text!(login.email)}
            <input
                class="field"
                name="email"
                inputmode="email"
                autocapitalize="none"
                autocomplete="username"
                required
                autofocus=first
            />
        </label>
    }
    .into_any()
}

pub fn password_field(new: bool) -> AnyView {
    view! {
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
    }
    .into_any()
}

/// The button, under the reason why it last failed.
pub fn submit(label: String, outcome: Outcome) -> AnyView {
    let error = move || {
        outcome.get()?.err().map(|error| {
            view! {
                <p class="problem" role="alert">
                    {error.message()}
                </p>
            }
        })
    };
    view! {
        {error}
        <button class="button primary">{label}</button>
    }
    .into_any()
}
