//! A turn's tool calls, and the question that one may ask first.

use domain::{Proposal, Step, TurnId};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::error::AppError,
    sync::live::Live,
    ui::Icon,
    widgets::{differences::differences, effects::effect_list},
};

/// Only a turn that `is_running` can take an answer. Steps are drawn again as it goes on, so it keeps which are `unfolded`.
pub fn step(turn: TurnId, index: usize, step: Step, is_running: bool, unfolded: StoredValue<Vec<usize>>) -> AnyView {
    let Step { tool, arguments, result, succeeded, proposal, approved, .. } = step;
    let words = match tool.as_str() {
        "get_board" => text!(chat.step_board),
        "list_notes" => text!(chat.step_list),
        "get_notes" => text!(chat.step_notes),
        "search_notes" => text!(chat.step_search),
        "create_notes" => text!(chat.step_create),
        "move_cards" => text!(chat.step_move),
        "update_notes" | "edit_note_text" => text!(chat.step_edit),
        "trash_notes" => text!(chat.step_trash),
        other if ["get_", "list_", "read_"].iter().any(|verb| other.starts_with(verb)) => text!(chat.step_other),
        _ => text!(chat.step_change),
    };
    let mark = succeeded.map(|succeeded| if succeeded { Icon::Check.draw() } else { Icon::Close.draw() });
    let outcome = match (approved, succeeded) {
        (Some(false), _) => Some(text!(approval.declined)),
        (_, Some(false)) => Some(text!(chat.step_failed)),
        (_, None) if !is_running => Some(text!(chat.step_failed)),
        (Some(true), _) => Some(text!(approval.approved)),
        _ => None,
    };
    let question = proposal
        .filter(|_| is_running && approved.is_none() && succeeded.is_none())
        .map(|proposal| ask(turn, index, proposal));
    let toggle = move |_| {
        let mut unfolded = unfolded.write_value();
        match unfolded.iter().position(|other| *other == index) {
            Some(at) => _ = unfolded.swap_remove(at),
            None => unfolded.push(index),
        }
    };
    view! {
        <details class="call" open=unfolded.read_value().contains(&index)>
            <summary class="step" on:click=toggle>
                {mark}
                <span>{words}</span>
                {outcome}
                {Icon::Chevron.draw()}
            </summary>
            <div role="group" tabindex="0" aria-label=text!(chat.step_details)>
                <small>{text!(chat.arguments)} " " <code>{tool}</code></small>
                <pre>{indented(if arguments.is_empty() { "{}" } else { &arguments })}</pre>
                <small>{text!(chat.result)}</small>
                <pre>{indented(&result)}</pre>
            </div>
        </details>
        {question}
    }
    .into_any()
}

/// What is not whole JSON shows as it is.
fn indented(json: &str) -> String {
    serde_json::from_slice::<serde_json::Value>(json.as_bytes())
        .map_or_else(|_| json.to_owned(), |value| format!("{value:#}"))
}

fn ask(turn: TurnId, step: usize, proposal: Proposal) -> AnyView {
    let (step, Proposal { effects, differences: parts, round, .. }) = (proposal.decision_key(step), proposal);
    let (live, sent) = (Live::get(), RwSignal::new(false));
    let answer = move |approved| {
        sent.set(true);
        spawn_local(async move {
            if let Err(error) = decide(turn, step, approved).await {
                live.report(&error);
                sent.try_set(false);
            }
        });
    };
    let text = (!parts.is_empty()).then(|| {
        view! {
            <div class="differences" role="region" tabindex="0" aria-label=text!(history.changes)>
                {differences(parts)}
            </div>
        }
    });
    view! {
        <div class="approval" role="group" aria-label=text!(approval.title)>
            <h3>{text!(approval.title)}</h3>
            {(round > 0).then(|| view! { <small>{text!(approval.again)}</small> })}
            {effect_list(effects, false)}
            {text}
            <footer>
                <button class="button" disabled=sent on:click=move |_| answer(false)>
                    {text!(approval.decline)}
                </button>
                <button class="button primary" disabled=sent on:click=move |_| answer(true)>
                    {text!(approval.approve)}
                </button>
            </footer>
        </div>
    }
    .into_any()
}

#[server(input = Json)]
async fn decide(turn: TurnId, step: usize, approved: bool) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.decide(&actor, turn, step, approved).await?)
}
