//! The tool loop: ask the model, run its calls, and repeat until it answers.

use std::collections::HashMap;

use domain::{Ending, Failure, Read};

use super::summary::{self, ROOM};
use crate::{
    conversation::{history, record::Record},
    provider::{Message, Prompt},
    turn::{Runner, Step},
};

const MAX_REPLIES: usize = 12;
const MAX_CALLS_PER_REPLY: usize = 20;

const NUDGE: &str = "You have already made exactly this call. Answer from its result, or make a different call.";

pub async fn answer(turn: &Runner) -> Step<()> {
    let (model, system, tools) = (turn.model()?, &turn.system.text(), &turn.system.tools());
    let ask = async |messages: &[Message]| {
        let prompt = Prompt { system, tools, messages };
        turn.reserve(model.size(prompt)).await?;
        turn.streamed(|listener| model.reply(prompt, &turn.usage, listener)).await
    };
    let turns = turn.turns().await?;
    let mut messages = history::messages(&history::not_withdrawn(&turns), Some(&turn.opening.speaker));
    let is_too_long = model.size(Prompt { system, tools, messages: &messages }) > ROOM || history::was_clipped(&turns);
    if messages.len() > 1 && is_too_long {
        messages = summary::summarise(turn).await?;
    }
    let mut times_called = HashMap::new();

    for _ in 0..MAX_REPLIES {
        let reply = match ask(&messages).await {
            Err(Ending::Failed(Failure::TooLong)) if messages.len() > 1 => {
                messages = summary::summarise(turn).await?;
                ask(&messages).await?
            }
            reply => reply?,
        };
        if reply.calls.len() > MAX_CALLS_PER_REPLY {
            break;
        }
        turn.write(Record::Reply(reply.clone())).await?;
        if reply.calls.is_empty() {
            return turn.check_prose(&messages).await;
        }
        messages.push(Message::Assistant(reply.clone()));
        for call in &reply.calls {
            let arguments = call.parse_arguments().unwrap_or_else(|_| call.arguments.as_str().into());
            let key = (call.tool.clone(), arguments);
            let called = match times_called.entry(key.clone()).and_modify(|times| *times += 1).or_insert(1) {
                1 => turn.call(call, turn.tools.approval).await?,
                2 => turn.refuse(call, NUDGE).await?,
                _ => return Err(Ending::Failed(Failure::Looping)),
            };
            // After a write, the same question can have another answer.
            if matches!(called.result.read, Some(Read::Change(_))) {
                times_called.retain(|other, _| *other == key);
            }
            messages.push(called.result.message());
        }
    }
    Err(Ending::Failed(Failure::Looping))
}
