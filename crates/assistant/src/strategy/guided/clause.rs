//! What one clause says by itself, whatever the model made of it.

use domain::NoteId;

use super::{
    changes,
    description::Description,
    intent::{Command, Verb},
    mentions,
    scene::Scene,
    titles::Matcher,
};
use crate::language::{Cue, Span, Words, cues, lengths, mood};

const OF: Cue = "of, for, de, do, da, dos, das, du, d, des";
const ADDS: Cue = "add, create, remind me to, cria, adiciona, me lembr*, ajoute, rajoute, cree, rappelle moi de";
const STARTS: Cue = "start, start on, begin, comeca, comeca a, inicia, inicia a, demarre";
const IS_DUE: Cue = "is due, are due, s due, is now due, vence, vencem";

/// The words of a clause that name cards of the board in play.
pub struct Naming {
    pub span: Span,
    pub notes: Vec<NoteId>,
    /// The title accounts for every word of the span.
    pub is_exact: bool,
    /// The place of the title's verb, in another form, if the clause has little that the title lacks.
    pub verb: Option<usize>,
}

/// Less its values, and the words of an order.
pub fn remainder(words: &Words, scene: &Scene) -> Words {
    let mut rest = words.clone();
    mentions::take_board(&mut rest, scene);
    mentions::find(&rest, scene, &scene.board).into_iter().for_each(|mention| rest.take(mention.span));
    lengths::length(&rest).into_iter().for_each(|(span, _)| rest.take(span));
    for at in (0..words.len()).filter(|at| mentions::is_called_a_tag(words, &(*at..at + 1))) {
        rest.take(at..at + 1);
    }
    for cue in [cues::COMMANDING, cues::PRIORITY, cues::FINISH, cues::START, cues::THOSE] {
        rest.take_all(cue);
    }
    rest
}

/// Whether it holds nothing but values, filters and the words of an order.
pub fn is_bare(words: &Words, scene: &Scene) -> bool {
    let mut rest = remainder(words, scene);
    Description::take_from(&mut rest, scene, false);
    rest.take_all(cues::ASSIGN);
    rest.content().is_empty()
}

pub fn naming(words: &Words, scene: &Scene) -> Option<Naming> {
    let rest = remainder(words, scene);
    let fits = Matcher::default().best(&rest.content(), &scene.cards);
    let fit = fits.first().filter(|fit| !fit.is_only_verb || fit.foreign.is_empty())?;
    let places: Vec<_> = rest.left().filter(|(_, word)| fit.matched.iter().any(|known| known == word)).collect();
    let mut span = places.first()?.0..places.last()?.0 + 1;
    // Its neighbours belong to it, or "the gas bill" would pass for the water bill.
    let is_content = |at: usize| !rest.content_in(at..at + 1).is_empty();
    while span.start > 0 && is_content(span.start - 1) {
        span.start -= 1;
    }
    while let Some(next) = Some(rest.at(span.end, OF).map_or(span.end, |link| link.end)).filter(|at| is_content(*at)) {
        span.end = next + 1;
    }
    let is_explained = |word: &String| !fit.foreign.contains(word) || mood::is_light_verb(word);
    Some(Naming {
        is_exact: rest.content_in(span.clone()).iter().all(is_explained),
        verb: places
            .iter()
            .find(|(_, word)| fit.verb.as_deref() == Some(word))
            .map(|(at, _)| *at)
            .filter(|_| rest.content().iter().all(is_explained)),
        notes: fits.iter().map(|fit| fit.note.id).collect(),
        span,
    })
}

/// The command that the clause spells out in full, if it does. A pronoun leaves its subject empty.
pub fn evident(words: &Words, scene: &Scene) -> Option<Command> {
    if mood::is_denial(words) || mood::is_question(words) || words.has(cues::TAG) || words.has(cues::EVERY_CARD) {
        return None;
    }
    let (named, order) = (naming(words, scene), mood::order_at(words));
    let points = named.is_none() && order.is_some() && is_bare(words, scene);
    let command = |verb, span| Some(Command { subject: words.written(span).to_owned(), ..Command::new(verb, "") });
    if let Some(cue) = order.and_then(|at| words.at(at, ADDS)) {
        return command(Verb::Add, cue.end..words.len()).filter(|_| !points && !words.has(cues::DATE));
    }
    let span = named.as_ref().map(|named| named.span.clone()).or(points.then_some(0..0))?;
    let is_sure = named.as_ref().is_some_and(|named| named.is_exact) && !mood::is_intent(words);
    let verb = named.and_then(|named| named.verb).filter(|_| is_sure && order.is_none());
    let mut around = words.clone();
    around.take(span.clone());
    let ends_with_day = |cue: Span| {
        let dates = scene.calendar.find(words);
        dates.iter().any(|when| when.span.start <= cue.end + 1 && when.span.end == words.len())
    };
    let is_said_due = is_sure && order.is_none() && words.at(span.end, IS_DUE).is_some_and(ends_with_day);
    if is_said_due || changes::names_a_value(&around, scene) {
        command(Verb::Change, span)
    } else if verb.is_some_and(|at| mood::is_report(&words.only(at..at + 1))) && !around.has(cues::START) {
        command(Verb::Done, span)
    } else if verb.is_some_and(|at| words.get(at).ends_with("ndo")) && !around.has(cues::FINISH) {
        command(Verb::Start, span)
    } else if order.is_some_and(|at| around.at(at, cues::DELETE).is_some()) && !around.has(cues::DATE) {
        command(Verb::Delete, span).filter(|_| is_sure && !around.has(cues::PRIORITY))
    } else if is_sure && (around.has(cues::STARTED) || mentions::lead(&around, &span, STARTS).is_some()) {
        command(Verb::Start, span)
    } else {
        command(Verb::Done, span).filter(|_| is_sure && around.has(cues::FINISH))
    }
}
