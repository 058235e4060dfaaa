//! Finds what a model named. A name that is unknown or ambiguous is an error that lists the choices.

use domain::{Board, BoardLink, BoardRef, Column, Error, NoteSummary, Property, Result, Tag, text};
use search::{Mode, Need, Query};
use serde_json::json;
use store::{Actor, NoteFilter, Page, Store};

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

pub fn nothing_to_change(arguments: &str) -> Error {
    mistake(format!("There is nothing to change. Give {arguments}."))
}

pub fn tag<'a>(tags: &'a [(Tag, usize)], wanted: &str) -> Result<&'a (Tag, usize)> {
    pick_tag(tags, wanted, |(tag, _)| &tag.name)
}

fn pick_tag<'a, T>(tags: &'a [T], wanted: &str, name_of: fn(&T) -> &str) -> Result<&'a T> {
    let pick = |name| pick("tag", name, tags, name_of);
    pick(wanted).or_else(|_| pick(wanted.trim_start_matches('#')))
}

/// The names of existing tags, as they are stored.
pub async fn tags(store: &Store, actor: &Actor, wanted: &[String]) -> Result<Vec<String>> {
    let tags = if wanted.is_empty() { Vec::new() } else { store.tag_names(actor).await? };
    wanted.iter().map(|name| pick_tag(&tags, name, String::as_str).cloned()).collect()
}

/// Models write "#work" for the tag "work".
pub fn new_tags(names: &[String]) -> Vec<String> {
    let bare = |name: &String| {
        name.strip_prefix('#').filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(name).to_owned()
    };
    names.iter().map(bare).collect()
}

pub fn property<'a>(properties: &'a [Property], wanted: &str) -> Result<&'a Property> {
    pick("property", wanted, properties, |property| &property.name)
}

pub fn option<'a>(property: &'a Property, wanted: &str) -> Result<&'a String> {
    if property.options.is_empty() {
        return Err(mistake(format!(
            "{} has no options yet. update_property takes `add_options`.",
            json!(property.name)
        )));
    }
    pick(&format!("{} option", json!(property.name)), wanted, &property.options, String::as_str)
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

/// The columns with these names, on any of these boards.
pub fn columns<'a>(boards: &'a [Board], wanted: &[String]) -> Result<Vec<&'a Column>> {
    let all: Vec<_> = boards.iter().flat_map(|board| &board.columns).collect();
    let keys = wanted.iter().map(|name| Ok(text::name_key(&pick("column", name, &all, |column| &column.name)?.name)));
    let keys = keys.collect::<Result<Vec<_>>>()?;
    Ok(all.into_iter().filter(|column| keys.contains(&text::name_key(&column.name))).collect())
}

/// A note by id, or by its exact title.
pub async fn note(context: &ToolContext, wanted: &str) -> Result<NoteSummary> {
    find_note(context, wanted, &[false]).await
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
