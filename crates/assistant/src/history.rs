//! Rebuilds what a model is sent from stored turns. The result only grows at its end, until a summary starts it anew.

use domain::{Ending, Result};
use store::StoredTurn;

use crate::{
    prompt,
    providers::{Focus, Message},
    record::{self, Opening, Record, Reply, ToolResult},
};

/// Turns that are not the `speaker`'s are carried on as a plain transcript. A failed turn keeps nothing of what the
/// model said, which may be what broke it, and is left out whole unless it changed something.
pub fn messages(turns: &[StoredTurn], speaker: Option<&str>) -> Result<Vec<Message>> {
    let mut messages = Vec::new();
    for turn in turns {
        let opening: Opening = record::decode(&turn.opening)?;
        let Some(asked) = user_message(&opening, None) else { continue };
        let records = record::decode_all(&turn.records)?;
        if matches!(turn.ending, Some(Ending::Failed(_))) {
            if let Some(done) = prompt::already_done(&record::writes(&opening, &records)) {
                messages.extend([asked, said(format!("(Failed.) {done}"))]);
            }
            continue;
        }

        messages.push(asked);
        let missing: Vec<_> =
            record::unanswered(&records).iter().map(ToolResult::not_run).map(Record::Result).collect();
        let exact = Some(opening.speaker.as_str()) == speaker;
        let mut unfinished_text = String::new();
        for record in records.into_iter().chain(missing) {
            match record {
                Record::Text(text) => unfinished_text.push_str(&text),
                Record::Summary(summary) => messages = user_message(&opening, Some(&summary)).into_iter().collect(),
                Record::Reply(reply) if exact => {
                    unfinished_text.clear();
                    messages.push(Message::Assistant(reply));
                }
                Record::Result(result) if exact => messages.push(Message::Result(result)),
                _ => {}
            }
        }
        // Some providers refuse a user message that does not follow a reply.
        if turn.ending.is_some() && !matches!(messages.last(), Some(Message::Assistant(_))) {
            messages.push(said(if unfinished_text.trim().is_empty() {
                "(Stopped.)".to_owned()
            } else {
                unfinished_text
            }));
        }
    }
    Ok(messages)
}

/// `None` for a turn that asked nothing.
pub fn user_message(opening: &Opening, summary: Option<&str>) -> Option<Message> {
    let question = opening.question.clone()?;
    let lead = summary.map(|summary| format!("{summary}\n\n")).unwrap_or_default();
    let focus = match (opening.quoted.is_empty(), opening.context.selected.is_empty()) {
        (false, _) => Focus::Note,
        (_, false) => Focus::Selection,
        _ => Focus::View,
    };
    Some(Message::User { text: lead + &prompt::user_message(&opening.sentences, &question), question, focus })
}

/// Whether the model's server dropped part of the prompt in the last turn that ended.
pub fn was_clipped(turns: &[StoredTurn]) -> bool {
    let last = turns.iter().rfind(|turn| turn.ending.is_some()).and_then(|turn| record::decode_all(&turn.records).ok());
    last.iter().flatten().any(|record| matches!(record, Record::Clipped(_)))
}

fn said(text: String) -> Message {
    Message::Assistant(Reply { text, ..Reply::default() })
}
