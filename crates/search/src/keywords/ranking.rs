//! Scores every note that a query matches: the very title first, then titles that have every word, then the rest by BM25.
//!
//! Each term's postings are added into an array in turn. For a long question that is several times quicker than a tree
//! of Tantivy's queries, and it gives the exact total.

use std::collections::{BTreeMap, HashSet};

use domain::text;
use rustc_hash::FxHashSet;
use tantivy::{
    Result, Searcher, SegmentReader, Term,
    query::{EnableScoring, PhraseQuery, Query, TermQuery, Weight},
    schema::{Field, IndexRecordOption},
};

use super::{
    fillers::is_filler,
    index::{LITERALS, TEXT_STEMS, TITLE_STEMS, WHOLE_TITLE, WORDS},
    stems::Stems,
    syntax::{self, Part},
    variants, words,
};
use crate::scope::{Key, Scope};

/// Each is above any sum of the scores below it. BM25 is scaled so that an average note with each word once gets 1.
const WHOLE_TITLE_SCORE: f32 = 1_000.0;
const LITERAL_SCORE: f32 = 100.0;
const EVERY_WORD_IN_TITLE_SCORE: f32 = 10.0;
/// Puts what a person typed, finished or not, above what is found only by meaning.
pub const EVERY_WORD_SCORE: f32 = 4.0;
/// The title counts as part of the text too.
const TITLE_WEIGHT: f32 = 0.25;
/// Of a completion or a correction, beside the word as typed.
const VARIANT_WEIGHT: f32 = 0.3;

/// How freely a query is read.
#[derive(Clone, Copy)]
pub struct Reading {
    pub needs_every_word: bool,
    /// Any word may be unfinished or mistyped. Otherwise only the last may be unfinished.
    pub forgives: bool,
}

#[derive(Default)]
pub struct Ranking {
    /// In no order.
    pub notes: Vec<(Key, f32)>,
    /// A word with one of these stems is one that was looked for.
    pub stems: HashSet<String>,
    /// They have something that the query excludes.
    pub excluded: FxHashSet<Key>,
    /// A phrase is asked for, so no other note will do.
    pub is_closed: bool,
    /// Nothing matched as typed, so these match other words.
    pub is_corrected: bool,
}

/// The stems that one word of the query stands for, each with its weight.
type Forms = BTreeMap<String, f32>;

/// With what a match is worth.
type Scored = (Box<dyn Weight>, f32);

/// A query's parts, ready to run on each segment.
struct Plan {
    reading: Reading,
    /// For each word, its forms in the text and in the title.
    words: Vec<[Vec<Scored>; 2]>,
    literals: Vec<Box<dyn Weight>>,
    whole_literal: Box<dyn Weight>,
    /// A note with the very title is found, whatever else the query could be read to mean.
    whole_title: Box<dyn Weight>,
    phrases: Vec<Box<dyn Weight>>,
    exclusions: Vec<Box<dyn Weight>>,
    /// What an average note with each word once scores.
    par: f32,
}

pub fn rank(searcher: &Searcher, query: &str, reading: Reading, scope: &Scope) -> Result<Ranking> {
    let parts = syntax::parts(query);
    let wanted = forms(searcher, &parts, reading)?;
    let plan = Plan::new(searcher, query, &parts, &wanted, reading)?;
    let mut ranking = Ranking {
        stems: wanted.into_iter().flat_map(Forms::into_keys).collect(),
        is_closed: !plan.phrases.is_empty(),
        is_corrected: reading.forgives,
        ..Ranking::default()
    };
    searcher.segment_readers().iter().try_for_each(|segment| plan.run(segment, scope, &mut ranking))?;
    Ok(ranking)
}

/// For each distinct word that is asked for.
fn forms(searcher: &Searcher, parts: &[Part], reading: Reading) -> Result<Vec<Forms>> {
    let (mut wanted, mut stems) = (BTreeMap::new(), Stems::default());
    let says_something = |part: &Part| matches!(*part, Part::Plain(chunk) if words::of(chunk).any(|(range, _)| !is_filler(&chunk[range])));
    // Where one word is enough, it must not be "the".
    let skips_fillers = !reading.needs_every_word && parts.iter().any(says_something);
    for (place, part) in parts.iter().enumerate() {
        let (Part::Plain(chunk) | Part::Phrase(chunk)) = *part else { continue };
        for (range, word) in words::of(chunk) {
            let is_plain = matches!(part, Part::Plain(_));
            if skips_fillers && is_plain && is_filler(&chunk[range.clone()]) {
                continue;
            }
            let is_being_typed = place + 1 == parts.len() && range.end == chunk.len();
            let mut others = Vec::new();
            if is_plain && (reading.forgives || is_being_typed) {
                others.extend(variants::completions(searcher, &word)?);
            }
            if is_plain && reading.forgives {
                others.extend(variants::corrections(searcher, &word)?);
            }
            let weighted = others.iter().map(|other| (other.as_str(), VARIANT_WEIGHT)).chain([(&chunk[range], 1.0)]);
            let forms =
                weighted.flat_map(|(form, weight)| stems.of(form).to_vec().into_iter().map(move |stem| (stem, weight)));
            wanted.insert(word, forms.collect());
        }
    }
    Ok(wanted.into_values().collect())
}

