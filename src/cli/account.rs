//! The account and the workspace that a command acts for.

use anyhow::{Result, bail};
use domain::{Error, text::name_key};
use store::{Actor, Store};

/// `workspace` is a name or an id. Without one, it is the account's first.
pub async fn actor(store: &Store, email: &str, workspace: Option<&str>) -> Result<Actor> {
    let actor = match store.actor_for_email(email).await {
        Err(Error::NotFound) => bail!("there is no account for {email}; `sidelong user add` creates one"),
        other => other?,
    };
    let Some(wanted) = workspace else { return Ok(actor) };
    let all = store.workspaces(&actor).await?;
    let fitting = all.iter().filter(|one| one.id.as_str() == wanted || name_key(&one.name) == name_key(wanted));
    if let [only] = fitting.collect::<Vec<_>>()[..] {
        return Ok(actor.within(only));
    }
    let choices: Vec<_> = all.iter().map(|one| format!("{} ({})", one.id, one.name)).collect();
    bail!("\"{wanted}\" does not name one workspace of {email}; choose from {}", choices.join(", "))
}
