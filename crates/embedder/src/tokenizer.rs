//! Cuts a text into a model's tokens.

use std::path::Path;

use anyhow::{Context, Result};
use kitoken::{Definition, Kitoken};
use serde_json::Value;

pub struct Tokenizer {
    inner: Kitoken,
    first: u32,
    last: u32,
}

impl Tokenizer {
    /// `config` is the model's, which may name the tokens that mark the ends.
    pub fn load(path: &Path, config: &Value) -> Result<Self> {
        let mut definition = Definition::from_tokenizers_file(path)?;
        // The file's own padding and cutting are for batches.
        definition.config.processing.clear();
        let special = |setting: &str, names: [&str; 2]| {
            let found =
                definition.specials.iter().find(|token| names.iter().any(|name| name.as_bytes() == token.bytes));
            config[setting]
                .as_u64()
                .map(|id| id as u32)
                .or(found.map(|token| token.id))
                .with_context(|| format!("it has no {} token", names.join(" or ")))
        };
        let (first, last) = (special("cls_token_id", ["[CLS]", "<s>"])?, special("sep_token_id", ["[SEP]", "</s>"])?);
        Ok(Self { inner: Kitoken::from_definition(definition)?, first, last })
    }

    /// Up to `most`, counting the two that mark the ends. Text that looks like such a mark stays text.
    pub fn tokens(&self, text: &str, most: usize) -> Result<Vec<u32>> {
        let inside = self.inner.encode(text, false)?.into_iter().take(most.saturating_sub(2));
        Ok([self.first].into_iter().chain(inside).chain([self.last]).collect())
    }
}
