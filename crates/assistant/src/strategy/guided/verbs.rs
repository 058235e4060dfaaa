//! Corrects the verb that the model chose, where the words of its clause show another.

use super::{
    changes,
    clause::{evident, is_bare, naming},
    intent::{Command, Verb, locate},
    mentions,
    scene::Scene,
};
use crate::language::{Span, Words, cues, mood};

pub fn with_right_verb(command: Command, scene: &Scene) -> Command {
    use Verb::*;
    let (words, parts) = (Words::new(&command.clause), Words::new(&command.clause).parts());
    let own = parts.iter().find_map(|part| evident(part, scene));
    let named = naming(&words, scene);
    let own = own.filter(|own| own.verb != Add || named.is_none());
    let is_new_title = words.quoted().is_some()
        && words.has("put, stick, pop, bota, coloca, poe, mets")
        && named.as_ref().is_none_or(|named| !named.is_exact);
    let points = words.has(cues::THOSE) || words.has(cues::THIS) || words.has("it");
    let is_value = |text: &str| {
        is_bare(&Words::new(text), scene) && !mentions::find(&Words::new(text), scene, &scene.board).is_empty()
    };
    let deletes = |at| {
        words
            .at(at, "delete, bin, trash, scrap, get rid, clear out, apaga, exclui, deleta, supprime, efface, vire")
            .is_some()
    };
    let is_deletion =
        mood::order_at(&words).is_some_and(deletes) && !changes::names_a_value(&words, scene) && !words.has(cues::TAG);
    let is_known = named.as_ref().is_some_and(|named| named.is_exact);
    let subject = |own: Command| {
        let fits = locate(&words, &command.subject).is_some() && naming(&Words::new(&command.subject), scene).is_some();
        if own.subject.is_empty() || (fits && command.verb != Add) { command.subject.clone() } else { own.subject }
    };
    let verb = match (command.verb, own) {
        (Done | Start | Change | Delete, _) if words.has(cues::NEW_CARD) && !(is_known && mood::is_report(&words)) => {
            Add
        }
        (Change, _) if is_new_title => Add,
        (Other, _) if words.has(cues::END_OF_NOTE) => Add,
        (Change, _) if words.has(cues::END_OF_NOTE) && named.is_none() && !is_bare(&words, scene) => Add,
        (Add, _) if points && is_value(&command.clause) && !words.has(cues::NEW_CARD) => Change,
        (Add, Some(own)) if own.subject.is_empty() && named.is_some() && words.has("back, volta*, remets, repasse") => {
            own.verb
        }
        (Change, _) if is_deletion => Delete,
        (Change | Start, None)
            if mood::order_at(&words).is_some_and(|at| words.at(at, cues::FINISH).is_some())
                && !changes::names_a_value(&words, scene) =>
        {
            Done
        }
        (Change, _)
            if words
                .at(0, "card for, task for, ticket for, cartao p*, tarefa p*, carte pour, tache pour")
                .is_some()
                && !is_known =>
        {
            Add
        }
        (Tag, _)
            if is_value(&command.value)
                && locate(&words, &command.value).is_some()
                && mentions::tags(&Words::new(&command.value), scene).is_empty() =>
        {
            Change
        }
        (Tag, _) if filters_by_tag(&words, &command.value, scene) => Find,
        (Change, Some(own)) if own.verb == Add => Add,
        (Add, _) if words.has(cues::NEW_CARD) || words.has(cues::ADD_OUTRIGHT) => Add,
        (Add, Some(own)) if is_known => return Command { verb: own.verb, subject: subject(own), ..command },
        (Done | Start | Change, Some(own)) => return Command { verb: own.verb, subject: subject(own), ..command },
        (Done | Start | Change | Delete, None)
            if words.has(cues::MUST)
                && !is_known
                && !words.has(cues::EVERY)
                && !is_bare(&words, scene)
                && !mood::is_order(&words) =>
        {
            Add
        }
        (Done | Start, None) if changes::names_a_value(&words, scene) && !mood::is_report(&words) => Change,
        (Change, None) if only_describes(&words, scene) => Find,
        (verb, Some(own))
            if !verb.writes()
                && named.as_ref().is_some_and(|named| named.notes.len() == 1)
                && !mood::has_question(&words) =>
        {
            return Command { verb: own.verb, subject: own.subject, ..command };
        }
        (verb, _)
            if !verb.writes() && words.has(cues::THANKS) && !words.has(cues::TASKS) && !mood::has_question(&words) =>
        {
            Chat
        }
        (verb, _) => verb,
    };
    // The model may have copied a value in place of the name.
    let copied = Words::new(&command.subject);
    let is_no_name = is_bare(&copied, scene)
        && ![cues::IT, cues::THOSE, cues::EVERY_CARD].iter().any(|cue| copied.has(cue))
        && !words.has(cues::EVERY);
    match named.filter(|named| named.is_exact && is_no_name && matches!(verb, Done | Start | Change | Delete)) {
        Some(named) => Command { verb, subject: words.written(named.span).to_owned(), ..command },
        None if is_no_name && points && verb == Change => Command { verb, subject: String::new(), ..command },
        None => Command { verb, ..command },
    }
}

/// "Blocked, high priority, tagged outbound" is a search.
fn only_describes(words: &Words, scene: &Scene) -> bool {
    let points = words.has(cues::IT) || words.has(cues::THOSE) || words.has(cues::THIS);
    let count = mentions::find(words, scene, &scene.board).len() + mentions::tags(words, scene).len();
    let lists = (count > 1 && !points)
        || words.has("ones, celles, ceux")
        || (words.at(0, cues::ONLY).is_some() && words.has("the, os, as, les"));
    lists && is_bare(words, scene) && !mood::is_order(words) && !changes::names_a_value(words, scene)
}

/// "Dig out everything tagged outbound" is a search too, whatever the model took for a new tag.
fn filters_by_tag(words: &Words, value: &str, scene: &Scene) -> bool {
    let is_filter = |(span, _): &(Span, _)| words.before(span.start, "tagged, labelled, labeled").is_some();
    mentions::tags(words, scene).iter().any(is_filter)
        && mentions::tags(&Words::new(value), scene).is_empty()
        && !mood::is_order(words)
}
