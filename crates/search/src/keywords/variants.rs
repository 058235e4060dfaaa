//! The words in the index that a typed word may stand for.

use std::collections::BTreeSet;

use tantivy::{Result, Searcher};

use super::index::WORDS;

const SHORTEST_PREFIX: usize = 2;
/// Among shorter words, one letter off is mostly another word.
const SHORTEST_WITH_TYPO: usize = 4;
/// From this length on, a mistyped word may also lack an ending of up to three letters.
const SHORTEST_WITH_TYPO_AND_ENDING: usize = 6;
const MOST_VARIANTS: usize = 60;

/// The shortest words that begin so.
pub fn completions(searcher: &Searcher, word: &str) -> Result<Vec<String>> {
    if word.chars().count() < SHORTEST_PREFIX {
        return Ok(Vec::new());
    }
    beginning(searcher, word, |other| other != word)
}

/// Words with one letter more, fewer or different, or two swapped. The first letter is taken to be right.
pub fn corrections(searcher: &Searcher, word: &str) -> Result<Vec<String>> {
    if word.chars().count() < SHORTEST_WITH_TYPO || !word.chars().all(char::is_alphabetic) {
        return Ok(Vec::new());
    }
    let is_one_off = |other: &str| strsim::osa_distance(word, other) == 1;
    let is_near = |other: &str| {
        let has_ending = word.len() >= SHORTEST_WITH_TYPO_AND_ENDING && other.len() > word.len();
        other.len().abs_diff(word.len()) <= 3
            && (is_one_off(other) || (has_ending && other.get(..word.len()).is_some_and(is_one_off)))
    };
    beginning(searcher, &word[..word.ceil_char_boundary(1)], is_near)
}

fn beginning(searcher: &Searcher, start: &str, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    let mut found = BTreeSet::new();
    for segment in searcher.segment_readers() {
        let index = segment.inverted_index(WORDS)?;
        // No UTF-8 has this byte.
        let mut terms = index.terms().range().ge(start).lt([start.as_bytes(), &[0xff]].concat()).into_stream()?;
        while let Some((term, _)) = terms.next() {
            found.extend(
                str::from_utf8(term).ok().filter(|word| is_wanted(word)).map(|word| (word.len(), word.to_owned())),
            );
        }
    }
    Ok(found.into_iter().take(MOST_VARIANTS).map(|(_, word)| word).collect())
}
