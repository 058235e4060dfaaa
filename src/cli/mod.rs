mod account;
mod backup;
mod database;
mod embedding;
mod export;
mod hosting;
mod import;
mod model;
mod serve;
mod token;
mod user;

use std::time::Duration;

use anyhow::Result;
use clap::{Parser, Subcommand};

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
    /// Manage the tokens of MCP clients.
    #[command(subcommand)]
    Token(token::Command),
    /// Import Markdown, an Obsidian vault, a Notion or Trello export, a table, or Sidelong's own export.
    Import(import::Options),
    /// Export a workspace, a board or a note as an Obsidian vault, or as CSV.
    Export(export::Options),
    /// Write the whole installation to one file, whether or not the app is running.
    Backup(backup::Options),
    /// Put a backup in place of the whole installation.
    Restore(backup::Restore),
}

impl Cli {
    pub fn run(self) -> Result<()> {
        let runtime = tokio::runtime::Runtime::new()?;
        let database = self.database;
        let outcome = runtime.block_on(async {
            match self.command {
                Command::Serve(options) => serve::run(*options, database).await,
                Command::User(command) => user::run(command, database).await,
                Command::Token(command) => token::run(command, database).await,
                Command::Import(options) => import::run(options, database).await,
                Command::Export(options) => export::run(options, database).await,
                Command::Backup(options) => backup::run(options, database).await,
                Command::Restore(options) => backup::restore(options, database).await,
            }
        });
        // A model may be in the middle of a long note, which stays in the queue.
        runtime.shutdown_timeout(Duration::from_secs(1));
        outcome
    }
}

/// A setting that is present but empty, as in an unfilled environment file, counts as unset.
fn filled(setting: Option<String>) -> Option<String> {
    setting.map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
