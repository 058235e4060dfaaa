//! Finds what a model named. A name that is unknown or ambiguous is an error that lists the choices.

use domain::{Board, BoardLink, BoardRef, Column, Error, NoteSummary, Result, text};
use serde_json::json;
use store::{NoteFilter, Page};

use crate::{ToolContext, mistake};

const MAX_CHOICES: usize = 60;

pub fn unknown<'a>(kind: &str, name: &str, choices: impl IntoIterator<Item = &'a str>) -> Error {
    let mut distinct: Vec<String> = Vec::new();
    for choice in choices.into_iter().map(|choice| text::shorten(choice, 80)) {
        if distinct.len() <= MAX_CHOICES && !distinct.contains(&choice) {
            distinct.push(choice);
        }
    }
    let more = if distinct.len() > MAX_CHOICES { " and more" } else { "" };
    distinct.truncate(MAX_CHOICES);
    let name = json!(text::shorten(name, 80));
    if distinct.is_empty() {
        return mistake(format!("There is no {kind} {name}, nor any other."));
    }
    mistake(format!("There is no {kind} {name}. Choose from {}{more}.", json!(distinct)))
}

/// The item whose name is `wanted`, in any case.
pub fn pick<'a, T>(kind: &str, wanted: &str, items: &'a [T], name: impl Fn(&T) -> &str) -> Result<&'a T> {
    let key = text::name_key(wanted);
    items
        .iter()
        .find(|item| text::name_key(name(item)) == key)
        .ok_or_else(|| unknown(kind, wanted, items.iter().map(name)))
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

/// The columns with these names, on any of these boards.
pub fn columns<'a>(boards: &'a [Board], wanted: &[String]) -> Result<Vec<&'a Column>> {
    let all: Vec<_> = boards.iter().flat_map(|board| &board.columns).collect();
    let keys = wanted.iter().map(|name| Ok(text::name_key(&pick("column", name, &all, |column| &column.name)?.name)));
    let keys = keys.collect::<Result<Vec<_>>>()?;
    Ok(all.into_iter().filter(|column| keys.contains(&text::name_key(&column.name))).collect())
}

/// A note by id, or by its exact title.
pub async fn note(context: &ToolContext, wanted: &str) -> Result<NoteSummary> {
    let ToolContext { store, actor, .. } = context;
    if let Ok(id) = wanted.trim().parse()
        && let Some(note) = store.summaries(actor, &[id]).await?.pop()
    {
        return Ok(note);
    }
    let mut namesakes = store.notes_titled(actor, wanted).await?;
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
            let filter = NoteFilter { contains: wanted.chars().take(200).collect(), ..NoteFilter::default() };
            let near = store.list_notes(actor, &filter, Page::latest(10)).await?;
            Err(mistake(format!(
                "No note has the id or title {name}. Notes with those words: {}.",
                choices(&near.notes)
            )))
        }
        _ => Err(mistake(format!("Several notes are titled {name}. Use one of their ids: {}.", choices(&namesakes)))),
    }
}
