//! A model in this process, from a folder laid out as Sentence Transformers saves it.

use std::{fs, io, path::Path};

use anyhow::{Context, Result, ensure};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{
    Prefixes, Role,
    network::{self, Encoder, Pooling},
    tokenizer::Tokenizer,
    weights::Weights,
};

const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";
const POOLING: &str = "1_Pooling/config.json";
const LENGTH: &str = "sentence_bert_config.json";
const PROMPTS: &str = "config_sentence_transformers.json";
pub const NEEDED_FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];
pub const OPTIONAL_FILES: [&str; 3] = [POOLING, LENGTH, PROMPTS];

/// Each holds some 20 MB while it works.
const MOST_THREADS: usize = 8;

pub struct Local {
    pub fingerprint: String,
    pub most_tokens: usize,
    encoder: Box<dyn Encoder>,
    tokenizer: Tokenizer,
    pooling: Pooling,
    prefixes: Prefixes,
    background: ThreadPool,
}

impl Local {
    /// Prefixes that the folder names replace those given.
    pub fn load(folder: &Path, mut prefixes: Prefixes) -> Result<Self> {
        for file in NEEDED_FILES {
            ensure!(folder.join(file).is_file(), "the model's folder has no {file}");
        }
        let config = settings(folder, CONFIG)?;
        let tokenizer = Tokenizer::load(&folder.join(TOKENIZER), &config).context(TOKENIZER);
        let encoder = network::load(config, Weights::open(&folder.join(WEIGHTS)).context(WEIGHTS)?)?;
        // A model of the wrong type is the likelier cause of both failures.
        let tokenizer = tokenizer?;

        let pools_first = settings(folder, POOLING)?["pooling_mode_cls_token"] == true;
        let pooling = if pools_first { Pooling::FirstToken } else { Pooling::Mean };
        let trained = settings(folder, LENGTH)?["max_seq_length"].as_u64().unwrap_or(u64::MAX);
        let most_tokens = encoder.most_tokens().min(trained as usize);
        let prompts = settings(folder, PROMPTS)?["prompts"].take();
        if let Some(query) = prompts["query"].as_str().filter(|query| !query.is_empty()) {
            let passage = prompts["document"].as_str().or(prompts["passage"].as_str());
            prefixes = Prefixes { query: query.to_owned(), passage: passage.unwrap_or_default().to_owned() };
        }

        let mut digest = Sha256::new_with_prefix(format!("{pooling:?} {most_tokens} {prefixes:?}"));
        for file in [TOKENIZER, WEIGHTS] {
            io::copy(&mut fs::File::open(folder.join(file))?, &mut digest)?;
        }
        let (fingerprint, background) = (format!("{:x}", digest.finalize()), background()?);
        Ok(Self { fingerprint, most_tokens, encoder, tokenizer, pooling, prefixes, background })
    }

    pub fn embed(&self, texts: &[String], role: Role) -> Result<Vec<Vec<f32>>> {
        let embed = |text: &String| {
            self.encoder
                .vector(&self.tokenizer.tokens(&self.prefixes.apply(text, role), self.most_tokens)?, self.pooling)
        };
        match role {
            Role::Query => texts.iter().map(embed).collect(),
            Role::Passage => self.background.install(|| texts.par_iter().with_max_len(1).map(embed).collect()),
        }
    }
}

/// Null if there is no such file.
fn settings(folder: &Path, file: &'static str) -> Result<Value> {
    match fs::read(folder.join(file)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Value::Null),
        bytes => serde_json::from_slice(&bytes.context(file)?).context(file),
    }
}

fn background() -> Result<ThreadPool> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let pool = ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "embedding".into());
    // Elsewhere, a priority belongs to the whole process.
    #[cfg(target_os = "linux")]
    let pool = pool.start_handler(|_| _ = rustix::process::setpriority_process(None, 19));
    Ok(pool.build()?)
}
