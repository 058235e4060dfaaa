//! The settings of the log, which goes to standard error.

use std::io::{IsTerminal, stderr};

use anyhow::{Context, Result, bail};
use clap::Args;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

use super::settings::non_empty;

#[derive(Args, Default)]
#[group(skip)]
pub struct Options {
    /// What to log: error, warn, or info for a line about each request [default: warn in a terminal, else info]
    #[arg(long, env = "SIDELONG_LOG_LEVEL", value_name = "LEVEL")]
    log_level: Option<String>,
    /// How to log: text or json [default: text in a terminal, else json]
    #[arg(long, env = "SIDELONG_LOG_FORMAT", value_name = "FORMAT")]
    log_format: Option<String>,
}

impl Options {
    /// Only the server's log is likely to be read by a program.
    pub fn begin(&self, is_server: bool) -> Result<()> {
        let for_program = is_server && !stderr().is_terminal();
        let level = match non_empty(self.log_level.clone()) {
            Some(level) => level.parse().ok().context("SIDELONG_LOG_LEVEL must be error, warn or info")?,
            None if for_program => LevelFilter::INFO,
            None => LevelFilter::WARN,
        };
        let as_json = match non_empty(self.log_format.clone()).map(|format| format.to_lowercase()).as_deref() {
            None => for_program,
            Some("json") => true,
            Some("text") => false,
            Some(_) => bail!("SIDELONG_LOG_FORMAT must be text or json"),
        };
        // Below a warning, libraries quote what they are given. So does rmcp, of a client's mistakes. sqlx warns
        // of every slow statement and wait, which under load is all of them.
        let levels = Targets::new()
            .with_default(level.min(LevelFilter::WARN))
            .with_target("sidelong", level)
            .with_target("sqlx", level.min(LevelFilter::ERROR))
            .with_target("rmcp", LevelFilter::OFF);
        let lines = fmt::layer().with_writer(stderr).with_target(false).with_ansi(stderr().is_terminal());
        let lines =
            if as_json { lines.json().flatten_event(true).with_span_list(false).boxed() } else { lines.boxed() };
        tracing_subscriber::registry().with(lines).with(levels).init();
        Ok(())
    }
}
