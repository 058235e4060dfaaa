//! What the server found when it held a model's prose against what was read and changed.

use domain::{Checks, DateCheck, Source};
use leptos::prelude::*;

use super::{criteria::spell_days, note_links::note_links, statements::passage};
use crate::ui::Icon;

pub fn checks(Checks { unchanged, unsupported, sources, dates }: Checks) -> AnyView {
    let warning = |words: String| view! { <p class="missed">{Icon::Alert.draw()} <span>{words}</span></p> };
    let has_warnings = unchanged || !unsupported.is_empty() || dates.is_some();
    let dates = dates.map(|DateCheck { asked, wrong_filter, due, due_total }| {
        let days = spell_days(asked, false);
        view! {
            {wrong_filter.then(|| warning(text!(checked.wrong_filter, days = days.clone())))}
            {(due_total > 0)
                .then(|| (warning(text!(checked.due, count = due_total, days)), note_links(&due, due_total, &[])))}
        }
    });
    let warnings = has_warnings.then(|| {
        view! {
            <div class="receipt objections" role="group" aria-label=text!(checked.title)>
                {unchanged.then(|| warning(text!(receipt.no_change)))}
                {(!unsupported.is_empty()).then(|| warning(text!(checked.unsupported, words = unsupported.join(", "))))}
                {dates}
            </div>
        }
    });
    let sources = (!sources.is_empty()).then(|| {
        view! {
            <details class="call sources">
                <summary class="step">
                    <span>{text!(checked.sources, count = sources.len())}</span>
                    {Icon::Chevron.draw()}
                </summary>
                {sources.into_iter().map(|Source { note, passage: text, .. }| passage(note, text)).collect::<Vec<_>>()}
            </details>
        }
    });
    (warnings, sources).into_any()
}
