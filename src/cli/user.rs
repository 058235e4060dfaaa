use anyhow::{Context, Result};
use clap::Subcommand;

use super::database;

#[derive(Subcommand)]
pub enum Command {
    /// Create an account with an empty workspace. The first account is the admin.
    Add {
        email: String,
        /// Read the password from the first line of standard input.
        #[arg(long, required = true)]
        password_stdin: bool,
    },
}

pub async fn run(Command::Add { email, .. }: Command, database: database::Options) -> Result<()> {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).context("cannot read the password")?;
    let database = database.open().await?;
    database.store.add_account(&email, line.trim_end_matches(['\r', '\n'])).await?;
    println!("Added {}.", email.trim());
    Ok(())
}
