//! Helpers for forms.

use leptos::prelude::*;

/// HTML for the content of a text area or the title, which Leptos would write into the first HTML unescaped. A first
/// line break would be dropped there too.
pub fn escaped(text: &str) -> String {
    let lead = if cfg!(feature = "ssr") && text.starts_with('\n') { "\n" } else { "" };
    lead.to_owned() + &text.replace('&', "&amp;").replace('<', "&lt;")
}

/// Why a form was refused, if it was.
pub fn problem_line(problem: RwSignal<Option<String>>) -> AnyView {
    (move || {
        problem.get().map(|problem| {
            view! {
                <p class="problem" role="alert">
                    {problem}
                </p>
            }
        })
    })
    .into_any()
}
