//! One question and its answer.

use std::time::Duration;

use domain::{Clipped, Ending, Failure, Request, Turn, TurnId};
use leptos::prelude::*;

use super::{
    actions::actions,
    chips::{self, Sentences},
    conversation::Conversation,
    question,
    receipt::ReceiptView,
    statements::statement,
    steps::step,
    welcome::HowToConnect,
};
use crate::{
    ui::Icon,
    widgets::{model_failure::explain, prose::Prose},
};

const SLOW: Duration = Duration::from_secs(20);

#[component]
pub fn TurnView(conversation: Conversation, id: TurnId) -> impl IntoView {
    let question = part(conversation, id, |turn| turn.question.clone()).get_untracked();
    let chips = part(conversation, id, |turn| turn.chips.clone());
    let withheld = part(conversation, id, |turn| turn.withheld.clone());
    let sentences = part(conversation, id, |turn| turn.sentences.clone());
    let unknown_zone = part(conversation, id, |turn| turn.unknown_zone);
    let steps = part(conversation, id, |turn| turn.steps.clone());
    let answer = part(conversation, id, |turn| turn.answer.clone());
    let receipt = part(conversation, id, |turn| turn.receipt.clone());
    let summarised = part(conversation, id, |turn| turn.summarised);
    let withdrew = part(conversation, id, |turn| turn.withdrew);
    let statements = part(conversation, id, |turn| turn.statements.clone());
    let clipped = part(conversation, id, |turn| turn.clipped);
    let markdown = part(conversation, id, |turn| turn.markdown.clone());
    let ending = part(conversation, id, |turn| turn.ending.clone());

    let (revealed, slow) = (RwSignal::new(false), RwSignal::new(false));
    Effect::new(move || set_timeout(move || _ = slow.try_set(true), SLOW));
    let sent_chips = move || {
        let reveal = move |_| revealed.update(|revealed| *revealed = !*revealed);
        chips
            .read()
            .iter()
            .map(|chip| {
                view! {
                    <button class="chip" on:click=reveal>
                        {chips::label(chip, &withheld.read())}
                    </button>
                }
            })
            .collect_view()
    };
    let progress = move || match (conversation.reconnecting.get(), answer.read().is_empty(), slow.get()) {
        (true, _, _) => Some(text!(chat.reconnecting)),
        _ if steps.read().iter().any(|step| step.proposal.is_some() && step.approved.is_none()) => None,
        (_, true, true) => Some(text!(chat.slow)),
        (_, true, false) => Some(text!(chat.thinking)),
        (_, false, _) => None,
    };
    let is_last = Memo::new(move |_| conversation.turns.read().last().is_some_and(|turn| turn.id == id));
    let unfolded = StoredValue::new(Vec::new());
    let is_running = Memo::new(move |_| ending.read().is_none());
    let is_open = Memo::new(move |_| is_last.get() && !is_running.get());
    let retry = move || {
        is_last.get().then(|| {
            view! {
                <button class="button" on:click=move |_| conversation.send(Request::Retry(id))>
                    {Icon::Again.draw()}
                    {text!(chat.retry)}
                </button>
            }
        })
    };
    let outcome = move || match ending.get() {
        None => (move || progress().map(|words| view! { <p class="progress">{words}</p> })).into_any(),
        Some(Ending::Answered) => ().into_any(),
        Some(Ending::Stopped) => view! { <p class="stopped">{text!(chat.stopped)} {retry}</p> }.into_any(),
        Some(Ending::Failed(Failure::NoModel)) => view! {
            <div class="notice">
                <HowToConnect />
                {retry}
            </div>
        }
        .into_any(),
        Some(Ending::Failed(failure @ Failure::PlanSpent { .. })) => view! {
            <p class="notice" role="alert">
                {explain(failure)}
                <a class="button" href="/settings#usage">
                    {text!(plan.usage)}
                </a>
                {retry}
            </p>
        }
        .into_any(),
        Some(Ending::Failed(failure)) => view! {
            <p class="notice" role="alert">
                {explain(failure)}
                {retry}
            </p>
        }
        .into_any(),
    };
    let (by_model, asked) = (question.is_some(), question.clone());
    let actions = move || {
        let never_sent = |ending: &Ending| {
            use Failure::*;
            matches!(ending, Ending::Failed(NoModel | KeyUnreadable | PlanSpent { .. })) && steps.read().is_empty()
        };
        let may_retry = ending.get().filter(|ending| !never_sent(ending))? == Ending::Answered && is_last.get();
        Some(actions(conversation, id, asked.clone()?, markdown.get(), may_retry))
    };
    let question = match question {
        Some(words) => question::question(conversation, id, words),
        None => {
            view! { <p class="question">{format!("{} · {}", text!(chat.my_tasks), text!(chat.not_ai))}</p> }.into_any()
        }
    };
    view! {
        <article class="turn" aria-busy=move || ending.read().is_none().to_string()>
            {question}
            <div class="chips">{sent_chips}</div>
            <Show when=move || revealed.get() && by_model>
                <Sentences sentences label=text!(context.sent) />
            </Show>
            <Show when=move || unknown_zone.get()>
                <p class="notice">{text!(chat.unknown_zone)}</p>
            </Show>
            {move || withdrew.get().then(|| view! { <p class="summarised">{text!(chat.withdrew)}</p> })}
            {move || summarised.get().then(|| view! { <p class="summarised">{text!(chat.summarised)}</p> })}
            {move || {
                steps
                    .get()
                    .into_iter()
                    .enumerate()
                    .filter(|_| by_model)
                    .map(|(index, each)| step(id, index, each, is_running.get(), unfolded))
                    .collect_view()
            }}
            <Prose html=answer />
            {move || statements.get().into_iter().map(|each| statement(conversation, id, each, is_open)).collect_view()}
            {outcome}
            {move || {
                clipped
                    .get()
                    .map(|Clipped { read, sent }| view! { <p class="notice">{text!(chat.clipped, read, sent)}</p> })
            }}
            {move || receipt.get().map(|receipt| view! { <ReceiptView conversation receipt /> })}
            {actions}
        </article>
    }
}

/// One field of a turn, which wakes its readers only when that field changes.
fn part<T: Default + PartialEq + Send + Sync + 'static>(
    conversation: Conversation,
    id: TurnId,
    field: fn(&Turn) -> T,
) -> Memo<T> {
    Memo::new(move |_| conversation.turns.read().iter().find(|turn| turn.id == id).map(field).unwrap_or_default())
}
