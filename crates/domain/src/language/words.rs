//! A text as folded words, in which phrases are found and then taken, so that each word means one thing.

use std::ops::Range;

use super::is_filler;

/// Phrases between commas, in lower case and without accents or punctuation. A word that ends in `*` is a beginning.
pub type Cue = &'static str;
/// Of words.
pub type Span = Range<usize>;

const JOINS: Cue = "and, then, but, so, because, e, mas, entao, porque, et, puis, ensuite, donc, parce";

#[derive(Clone)]
pub struct Words {
    text: String,
    words: Vec<Word>,
    fold: fn(&str) -> String,
}

#[derive(Clone)]
struct Word {
    folded: String,
    bytes: Range<usize>,
    taken: bool,
}

impl Words {
    #[cfg(feature = "server")]
    pub fn new(written: &str) -> Self {
        Self::folded_with(&crate::text::composed(written), crate::text::fold)
    }

    /// `fold` takes out case and accents. A browser has its own tables for that.
    pub fn folded_with(written: &str, fold: fn(&str) -> String) -> Self {
        let text = written.to_owned();
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(|word| {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            Word { folded: fold(word), bytes: start..start + word.len(), taken: false }
        });
        Self { words: words.collect(), text, fold }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Where these words are in the text.
    pub fn bytes(&self, span: Span) -> Range<usize> {
        self.words[span.start].bytes.start..self.words[span.end - 1].bytes.end
    }

    /// Empty if it is taken, or past the end.
    pub fn get(&self, at: usize) -> &str {
        self.words.get(at).filter(|word| !word.taken).map_or("", |word| &word.folded)
    }

    /// Those that are not taken.
    pub fn left(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..self.len()).map(|at| (at, self.get(at))).filter(|(_, word)| !word.is_empty())
    }

    /// Those that are not taken, and say something of a subject.
    pub fn content(&self) -> Vec<String> {
        self.content_in(0..self.len())
    }

    pub fn content_in(&self, span: Span) -> Vec<String> {
        span.map(|at| self.get(at)).filter(|word| !word.is_empty() && !is_filler(word)).map(str::to_owned).collect()
    }

    /// As it was written, from its first word to its last.
    pub fn written(&self, span: Span) -> &str {
        if span.is_empty() { "" } else { &self.text[self.bytes(span)] }
    }

    /// The spaces and punctuation before a word, or with the number of words, after the last.
    pub fn gap(&self, before: usize) -> &str {
        let start = before.checked_sub(1).and_then(|at| self.words.get(at)).map_or(0, |word| word.bytes.end);
        self.text
            .get(start..self.words.get(before).map_or(self.text.len(), |word| word.bytes.start))
            .unwrap_or_default()
    }

    /// With the punctuation that follows it.
    pub fn part(&self, span: Span) -> String {
        let opening = self.gap(span.start).rsplit(' ').next().unwrap_or_default();
        format!("{opening}{}{}", self.written(span.clone()), self.gap(span.end)).trim().to_owned()
    }

    /// Its stretches between punctuation and words such as "and". A quotation is never divided.
    pub fn clauses(&self) -> Vec<Span> {
        let quoted = self.quoted().unwrap_or_default();
        let begins = |at: &usize| {
            let gap = self.gap(*at);
            let is_stop = gap.contains([',', '.', ';', '?', '!', '+', '&', '-', '–', '—']) && gap.ends_with(' ');
            let is_join = self.at(*at, JOINS).is_some() && self.written(*at..at + 1) != "é" && !gap.contains('-');
            *at == 0 || ((is_stop || is_join || gap.contains('\n')) && !(quoted.start + 1..quoted.end).contains(at))
        };
        let mut starts: Vec<_> = (0..self.len()).filter(begins).collect();
        // "And then" begins one.
        starts.dedup_by(|next, start| {
            (*start..*next).all(|at| self.at(at, JOINS).is_some() || self.at(at, "oh, ah, ok").is_some())
        });
        starts.iter().zip(starts.iter().skip(1).copied().chain([self.len()])).map(|(start, end)| *start..end).collect()
    }

    /// Each clause by itself.
    pub fn parts(&self) -> Vec<Self> {
        self.clauses().into_iter().map(|span| Self::folded_with(&self.part(span), self.fold)).collect()
    }

    /// The first words that stand between quotation marks.
    pub fn quoted(&self) -> Option<Span> {
        let opens = |at: &usize| self.gap(*at).contains(['"', '“', '«']) || (self.gap(*at).ends_with(" '") && *at > 0);
        let start = (0..self.len()).find(opens)?;
        let closes = |at: &usize| {
            self.gap(*at).contains(['"', '”', '»'])
                || (self.gap(*at).starts_with('\'') && (self.gap(*at) != "'" || *at == self.len()))
        };
        Some(start..(start + 1..=self.len()).find(closes)?)
    }

    /// The longest phrase of the cue that begins at this word.
    pub fn at(&self, start: usize, cue: Cue) -> Option<Span> {
        let first = self.get(start);
        let fits =
            |wanted: &str, word: &str| wanted.strip_suffix('*').map_or(wanted == word, |stem| word.starts_with(stem));
        let phrases = cue.split(", ").filter(|phrase| phrase.as_bytes().first() == first.as_bytes().first());
        let found =
            phrases.filter(|phrase| phrase.split(' ').zip(start..).all(|(wanted, at)| fits(wanted, self.get(at))));
        found.map(|phrase| start..start + phrase.split(' ').count()).max_by_key(Span::len)
    }

    /// The longest phrase of the cue that ends just before this word.
    pub fn before(&self, end: usize, cue: Cue) -> Option<Span> {
        (end.saturating_sub(5)..end).find_map(|start| self.at(start, cue).filter(|span| span.end == end))
    }

    pub fn find(&self, cue: Cue) -> Option<Span> {
        (0..self.len()).find_map(|start| self.at(start, cue))
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.find(cue).is_some()
    }

    /// Each place that has the words of `name` in a row.
    pub fn mentions(&self, name: &str) -> Vec<Span> {
        let name = Self::folded_with(name, self.fold);
        let is_here = |start: &usize| name.left().all(|(at, word)| self.get(start + at) == word);
        (0..self.len()).filter(|_| !name.is_empty()).filter(is_here).map(|start| start..start + name.len()).collect()
    }

    pub fn take(&mut self, span: Span) {
        self.words.iter_mut().take(span.end).skip(span.start).for_each(|word| word.taken = true);
    }

    pub fn take_bytes(&mut self, bytes: Range<usize>) {
        self.words.iter_mut().filter(|word| bytes.contains(&word.bytes.start)).for_each(|word| word.taken = true);
    }

    /// Takes every phrase of the cue, and says whether there was one.
    pub fn take_all(&mut self, cue: Cue) -> bool {
        let mut found = false;
        while let Some(span) = self.find(cue) {
            self.take(span);
            found = true;
        }
        found
    }

    /// With all but this span taken.
    pub fn only(&self, span: Span) -> Self {
        let mut only = self.clone();
        only.take(0..span.start);
        only.take(span.end..self.len());
        only
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_found_whatever_its_case_and_accents_and_only_once() {
        let mut words = Words::new("C'est DÉJÀ terminé, non ?");
        assert_eq!(words.find("fini, deja termin*"), Some(2..4));
        assert_eq!((words.written(2..4), words.gap(4), words.part(4..5).as_str()), ("DÉJÀ terminé", ", ", "non ?"));
        assert!(words.take_all("termin*") && !words.has("deja termin*"));
        assert_eq!(words.mentions("✅ Déjà"), vec![2..3]);
    }
}
