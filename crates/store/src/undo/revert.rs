//! Takes one entry of the log back, or fails with why not. Each checks before it writes, and what is already as
//! it was counts as taken back.

use chrono::{DateTime, Utc};
use domain::{BoardRef, ColumnId, Error, NoteId, Problem, PropertyId, PropertyKind, Result, Slot, TagId};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use sqlx::{query, query_scalar};

use super::text;
use crate::{
    LoggedEntry, assignees, boards, cards,
    change::{Change, WHOLE_ROW},
    columns, comments, files, hidden, instructions,
    notes::{self, NoteState},
    properties, property_values, tagging, tags, trash, views,
};

#[derive(Deserialize)]
struct Place {
    column: ColumnId,
    position: String,
    moved_at: Option<DateTime<Utc>>,
}

/// `all` are the entries of the same change.
pub async fn entry(change: &mut Change<'_>, entry: &LoggedEntry, all: &[LoggedEntry]) -> Result<()> {
    let id = &entry.subject_id;
    match entry.subject.as_str() {
        "note" => revert_note(change, id.parse()?, entry, all).await,
        "column" => revert_column(change, id.parse()?, entry).await,
        "tag" => revert_tag(change, id.parse()?, entry).await,
        "property" => revert_property(change, id.parse()?, entry).await,
        "view" => {
            let (id, now) = (id.parse()?, views::find(change, id.parse()?).await?);
            views::put(change, id, now.as_ref(), earlier(now.as_ref(), entry)?.as_ref()).await
        }
        "workspace" if entry.field == "instructions" => {
            require(entry.after == instructions::current(change).await?)?;
            instructions::put(change, &read::<String>(&entry.before)?).await
        }
        _ => Err(Error::Forbidden),
    }
}

async fn revert_tag(change: &mut Change<'_>, id: TagId, entry: &LoggedEntry) -> Result<()> {
    let now = tags::find(change, id).await?;
    let then = earlier(now.as_ref(), entry)?;
    if then.is_none() {
        let carriers = tagging::carriers(change, id).await?;
        require(!now.as_ref().is_some_and(|tag| tag.hidden) && are_trashed(change, &carriers).await?)?;
        tagging::set(change, &carriers, id, false).await?;
    }
    tags::put(change, id, now.as_ref(), then.as_ref()).await
}

async fn revert_property(change: &mut Change<'_>, id: PropertyId, entry: &LoggedEntry) -> Result<()> {
    let now = properties::find(change, id).await?;
    let then = earlier(now.as_ref(), entry)?;
    if then.is_none() {
        let values = property_values::all(change, id).await?;
        require(are_trashed(change, &values.iter().map(|(note, _)| *note).collect::<Vec<_>>()).await?)?;
        property_values::record_loss(change, id, values);
    }
    properties::put(change, id, now.as_ref(), then.as_ref()).await
}

/// Undoing the creation of a note leaves it in the trash, where it must not keep its tags and properties in being.
async fn are_trashed(change: &mut Change<'_>, notes: &[NoteId]) -> Result<bool> {
    let all = query_scalar!(
        r#"select not exists (select from notes where id = any($1) and trashed_at is null) as "all!""#,
        notes as _
    );
    Ok(all.fetch_one(change.db()).await?)
}

async fn revert_column(change: &mut Change<'_>, id: ColumnId, entry: &LoggedEntry) -> Result<()> {
    let now = columns::find(change, id).await?;
    if let Some(then) = earlier(now.as_ref(), entry)? {
        change.live_board(then.board).await?;
        return columns::put(change, id, now.as_ref(), Some(&then)).await;
    }
    let Some(column) = now else { return Ok(()) };
    let is_last = columns::of_board(change, column.board).await?.len() == 1;
    require(!is_last || column.board != BoardRef::Workspace)?;
    if columns::has_cards(change, id, false).await? {
        return Err(Problem::ColumnNotEmpty.into());
    }
    cards::move_all(change, id, None).await?;
    columns::put(change, id, Some(&column), None).await?;
    match column.board {
        BoardRef::Note(owner) if is_last => boards::set_has_board(change, owner, false).await,
        _ => Ok(()),
    }
}

