//! What a turn starts from: its question, its screen, and what has become of the conversation's earlier changes.

use domain::{Ask, Error, Limited, Problem, Request, Result, TurnId, ViewContext, limits, parse_zone, text};
use serde_json::Value;
use store::{Actor, Store};
use tools::screen::Screen;

use super::{retry, withdrawal};
use crate::{
    conversation::{
        history,
        record::{Opening, PastTurn, Record, Write},
    },
    prompt,
};

/// All but the speaker. `model` is the actor as the chat.
pub async fn open<F: Future<Output = Result<Screen>>>(
    store: &Store,
    model: &Actor,
    ask: &Ask,
    describe: impl FnOnce(ViewContext) -> F,
) -> Result<(Opening, Screen)> {
    let mut kept = PastTurn::decode_all(&store.turns(model, ask.conversation).await?)?;
    // A request that is sent twice finds its own turn.
    let was_begun = kept.pop_if(|turn| turn.id == ask.turn).is_some();
    let first_dropped = replaced(&ask.request).and_then(|id| kept.iter().position(|turn| turn.id == id));
    let dropped = kept.split_off(first_dropped.unwrap_or(kept.len()));
    let earlier = match replaced(&ask.request) {
        Some(id) => PastTurn::decode_all(&[store.turn(model, id, 0).await?])?.pop().map(|turn| turn.opening),
        None => None,
    };
    let (question, context, continuation) = match (&ask.request, &earlier) {
        (Request::Retry(_), Some(earlier)) => {
            (earlier.question.clone(), earlier.context.clone(), earlier.continuation.clone())
        }
        (Request::Edit(_, message), Some(earlier)) => (Some(checked_question(message)?), earlier.context.clone(), None),
        (Request::Message(message), _) => (Some(checked_question(message)?), ask.context.clone(), None),
        (Request::Choose { turn, choice, label }, _) if !was_begun => {
            let (context, continuation) = chosen(kept.last(), *turn, *choice).ok_or(Error::Conflict)?;
            (Some(checked_question(label)?), context, Some(continuation))
        }
        _ => (None, ask.context.clone(), None),
    };

    let sendable = history::not_withdrawn(&kept);
    let (screen, carried, withdrawn) = tokio::try_join!(
        describe(context.clone()),
        carried_over(store, model, &dropped),
        withdrawal::turns_to_withdraw(store, model, &sendable),
    )?;
    let (undone, news) = undo_news(store, model, &sendable[..sendable.len() - withdrawn.len()]).await?;
    let done = prompt::already_done(carried.iter().flat_map(Write::told));
    let opening = Opening {
        is_retry: earlier.is_some_and(|earlier| earlier.question == question),
        question,
        withheld: context.withheld_from(&screen.context),
        context,
        sentences: screen.sentences.iter().cloned().chain(news).chain(done).collect(),
        quoted: screen.quoted.clone(),
        carried,
        unsettled: dropped.iter().flat_map(PastTurn::unsettled).collect(),
        continuation,
        withdrawn,
        undone,
        unknown_zone: parse_zone(&ask.time_zone).is_none(),
        speaker: String::new(),
    };
    Ok((opening, screen))
}

pub fn replaced(request: &Request) -> Option<TurnId> {
    match request {
        Request::Retry(earlier) | Request::Edit(earlier, _) => Some(*earlier),
        Request::Message(_) | Request::MyTasks | Request::Choose { .. } => None,
    }
}

/// Only the last turn's question can be answered, and on the screen that it was asked on.
fn chosen(last: Option<&PastTurn>, turn: TurnId, choice: usize) -> Option<(ViewContext, Value)> {
    let last = last.filter(|last| last.id == turn)?;
    let continuation = last.records.iter().find_map(|record| match record {
        Record::Continuations { choices, .. } => choices.get(choice),
        _ => None,
    });
    Some((last.opening.context.clone(), continuation?.clone()))
}

async fn carried_over(store: &Store, model: &Actor, dropped: &[PastTurn]) -> Result<Vec<Write>> {
    let mut writes: Vec<Write> = Vec::new();
    for write in dropped.iter().flat_map(PastTurn::writes) {
        let number = |write: &Write| write.change().map(|change| change.number);
        if writes.iter().all(|known| number(known) != number(&write)) {
            writes.push(write);
        }
    }
    if writes.is_empty() { Ok(writes) } else { retry::still_standing(store, model, writes).await }
}

/// The numbers of the changes that stand undone, and sentences for what the model has not been told yet.
async fn undo_news(store: &Store, model: &Actor, turns: &[&PastTurn]) -> Result<(Vec<i64>, Vec<String>)> {
    let writes: Vec<_> = turns.iter().flat_map(|turn| turn.writes()).collect();
    let changes = || writes.iter().filter_map(Write::change);
    if writes.is_empty() {
        return Ok(Default::default());
    }
    let undone = store.undone(model, &changes().map(|change| change.number).collect::<Vec<_>>()).await?;
    // The sentences of a turn that failed, or asked nothing, are never sent again.
    let was_heard =
        |turn: &&&PastTurn| turn.opening.question.is_some() && !matches!(turn.ending, Some(domain::Ending::Failed(_)));
    let known = turns.iter().rfind(was_heard).map_or(&[][..], |turn| &turn.opening.undone);
    let only_in = |these: &[i64], not_those: &[i64]| -> Vec<_> {
        let changes = changes().filter(|change| these.contains(&change.number) && !not_those.contains(&change.number));
        changes.flat_map(|change| &change.told.first).collect()
    };
    let news = [prompt::undone(only_in(&undone, known)), prompt::redone(only_in(known, &undone))];
    Ok((undone, news.into_iter().flatten().collect()))
}

fn checked_question(message: &str) -> Result<String> {
    Limited::Text.check(message.chars().count(), limits::MESSAGE)?;
    Some(text::storable(message.trim())).filter(|question| !question.is_empty()).ok_or(Error::Invalid(Problem::Empty))
}
