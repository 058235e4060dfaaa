//! Where a message names a board, column, person, tag, option or date.

use domain::{Board, BoardRef, PropertyKind};

use super::scene::{Person, Scene};
use crate::language::{Cue, Span, Words, cues, dates::When, is_filler};

/// Says that what follows is where something goes.
pub const TOWARDS: Cue =
    "to, into, onto, as, until, till, til, for, para, pra, pro, ao, como, ate, vers, au, a, pour, comme, en";
const WITHIN: Cue = "in, into, on, from, to, under, column, em, na, no, da, do, de, para, pra, pro, coluna, dans, en, sur, du, vers, colonne";
const SMALL: Cue =
    "the, my, our, be, being, o, os, la, le, l, les, column, coluna, colonne, status, next, this, dia, prio*";
const BOARD: Cue = "board, project, quadro, projeto, tableau, projet";

#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub span: Span,
    pub what: Named,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Named {
    Column(String),
    /// Everybody who goes by that name.
    People(Vec<Person>),
    Me,
    /// With its property's name first.
    Option(String, String),
    Date(When),
}

/// In their order. Of two that overlap, the longer stands.
pub fn find(words: &Words, scene: &Scene, board: &Board) -> Vec<Mention> {
    let dates =
        scene.calendar.find(words).into_iter().map(|when| Mention { span: when.span.clone(), what: Named::Date(when) });
    let me = (0..words.len()).filter_map(|at| words.at(at, cues::MINE)).map(|span| Mention { span, what: Named::Me });
    let mut all: Vec<_> =
        columns(words, board).chain(dates).chain(people(words, scene)).chain(me).chain(options(words, scene)).collect();
    all.sort_by_key(|mention| std::cmp::Reverse(mention.span.len()));
    let mut kept: Vec<Mention> = Vec::new();
    for mention in all {
        if kept.iter().all(|other| other.span.end <= mention.span.start || mention.span.end <= other.span.start) {
            kept.push(mention);
        }
    }
    kept.sort_by_key(|mention| mention.span.start);
    kept
}

/// Takes the name of another board than the one in play.
pub fn take_board<'a>(words: &mut Words, scene: &'a Scene) -> Option<&'a Board> {
    if let Some(span) = words.find("workspace board, main board, quadro principal, tableau principal") {
        words.take(span);
        return scene.boards.iter().find(|board| board.link.id == BoardRef::Workspace);
    }
    let is_meant = |board: &Board, span: &Span| {
        let is_called_one = lead(words, span, BOARD).is_some() || words.at(span.end, BOARD).is_some();
        let is_a_tag_too = scene.tags.iter().any(|tag| tag.eq_ignore_ascii_case(&board.link.title));
        is_called_one
            || (!is_a_tag_too && (lead(words, span, WITHIN).is_some() || lead(words, span, "for, pour").is_some()))
    };
    let named = scene.boards.iter().filter_map(|board| {
        Some((board, words.mentions(&board.link.title).into_iter().find(|span| is_meant(board, span))?))
    });
    let (board, span) = named.max_by_key(|(_, span)| span.len())?;
    words.take(span);
    Some(board)
}

/// Each existing tag that stands in the words.
pub fn tags<'a>(words: &Words, scene: &'a Scene) -> Vec<(Span, &'a String)> {
    scene.tags.iter().flat_map(|tag| words.mentions(tag).into_iter().map(move |span| (span, tag))).collect()
}

/// Whether the words call it a tag.
pub fn is_called_a_tag(words: &Words, span: &Span) -> bool {
    let before =
        words.before(span.start, "as, with, it, como, com, de, comme, avec").map_or(span.start, |link| link.start);
    words.gap(span.start).ends_with('#')
        || words.before(before, cues::TAG).is_some()
        || (words.at(span.end, "tag, label").is_some()
            && words.gap(span.end) == " "
            && words.at(span.end + 1, "it, as").is_none()
            && words.before(span.start, "the, a, an, with").is_some())
}

/// The phrase of the cue that comes before a span, with at most articles between them.
pub fn lead(words: &Words, span: &Span, cue: Cue) -> Option<Span> {
    let mut start = span.start;
    loop {
        match (words.before(start, cue), words.before(start, SMALL)) {
            (None, Some(small)) => start = small.start,
            (found, _) => return found,
        }
    }
}

fn columns<'a>(words: &'a Words, board: &'a Board) -> impl Iterator<Item = Mention> + 'a {
    board.columns.iter().flat_map(move |column| {
        let name = Words::new(&column.name);
        // "To do" and "Today" are everyday words, which name a column only after "in" or the like.
        let is_everyday = name.content().is_empty()
            || name.has("a fazer, por fazer, a faire, today, week, hoje, semana, aujourd, semaine");
        let is_meant = move |span: &Span| {
            let is_the_list = words.at(span.end, "list").is_some();
            let is_put_back = span.end == words.len() && words.has("remets, remettre, repasse, repasser");
            !is_everyday
                || is_put_back
                || words.at(span.end, "column").is_some()
                || (lead(words, span, WITHIN).is_some() && !is_the_list)
        };
        let (whole, core) = (words.mentions(&column.name), name.content().join(" "));
        // "Review" for "In Review", but not "cours" for "En cours".
        let short =
            words.mentions(&core).into_iter().filter(move |span| !is_everyday && lead(words, span, WITHIN).is_some());
        let run_together = words
            .mentions("todo")
            .into_iter()
            .filter(move |span| name.has("to do") && lead(words, span, WITHIN).is_some());
        (whole.into_iter().chain(run_together).filter(is_meant).chain(short))
            .map(|span| Mention { span, what: Named::Column(column.name.clone()) })
    })
}

fn people(words: &Words, scene: &Scene) -> Vec<Mention> {
    let mut found: Vec<Mention> = Vec::new();
    for person in &scene.people {
        let name = Words::new(&person.name);
        let mut forms =
            vec![person.value.clone(), person.name.clone(), name.get(0).to_owned(), format!("{}s", name.get(0))];
        forms.dedup();
        // Somebody may be called Will.
        let is_a_name = |span: &Span| {
            span.len() > 1
                || !is_filler(words.get(span.start))
                || (span.start > 0 && words.written(span.clone()).starts_with(char::is_uppercase))
        };
        for span in forms.iter().flat_map(|form| words.mentions(form)).filter(is_a_name) {
            match found.iter_mut().find(|known| known.span == span) {
                Some(Mention { what: Named::People(people), .. }) if !people.contains(person) => {
                    people.push(person.clone())
                }
                Some(_) => {}
                None => found.push(Mention { span, what: Named::People(vec![person.clone()]) }),
            }
        }
    }
    found
}

fn options(words: &Words, scene: &Scene) -> Vec<Mention> {
    let (priority, assignee) = (scene.priority(), scene.assignee());
    let mut found = Vec::new();
    for property in
        scene.properties.iter().filter(|property| property.kind == PropertyKind::Select && Some(*property) != assignee)
    {
        for option in &property.options {
            let mut spans = words.mentions(option);
            spans.retain(|span| !words.content_in(span.clone()).is_empty());
            // "Haute" for "High", beside the word for priority.
            let level =
                cues::LEVELS.into_iter().find(|level| Some(property) == priority && Words::new(option).has(level));
            spans.extend(level.and_then(|level| words.find(level)).filter(|_| words.has(cues::PRIORITY)));
            found.extend(
                spans
                    .into_iter()
                    .map(|span| Mention { span, what: Named::Option(property.name.clone(), option.clone()) }),
            );
        }
    }
    found
}
