//! BERT, and RoBERTa, which differs only in how it counts places.

use anyhow::{Result, ensure};
use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;
use serde::Deserialize;

use super::{
    Encoder,
    parts::{Attention, Linear, Norm, add, sum},
};
use crate::weights::Weights;

#[derive(Deserialize)]
pub struct Config {
    model_type: String,
    hidden_act: String,
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    max_position_embeddings: usize,
    layer_norm_eps: f32,
    pad_token_id: usize,
}

pub struct Bert {
    weights: Weights,
    attention: Attention,
    /// For each place in a text, what is added to the word there.
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    mix: Linear,
    mix_norm: Norm,
    widen: Linear,
    narrow: Linear,
    narrow_norm: Norm,
}

impl Bert {
    pub fn load(config: Config, weights: Weights) -> Result<Self> {
        let Config { hidden_size: width, intermediate_size: wide, .. } = config;
        ensure!(config.hidden_act == "gelu", "its activation is {}, where gelu is needed", config.hidden_act);
        let attention = Attention::new(width, config.num_attention_heads)?;
        let norm = |name: &str| Norm::load(&weights, &format!("{name}.LayerNorm"), width, config.layer_norm_eps);
        let layer = |number| -> Result<_> {
            let name = |part| format!("encoder.layer.{number}.{part}");
            let linear = |part, size| Linear::load(&weights, &name(part), size, 0);
            Ok(Layer {
                query: linear("attention.self.query", [width, width])?,
                key: linear("attention.self.key", [width, width])?,
                value: linear("attention.self.value", [width, width])?,
                mix: linear("attention.output.dense", [width, width])?,
                mix_norm: norm(&name("attention.output"))?,
                widen: linear("intermediate.dense", [width, wide])?,
                narrow: linear("output.dense", [wide, width])?,
                narrow_norm: norm(&name("output"))?,
            })
        };
        let first = if config.model_type == "bert" { 0 } else { config.pad_token_id + 1 };
        let places = first * width..config.max_position_embeddings * width;
        let mut positions = weights.part("embeddings.position_embeddings.weight", places)?;
        let segment = weights.part("embeddings.token_type_embeddings.weight", 0..width)?;
        positions.chunks_mut(width).for_each(|row| add(row, &segment));
        let (layers, norm) = ((0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?, norm("embeddings")?);
        Ok(Self { weights, attention, positions, norm, layers })
    }
}

impl Encoder for Bert {
    fn width(&self) -> usize {
        self.attention.width
    }

    fn most_tokens(&self) -> usize {
        self.positions.len() / self.width()
    }

    fn rows(&self, tokens: &[u32], kept: usize) -> Result<Vec<f32>> {
        let words = self.weights.rows("embeddings.word_embeddings.weight", tokens, self.width())?;
        let mut state = self.norm.of(sum(words, &self.positions));
        for (number, layer) in (1..).zip(&self.layers) {
            let kept = if number == self.layers.len() { &state[..kept * self.width()] } else { &state };
            let attended =
                self.attention.of(&layer.query.of(kept)?, &layer.key.of(&state)?, &layer.value.of(&state)?)?;
            let mixed = layer.mix_norm.of(sum(layer.mix.of(&attended)?, kept));
            let mut wide = layer.widen.of(&mixed)?;
            Gelu {}.map_mut(&mut wide);
            state = layer.narrow_norm.of(sum(layer.narrow.of(&wide)?, &mixed));
        }
        Ok(state)
    }
}
