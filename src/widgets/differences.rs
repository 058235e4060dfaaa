//! Shows what was added to and removed from a text.

use domain::Difference;
use leptos::prelude::*;

/// Goes inside an element of the class `differences`.
pub fn differences(parts: Vec<Difference>) -> AnyView {
    let part = |part| match part {
        Difference::Same(text) => view! { <span>{text}</span> }.into_any(),
        Difference::Added(text) => view! { <ins>{text}</ins> }.into_any(),
        Difference::Removed(text) => view! { <del>{text}</del> }.into_any(),
        Difference::Skipped(count) => view! { <small>{text!(history.skipped, count)}</small> }.into_any(),
    };
    parts.into_iter().map(part).collect_view().into_any()
}
