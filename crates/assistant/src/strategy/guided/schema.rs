//! Which commands a message gives ground for. It is settled from the user's words alone, before any note is read, and
//! the model is held to it.

use serde_json::{Value, json};

use super::{intent::Verb, model::tuple};
use crate::language::{Words, cues, mood};

pub const MOST_COMMANDS: usize = 12;

pub fn verbs(message: &Words, tags: &[String]) -> Vec<Verb> {
    use Verb::*;
    let reads = [Tasks, Find, Ask, Chat];
    if mood::is_question(message) {
        return reads.into();
    }
    let is_order = mood::is_order(message);
    let has_tag = message.has(cues::TAG)
        || (0..message.len()).any(|at| message.gap(at).ends_with('#'))
        || (is_order && tags.iter().any(|tag| !message.mentions(tag).is_empty()));
    let writes = [
        (Add, message.has(cues::ADD) || !(mood::is_report(message) || is_order)),
        (Done, message.has(cues::FINISH) || !is_order || mood::is_report(message)),
        (Start, message.has(cues::START) || !is_order),
        (Change, true),
        (Tag, has_tag),
        (Untag, has_tag && message.has(cues::CLEAR)),
        (Rename, message.has(cues::RENAME)),
        (Delete, message.has(cues::DELETE) || mood::is_denial(message)),
        (Write, message.has(cues::WRITE) || message.has(cues::COMMENT)),
        (Checklist, message.has(cues::CHECKLIST)),
        (Undo, message.has(cues::UNDO)),
        (Other, message.has(cues::STRUCTURE) && is_order),
    ];
    let may_read = !is_order || mood::has_question(message);
    let writes = writes.into_iter().filter_map(|(verb, has_ground)| has_ground.then_some(verb));
    reads.into_iter().filter(|_| may_read).chain(writes).collect()
}

pub fn plan(verbs: &[Verb]) -> Value {
    let command = |verb: &Verb| {
        let phrases = std::iter::repeat_n(json!({ "type": "string" }), verb.phrases());
        tuple([json!({ "const": verb })].into_iter().chain(phrases).collect())
    };
    json!({ "type": "array", "minItems": 1, "maxItems": MOST_COMMANDS, "items": { "anyOf": verbs.iter().map(command).collect::<Value>() } })
}
