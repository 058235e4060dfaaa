use anyhow::{Context, Result};
use clap::{Args, Subcommand};

use super::{account, database, hosting};

#[derive(Subcommand)]
pub enum Command {
    /// Create an account with an empty workspace. The first account is the admin.
    Add(Credentials),
    /// Set an account's password, and end its logins and tokens.
    Password(Credentials),
    /// Print a link with which somebody chooses a new password. It works once, within a day.
    ResetLink {
        email: String,
        #[command(flatten)]
        site: hosting::Site,
    },
    /// List the accounts.
    List,
}

#[derive(Args)]
pub struct Credentials {
    email: String,
    /// Read the password from the first line of standard input.
    #[arg(long, required = true)]
    password_stdin: bool,
}

pub async fn run(command: Command, database: database::Options) -> Result<()> {
    let mut line = String::new();
    if matches!(command, Command::Add(_) | Command::Password(_)) {
        std::io::stdin().read_line(&mut line).context("cannot read the password")?;
    }
    let database = database.open().await?;
    let (store, password) = (&database.store, line.trim_end_matches(['\r', '\n']));
    match command {
        Command::Add(Credentials { email, .. }) => {
            store.add_account(&email, password).await?;
            println!("Added {}.", email.trim());
        }
        Command::Password(Credentials { email, .. }) => {
            store.reset_password_by_command(account::actor(store, &email, None).await?.user, password).await?;
            println!("Set the password of {}.", email.trim());
        }
        Command::ResetLink { email, site } => {
            let (address, actor) = (site.address()?, account::actor(store, &email, None).await?);
            println!("{address}/reset/{}", store.issue_reset_by_command(actor.user).await?);
        }
        Command::List => {
            for account in store.accounts_by_command().await? {
                let kind = if account.is_admin { "admin" } else { "user" };
                println!("{}\t{kind}\t{}", account.person.email, account.person.name);
            }
        }
    }
    Ok(())
}
