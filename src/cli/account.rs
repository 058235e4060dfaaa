//! The account and the workspace that a command acts for.

use anyhow::{Context, Result, bail};
use clap::Args;
use domain::{Error, Tz, parse_zone, text::name_key};
use store::{Actor, Store};

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// The account whose workspace it is.
    #[arg(long, value_name = "EMAIL")]
    user: String,
    /// Which of its workspaces, by name or id [default: the first]
    #[arg(long, value_name = "NAME")]
    workspace: Option<String>,
    /// The IANA zone in which times fall on days [default: this machine's]
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,
}

impl Options {
    pub async fn actor(&self, store: &Store) -> Result<Actor> {
        actor(store, &self.user, self.workspace.as_deref()).await
    }

    pub fn zone(&self) -> Result<Tz> {
        if let Some(name) = &self.time_zone {
            return parse_zone(name)
                .with_context(|| format!("\"{name}\" is not an IANA time zone, such as Europe/Paris"));
        }
        let names = [std::env::var("TZ").ok(), iana_time_zone::get_timezone().ok()];
        Ok(names.iter().flatten().find_map(|name| parse_zone(name.trim_start_matches(':'))).unwrap_or(Tz::UTC))
    }
}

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
