mod account;
mod database;
mod embedding;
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
    /// Import a Trello board's JSON export, as a note with its own board.
    Import(import::Options),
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
