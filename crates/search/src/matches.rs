//! What a search found: words and meaning put together, and read a page at a time.

use std::collections::HashSet;

use domain::{Hit, NoteId, NoteSummary, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use store::{Actor, Store};

use crate::{
    blocking,
    keywords::{EVERY_WORD_SCORE, Marker, Ranking},
    meaning::Nearness,
    scope::{self, Key, Scope},
};

/// What one unit of nearness adds to a score by words, in which having each word once is 1.
const MEANING_WEIGHT: f32 = 0.12;
/// Of the nearest notes, this many are found whatever their words.
const MOST_BY_MEANING: usize = 20;
const MOST_IF_ONLY_BY_MEANING: usize = 50;
/// The most distinct note by meaning is among this many first results, unless notes with every word fill those.
const FIRST_FEW: usize = 3;
/// If no score by words reaches this, the matches are of only a few words. Then two such notes are, as they are
/// beside corrected words.
const WEAK_SCORE: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Hybrid,
    Keyword,
    Semantic,
}

/// The notes that a query found, of those that a reader may see and that pass a filter.
pub struct Matches {
    /// The one that was really used.
    pub mode: Mode,
    /// In no order.
    scored: Vec<(Key, f32)>,
    /// Those that the words did not find, with where the nearest passage starts.
    by_meaning: FxHashMap<Key, usize>,
    query: String,
    stems: HashSet<String>,
}

impl Matches {
    pub(crate) fn by_words(query: String, Ranking { notes, stems, .. }: Ranking) -> Self {
        Self { mode: Mode::Keyword, scored: notes, by_meaning: FxHashMap::default(), query, stems }
    }

    pub(crate) fn fused(query: String, ranking: Ranking, mode: Mode, nearness: &Nearness, scope: &Scope) -> Self {
        let Ranking { mut notes, stems, excluded, is_closed, is_corrected } = ranking;
        let with_phrases = is_closed.then(|| notes.iter().map(|(key, _)| *key).collect::<HashSet<_>>());
        let is_allowed = |key| {
            scope.has(key) && !excluded.contains(&key) && with_phrases.as_ref().is_none_or(|them| them.contains(&key))
        };
        let most = if mode == Mode::Semantic { MOST_IF_ONLY_BY_MEANING } else { MOST_BY_MEANING };
        let by_words: FxHashSet<_> = notes.iter().map(|(key, _)| *key).collect();
        let places = if is_corrected || notes.iter().all(|(_, score)| *score < WEAK_SCORE) { 2 } else { 1 };
        let distinct = nearness.most_distinct(FIRST_FEW.saturating_sub(notes.len()).max(places), is_allowed);
        let distinct: Vec<_> = distinct.into_iter().map(|(key, _)| key).collect();
        let others =
            nearness.best(most, is_allowed).into_iter().map(|(key, _)| key).filter(|key| !distinct.contains(key));
        let nearest: Vec<_> = distinct.iter().copied().chain(others).take(most).collect();
        let added = || nearest.iter().copied().filter(|key| !by_words.contains(key));
        let by_meaning = added().map(|key| (key, nearness.passage(key))).collect();
        if mode == Mode::Semantic {
            notes = nearest.iter().map(|key| (*key, 0.0)).collect();
        } else {
            notes.extend(added().map(|key| (key, 0.0)));
        }
        notes.iter_mut().for_each(|(key, score)| *score += MEANING_WEIGHT * nearness.of(*key));
        lift(&mut notes, &distinct, if is_corrected { f32::MAX } else { EVERY_WORD_SCORE });
        Self { mode, scored: notes, by_meaning, query, stems }
    }

    pub fn total(&self) -> usize {
        self.scored.len()
    }

    /// In no order.
    pub fn notes(&self) -> Vec<NoteId> {
        self.scored.iter().map(|(key, _)| NoteId::from_number(*key)).collect()
    }

    /// Up to `limit` of them, after the best `skipped`.
    pub async fn page(&self, store: &Store, actor: &Actor, skipped: usize, limit: usize) -> Result<Vec<NoteSummary>> {
        let best = scope::best(self.scored.clone(), skipped.saturating_add(limit)).into_iter().skip(skipped);
        store.summaries(actor, &best.map(|(key, _)| NoteId::from_number(key)).collect::<Vec<_>>()).await
    }

    /// Why each of these was found, in the same order.
    pub async fn hits(&self, store: &Store, actor: &Actor, notes: &[NoteSummary]) -> Result<Vec<Hit>> {
        let ids: Vec<_> = notes.iter().map(|note| note.id).collect();
        let texts = store.texts_to_index(actor.workspace, &ids).await?;
        let (query, stems, by_meaning) = (self.query.clone(), self.stems.clone(), self.by_meaning.clone());
        blocking(move || {
            let mut marker = Marker::new(&query, &stems);
            let mut hit = |id: &NoteId| {
                let text = texts.iter().find(|text| text.id == *id)?;
                Some(match by_meaning.get(&id.to_number()) {
                    Some(start) => Marker::hit_by_meaning(&text.title, &text.body, *start),
                    None => marker.hit(&text.title, &text.body, &text.values),
                })
            };
            Ok(ids.iter().map(|id| hit(id).unwrap_or_default()).collect())
        })
        .await
    }
}

/// Raises these notes just enough to be among the first few, where many weak matches would bury them. A note that scores
/// `ceiling` is not passed.
fn lift(scored: &mut [(Key, f32)], notes: &[Key], ceiling: f32) {
    let others = scope::best(scored.iter().copied().filter(|(key, _)| !notes.contains(key)).collect(), FIRST_FEW);
    let (ahead, behind) = others.split_at(others.len().min(FIRST_FEW - notes.len()));
    let Some(&(_, bar)) = behind.first().filter(|(_, bar)| *bar < ceiling) else { return };
    for (key, score) in scored {
        if notes.contains(key) {
            *score = score.max(bar.next_up());
        } else if ahead.iter().any(|(other, _)| other == key) {
            // It stays ahead even if it tied with the bar.
            *score = score.max(bar.next_up().next_up());
        }
    }
}
