//! Which words of a clause are the title of a new card.

use crate::language::{Cue, Span, Words, cues};

/// What may stand between the order and the title.
const INTRODUCTION: Cue = "a, an, new, card, task, reminder, event, item, called, named, titled, to, me, remind, about, that, i, need, my, um, uma, novo, nova, cartao, tarefa, lembrete, \
chamad*, de, pra, para, un, une, nouvelle, nouveau, carte, tache, rappel, appelee, intitulee, pour, d, add, create, cria, criar, adiciona, ajoute, cree";
/// Between a title and a detail, they belong to neither.
const LINKS: Cue = "on, at, by, for, to, in, into, due, and, it, s, is, with, the, as, assign*, tag*, label*, prio*, deadline, column, backlog, list, my, give, make, set, put, \
na, no, em, pra, para, pro, ate, com, e, a, o, prazo, etiqueta, coluna, vence*, atribu*, le, la, pour, dans, en, avec, et, au, echeance, etiquette, colonne, attribu*";

/// The model's words for it, and those that follow in the same breath, since a small model often stops short.
pub fn title(words: &Words, span: Span, is_quoted: bool) -> String {
    let is_break =
        |at: &usize| words.gap(*at).contains([',', '.', ';', '?', '!', '\n', '(']) && words.gap(*at).len() > 1;
    let stop = |at: &usize| {
        is_break(at) || words.at(*at, "and assign*, and tag*, and give, and make, and put, and set, because, so, please, porque, por favor, parce, stp, svp").is_some()
    };
    let reach = (span.end..words.len()).find(stop).unwrap_or(words.len());
    let says_something = |at: &usize| {
        !words.content_in(*at..at + 1).is_empty()
            && words.at(*at, LINKS).is_none()
            && words.at(*at, cues::COMMANDING).is_none()
    };
    let end = (span.end..reach).rfind(says_something).filter(|_| !is_quoted).map_or(span.end, |last| last + 1);
    let places: Vec<_> = (span.start..end).collect();
    let runs = places.split(|at| words.get(*at).is_empty()).filter_map(|run| {
        let is_last = run.last().is_some_and(|last| last + 1 == end);
        let length = if is_last { run.len() } else { run.iter().rposition(|at| words.at(*at, LINKS).is_none())? + 1 };
        Some(words.written(*run.first()?..run[0] + length))
    });
    let mut title = runs.collect::<Vec<_>>().join(" ");
    title.extend(words.gap(end).chars().take_while(|c| matches!(c, ')' | '%' | '+' | '€')));
    let mut letters = title.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

pub fn without_introduction(words: &Words, span: Span) -> Span {
    // Only up to a noun for a card: "Add login page" can be a title too.
    let run = span.clone().take_while(|at| words.at(*at, INTRODUCTION).is_some());
    let last_noun = run
        .filter(|at| {
            words.at(*at, cues::CARD).is_some()
                || words.at(*at, "called, named, titled, chamad*, appelee, remind, me, to").is_some()
        })
        .last();
    let start = last_noun.map_or(span.start, |at| at + 1);
    if start == 0 && words.at(0, "add, stick, pop, adiciona, bota, anota, ajoute, rajoute").is_some() {
        1..span.end.max(1)
    } else {
        start..span.end
    }
}

/// A small model often leaves out the verb of "I need to cancel the gym".
pub fn from_lead_in(words: &Words, span: Span) -> Span {
    let is_lead_in = |at: &usize| {
        words.before(*at, cues::MUST).or_else(|| words.before(*at, "called, named, titled")).is_some()
            || words.gap(*at).contains(": ")
    };
    let clause = words.clauses().into_iter().find(|clause| clause.contains(&span.start)).unwrap_or_default();
    let inside = (span.start..span.end).find(|at| words.before(*at, cues::MUST).is_some());
    inside.or_else(|| (clause.start..=span.start).rfind(is_lead_in)).unwrap_or(span.start)..span.end
}

/// "Renew it" says little a week later, so it keeps the remark that came before it.
pub fn with_antecedent(title: String, words: &Words, span: &Span) -> String {
    let own = Words::new(&title);
    let points = own.content().len() == 1
        && (words.at(span.start + 1, "it, them, that").is_some() || own.has("it, them, lo, los"));
    match words
        .clauses()
        .into_iter()
        .rfind(|clause| clause.end <= span.start)
        .filter(|clause| points && !words.content_in(clause.clone()).is_empty())
    {
        Some(remark) => format!("{title} ({})", words.written(remark)),
        None => title,
    }
}
