use domain::{Activity, Clock, ME, Member, Result, Through, text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use store::ActivityFilter;

use crate::{
    Outcome, Power, ToolContext,
    filters::days,
    names,
    registry::Tool,
    results::{self, fit, mark_cut, offset, plain},
    summary,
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

impl Tool for ListChanges {
    const NAME: &str = "list_changes";
    const POWER: Power = Power::Reads;
    const ESSENTIALS: &[&str] = &["note", "when"];

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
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
        let (_, result) = fit(changes.len().min(limit), |count| {
            let listed: Value = changes[..count].iter().map(|change| describe(change, clock)).collect();
            let mut result = json!({ "changes": listed, "total": total, "time_zone": clock.zone.name() });
            if count < changes.len() {
                mark_cut(&mut result, count, changes[count - 1].number);
            }
            result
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

fn describe(change: &Activity, clock: Clock) -> Value {
    let mut entry = json!({ "change_id": change.number, "at": clock.format(change.made_at), "by": change.author });
    match &change.through {
        Through::Client(name) => (entry["surface"], entry["client"]) = ("mcp".into(), name.as_str().into()),
        other => entry["surface"] = other.label().into(),
    }
    entry["action"] = change.action.as_str().into();
    entry["effects"] = change.effects.first.iter().map(summary::effect).collect();
    for (flag, set) in [("more_effects", change.effects.more), ("undone", change.undone)] {
        if set {
            entry[flag] = true.into();
        }
    }
    entry
}
