//! Runs an encoder on RTen's kernels. A matrix is a slice with one row for each token.
//!
//! The runtimes that could run it whole keep the table of words in memory: up to 384 MB for a multilingual model.

mod bert;
mod modern_bert;
mod parts;

use anyhow::{Result, bail};
use serde_json::{Value, from_value};

use self::{bert::Bert, modern_bert::ModernBert, parts::add};
use crate::weights::Weights;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pooling {
    FirstToken,
    Mean,
}

pub trait Encoder: Send + Sync {
    fn width(&self) -> usize;

    fn most_tokens(&self) -> usize;

    /// The last layer's rows for the first `kept` tokens. The others are not worked out.
    fn rows(&self, tokens: &[u32], kept: usize) -> Result<Vec<f32>>;

    /// Its length means nothing.
    fn vector(&self, tokens: &[u32], pooling: Pooling) -> Result<Vec<f32>> {
        let rows = self.rows(tokens, if pooling == Pooling::FirstToken { 1 } else { tokens.len() })?;
        let mut sum = vec![0.0; self.width()];
        rows.chunks(self.width()).for_each(|row| add(&mut sum, row));
        Ok(sum)
    }
}

/// Takes the contents of `config.json`.
pub fn load(config: Value, weights: Weights) -> Result<Box<dyn Encoder>> {
    Ok(match config["model_type"].as_str().unwrap_or("not given") {
        "bert" | "roberta" | "xlm-roberta" => Box::new(Bert::load(from_value(config)?, weights)?),
        "modernbert" => Box::new(ModernBert::load(from_value(config)?, weights)?),
        other => bail!("its type is {other}, and only BERT, RoBERTa and ModernBERT models run here"),
    })
}
