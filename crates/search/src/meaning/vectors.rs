//! One workspace's vectors in memory, at a byte for each value. A search compares the query with all of them.

use std::ops::{Deref, Range};

use rustc_hash::FxHashMap;
use simsimd::SpatialSimilarity;
use tokio::sync::OwnedMutexGuard;

use super::calibration::{Sense, dot, mean};
use crate::scope::{self, Key};

/// A note that is this much further than the nearest one is noise beside it.
const WIDEST_GAP: f32 = 3.0;
/// Among thousands of passages on one subject, some are near any query by chance. They start this far behind.
const CROWD_HANDICAP: f32 = 2.0;
/// Fewer passages than this are only partly a crowd.
const FULL_CROWD: f32 = 1_000.0;

#[derive(Default)]
pub struct Vectors {
    /// Of the last vectors that it holds.
    pub stamp: i64,
    /// The last change whose deletions it has seen.
    pub change: Option<i64>,
    width: usize,
    /// `width` for each passage, less the model's centre. What all texts share would waste their range.
    values: Vec<i8>,
    passages: Vec<Passage>,
    notes: FxHashMap<Key, Range<u32>>,
    /// How many passages belong to no note any more.
    stale: usize,
    /// The mean passage, and how many there were when it was taken.
    crowd: (Vec<f32>, usize),
}

#[derive(Clone, Copy)]
struct Passage {
    note: Key,
    start: u32,
    /// What one step of its values is worth. Not a number once the passage is stale.
    scale: f32,
    /// How far it lies towards the mean passage: 1 for a typical one, and about 0 for one on another subject.
    typicality: f32,
}

/// How near each passage is to one query.
pub struct Nearness<V = OwnedMutexGuard<Vectors>> {
    vectors: V,
    scores: Vec<f32>,
    least: f32,
    /// The nearness of the mean passage.
    crowd: f32,
}

impl Vectors {
    /// `bytes` are as the store has them.
    pub fn put(&mut self, note: Key, starts: &[i32], bytes: &[u8], centre: &[f32]) {
        self.remove(note);
        self.width = centre.len();
        let first = self.passages.len() as u32;
        for (start, vector) in starts.iter().zip(bytes.as_chunks().0.chunks_exact(self.width)) {
            let centred: Vec<_> =
                vector.iter().zip(centre).map(|(value, centre)| f32::from_le_bytes(*value) - centre).collect();
            let (scale, typicality) = (quantise(&centred, &mut self.values), typicality(&centred, &self.crowd.0));
            self.passages.push(Passage { note, start: *start as u32, scale, typicality });
        }
        self.notes.insert(note, first..self.passages.len() as u32);
    }

    /// Takes the mean passage again, if their number has changed by a tenth.
    pub fn measure_crowd(&mut self) {
        let count = self.passages.len() - self.stale;
        if count.abs_diff(self.crowd.1) * 10 <= self.crowd.1 {
            return;
        }
        let mut mean = vec![0.0; self.width];
        for row in (0..self.passages.len()).filter(|row| !self.passages[*row].scale.is_nan()) {
            mean.iter_mut().zip(self.vector(row)).for_each(|(sum, value)| *sum += value / count as f32);
        }
        for row in 0..self.passages.len() {
            self.passages[row].typicality = typicality(&self.vector(row), &mean);
        }
        self.crowd = (mean, count);
    }

    pub fn remove(&mut self, note: Key) {
        for row in self.notes.remove(&note).unwrap_or_default() {
            self.passages[row as usize].scale = f32::NAN;
            self.stale += 1;
        }
        if self.stale * 4 > self.passages.len() {
            self.compact();
        }
    }

    fn compact(&mut self) {
        let mut kept = 0;
        self.notes.clear();
        for row in 0..self.passages.len() {
            let passage = self.passages[row];
            if !passage.scale.is_nan() {
                self.values.copy_within(row * self.width..(row + 1) * self.width, kept as usize * self.width);
                self.passages[kept as usize] = passage;
                self.notes.entry(passage.note).or_insert(kept..kept).end += 1;
                kept += 1;
            }
        }
        self.passages.truncate(kept as usize);
        self.values.truncate(kept as usize * self.width);
        self.stale = 0;
    }

    /// Of a note's passages, less the centre.
    pub fn mean(&self, note: Key) -> Option<Vec<f32>> {
        Some(mean(&self.rows(note).map(|row| self.vector(row)).collect::<Vec<_>>())).filter(|mean| !mean.is_empty())
    }

    fn vector(&self, row: usize) -> Vec<f32> {
        let values = &self.values[row * self.width..][..self.width];
        values.iter().map(|value| f32::from(*value) * self.passages[row].scale).collect()
    }

    fn rows(&self, note: Key) -> impl Iterator<Item = usize> {
        self.notes.get(&note).cloned().unwrap_or_default().map(|row| row as usize)
    }
}

impl<V: Deref<Target = Vectors>> Nearness<V> {
    pub fn new(vectors: V, sense: &Sense) -> Self {
        let mut query = Vec::new();
        let scale = quantise(&sense.direction, &mut query);
        let score = |(values, passage): (&[i8], &Passage)| {
            i8::dot(&query, values).map_or(f32::NAN, |steps| steps as f32 * scale * passage.scale)
        };
        let scores = vectors.values.chunks_exact(vectors.width.max(1)).zip(&vectors.passages).map(score).collect();
        Self { crowd: dot(&sense.direction, &vectors.crowd.0), vectors, scores, least: sense.least_nearness }
    }