impl Plan {
    fn new(searcher: &Searcher, query: &str, parts: &[Part], wanted: &[Forms], reading: Reading) -> Result<Self> {
        let scoring = EnableScoring::enabled_from_searcher(searcher);
        let term = |field, text: &str| {
            TermQuery::new(Term::from_field_text(field, text), IndexRecordOption::WithFreqs).weight(scoring)
        };
        let phrase = |chunk| match &words::of(chunk).map(|(_, word)| word).collect::<Vec<_>>()[..] {
            [word] => term(WORDS, word),
            several => PhraseQuery::new(several.iter().map(|word| Term::from_field_text(WORDS, word)).collect())
                .weight(scoring),
        };
        let each_form = |field: Field, forms: &Forms| -> Result<Vec<_>> {
            forms.iter().map(|(stem, weight)| Ok((term(field, stem)?, *weight))).collect()
        };
        let whole = text::fold(&text::one_line(query));
        let mut plan = Self {
            reading,
            words: Vec::new(),
            literals: words::literals(query).map(|literal| term(LITERALS, &literal)).collect::<Result<_>>()?,
            whole_literal: term(LITERALS, &whole)?,
            whole_title: term(WHOLE_TITLE, &whole)?,
            phrases: Vec::new(),
            exclusions: Vec::new(),
            par: 0.0,
        };
        for forms in wanted {
            plan.words.push([each_form(TEXT_STEMS, forms)?, each_form(TITLE_STEMS, forms)?]);
            plan.par += rarity(searcher, forms)?;
        }
        for part in parts {
            match *part {
                Part::Phrase(chunk) => plan.phrases.push(phrase(chunk)?),
                Part::Excluded(chunk) => plan.exclusions.push(phrase(chunk)?),
                Part::Plain(_) => {}
            }
        }
        Ok(plan)
    }

    fn run(&self, segment: &SegmentReader, scope: &Scope, ranking: &mut Ranking) -> Result<()> {
        let size = segment.max_doc() as usize;
        let (mut scores, mut best) = (vec![0.0_f32; size], vec![0.0_f32; size]);
        // How many of the words each note has in its text and in its title, and how many of the phrases.
        let (mut counts, mut phrases) = ([vec![0_u32; size], vec![0; size]], vec![0; size]);
        for word in &self.words {
            for ((forms, counts), share) in word.iter().zip(&mut counts).zip([1.0, TITLE_WEIGHT]) {
                for (form, weight) in forms {
                    form.for_each(segment, &mut |note, score| {
                        best[note as usize] = best[note as usize].max(score * weight)
                    })?;
                }
                for ((score, count), best) in scores.iter_mut().zip(counts).zip(&mut best) {
                    (*score, *count, *best) = (*score + *best * share / self.par, *count + u32::from(*best > 0.0), 0.0);
                }
            }
        }
        for literal in &self.literals {
            literal.for_each(segment, &mut |note, score| scores[note as usize] += score * VARIANT_WEIGHT / self.par)?;
        }
        let mut titled = FxHashSet::default();
        self.whole_literal.for_each(segment, &mut |note, _| scores[note as usize] += LITERAL_SCORE)?;
        self.whole_title.for_each(segment, &mut |note, _| {
            scores[note as usize] += WHOLE_TITLE_SCORE;
            titled.insert(note);
        })?;
        for phrase in &self.phrases {
            phrase.for_each(segment, &mut |note, _| phrases[note as usize] += 1)?;
        }
        let mut keys = vec![0; size];
        segment.fast_fields().u64("id")?.values.get_range(0, &mut keys);
        for exclusion in &self.exclusions {
            exclusion.for_each(segment, &mut |note, _| {
                let is_excluded = !segment.is_deleted(note) && !titled.contains(&note);
                ranking.excluded.extend(is_excluded.then(|| keys[note as usize]));
            })?;
        }

        let (all, Reading { needs_every_word, forgives }) = (self.words.len() as u32, self.reading);
        let needed = if needs_every_word { all.max(1) } else { 1 };
        let base = if needs_every_word && !forgives { EVERY_WORD_SCORE } else { 0.0 };
        let found = (0..size).filter(|&note| {
            let matches = counts[0][note] >= needed && phrases[note] == self.phrases.len();
            (matches || (scores[note] >= WHOLE_TITLE_SCORE && titled.contains(&(note as u32))))
                && !segment.is_deleted(note as u32)
                && scope.has(keys[note])
                && !ranking.excluded.contains(&keys[note])
        });
        let bonus = |note: usize| if counts[1][note] == all { base + EVERY_WORD_IN_TITLE_SCORE } else { base };
        ranking.notes.extend(found.map(|note| (keys[note], scores[note] + bonus(note))));
        Ok(())
    }
}

/// BM25's inverse document frequency of a word as it was typed.
fn rarity(searcher: &Searcher, forms: &Forms) -> Result<f32> {
    let mut notes = 0;
    for (stem, _) in forms.iter().filter(|(_, weight)| **weight > VARIANT_WEIGHT) {
        notes = notes.max(searcher.doc_freq(&Term::from_field_text(TEXT_STEMS, stem))?);
    }
    let all: u32 = searcher.segment_readers().iter().map(SegmentReader::max_doc).sum();
    Ok(((all as f32 + 1.0) / (notes as f32 + 0.5)).ln())
}
