//! ModernBERT: places are told by rotation, most layers look only at nearby tokens, and the wide step is gated.

use anyhow::{Result, ensure};
use rten_simd::SimdUnaryOp;
use rten_vecmath::{Gelu, Silu};
use serde::Deserialize;

use super::{
    Encoder,
    parts::{Attention, Linear, Norm, sum},
};
use crate::weights::Weights;

/// It could read far more, but a passage never has them.
const MOST_TOKENS: usize = 1_024;

#[derive(Deserialize)]
pub struct Config {
    hidden_activation: Activation,
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    norm_eps: f32,
    global_attn_every_n_layers: usize,
    global_rope_theta: f32,
    local_rope_theta: f32,
    local_attention: usize,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Activation {
    Gelu,
    Silu,
}

pub struct ModernBert {
    weights: Weights,
    activation: Activation,
    global: Sight,
    local: Sight,
    first_norm: Norm,
    layers: Vec<Layer>,
    last_norm: Norm,
}

/// How a layer looks at the other tokens.
struct Sight {
    attention: Attention,
    /// A sine and a cosine for each place, and each pair of a head's values.
    turns: Vec<(f32, f32)>,
}

struct Layer {
    is_global: bool,
    attention_norm: Option<Norm>,
    query: Linear,
    key: Linear,
    value: Linear,
    mix: Linear,
    wide_norm: Norm,
    widen: Linear,
    gate: Linear,
    narrow: Linear,
}

impl ModernBert {
    pub fn load(config: Config, weights: Weights) -> Result<Self> {
        let Config { hidden_size: width, intermediate_size: wide, .. } = config;
        let attention = Attention::new(width, config.num_attention_heads)?;
        ensure!(attention.head_width.is_multiple_of(2), "its heads have an odd width");
        let norm = |name: &str| Norm::load(&weights, name, width, config.norm_eps);
        let layer = |number: usize| -> Result<_> {
            let name = |part| format!("layers.{number}.{part}");
            let linear = |part, size, which| Linear::load(&weights, &name(part), size, which);
            Ok(Layer {
                is_global: number.is_multiple_of(config.global_attn_every_n_layers),
                attention_norm: (number > 0).then(|| norm(&name("attn_norm"))).transpose()?,
                query: linear("attn.Wqkv", [width, width], 0)?,
                key: linear("attn.Wqkv", [width, width], 1)?,
                value: linear("attn.Wqkv", [width, width], 2)?,
                mix: linear("attn.Wo", [width, width], 0)?,
                wide_norm: norm(&name("mlp_norm"))?,
                widen: linear("mlp.Wi", [width, wide], 0)?,
                gate: linear("mlp.Wi", [width, wide], 1)?,
                narrow: linear("mlp.Wo", [wide, width], 0)?,
            })
        };
        Ok(Self {
            activation: config.hidden_activation,
            global: Sight::new(attention, config.global_rope_theta),
            local: Sight::new(Attention { reach: config.local_attention / 2, ..attention }, config.local_rope_theta),
            first_norm: norm("embeddings.norm")?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            last_norm: norm("final_norm")?,
            weights,
        })
    }
}

impl Encoder for ModernBert {
    fn width(&self) -> usize {
        self.global.attention.width
    }

    fn most_tokens(&self) -> usize {
        MOST_TOKENS
    }

    fn rows(&self, tokens: &[u32], kept: usize) -> Result<Vec<f32>> {
        let mut state =
            self.first_norm.of(self.weights.rows("embeddings.tok_embeddings.weight", tokens, self.width())?);
        for (number, layer) in (1..).zip(&self.layers) {
            let sight = if layer.is_global { &self.global } else { &self.local };
            let normed = layer.attention_norm.as_ref().map(|norm| norm.of(state.clone()));
            let normed = normed.as_ref().unwrap_or(&state);
            let kept = if number == self.layers.len() { &normed[..kept * self.width()] } else { normed };
            let (queries, keys) = (sight.turned(layer.query.of(kept)?), sight.turned(layer.key.of(normed)?));
            let mixed = sum(layer.mix.of(&sight.attention.of(&queries, &keys, &layer.value.of(normed)?)?)?, &state);

            let normed = layer.wide_norm.of(mixed.clone());
            let mut wide = layer.widen.of(&normed)?;
            match self.activation {
                Activation::Gelu => Gelu {}.map_mut(&mut wide),
                Activation::Silu => Silu {}.map_mut(&mut wide),
            }
            wide.iter_mut().zip(layer.gate.of(&normed)?).for_each(|(value, gate)| *value *= gate);
            state = sum(layer.narrow.of(&wide)?, &mixed);
        }
        Ok(self.last_norm.of(state))
    }
}

impl Sight {
    fn new(attention: Attention, theta: f32) -> Self {
        let pairs = attention.head_width / 2;
        let turn = |place: usize, pair: usize| (place as f32 / theta.powf(pair as f32 / pairs as f32)).sin_cos();
        Self { attention, turns: (0..MOST_TOKENS * pairs).map(|at| turn(at / pairs, at % pairs)).collect() }
    }

    fn turned(&self, mut rows: Vec<f32>) -> Vec<f32> {
        let Attention { width, head_width, .. } = self.attention;
        for (row, turns) in rows.chunks_mut(width).zip(self.turns.chunks(head_width / 2)) {
            for head in row.chunks_mut(head_width) {
                let (first, second) = head.split_at_mut(head_width / 2);
                for ((x, y), (sine, cosine)) in first.iter_mut().zip(second).zip(turns) {
                    (*x, *y) = (*x * cosine - *y * sine, *y * cosine + *x * sine);
                }
            }
        }
        rows
    }
}