    /// That of its nearest passage. A note that waits for its vectors is taken to be just near enough.
    pub fn of(&self, note: Key) -> f32 {
        self.vectors
            .rows(note)
            .map(|row| self.scores[row])
            .reduce(f32::max)
            .filter(|score| !score.is_nan())
            .unwrap_or(self.least)
    }

    /// Where the note's nearest passage starts.
    pub fn passage(&self, note: Key) -> usize {
        let row = self.vectors.rows(note).max_by(|a, b| self.scores[*a].total_cmp(&self.scores[*b]));
        row.map_or(0, |row| self.vectors.passages[row].start as usize)
    }

    /// Up to `count` of the notes that are near enough, the nearest first.
    pub fn best(&self, count: usize, is_allowed: impl Fn(Key) -> bool) -> Vec<(Key, f32)> {
        self.top(count, is_allowed, |_, score| Some(score).filter(|score| *score >= self.least))
    }

    /// The same, after taking off what a passage owes to being like all the others. This finds the one note on another
    /// subject in a large import.
    pub fn most_distinct(&self, count: usize, is_allowed: impl Fn(Key) -> bool) -> Vec<(Key, f32)> {
        let weight = (self.vectors.crowd.1 as f32 / FULL_CROWD).min(1.0);
        self.top(count, is_allowed, |passage, score| {
            let own = score - weight * passage.typicality * self.crowd;
            (score.max(own) >= self.least).then_some(own - weight * passage.typicality * CROWD_HANDICAP)
        })
    }

    fn top(
        &self,
        count: usize,
        is_allowed: impl Fn(Key) -> bool,
        rate: impl Fn(&Passage, f32) -> Option<f32>,
    ) -> Vec<(Key, f32)> {
        let mut near: Vec<(Key, f32)> = Vec::new();
        for (passage, &score) in self.vectors.passages.iter().zip(&self.scores) {
            let Some(score) = rate(passage, score) else { continue };
            match near.last_mut() {
                Some((note, best)) if *note == passage.note => *best = best.max(score),
                _ if is_allowed(passage.note) => near.push((passage.note, score)),
                _ => {}
            }
        }
        let mut best = scope::best(near, count);
        let least = best.first().map_or(0.0, |(_, nearest)| nearest - WIDEST_GAP);
        best.retain(|(_, score)| *score >= least);
        best
    }
}

fn typicality(vector: &[f32], mean: &[f32]) -> f32 {
    (dot(vector, mean) / dot(mean, mean).max(f32::MIN_POSITIVE)).clamp(0.0, 2.0)
}

/// Appends the values, and returns what one step is worth.
fn quantise(vector: &[f32], values: &mut Vec<i8>) -> f32 {
    let scale = vector.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / f32::from(i8::MAX);
    values.extend(vector.iter().map(|value| (value / scale).round() as i8));
    scale
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    #[test]
    fn after_any_edits_each_note_is_as_near_as_its_exact_vectors_say() {
        let (mut random, mut vectors, mut exact) = (StdRng::seed_from_u64(7), Vectors::default(), BTreeMap::new());
        let sense = Sense { direction: vec![0.6, -0.8, 0.0, 0.0], least_nearness: f32::MIN };
        for _ in 0..500 {
            let (note, count) = (random.random_range(0..20), random.random_range(0..4));
            let values: Vec<f32> = (0..4 * count).map(|_| random.random_range(-1.0..1.0)).collect();
            let bytes: Vec<_> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
            match values.chunks(4).map(|it| 0.6 * (it[0] - 0.5) - 0.8 * it[1]).reduce(f32::max) {
                Some(best) => {
                    (exact.insert(note, best), vectors.put(note, &vec![0; count], &bytes, &[0.5, 0.0, 0.0, 0.0]))
                }
                None => (exact.remove(&note), vectors.remove(note)),
            };
            let nearness = Nearness::new(&vectors, &sense);
            assert!(exact.iter().all(|(note, best)| (nearness.of(*note) - best).abs() < 0.02));
            assert!(nearness.best(20, |_| true).iter().all(|(note, _)| exact.contains_key(note)));
        }
        assert!(vectors.passages.len() < 100);
    }

    #[test]
    fn a_note_on_another_subject_stands_out_from_a_crowd_that_is_nearer_by_chance() {
        let (mut random, mut vectors) = (StdRng::seed_from_u64(7), Vectors::default());
        let mut put =
            |note, values: [f32; 2]| vectors.put(note, &[0], values.map(f32::to_le_bytes).as_flattened(), &[0.0; 2]);
        (1..2_000).for_each(|note| put(note, [1.0, random.random_range(-0.2..0.2)]));
        put(0, [0.0, 0.3]);
        vectors.measure_crowd();
        let nearness = Nearness::new(&vectors, &Sense { direction: vec![3.0, 10.0], least_nearness: 2.5 });
        assert!(nearness.best(20, |_| true).iter().all(|(note, _)| *note != 0));
        assert_eq!(nearness.most_distinct(3, |_| true)[0].0, 0);
    }
}
