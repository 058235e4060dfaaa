//! Which event an act is to a webhook, and what is sent of it.

use std::collections::HashMap;

use chrono::Utc;
use domain::{BoardRef, Clock, Result, Through, Tz, WebhookEvent, WebhookSettings, limits};
use serde_json::{Value, json};
use store::{Act, Actor, ClaimedWebhook, KnownColumn, Store};

/// Whether there were changes to read.
pub async fn queue_some(store: &Store, webhook: &mut ClaimedWebhook, site: &str) -> Result<bool> {
    let actor = &webhook.actor;
    let changes = store.acts_after(actor, webhook.last_change).await?;
    let Some(through) = changes.last().map(|change| change.number) else { return Ok(false) };
    let acts = changes
        .iter()
        .flat_map(|change| &change.acts)
        .map(|(_, act)| (act.columns.unwrap_or_default(), act.former_column));
    let named: Vec<_> = acts.flat_map(|((from, to), former)| [from, to, former.flatten()]).flatten().collect();
    let (columns, members) = (store.known_columns(actor, &named).await?, store.members(actor).await?);
    let ids: Vec<_> = changes.iter().flat_map(|change| &change.acts).map(|(note, _)| *note).collect();
    let mut notes = HashMap::new();
    for ids in ids.chunks(limits::BULK) {
        notes.extend(store.summaries(actor, ids).await?.into_iter().map(|note| (note.id, note)));
    }
    let (clock, mut payloads) = (Clock { now: Utc::now(), zone: Tz::UTC }, Vec::new());
    for change in &changes {
        let person = members.iter().map(|member| &member.person).find(|person| Some(person.id) == change.user);
        for (note, act) in change.acts.iter().filter_map(|(id, act)| Some((notes.get(id)?, act))) {
            let places = act.columns.map(|(from, to)| [from, to].map(|column| columns.get(&column?)));
            let now = note.card.as_ref().map(|card| card.board.id);
            let board = act.former_column.map_or(now, |column| Some(columns.get(&column?)?.board));
            let Some(event) = event(&webhook.settings, board, act, places) else { continue };
            let mut data = json!({
                "workspace_id": actor.workspace,
                "change_id": change.number,
                "by": person.map(|person| json!({ "id": person.id, "name": person.name, "email": person.email })),
                "through": through_name(&change.through),
                "note": tools::Summary::new(note, clock),
                "url": format!("{site}/notes?note={}&workspace={}", note.id, actor.workspace),
                "fields": act.fields,
            });
            if let Some([from, to]) = places {
                (data["from"], data["to"]) = (describe(from), describe(to));
            }
            if let Some(id) = act.comment.filter(|_| !note.trashed) {
                let comments = store.comments(actor, note.id).await?;
                data["comment"] =
                    json!(comments.into_iter().find(|comment| comment.id == id).map(|comment| comment.text));
            }
            let kind = format!("note.{}", event.name());
            payloads.push(json!({ "type": kind, "timestamp": change.made_at, "data": data }).to_string());
        }
    }
    store.queue_events(webhook, through, &payloads).await.map(|()| true)
}

pub fn test(actor: &Actor) -> String {
    json!({ "type": "test", "timestamp": Utc::now(), "data": { "workspace_id": actor.workspace } }).to_string()
}

type Place<'a> = Option<&'a KnownColumn>;

/// The first that the act is and the webhook wants, so a card that is dragged to Done is told of once.
fn event(
    settings: &WebhookSettings,
    board: Option<BoardRef>,
    act: &Act,
    places: Option<[Place; 2]>,
) -> Option<WebhookEvent> {
    let boards = match places {
        Some(places) => places.map(|place| place.map(|column| column.board)),
        None => [board, None],
    };
    if settings.board.is_some() && !boards.contains(&settings.board) {
        return None;
    }
    let is_finished = |place: Place| place.is_some_and(|column| column.finished);
    let events = match (act.is_creation, act.is_trashing) {
        (true, _) => vec![(WebhookEvent::Created, true)],
        (_, true) => vec![(WebhookEvent::Trashed, true)],
        _ => vec![
            (WebhookEvent::Finished, places.is_some_and(|[from, to]| !is_finished(from) && is_finished(to))),
            (WebhookEvent::Moved, places.is_some()),
            (WebhookEvent::Commented, act.comment.is_some()),
            (WebhookEvent::Changed, !act.fields.is_empty()),
        ],
    };
    events.into_iter().find(|(event, applies)| *applies && settings.events.contains(event)).map(|(event, _)| event)
}

fn describe(place: Place) -> Value {
    json!(place.map(
        |column| json!({ "board": tools::board_id(column.board), "column": column.name, "finished": column.finished })
    ))
}

fn through_name(through: &Through) -> String {
    if let Through::Client(name) = through { format!("client:{name}") } else { through.label() }
}
