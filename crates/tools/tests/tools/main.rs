mod access;
mod archive;
mod arguments;
mod bulk;
mod contract;
mod get_board;
mod get_notes;
mod list_notes;
mod outputs;
mod people;
mod reads;
mod samples;
mod schedules;
mod screen;
mod spoken_dates;
mod time;
mod tree;
mod undo;
mod view;
mod writes;

use domain::{BoardRef, Clock, FileId, NoteId, Permissions, View, parse_zone};
use serde_json::Value;
use sidelong_tools::{
    Client, ToolContext, call,
    screen::{Screen, ScreenBoard},
};
use store::{Actor, testing::Fixture};

/// A caller at that instant, in that zone, with nothing on screen.
fn caller(it: &Fixture, now: &str, zone: &str) -> ToolContext {
    let clock = Clock { now: now.parse().unwrap(), zone: parse_zone(zone).unwrap() };
    ToolContext::new(it.store.clone(), Default::default(), it.actor.clone(), clock)
}

fn caller_now(it: &Fixture) -> ToolContext {
    caller(it, &chrono::Utc::now().to_rfc3339(), "UTC")
}

/// A caller in front of a board, with the filters of that query string.
fn on_board(it: &Fixture, board: BoardRef, query: &str) -> ToolContext {
    let board = Some(ScreenBoard { board, filters: View::from_query(query).filters });
    ToolContext { screen: Some(Screen { board, ..Screen::default() }), ..caller_now(it) }
}

/// An MCP client called Editor, with a token that this person made.
async fn client(it: &Fixture, person: &Actor, access: Permissions) -> ToolContext {
    let token = it.store.create_token(person, "Editor", access, None).await.unwrap();
    let bearer = it.store.bearer(&token, "").await.unwrap();
    let actor = bearer.workspaces[0].actor.clone();
    ToolContext { actor, client: Some(Client { bearer, site: "http://localhost".into() }), ..caller_now(it) }
}

async fn attach(it: &Fixture, note: NoteId, name: &str, bytes: &[u8]) -> FileId {
    let mut upload = it.store.begin_upload(&it.actor, note, name).await.unwrap();
    upload.write(bytes).await.unwrap();
    it.store.finish_upload(&it.actor, note, &mut upload).await.unwrap().id
}

/// All that the workspace holds, read behind the store, less what records its past: versions and times of update.
async fn everything(it: &Fixture) -> Vec<String> {
    let rows = "select row(id, title, body, schedule, parent_id, column_id, moved_at, has_board, pinned, archived, trashed_at is null, hidden_from_ai, out_of_sight,
            case when column_id is not null then rank() over (partition by column_id order by position) end,
            array(select tag_id from note_tags where note_id = id order by 1),
            array(select v from property_values v where note_id = id order by property_id),
            array(select file_id from attachments where note_id = id order by 1))::text from notes where workspace_id = $1
        union all select row(id, board_note_id, name, finished, finished_by_hand, wip_limit,
            rank() over (partition by board_note_id order by position))::text from columns where workspace_id = $1
        union all select t::text from tags t where workspace_id = $1
        union all select p::text from properties p where workspace_id = $1
        union all select id from files where workspace_id = $1 order by 1";
    sqlx::query_scalar(rows).bind(it.actor.workspace).fetch_all(&it.pool).await.unwrap()
}

async fn run(context: &ToolContext, tool: &str, arguments: Value) -> Value {
    let result = call(context, tool, arguments).await.unwrap().result;
    assert!(result.to_string().len() <= 24_000);
    outputs::validate(tool, &result).unwrap();
    result
}

async fn refusal(context: &ToolContext, tool: &str, arguments: Value) -> String {
    call(context, tool, arguments).await.err().expect("the call should be refused").to_string()
}

fn titles(notes: &Value) -> Vec<&str> {
    notes.as_array().unwrap().iter().map(|note| note["title"].as_str().unwrap()).collect()
}

/// The titles that `list_notes` returns, sorted and joined.
async fn listed(context: &ToolContext, mut arguments: Value) -> String {
    arguments["sort"] = "title".into();
    titles(&run(context, "list_notes", arguments).await["notes"]).join(", ")
}
