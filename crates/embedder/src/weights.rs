//! Reads a safetensors file piece by piece. Most of a multilingual model is its table of words, which stays on disk.

use std::{fs::File, ops::Range, os::unix::fs::FileExt, path::Path};

use anyhow::{Context, Result, bail, ensure};
use half::{bf16, f16};
use safetensors::{
    Dtype,
    tensor::{Metadata, TensorInfo},
};

const LARGEST_HEADER: usize = 16 << 20;
/// Before every name, in a model that was saved with a head.
const PREFIXES: [&str; 4] = ["", "bert.", "roberta.", "model."];

pub struct Weights {
    file: File,
    tensors: Metadata,
    /// Where the tensors begin in the file.
    start: usize,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        let (file, mut length) = (File::open(path)?, [0; 8]);
        file.read_exact_at(&mut length, 0)?;
        let length = usize::from_le_bytes(length);
        ensure!(length <= LARGEST_HEADER, "it is not a safetensors file");
        let mut header = vec![0; length];
        file.read_exact_at(&mut header, 8)?;
        let (tensors, start): (Metadata, _) = (serde_json::from_slice(&header)?, 8 + length);
        ensure!(file.metadata()?.len() == (start + tensors.data_len()) as u64, "it is cut short");
        Ok(Self { file, tensors, start })
    }

    pub fn rows(&self, name: &str, rows: &[u32], width: usize) -> Result<Vec<f32>> {
        let rows = rows.iter().map(|row| self.part(name, *row as usize * width..(*row as usize + 1) * width));
        Ok(rows.collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn optional_part(&self, name: &str, values: Range<usize>) -> Result<Option<Vec<f32>>> {
        self.tensor(name).map(|_| self.part(name, values)).transpose()
    }

    /// These values of a tensor, counted row after row.
    pub fn part(&self, name: &str, values: Range<usize>) -> Result<Vec<f32>> {
        let tensor = self.tensor(name).with_context(|| format!("its weights lack {name}"))?;
        ensure!(values.end <= tensor.shape.iter().product(), "{name} is smaller than config.json says");
        let size = tensor.dtype.bitsize() / 8;
        let mut bytes = vec![0; values.len() * size];
        self.file.read_exact_at(&mut bytes, (self.start + tensor.data_offsets.0 + values.start * size) as u64)?;
        Ok(match tensor.dtype {
            Dtype::F32 => bytes.as_chunks().0.iter().map(|value| f32::from_le_bytes(*value)).collect(),
            Dtype::F16 => bytes.as_chunks().0.iter().map(|value| f16::from_le_bytes(*value).to_f32()).collect(),
            Dtype::BF16 => bytes.as_chunks().0.iter().map(|value| bf16::from_le_bytes(*value).to_f32()).collect(),
            other => bail!("{name} has the type {other}, where F32, F16 or BF16 is needed"),
        })
    }

    fn tensor(&self, name: &str) -> Option<&TensorInfo> {
        PREFIXES.iter().find_map(|prefix| self.tensors.info(&format!("{prefix}{name}")))
    }
}
