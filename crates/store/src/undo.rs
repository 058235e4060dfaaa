//! Takes a change back from its entries in the log. Whatever has been changed again since is left as it is.
//!
//! Text is not taken back here: its versions are restored from the note's history.

use std::collections::HashSet;

use domain::{BoardRef, ColumnId, Error, NoteId, Result, Slot};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use sqlx::{query_as, query_scalar};

use crate::{
    Actor, LoggedEntry, Store, Written, boards, cards,
    change::{Change, WHOLE_ROW, begin},
    columns, notes, properties, property_values, tagging, tags, trash, views,
};

#[derive(Deserialize)]
struct Place {
    column: ColumnId,
    position: String,
}

impl Store {
    /// Returns how many of the change's entries could not be taken back.
    pub async fn undo(&self, actor: &Actor, number: i64) -> Result<Written<usize>> {
        let mut change = begin!(self, actor, "undo");
        let entries = query_as!(
            LoggedEntry,
            "select subject, subject_id, field, before, after from change_entries
             where workspace_id = $1 and number = $2 order by ordinal desc",
            change.workspace(),
            number,
        )
        .fetch_all(change.db())
        .await?;
        // A note that the change created goes to the trash as it is, board and all.
        let is_creation = |entry: &LoggedEntry| entry.field == "version" && entry.before.is_null();
        let created: HashSet<_> =
            entries.iter().filter(|entry| is_creation(entry)).map(|entry| entry.subject_id.as_str()).collect();
        let mut left = 0;
        for entry in entries.iter().rev().filter(|entry| is_creation(entry)) {
            trash::put_in(&mut change, entry.subject_id.parse()?).await?;
        }
        for entry in &entries {
            let owner = entry.after["board"]["note"].as_str().unwrap_or(&entry.subject_id);
            if created.contains(owner) || (!created.is_empty() && entry.subject != "note" && entry.before.is_null()) {
                continue;
            }
            match revert(&mut change, entry).await {
                Ok(()) => {}
                Err(Error::NotFound | Error::Conflict | Error::Invalid(_)) => left += 1,
                Err(other) => return Err(other),
            }
        }
        let restored = entries.iter().filter(|entry| entry.field == "trashed" && entry.after == true);
        for id in restored.filter_map(|entry| entry.subject_id.parse().ok()) {
            trash::leave_trashed_board(&mut change, id).await?;
        }
        change.commit(left).await
    }
}

/// Checks before it writes, so that an entry that cannot be taken back leaves nothing half done.
async fn revert(change: &mut Change<'_>, entry: &LoggedEntry) -> Result<()> {
    let id = &entry.subject_id;
    match entry.subject.as_str() {
        "note" => revert_note(change, id.parse()?, entry).await,
        "column" => revert_column(change, id.parse()?, entry).await,
        "tag" => {
            let (id, now) = (id.parse()?, tags::find(change, id.parse()?).await?);
            let then = earlier(now.as_ref(), entry)?;
            require(then.is_some() || tagging::carriers(change, id).await?.is_empty())?;
            tags::put(change, id, now.as_ref(), then.as_ref()).await
        }
        "property" => {
            let (id, now) = (id.parse()?, properties::find(change, id.parse()?).await?);
            let then = earlier(now.as_ref(), entry)?;
            require(then.is_some() || property_values::all(change, id).await?.is_empty())?;
            properties::put(change, id, now.as_ref(), then.as_ref()).await
        }
        "view" => {
            let (id, now) = (id.parse()?, views::find(change, id.parse()?).await?);
            views::put(change, id, now.as_ref(), earlier(now.as_ref(), entry)?.as_ref()).await
        }
        _ => Err(Error::Conflict),
    }
}

async fn revert_column(change: &mut Change<'_>, id: ColumnId, entry: &LoggedEntry) -> Result<()> {
    let now = columns::find(change, id).await?;
    if let Some(then) = earlier(now.as_ref(), entry)? {
        change.live_board(then.board).await?;
        return columns::put(change, id, now.as_ref(), Some(&then)).await;
    }
    let column = now.ok_or(Error::NotFound)?;
    let is_last = columns::of_board(change, column.board).await?.len() == 1;
    require(!is_last || column.board != BoardRef::Workspace)?;
    require(!columns::has_cards(change, id).await?)?;
    cards::move_all(change, id, None).await?;
    columns::put(change, id, Some(&column), None).await?;
    match column.board {
        BoardRef::Note(owner) if is_last => boards::set_has_board(change, owner, false).await,
        _ => Ok(()),
    }
}

async fn revert_note(change: &mut Change<'_>, id: NoteId, entry: &LoggedEntry) -> Result<()> {
    let note = change.note(id).await?;
    let was_set = entry.before == true;
    match entry.field.as_str() {
        "place" => {
            require(json!(note.column) == entry.after["column"])?;
            let Some(Place { column, position }) = read(&entry.before)? else {
                return cards::place(change, id, &note, None).await;
            };
            if let (BoardRef::Note(owner), true) = (change.column(column).await?.board, note.has_board) {
                cards::check_nesting(change, id, owner).await?;
            }
            let holder = query_scalar!(
                r#"select id as "id: NoteId" from notes where column_id = $1 and position = $2"#,
                column.as_str(),
                position,
            );
            match holder.fetch_optional(change.db()).await? {
                None => cards::put(change, id, &note, Some((column, position))).await,
                before => cards::place(change, id, &note, Some(Slot { column, before })).await,
            }
        }
        "trashed" if was_set => trash::put_in(change, id).await.map(drop),
        "trashed" => trash::take_out(change, id).await,
        "pinned" => notes::set_pinned(change, id, was_set).await,
        "has_board" if note.has_board == was_set => Ok(()),
        "has_board" if was_set => boards::give_board(change, id).await,
        "tag" if entry.before.is_null() => tagging::set(change, &[id], read(&entry.after)?, false).await,
        "tag" => {
            tags::find(change, read(&entry.before)?).await?.ok_or(Error::NotFound)?;
            tagging::set(change, &[id], read(&entry.before)?, true).await
        }
        field => {
            let property = field.strip_prefix("property:").ok_or(Error::Conflict)?.parse()?;
            properties::find(change, property).await?.ok_or(Error::NotFound)?;
            require(property_values::of_note(change, id, property).await? == read(&entry.after)?)?;
            property_values::put(change, id, property, read(&entry.before)?).await
        }
    }
}

/// A row with one entry taken back. `None` is a row that does not exist.
fn earlier<T: Serialize + DeserializeOwned>(now: Option<&T>, entry: &LoggedEntry) -> Result<Option<T>> {
    let mut row = json!(now);
    if entry.field == WHOLE_ROW {
        require(row.is_null() == entry.after.is_null())?;
        return read(&entry.before);
    }
    require(row.get(&entry.field) == Some(&entry.after))?;
    row[&entry.field] = entry.before.clone();
    read(&row)
}

fn read<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(value).map_err(|_| Error::Conflict)
}

fn require(unchanged: bool) -> Result<()> {
    if unchanged { Ok(()) } else { Err(Error::Conflict) }
}
