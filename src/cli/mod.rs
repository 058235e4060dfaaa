mod account;
mod backup;
mod database;
mod doctor;
mod embedding;
mod export;
mod feed;
mod hosting;
mod import;
mod logs;
mod model;
mod serve;
mod settings;
mod signals;
#[cfg(test)]
mod tests;
mod token;
mod user;
mod webhook;

use std::{io::Write, time::Duration};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

/// As much as the main thread has. An unoptimised build needs more than Tokio's 2 MiB.
const STACK_BYTES: usize = 8 << 20;

/// A self-hosted notes and kanban app whose assistant sees what you see.
#[derive(Parser)]
#[command(name = "sidelong", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten, next_help_heading = "Database")]
    database: database::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Run the app.
    Serve(Box<serve::Options>),
    /// Manage accounts.
    #[command(subcommand)]
    User(user::Command),
    /// Manage the tokens of MCP clients and scripts.
    #[command(subcommand)]
    Token(token::Command),
    /// Manage calendar feeds.
    #[command(subcommand)]
    Feed(feed::Command),
    /// Manage webhooks.
    #[command(subcommand)]
    Webhook(webhook::Command),
    /// Import Markdown, an Obsidian vault, a Notion, Trello, Todoist or TickTick export, a table, or Sidelong's own export.
    Import(import::Options),
    /// Export a workspace, a board or a note as an Obsidian vault, or as CSV.
    Export(export::Options),
    /// Write the whole installation to one file, whether or not the app is running.
    Backup(backup::Options),
    /// Put a backup in place of the whole installation.
    Restore(backup::Restore),
    /// Check the settings of `serve` against this machine, and say how to fix what is wrong.
    Doctor(Box<serve::Options>),
    /// Print completions for a shell.
    Completions {
        /// The shell that will load them.
        shell: clap_complete::Shell,
    },
}

impl Cli {
    pub fn run(self) -> Result<()> {
        match &self.command {
            Command::Serve(options) => options.logs.begin(true)?,
            Command::Doctor(options) => options.logs.begin(false)?,
            _ => logs::Options::default().begin(false)?,
        }
        let runtime =
            tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
        let database = self.database;
        let outcome = runtime.block_on(async {
            match self.command {
                Command::Serve(options) => serve::run(*options, database).await,
                Command::User(command) => user::run(command, database).await,
                Command::Token(command) => token::run(command, database).await,
                Command::Feed(command) => feed::run(command, database).await,
                Command::Webhook(command) => webhook::run(command, database).await,
                Command::Import(options) => import::run(options, database).await,
                Command::Export(options) => export::run(options, database).await,
                Command::Backup(options) => backup::run(options, database).await,
                Command::Restore(options) => backup::restore(options, database).await,
                Command::Doctor(options) => doctor::run(*options, database).await,
                Command::Completions { shell } => {
                    let mut script = Vec::new();
                    clap_complete::generate(shell, &mut Self::command(), "sidelong", &mut script);
                    Ok(std::io::stdout().write_all(&script)?)
                }
            }
        });
        // A model may be in the middle of a long note, which stays in the queue.
        runtime.shutdown_timeout(Duration::from_secs(1));
        outcome
    }
}
