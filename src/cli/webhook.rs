use anyhow::{Context, Result};
use clap::{
    Args, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use domain::{WebhookEvent, WebhookId, WebhookSettings};

use super::{account::actor, database, hosting};

#[derive(Subcommand)]
pub enum Command {
    /// Have an address told of changes to notes, and print the secret that signs them. It cannot be shown again.
    Add {
        #[command(flatten)]
        account: Account,
        /// The address that events are posted to.
        url: String,
        /// The events that it is told of, between commas [default: all]
        #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = event_parser())]
        events: Vec<WebhookEvent>,
        /// Only the cards of this board: "workspace", or the id or title of the note that owns it.
        #[arg(long, value_name = "NAME")]
        board: Option<String>,
        /// Tell it of notes that are hidden from AI too.
        #[arg(long)]
        hidden: bool,
        #[command(flatten)]
        destinations: hosting::Webhooks,
    },
    /// List an account's webhooks.
    List(Account),
    /// End one of them.
    Remove {
        #[command(flatten)]
        account: Account,
        /// From `webhook list`.
        id: String,
    },
}

#[derive(Args)]
pub struct Account {
    /// The account that it reads as.
    email: String,
    /// The workspace, by name or id [default: the account's first]
    #[arg(long, value_name = "NAME")]
    workspace: Option<String>,
}

fn event_parser() -> impl TypedValueParser<Value = WebhookEvent> {
    PossibleValuesParser::new(WebhookEvent::ALL.map(WebhookEvent::name))
        .try_map(|name| serde_json::from_value(name.into()))
}

pub async fn run(command: Command, database: database::Options) -> Result<()> {
    let (Command::Add { account, .. } | Command::List(account) | Command::Remove { account, .. }) = &command;
    let database = database.open().await?;
    let (store, actor) = (&database.store, actor(&database.store, &account.email, account.workspace.as_deref()).await?);
    match command {
        Command::Add { url, events, board, hidden, destinations, .. } => {
            let boards = store.uncounted_boards(&actor).await?;
            let board = board.map(|name| tools::board(&boards, &name).map(|board| board.link.id)).transpose()?;
            let events = if events.is_empty() { WebhookEvent::ALL.to_vec() } else { events };
            let settings = WebhookSettings { url, events, board, sees_hidden: hidden };
            println!("{}", api::webhooks::add(store, &actor, settings, &destinations.allowed()?).await?);
        }
        Command::List(_) => {
            for webhook in store.webhooks(&actor).await? {
                let problem = webhook.problem.unwrap_or_default();
                println!("{}\t{}\t{} waiting\t{problem}", webhook.id, webhook.settings.url, webhook.waiting);
            }
        }
        Command::Remove { id, .. } => {
            let remove = async { store.remove_webhook(&actor, id.parse::<WebhookId>()?).await };
            remove.await.with_context(|| format!("cannot remove {id}"))?;
            println!("Removed {id}.");
        }
    }
    Ok(())
}
