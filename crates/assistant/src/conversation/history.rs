//! Rebuilds what a model is sent from stored turns. The result only grows at its end, until a summary starts it anew
//! or turns are withdrawn.

use domain::Ending;

use super::{
    lists,
    record::{self, Opening, PastTurn, Record, ToolResult, Write},
};
use crate::{
    prompt,
    provider::{Message, Reply},
};

/// Turns that are not the `speaker`'s are carried on as a plain transcript. A failed turn keeps nothing of what the
/// model said, which may be what broke it, and is left out whole unless it changed something.
pub fn messages(turns: &[&PastTurn], speaker: Option<&str>) -> Vec<Message> {
    let mut messages = Vec::new();
    for turn @ PastTurn { opening, records, ending, .. } in turns {
        let Some(asked) = user_message(opening, None) else { continue };
        if matches!(ending, Some(Ending::Failed(_))) {
            if let Some(done) = prompt::already_done(turn.writes().iter().flat_map(Write::told)) {
                messages.extend([asked, said(format!("(Failed.) {done}"))]);
            }
            continue;
        }

        messages.push(asked);
        let missing: Vec<_> = record::unanswered(records).iter().map(ToolResult::not_run).map(Record::Result).collect();
        let exact = Some(opening.speaker.as_str()) == speaker;
        let mut unfinished_text = String::new();
        for record in records.iter().chain(&missing) {
            match record {
                Record::Text(text) => unfinished_text.push_str(text),
                Record::Statement(statement) => unfinished_text.push_str(&lists::markdown(statement)),
                Record::Summary(summary) => messages = user_message(opening, Some(summary)).into_iter().collect(),
                // Providers refuse an empty reply that they have sent themselves.
                Record::Reply(reply) if exact && !reply.is_empty() => {
                    unfinished_text.clear();
                    messages.push(Message::Assistant(reply.clone()));
                }
                Record::Result(result) if exact => messages.push(result.message()),
                _ => {}
            }
        }
        // Some providers refuse a user message that does not follow a reply.
        if ending.is_some() && !matches!(messages.last(), Some(Message::Assistant(_))) {
            messages.push(said(match (unfinished_text.trim(), ending) {
                ("", Some(Ending::Answered)) => "(Done.)".to_owned(),
                ("", _) => "(Stopped.)".to_owned(),
                _ => unfinished_text,
            }));
        }
    }
    messages
}

/// Those that a model may still be sent.
pub fn not_withdrawn(turns: &[PastTurn]) -> Vec<&PastTurn> {
    let withdrawn: Vec<_> = turns.iter().flat_map(|turn| &turn.opening.withdrawn).collect();
    turns.iter().filter(|turn| !withdrawn.contains(&&turn.id)).collect()
}

/// `None` for a turn that asked nothing.
pub fn user_message(opening: &Opening, summary: Option<&str>) -> Option<Message> {
    let lead = summary.map(|summary| format!("{summary}\n\n")).unwrap_or_default();
    Some(Message::User(lead + &prompt::user_message(&opening.sentences, opening.question.as_ref()?)))
}

/// Whether the model's server dropped part of the prompt in the last turn that ended.
pub fn was_clipped(turns: &[PastTurn]) -> bool {
    let last = turns.iter().rfind(|turn| turn.ending.is_some());
    last.iter().flat_map(|turn| &turn.records).any(|record| matches!(record, Record::Clipped(_)))
}

fn said(text: String) -> Message {
    Message::Assistant(Reply { text, ..Reply::default() })
}
