use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use domain::{ConnectionId, Permissions};

use super::{account::actor, database};

#[derive(Subcommand)]
pub enum Command {
    /// Make a token for an MCP client or the HTTP API, and print it. It cannot be shown again.
    Create {
        #[command(flatten)]
        account: Account,
        /// What the activity page calls the client.
        #[arg(long, default_value = "MCP client")]
        name: String,
        /// Let it read, and change nothing.
        #[arg(long)]
        read_only: bool,
        /// Let it ask what is on your screen.
        #[arg(long)]
        screen: bool,
        /// Let it reach the notes that are hidden from AI, through the HTTP API only.
        #[arg(long)]
        hidden: bool,
        /// End it after this many days. Without this, it lasts until it is revoked.
        #[arg(long, value_name = "DAYS", value_parser = clap::value_parser!(u32).range(1..))]
        expires_in: Option<u32>,
        /// The workspace that it reaches, by name or id [default: the account's first]
        #[arg(long, value_name = "NAME")]
        workspace: Option<String>,
    },
    /// List an account's tokens and signed-in clients.
    List {
        #[command(flatten)]
        account: Account,
    },
    /// End one of them.
    Revoke {
        #[command(flatten)]
        account: Account,
        /// From `token list`.
        id: String,
    },
}

#[derive(Args)]
pub struct Account {
    /// The account that it acts for.
    email: String,
}

pub async fn run(command: Command, database: database::Options) -> Result<()> {
    let database = database.open().await?;
    let store = &database.store;
    match command {
        Command::Create { account, name, read_only, screen, hidden, expires_in, workspace } => {
            let access = Permissions { may_write: !read_only, sees_screen: screen, sees_hidden: hidden };
            let actor = actor(store, &account.email, workspace.as_deref()).await?;
            println!("{}", store.create_token(&actor, &name, access, expires_in).await?);
        }
        Command::List { account } => {
            for connection in store.connections(&actor(store, &account.email, None).await?).await? {
                let day = |instant: Option<chrono::DateTime<_>>| {
                    instant.map_or("never".to_owned(), |at| at.date_naive().to_string())
                };
                let access = if connection.may_write { "read-write" } else { "read-only" };
                let (used, expires) = (day(connection.used_at), day(connection.expires_at));
                println!("{}\t{access}\tused {used}\texpires {expires}\t{}", connection.id, connection.name);
            }
        }
        Command::Revoke { account, id } => {
            let actor = actor(store, &account.email, None).await?;
            let revoke = async { store.revoke_connection(&actor, id.parse::<ConnectionId>()?).await };
            revoke.await.with_context(|| format!("cannot revoke {id}"))?;
            println!("Revoked {id}.");
        }
    }
    Ok(())
}
