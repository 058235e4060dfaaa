use anyhow::{Context, Result};
use clap::{Args, Subcommand};

use super::{account::actor, database, hosting};

#[derive(Subcommand)]
pub enum Command {
    /// Print the secret iCalendar address of an account's due dates.
    Create(Account),
    /// List an account's feeds.
    List(Account),
    /// End one of them.
    Revoke {
        #[command(flatten)]
        account: Account,
        /// From `feed list`.
        address: String,
    },
}

#[derive(Args)]
pub struct Account {
    /// The account whose cards it has.
    email: String,
    /// The workspace, by name or id [default: the account's first]
    #[arg(long, value_name = "NAME")]
    workspace: Option<String>,
    #[command(flatten)]
    site: hosting::Site,
}

pub async fn run(command: Command, database: database::Options) -> Result<()> {
    let (Command::Create(account) | Command::List(account) | Command::Revoke { account, .. }) = &command;
    let database = database.open().await?;
    let (store, actor) = (&database.store, actor(&database.store, &account.email, account.workspace.as_deref()).await?);
    let site = account.site.address()?;
    match &command {
        Command::Create(_) => println!("{site}/feeds/{}.ics", store.create_feed(&actor, "", None).await?),
        Command::List(_) => store
            .feeds(&actor)
            .await?
            .iter()
            .for_each(|feed| println!("{site}/feeds/{}.ics\t{}", feed.secret, feed.name)),
        Command::Revoke { address, .. } => {
            let secret = address.rsplit('/').next().unwrap_or_default().trim_end_matches(".ics");
            store.revoke_feed(&actor, secret).await.context("cannot revoke that feed")?;
            println!("Revoked.");
        }
    }
    Ok(())
}
