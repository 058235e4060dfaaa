use chrono::Utc;
use domain::{Clock, Error, NoteLink, Read, Result, Tz, View, ViewContext, parse_zone};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Client, Outcome, Power, ToolContext, mistake, names,
    registry::Tool,
    results::{fit, plain},
    screen::{self, Screen},
};

const NOT_ALLOWED: &str =
    "This connection may not see the screen. The user can allow that in Sidelong, under Settings.";

/// See what the user has on screen in Sidelong: the open note or card, the board, filters and selection.
#[derive(Deserialize, JsonSchema)]
pub struct GetScreen {}

impl Tool for GetScreen {
    const NAME: &str = "get_screen";
    const POWER: Power = Power::Reads;
    const ESSENTIALS: &[&str] = &[];
    const NEEDS_WORKSPACE: bool = false;

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
        match (&context.client, &context.screen) {
            (Some(client), _) => last_focused(context, client).await,
            (None, Some(screen)) => {
                let age = (Utc::now() - context.clock.now).num_seconds().max(0);
                Ok(describe(screen, json!({ "age_seconds": age })))
            }
            (None, None) => Ok(nothing()),
        }
    }
}

async fn last_focused(context: &ToolContext, client: &Client) -> Result<Outcome> {
    let reported = match context.store.look_at_screen(&context.actor, client.bearer.connection).await {
        Err(Error::Forbidden) => return Err(mistake(NOT_ALLOWED)),
        other => other?,
    };
    let Some(reported) = reported else { return Ok(nothing()) };
    let Some(reach) = client.bearer.workspaces.iter().find(|reach| reach.actor.workspace == reported.workspace) else {
        return Ok(nothing());
    };
    let clock = Clock { zone: parse_zone(&reported.time_zone).unwrap_or(Tz::UTC), ..context.clock };
    let screen = screen::describe(&context.store, &reach.actor, &reported.context, clock, &reported.time_zone).await?;
    let facts = json!({
        "workspace": { "id": reported.workspace, "name": reach.name },
        "time_zone": clock.zone.name(),
        "age_seconds": reported.age_seconds,
        "focused_seconds_ago": reported.focused_seconds_ago,
    });
    Ok(describe(&screen, facts))
}

fn nothing() -> Outcome {
    plain(
        json!({ "context": {}, "sentences": ["No tab of Sidelong has said what it shows. Ask the user to open one."] }),
    )
}

fn describe(screen: &Screen, facts: Value) -> Outcome {
    let (_, result) = fit(screen.sentences.len(), |count| {
        let mut result = facts.clone();
        (result["context"], result["sentences"]) = (ids(&screen.context), json!(screen.sentences[..count]));
        if count < screen.sentences.len() {
            result["partial"] = "The last sentences did not fit.".into();
        }
        result
    });
    let read = screen.note.clone().map_or(Read::Other, |note: NoteLink| Read::Notes(vec![note]));
    Outcome { result, read }
}

/// Empty fields are left out.
fn ids(context: &ViewContext) -> Value {
    let filters = View { filters: context.filters.clone(), ..View::default() }.query();
    let fields = [
        ("view", if context.trash { json!("trash") } else { json!(context.mode) }),
        ("board", json!(context.board.map(names::board_id))),
        ("note", json!(context.note)),
        ("selected", json!(Some(&context.selected).filter(|ids| !ids.is_empty()))),
        ("filters", json!(Some(filters).filter(|query| !query.is_empty()))),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}
