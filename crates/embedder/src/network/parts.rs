//! What every encoder is built from.

use anyhow::{Result, ensure};
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::{Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::weights::Weights;

pub struct Linear {
    weight: PackedBMatrix<f32>,
    bias: Option<Vec<f32>>,
}

pub struct Norm {
    weight: Vec<f32>,
    bias: Option<Vec<f32>>,
    epsilon: f32,
}

#[derive(Clone, Copy)]
pub struct Attention {
    pub width: usize,
    pub head_width: usize,
    /// How many tokens to either side each one looks at.
    pub reach: usize,
}

impl Linear {
    /// Of several that are stored as one, the one with this `number`.
    pub fn load(weights: &Weights, name: &str, [inputs, outputs]: [usize; 2], number: usize) -> Result<Self> {
        let (first, last) = (number * outputs, (number + 1) * outputs);
        let weight = weights.part(&format!("{name}.weight"), first * inputs..last * inputs)?;
        let weight = gemm().prepack_b(Matrix::from_slice_with_strides([inputs, outputs], &weight, [1, inputs])?);
        Ok(Self { weight, bias: weights.optional_part(&format!("{name}.bias"), first..last)? })
    }

    pub fn of(&self, input: &[f32]) -> Result<Vec<f32>> {
        let weight = GemmInputB::Packed(&self.weight);
        let rows = input.len() / weight.rows();
        let (input, mut output) = (Matrix::from_data([rows, weight.rows()], input), vec![0.0; rows * weight.cols()]);
        let options = GemmOptions { bias: self.bias.as_deref().map(BiasVector::Row), ..Default::default() };
        gemm().gemm(&mut output, GemmInputA::Unpacked(input), weight, options)?;
        Ok(output)
    }
}

impl Norm {
    pub fn load(weights: &Weights, name: &str, width: usize, epsilon: f32) -> Result<Self> {
        let weight = weights.part(&format!("{name}.weight"), 0..width)?;
        Ok(Self { weight, bias: weights.optional_part(&format!("{name}.bias"), 0..width)?, epsilon })
    }

    pub fn of(&self, mut rows: Vec<f32>) -> Vec<f32> {
        let width = self.weight.len();
        for row in rows.chunks_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.weight),
                bias: 0.0,
                element_bias: self.bias.as_deref(),
            };
            Normalize::new_mut(row, options).dispatch();
        }
        rows
    }
}

impl Attention {
    pub fn new(width: usize, heads: usize) -> Result<Self> {
        ensure!(width > 0 && width.is_multiple_of(heads), "its width does not divide among its heads");
        Ok(Self { width, head_width: width / heads, reach: usize::MAX })
    }

    pub fn of<'a>(self, queries: &'a [f32], keys: &'a [f32], values: &'a [f32]) -> Result<Vec<f32>> {
        /// Rows at a time, so that their shares stay in the cache and keys out of reach are skipped.
        const BLOCK: usize = 48;

        let Self { width, head_width, reach } = self;
        let (mut output, mut shares, mut part) = (vec![0.0; queries.len()], Vec::new(), Vec::new());
        for (block, output) in output.chunks_mut(BLOCK * width).enumerate() {
            let (first, rows) = (block * BLOCK, output.len() / width);
            let seen = first.saturating_sub(reach)..(first + rows).saturating_add(reach).min(keys.len() / width);
            shares.resize(rows * seen.len(), 0.0);
            part.resize(rows * head_width, 0.0);
            for head in (0..width).step_by(head_width) {
                let of_head = |all: &'a [f32], from: usize, count| {
                    Matrix::from_slice_with_strides([count, head_width], &all[from * width + head..], [width, 1])
                };
                let keys = of_head(keys, seen.start, seen.len())?;
                multiply(
                    &mut shares,
                    of_head(queries, first, rows)?,
                    keys.transposed(),
                    (head_width as f32).sqrt().recip(),
                )?;
                for (token, row) in (first - seen.start..).zip(shares.chunks_mut(seen.len())) {
                    let near = token.saturating_sub(reach)..(token + 1).saturating_add(reach).min(row.len());
                    row[..near.start].fill(0.0);
                    row[near.end..].fill(0.0);
                    Softmax::new_mut(&mut row[near]).dispatch();
                }
                let shares = Matrix::from_data([rows, seen.len()], &shares[..]);
                multiply(&mut part, shares, of_head(values, seen.start, seen.len())?, 1.0)?;
                for (row, part) in output.chunks_mut(width).zip(part.chunks(head_width)) {
                    row[head..][..head_width].copy_from_slice(part);
                }
            }
        }
        Ok(output)
    }
}

pub fn add(sum: &mut [f32], other: &[f32]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
}

/// As long as the first.
pub fn sum(mut first: Vec<f32>, second: &[f32]) -> Vec<f32> {
    add(&mut first, second);
    first
}

fn multiply(product: &mut [f32], left: Matrix, right: Matrix, alpha: f32) -> Result<()> {
    let options = GemmOptions { alpha, ..Default::default() };
    Ok(gemm().gemm(product, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options)?)
}

/// The best kernel for this processor.
fn gemm() -> GemmExecutor {
    GemmExecutor::new()
}
