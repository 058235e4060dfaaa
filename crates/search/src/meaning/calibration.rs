//! What "near" means for a model.
//!
//! A cosine of 0.8 is a match for one model and noise for another, so each is measured on fixed texts when it starts.
//! Nearness then counts standard deviations above an unrelated text.

use anyhow::{Result, ensure};
use embedder::{Embedder, Role};

const UNRELATED: &str = include_str!("unrelated.txt");
const GIBBERISH: &str = include_str!("gibberish.txt");
const WORDS: &str = include_str!("words.txt");

/// Below this, a note is not found by meaning alone.
const LEAST_NEARNESS: f32 = 2.5;
/// Two notes are alike in many ways besides their subject.
const LEAST_RELATED: f32 = 4.5;

pub struct Calibration {
    /// The mean of the unrelated texts.
    pub centre: Vec<f32>,
    /// The direction that all short queries share. Left in, it ranks any short note above a long one that fits.
    shortness: Vec<f32>,
    /// How much the unrelated texts differ in their likeness to a query.
    deviation: f32,
    gibberish: Vec<Vec<f32>>,
}

/// What is looked for. The default finds nothing.
#[derive(Default)]
pub struct Sense {
    /// Its product with a vector, less the centre, is that vector's nearness.
    pub direction: Vec<f32>,
    pub least_nearness: f32,
}

impl Calibration {
    pub async fn take(embedder: &Embedder) -> Result<Self> {
        let embed = |texts: &str, role| embedder.embed(texts.lines().map(str::to_owned).collect(), role);
        let (unrelated, gibberish) = (embed(UNRELATED, Role::Passage).await?, embed(GIBBERISH, Role::Passage).await?);
        let mut words = Vec::new();
        // One at a time, as each must be within a query's time limit.
        for word in WORDS.lines() {
            words.extend(embed(word, Role::Query).await?);
        }
        let centre = mean(&unrelated);
        ensure!(
            unrelated.iter().chain(&gibberish).chain(&words).all(|it| it.len() == centre.len()),
            "its vectors differ in size"
        );
        let centred = |vectors: Vec<Vec<f32>>| vectors.iter().map(|it| added(it, &centre, -1.0)).collect::<Vec<_>>();
        let (unrelated, gibberish) = (centred(unrelated), centred(gibberish));
        let mut calibration = Self { centre, shortness: unit(mean(&words)), deviation: 1.0, gibberish };
        let squares = words
            .iter()
            .map(|word| calibration.direction(word))
            .flat_map(|word| unrelated.iter().map(move |it| dot(&word, it).powi(2)));
        calibration.deviation = (squares.sum::<f32>() / (words.len() * unrelated.len()) as f32).sqrt();
        ensure!(calibration.deviation.is_normal(), "it gives every text the same vector");
        Ok(calibration)
    }

    /// The more a query is like gibberish, the nearer a note must be.
    pub fn of_query(&self, vector: &[f32]) -> Sense {
        let direction = self.direction(vector);
        let nonsense = self.gibberish.iter().map(|it| dot(&direction, it)).fold(LEAST_NEARNESS, f32::max);
        Sense { direction, least_nearness: 2.0 * nonsense - LEAST_NEARNESS }
    }

    /// Takes a vector less the centre.
    pub fn of_note(&self, centred: &[f32]) -> Sense {
        let sense = self.of_query(&added(centred, &self.centre, 1.0));
        Sense { least_nearness: sense.least_nearness.max(LEAST_RELATED), ..sense }
    }

    fn direction(&self, vector: &[f32]) -> Vec<f32> {
        let rest = unit(added(vector, &self.shortness, -dot(vector, &self.shortness)));
        rest.into_iter().map(|value| value / self.deviation).collect()
    }
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn mean(vectors: &[Vec<f32>]) -> Vec<f32> {
    let zero = vec![0.0; vectors.first().map_or(0, Vec::len)];
    vectors.iter().fold(zero, |sum, vector| added(&sum, vector, (vectors.len() as f32).recip()))
}

fn added(vector: &[f32], other: &[f32], times: f32) -> Vec<f32> {
    vector.iter().zip(other).map(|(value, other)| value + other * times).collect()
}

fn unit(vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
    vector.into_iter().map(|value| value / length).collect()
}
