//! Rebuilds what a model is sent from stored turns. The result only ever grows at its end.

use domain::{Ending, Result};
use store::StoredTurn;

use crate::{
    prompt,
    providers::Message,
    record::{self, Opening, Record, Reply, ToolResult},
};

/// Turns that another model or other instructions produced are carried on as a plain transcript. Failed turns are
/// left out: their question went unanswered, and what was said may be what broke them.
pub fn messages(turns: &[StoredTurn], speaker: &str) -> Result<Vec<Message>> {
    let mut messages = Vec::new();
    for turn in turns.iter().filter(|turn| !matches!(turn.ending, Some(Ending::Failed(_)))) {
        let opening: Opening = record::decode(&turn.opening)?;
        let Some(question) = opening.question else { continue };
        messages.push(Message::User { text: prompt::user_message(&opening.sentences, &question), question });

        let records = record::decode_all(&turn.records)?;
        let missing: Vec<_> =
            record::unanswered(&records).iter().map(ToolResult::not_run).map(Record::Result).collect();
        let exact = opening.speaker == speaker;
        let mut unfinished_text = String::new();
        for record in records.into_iter().chain(missing) {
            match record {
                Record::Text(text) => unfinished_text.push_str(&text),
                Record::Reply(reply) if exact => {
                    unfinished_text.clear();
                    messages.push(Message::Assistant(reply));
                }
                Record::Result(result) if exact => messages.push(Message::Result(result)),
                Record::Reply(_) | Record::Proposal(_) | Record::Decision(_) | Record::Result(_) => {}
            }
        }
        // Some providers refuse a user message that does not follow a reply.
        let answered = matches!(messages.last(), Some(Message::Assistant(_)));
        if turn.ending.is_some() && !answered {
            let text = if unfinished_text.trim().is_empty() { "(Stopped.)".to_owned() } else { unfinished_text };
            messages.push(Message::Assistant(Reply { text, ..Reply::default() }));
        }
    }
    Ok(messages)
}
