//! Holds the words that name a card against titles.

use std::collections::HashMap;

use domain::NoteSummary;

use crate::language::{Forms, Words};

/// How a note fits the words that were said.
#[derive(Clone, Debug)]
pub struct Fit<'a> {
    pub note: &'a NoteSummary,
    /// Those of the words that its title has.
    pub matched: Vec<String>,
    /// Those that neither its title, its tags nor its first lines have.
    pub foreign: Vec<String>,
    /// How many of the title's words were not said.
    pub unsaid: usize,
    /// The title's first word, if it was said in another form: "paid" for "Pay the rent".
    pub verb: Option<String>,
    /// Only the first word of a longer title was said, and that is mostly a verb that many titles share.
    pub is_only_verb: bool,
}

/// Remembers the pairs of words that it has compared, since a large board repeats them.
#[derive(Default)]
pub struct Matcher {
    forms: Forms,
    known: HashMap<(String, String), bool>,
}

impl Matcher {
    /// Of the notes whose titles have any of the words, those that have the most.
    pub fn best<'a>(&mut self, said: &[String], notes: impl IntoIterator<Item = &'a NoteSummary>) -> Vec<Fit<'a>> {
        let mut fits: Vec<_> = notes.into_iter().filter_map(|note| self.fit(said, note)).collect();
        let score = |fit: &Fit| {
            (fit.matched.len(), !fit.is_only_verb || fit.foreign.is_empty(), usize::MAX - fit.foreign.len())
        };
        let best = fits.iter().map(score).max();
        fits.retain(|fit| Some(score(fit)) == best);
        fits
    }

    /// How many of the words its title, tags or first lines have.
    pub fn count_about(&mut self, said: &[String], note: &NoteSummary) -> usize {
        let all = [Words::new(&note.title).content(), surroundings(note)].concat();
        self.count(said, &all)
    }

    pub fn count(&mut self, said: &[String], written: &[String]) -> usize {
        said.iter().filter(|word| self.is_among(word, written)).count()
    }

    pub fn is_among(&mut self, said: &str, written: &[String]) -> bool {
        written.iter().any(|other| {
            *self.known.entry((said.to_owned(), other.clone())).or_insert_with(|| self.forms.same(said, other))
        })
    }

    fn fit<'a>(&mut self, said: &[String], note: &'a NoteSummary) -> Option<Fit<'a>> {
        let title = Words::new(&note.title).content();
        let (matched, mut foreign): (Vec<_>, Vec<_>) = said.iter().cloned().partition(|word| {
            self.is_among(word, &title) || title.windows(2).any(|pair| word.strip_prefix(&pair[0]) == Some(&pair[1]))
        });
        let is_number = |word: &String| word.contains(|c: char| c.is_ascii_digit());
        // "Invoice 12" is not "Invoice 13".
        let has_other_number =
            foreign.iter().any(is_number) && title.iter().any(|word| is_number(word) && !matched.contains(word));
        if matched.is_empty() || has_other_number {
            return None;
        }
        let around = surroundings(note);
        foreign.retain(|word| !self.is_among(word, &around));
        let is_said: Vec<_> = title
            .iter()
            .map(|word| matched.iter().any(|said| self.is_among(said, std::slice::from_ref(word))))
            .collect();
        let verb = matched.iter().find(|word| **word != title[0] && self.is_among(word, &title[..1])).cloned();
        let unsaid = is_said.iter().filter(|said| !**said).count();
        Some(Fit {
            note,
            matched,
            foreign,
            unsaid,
            verb,
            is_only_verb: title.len() > 1 && is_said[0] && unsaid == title.len() - 1,
        })
    }
}

fn surroundings(note: &NoteSummary) -> Vec<String> {
    let texts = note.tags.iter().map(|tag| &tag.name).chain([&note.excerpt]);
    texts.flat_map(|text| Words::new(text).content()).collect()
}