async fn revert_note(change: &mut Change<'_>, id: NoteId, entry: &LoggedEntry, all: &[LoggedEntry]) -> Result<()> {
    let note = change.note(id).await?;
    let was_set = entry.before == true;
    match entry.field.as_str() {
        // The version holds the title too, and taking a title back rewrites the links to it.
        "title" | "relinked" => Ok(()),
        "version" => text::revert(change, id, read(&entry.after)?).await,
        "place" => {
            let was_trashed = |other: &LoggedEntry| other.subject_id == entry.subject_id && other.field == "trashed";
            revert_place(change, id, &note, entry, || note.trashed || all.iter().any(was_trashed)).await
        }
        hidden::FIELD => hidden::set(change, id, was_set).await,
        "attachment" if entry.before.is_null() => files::detach(change, id, read(&entry.after)?).await,
        "attachment" => files::attach(change, id, read(&entry.before)?).await,
        comments::FIELD if entry.before.is_null() => comments::set_deleted(change, read(&entry.after)?, true).await,
        comments::FIELD => comments::set_deleted(change, read(&entry.before)?, false).await,
        "trashed" if was_set => trash::put_in(change, id).await.map(drop),
        "trashed" => trash::take_out(change, id).await,
        "pinned" => notes::set_pinned(change, id, was_set).await,
        "has_board" if note.has_board == was_set => Ok(()),
        "has_board" if was_set => boards::give_board(change, id).await,
        "tag" if change.actor.is_ai() && names_hidden_tag(change, entry).await? => Ok(()),
        "tag" if entry.before.is_null() => tagging::set(change, &[id], read(&entry.after)?, false).await,
        "tag" => {
            tags::find(change, read(&entry.before)?).await?.ok_or(Error::Conflict)?;
            tagging::set(change, &[id], read(&entry.before)?, true).await
        }
        field => {
            let property = field.strip_prefix("property:").ok_or(Error::Conflict)?.parse()?;
            let kind = properties::find(change, property).await?.ok_or(Error::NotFound)?.kind;
            let now = property_values::of_note(change, id, property).await?;
            require(now == read(&entry.after)? || now == read(&entry.before)?)?;
            match kind {
                PropertyKind::Person => assignees::restore(change, id, property, read(&entry.before)?).await,
                _ => property_values::put(change, id, property, read(&entry.before)?).await,
            }
        }
    }
}

async fn names_hidden_tag(change: &mut Change<'_>, entry: &LoggedEntry) -> Result<bool> {
    let tag = read(if entry.before.is_null() { &entry.after } else { &entry.before })?;
    Ok(tags::find(change, tag).await?.is_none_or(|tag| tag.hidden))
}

/// Only a card that is in the trash, or on its way back there, returns to a board that is.
async fn revert_place(
    change: &mut Change<'_>,
    id: NoteId,
    note: &NoteState,
    entry: &LoggedEntry,
    belongs_in_trash: impl Fn() -> bool,
) -> Result<()> {
    if json!(note.column) != entry.after["column"] {
        return require(json!(note.column) == entry.before["column"]);
    }
    let Some(Place { column, position, moved_at }) = read(&entry.before)? else {
        return cards::place(change, id, note, None).await;
    };
    if let BoardRef::Note(owner) = columns::find(change, column).await?.ok_or(Error::Conflict)?.board {
        require(!change.note(owner).await?.trashed || belongs_in_trash())?;
        if note.has_board {
            cards::check_nesting(change, id, owner).await?;
        }
    }
    let holder = query_scalar!(
        r#"select id as "id: NoteId" from notes where column_id = $1 and position = $2"#,
        column.as_str(),
        position,
    );
    match holder.fetch_optional(change.db()).await? {
        None => cards::put(change, id, note, Some((column, position))).await?,
        before => cards::place(change, id, note, Some(Slot { column, before })).await?,
    }
    query!("update notes set moved_at = coalesce($2, moved_at) where id = $1", id.as_str(), moved_at)
        .execute(change.db())
        .await?;
    Ok(())
}

/// A row with one entry taken back. `None` is a row that does not exist.
fn earlier<T: Serialize + DeserializeOwned>(now: Option<&T>, entry: &LoggedEntry) -> Result<Option<T>> {
    let mut row = json!(now);
    if entry.field == WHOLE_ROW {
        return read(if row.is_null() == entry.after.is_null() { &entry.before } else { &row });
    }
    require(row.get(&entry.field).is_some_and(|now| *now == entry.after || *now == entry.before))?;
    row[&entry.field] = entry.before.clone();
    read(&row)
}

fn read<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(value).map_err(|_| Error::Conflict)
}

fn require(unchanged: bool) -> Result<()> {
    if unchanged { Ok(()) } else { Err(Error::Conflict) }
}
