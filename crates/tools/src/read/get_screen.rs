use chrono::Utc;
use domain::{Clock, Error, NoteLink, Read, Result, Tz, View, ViewContext, ViewMode, parse_zone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Access, Client, Outcome, ToolContext, mistake, names,
    registry::Tool,
    results::{Budget, fit, plain},
    screen::{self, Screen},
};

const NOT_ALLOWED: &str =
    "This connection may not see the screen. The user can allow that in Sidelong, under Settings.";

/// See what the user has on screen in Sidelong: the open note or card, the board, filters and selection.
#[derive(Deserialize, JsonSchema)]
pub struct GetScreen {}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct ScreenReport {
    /// Over MCP: the workspace that the tab is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    workspace: Option<WorkspaceName>,
    /// Over MCP: the browser's.
    #[serde(skip_serializing_if = "Option::is_none")]
    time_zone: Option<&'static str>,
    /// The time since the screen was reported.
    #[serde(skip_serializing_if = "Option::is_none")]
    age_seconds: Option<i64>,
    /// Over MCP: the time since the user had the tab in front.
    #[serde(skip_serializing_if = "Option::is_none")]
    focused_seconds_ago: Option<i64>,
    context: ScreenIds,
    /// The screen in words.
    sentences: Vec<String>,
    /// Present when the sentences were cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<&'static str>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct WorkspaceName {
    id: String,
    name: String,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
struct ScreenIds {
    /// list, board or trash.
    #[serde(skip_serializing_if = "Option::is_none")]
    view: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<String>,
    /// The open note.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    selected: Vec<String>,
    /// Present when the layout is a table or a calendar.
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<&'static str>,
    /// The field that makes its lanes or groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    /// As the query string of the page's URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    filters: Option<String>,
}

impl Tool for GetScreen {
    type Output = ScreenReport;
    const NAME: &str = "get_screen";
    const ACCESS: Access = Access::Reads;
    const CORE_ARGUMENTS: &[&str] = &[];
    const NEEDS_WORKSPACE: bool = false;

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        match (&context.client, &context.screen) {
            (Some(client), _) => last_focused(context, client).await,
            (None, Some(screen)) => {
                let age = (Utc::now() - context.clock.now).num_seconds().max(0);
                Ok(describe(screen, ScreenReport { age_seconds: Some(age), ..ScreenReport::default() }))
            }
            (None, None) => Ok(nothing()),
        }
    }
}

async fn last_focused(context: &ToolContext, client: &Client) -> Result<Outcome<ScreenReport>> {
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
    let facts = ScreenReport {
        workspace: Some(WorkspaceName { id: reported.workspace.to_string(), name: reach.name.clone() }),
        time_zone: Some(clock.zone.name()),
        age_seconds: Some(reported.age_seconds),
        focused_seconds_ago: Some(reported.focused_seconds_ago),
        ..ScreenReport::default()
    };
    Ok(describe(&screen, facts))
}

fn nothing() -> Outcome<ScreenReport> {
    let sentences = vec!["No tab of Sidelong has said what it shows. Ask the user to open one.".to_owned()];
    plain(ScreenReport { sentences, ..ScreenReport::default() })
}

fn describe(screen: &Screen, facts: ScreenReport) -> Outcome<ScreenReport> {
    let (_, result) = fit(Budget::Model, screen.sentences.len(), |count| ScreenReport {
        context: ids(&screen.context),
        sentences: screen.sentences[..count].to_vec(),
        partial: (count < screen.sentences.len()).then_some("The last sentences did not fit."),
        ..facts.clone()
    });
    let read = screen.note.clone().map_or(Read::Other, |note: NoteLink| Read::Notes(vec![note]));
    Outcome { result, read, notes: Vec::new() }
}

fn ids(context: &ViewContext) -> ScreenIds {
    let filters = View { filters: context.filters.clone(), ..View::default() }.query();
    ScreenIds {
        view: match context.mode {
            _ if context.trash => Some("trash"),
            Some(ViewMode::List) => Some("list"),
            Some(ViewMode::Board) => Some("board"),
            Some(ViewMode::Today) => Some("today"),
            None => None,
        },
        board: context.board.map(names::board_id),
        note: context.note.map(|id| id.to_string()),
        selected: context.selected.iter().map(ToString::to_string).collect(),
        layout: context.table.then_some("table").or(context.calendar.as_ref().map(|_| "calendar")),
        group: context.group.clone(),
        filters: Some(filters).filter(|query| !query.is_empty()),
    }
}
