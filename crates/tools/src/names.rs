//! Finds what a model named. A name that is unknown or ambiguous is an error that lists the choices.

use domain::{Board, BoardLink, BoardRef, Column, Error, NoteId, NoteSummary, Result, text};
use search::{Mode, Need, Query};
use serde_json::json;
pub use store::query::names::{columns, option, pick, property, tag, tags, unknown};
use store::{NoteFilter, Page};

use crate::{ToolContext, mistake};

pub fn nothing_to_change(arguments: &str) -> Error {
    mistake(format!("There is nothing to change. Give {arguments}."))
}

/// Models write "#work" for the tag "work".
pub fn new_tags(names: &[String]) -> Vec<String> {
    let bare = |name: &String| {
        name.strip_prefix('#').filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(name).to_owned()
    };
    names.iter().map(bare).collect()
}

/// How tools name a board, in results and in arguments.
pub fn board_id(board: BoardRef) -> String {
    board.note().map_or_else(|| "workspace".to_owned(), |id| id.to_string())
}

pub fn board_name(board: &BoardLink) -> &str {
    if board.id == BoardRef::Workspace { "Workspace board" } else { &board.title }
}

pub fn board<'a>(boards: &'a [Board], wanted: &str) -> Result<&'a Board> {
    let key = text::name_key(wanted);
    if let Some(board) = boards.iter().find(|board| board_id(board.link.id) == key) {
        return Ok(board);
    }
    match boards.iter().filter(|board| text::name_key(board_name(&board.link)) == key).collect::<Vec<_>>()[..] {
        [board] => Ok(board),
        [] => {
            let titles = boards.iter().skip(1).map(|board| board.link.title.as_str());
            Err(unknown("board", wanted, ["workspace"].into_iter().chain(titles)))
        }
        ref several => {
            let ids: Vec<_> = several.iter().map(|board| board_id(board.link.id)).collect();
            Err(mistake(format!("Several boards are named {}. Use one of their ids: {}.", json!(wanted), json!(ids))))
        }
    }
}

/// Unnamed, it is the board on screen, or else the workspace board.
pub fn board_or_default<'a>(context: &ToolContext, boards: &'a [Board], wanted: Option<&str>) -> Result<&'a Board> {
    board(boards, wanted.unwrap_or(&board_id(context.default_board())))
}

pub fn column<'a>(board: &'a Board, wanted: &str) -> Result<&'a Column> {
    pick("column", wanted, &board.columns, |column| &column.name)
}

/// Unnamed, it is the first column that holds pending cards.
pub fn column_or_first<'a>(board: &'a Board, wanted: Option<&str>) -> Result<&'a Column> {
    let first = board.columns.iter().find(|column| !column.finished).or(board.columns.first());
    wanted.map_or_else(|| first.ok_or(Error::NotFound), |name| column(board, name))
}

/// A note by id, or by its exact title.
pub async fn note(context: &ToolContext, wanted: &str) -> Result<NoteSummary> {
    find_note(context, wanted, &[false]).await
}

/// Makes the caller's daily notes that these names stand for, ahead of a write to them.
pub async fn make_daily_notes(context: &ToolContext, wanted: &[String]) -> Result<()> {
    let actor = store::Actor { request_key: None, ..context.actor.clone() };
    for (day, id) in wanted.iter().filter_map(|name| daily(context, name)) {
        if context.store.summaries(&actor, &[id]).await?.iter().all(|note| note.trashed) {
            // It conflicts with one that is hidden from AI.
            context
                .store
                .open_daily_note(&actor, day)
                .await
                .map_err(|error| if error == Error::Conflict { Error::NotFound } else { error })?;
        }
    }
    Ok(())
}

/// For `daily:DAY`.
fn daily(ToolContext { clock, actor, .. }: &ToolContext, name: &str) -> Option<(chrono::NaiveDate, NoteId)> {
    let day = clock.day(name.trim().strip_prefix("daily:")?)?;
    Some((day, NoteId::daily(actor.user, actor.workspace, day)))
}

/// The value of a `parent`, which is a note or `none`.
pub async fn parent(context: &ToolContext, wanted: &str) -> Result<Option<NoteId>> {
    if text::name_key(wanted) == "none" { Ok(None) } else { Ok(Some(note(context, wanted).await?.id)) }
}

/// A title may be that of a note in the trash, if no other has it.
pub async fn note_anywhere(context: &ToolContext, wanted: &str) -> Result<NoteSummary> {
    find_note(context, wanted, &[false, true]).await
}

/// At least one, and each once.
pub async fn notes(context: &ToolContext, wanted: &[String]) -> Result<Vec<NoteSummary>> {
    find_notes(context, wanted, &[false]).await
}

pub async fn trashed_notes(context: &ToolContext, wanted: &[String]) -> Result<Vec<NoteSummary>> {
    find_notes(context, wanted, &[true, false]).await
}

async fn find_notes(context: &ToolContext, wanted: &[String], in_trash: &[bool]) -> Result<Vec<NoteSummary>> {
    let mut notes: Vec<NoteSummary> = Vec::new();
    for name in wanted {
        let note = find_note(context, name, in_trash).await?;
        notes.extend(Some(note).filter(|note| notes.iter().all(|other| other.id != note.id)));
    }
    if notes.is_empty() { Err(mistake("`ids` needs at least one id or title.")) } else { Ok(notes) }
}

/// `in_trash` is where to look for a title, in turn.
async fn find_note(context: &ToolContext, wanted: &str, in_trash: &[bool]) -> Result<NoteSummary> {
    let ToolContext { store, actor, .. } = context;
    if let Some((day, id)) = daily(context, wanted) {
        let missing = || mistake(format!("There is no daily note for {day} yet. Writing to it makes it."));
        return store.summaries(actor, &[id]).await?.pop().ok_or_else(missing);
    }
    if let Ok(id) = wanted.trim().parse()
        && let Some(note) = store.summaries(actor, &[id]).await?.pop()
    {
        return Ok(note);
    }
    let mut namesakes = Vec::new();
    for trashed in in_trash {
        namesakes = match trashed {
            _ if !namesakes.is_empty() => break,
            true => store.trashed_notes_titled(actor, wanted).await?,
            false => store.notes_titled(actor, wanted).await?,
        };
    }
    let choices = |notes: &[NoteSummary]| {
        let choices = notes.iter().map(|note| {
            json!({ "id": note.id, "title": text::shorten(&note.title, 80), "column": note.card.as_ref().map(|card| &card.column_name) })
        });
        json!(choices.collect::<Vec<_>>())
    };
    let name = json!(text::shorten(wanted, 80));
    match namesakes.len() {
        1 => Ok(namesakes.remove(0)),
        0 => {
            if let Some(trashed) = store.trashed_notes_titled(actor, wanted).await?.first() {
                return Err(mistake(format!("The note {name} (id {}) is in the trash.", trashed.id)));
            }
            let filter = NoteFilter { trashed: in_trash[0], ..NoteFilter::default() };
            let query =
                Query { text: &text::shorten(wanted, 200), need: Need::AnyWord, mode: Mode::Keyword, filter: &filter };
            let near = context.search.matches(store, actor, query).await?.page(store, actor, 0, 10).await?;
            let (which, near) = match near.is_empty() {
                true => ("The latest notes", store.list_notes(actor, &filter, Page::latest(10)).await?.notes),
                false => ("Notes with such words", near),
            };
            Err(mistake(format!("No note has the id or title {name}. {which}: {}.", choices(&near))))
        }
        _ => Err(mistake(format!("Several notes are titled {name}. Use one of their ids: {}.", choices(&namesakes)))),
    }
}
