//! Which commands a message gives ground for. It is settled from the user's words alone, before any note is read, and
//! the model is held to it.

use serde_json::{Value, json};

use super::{intent::Verb, model::tuple};
use crate::language::{Words, cues, mood};

pub const MOST_COMMANDS: usize = 12;

pub fn verbs(message: &Words, tags: &[String]) -> Vec<Verb> {
    use Verb::*;
    let reads = Verb::READS;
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
    let may_read = !is_order || asks_too(message);
    let writes = writes.into_iter().filter_map(|(verb, has_ground)| has_ground.then_some(verb));
    reads.into_iter().filter(|_| may_read).chain(writes).collect()
}

fn asks_too(message: &Words) -> bool {
    message.parts().iter().any(mood::is_question)
}

/// A message has no more commands than clauses, and a question has one. That also stops a model that goes round in circles.
pub fn plan(message: &Words, verbs: &[Verb]) -> Value {
    let command = |verb: &Verb| {
        let phrases = std::iter::repeat_n(json!({ "type": "string" }), verb.phrases());
        tuple([json!({ "const": verb })].into_iter().chain(phrases).collect())
    };
    let list = |verbs: &mut dyn Iterator<Item = &Verb>, most: usize| {
        let commands: Vec<_> = verbs.map(command).collect();
        let list = json!({ "type": "array", "minItems": 1, "maxItems": most, "items": { "anyOf": commands } });
        (!commands.is_empty()).then_some(list)
    };
    let is_mixed = mood::is_order(message) && asks_too(message);
    let one_read = list(&mut verbs.iter().filter(|verb| !verb.writes() && !is_mixed), 1);
    let several = list(
        &mut verbs.iter().filter(|verb| verb.writes() || is_mixed),
        message.clauses().len().clamp(1, MOST_COMMANDS),
    );
    json!({ "anyOf": one_read.into_iter().chain(several).collect::<Value>() })
}
