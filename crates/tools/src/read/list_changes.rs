use domain::{Activity, Clock, ME, Member, Result, Through, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::{ActivityFilter, query::days};

use crate::{
    Access, Outcome, ToolContext, names,
    registry::Tool,
    results::{self, Continuation, fit, offset, plain},
    summary::EffectEntry,
};

const DEFAULT_LIMIT: usize = 20;
const MAX_LIMIT: usize = 100;
const EFFECTS_EACH: usize = 10;

/// List who changed what, the latest first.
#[derive(Deserialize, JsonSchema)]
pub struct ListChanges {
    note: Option<String>,
    /// "me", an email, "app", "chat" or an MCP client's name.
    actor: Option<String>,
    /// A period, as in list_notes.
    when: Option<String>,
    limit: Option<usize>,
    cursor: Option<String>,
    /// IANA zone. Over MCP, dates are UTC without it.
    time_zone: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ChangeList {
    /// The latest first.
    changes: Vec<ChangeEntry>,
    total: usize,
    time_zone: &'static str,
    #[serde(flatten)]
    more: Continuation,
}

#[derive(Serialize, JsonSchema)]
struct ChangeEntry {
    change_id: i64,
    at: String,
    /// An email address. Null if the account is gone.
    by: Option<String>,
    /// app, chat, command or mcp.
    surface: String,
    /// The MCP client's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    client: Option<String>,
    action: String,
    effects: Vec<EffectEntry>,
    /// It did more than is listed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    more_effects: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    undone: bool,
}

impl Tool for ListChanges {
    type Output = ChangeList;
    const NAME: &str = "list_changes";
    const ACCESS: Access = Access::Reads;
    const CORE_ARGUMENTS: &[&str] = &["note", "when"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let ToolContext { store, actor, .. } = context;
        let clock = context.clock_in(self.time_zone.as_deref())?;
        let mut filter = match &self.actor {
            Some(name) => made_by(context, name).await?,
            None => ActivityFilter::default(),
        };
        if let Some(name) = &self.note {
            filter.note = Some(names::note_anywhere(context, name).await?.id);
        }
        filter.when =
            self.when.map(|period| days(actor, clock, &period)).transpose()?.map(|days| clock.interval(days.days));
        let before = Some(offset(self.cursor.as_deref())? as i64).filter(|_| self.cursor.is_some());
        let limit = results::limit(self.limit, DEFAULT_LIMIT, MAX_LIMIT);
        let changes = store.activity(actor, &filter, before, (limit + 1, EFFECTS_EACH)).await?;
        let total = store.count_activity(actor, &filter).await?;
        let (_, result) = fit(context.budget, changes.len().min(limit), |count| ChangeList {
            changes: changes[..count].iter().map(|change| describe(change, clock)).collect(),
            total,
            time_zone: clock.zone.name(),
            more: match count < changes.len() {
                true => Continuation::after(count, total, changes[count - 1].number),
                false => Continuation::default(),
            },
        });
        Ok(plain(result))
    }
}

async fn made_by(context: &ToolContext, wanted: &str) -> Result<ActivityFilter> {
    let ToolContext { store, actor, .. } = context;
    let by = |email: &str| ActivityFilter { author: Some(email.to_owned()), ..ActivityFilter::default() };
    let through = |through| ActivityFilter { through: Some(through), ..ActivityFilter::default() };
    let clients: Vec<_> = store.clients_in_log(actor).await?;
    let mut choices = vec![
        ("app".to_owned(), through(vec![Through::App])),
        ("chat".to_owned(), through(vec![Through::Chat])),
        ("command".to_owned(), through(vec![Through::Command])),
        ("mcp".to_owned(), through(clients.iter().cloned().map(Through::Client).collect())),
    ];
    for Member { person, .. } in store.members(actor).await? {
        choices.extend((person.id == actor.user).then(|| (ME.to_owned(), by(&person.email))));
        choices.push((person.email.clone(), by(&person.email)));
    }
    choices.extend(clients.into_iter().map(|name| (name.clone(), through(vec![Through::Client(name)]))));
    let wanted = if text::name_key(wanted) == "assistant" { "chat" } else { wanted };
    Ok(names::pick("actor", wanted, &choices, |(name, _)| name)?.1.clone())
}

fn describe(change: &Activity, clock: Clock) -> ChangeEntry {
    let (surface, client) = match &change.through {
        Through::Client(name) => ("mcp".to_owned(), Some(name.clone())),
        other => (other.label(), None),
    };
    ChangeEntry {
        change_id: change.number,
        at: clock.format(change.made_at),
        by: change.author.clone(),
        surface,
        client,
        action: change.action.clone(),
        effects: change.effects.first.iter().map(EffectEntry::new).collect(),
        more_effects: change.effects.more,
        undone: change.undone,
    }
}
