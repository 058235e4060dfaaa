//! Giving a note a board, and shaping a board's columns.

use domain::{BoardRef, ColumnId, Error, Limited, NoteId, Problem, Result, limits, name_means_finished, text};
use serde_json::{Value, json};
use sqlx::query;

use crate::{
    Actor, Store, Written, cards,
    change::{Change, Subject, begin},
    order,
};

const DEFAULT_COLUMNS: [&str; 3] = ["To Do", "In Progress", "Done"];

/// Fields left as `None` stay as they are.
#[derive(Clone, Debug, Default)]
pub struct ColumnEdit {
    pub name: Option<String>,
    /// Overrides what the name says, through later renames too.
    pub finished: Option<bool>,
}

pub(crate) struct ColumnState {
    pub board: BoardRef,
    name: String,
    finished: bool,
    finished_by_hand: bool,
}

impl Store {
    /// Gives a note its own board, with the usual three columns. A note that has one keeps it.
    pub async fn create_board(&self, actor: &Actor, id: NoteId) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "create_board");
        if !change.live_note(id).await?.has_board {
            Limited::Depth.check(cards::owners(&mut change, id).await?.len(), limits::BOARD_DEPTH)?;
            query!("update notes set has_board = true where id = $1", id.as_str()).execute(change.db()).await?;
            change.record(Subject::Note(id), "has_board", json!(false), json!(true));
            add_default_columns(&mut change, BoardRef::Note(id)).await?;
        }
        change.commit(()).await
    }

    pub async fn create_column(&self, actor: &Actor, board: BoardRef, name: &str) -> Result<Written<ColumnId>> {
        let mut change = begin!(self, actor, "create_column");
        change.live_board(board).await?;
        let id = add_column(&mut change, board, name).await?;
        change.commit(id).await
    }

    pub async fn update_column(&self, actor: &Actor, id: ColumnId, edit: ColumnEdit) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "update_column");
        let before = change.column(id).await?;
        let name = match edit.name {
            Some(name) => free_name(&siblings(&mut change, before.board).await?, &name, Some(id))?,
            None => before.name.clone(),
        };
        let by_hand = edit.finished.or(before.finished_by_hand.then_some(before.finished));
        let finished = by_hand.unwrap_or_else(|| name_means_finished(&name));
        query!(
            "update columns set name = $2, finished = $3, finished_by_hand = $4 where id = $1",
            id.as_str(),
            name,
            finished,
            by_hand.is_some(),
        )
        .execute(change.db())
        .await?;
        let subject = Subject::Column(id);
        change.record(subject, "name", json!(before.name), json!(name));
        change.record(subject, "finished", json!(before.finished), json!(finished));
        change.record(subject, "finished_by_hand", json!(before.finished_by_hand), json!(by_hand.is_some()));
        change.commit(()).await
    }
}

pub(crate) async fn add_default_columns(change: &mut Change<'_>, board: BoardRef) -> Result<Vec<ColumnId>> {
    let mut ids = Vec::new();
    for name in DEFAULT_COLUMNS {
        ids.push(add_column(change, board, name).await?);
    }
    Ok(ids)
}

async fn add_column(change: &mut Change<'_>, board: BoardRef, name: &str) -> Result<ColumnId> {
    let siblings = siblings(change, board).await?;
    Limited::Columns.check(siblings.len() + 1, limits::COLUMNS_PER_BOARD)?;
    let name = free_name(&siblings, name, None)?;
    let position = order::between(siblings.last().map(|last| last.position.as_str()), None);
    let id = ColumnId::random();
    query!(
        "insert into columns (id, workspace_id, board_note_id, name, position, finished) values ($1, $2, $3, $4, $5, $6)",
        id.as_str(),
        change.workspace(),
        board.note() as _,
        name,
        position,
        name_means_finished(&name),
    )
    .execute(change.db())
    .await?;
    record_new_column(change, id, board, &name, &position);
    Ok(id)
}

pub(crate) fn record_new_column(change: &mut Change<'_>, id: ColumnId, board: BoardRef, name: &str, position: &str) {
    change.record(Subject::Column(id), "place", Value::Null, json!({ "board": board, "position": position }));
    change.record(Subject::Column(id), "name", Value::Null, json!(name));
}

struct Sibling {
    id: ColumnId,
    name: String,
    position: String,
}

async fn siblings(change: &mut Change<'_>, board: BoardRef) -> Result<Vec<Sibling>> {
    let siblings = sqlx::query_as!(
        Sibling,
        r#"select id as "id: ColumnId", name, position from columns
           where workspace_id = $1 and board_note_id is not distinct from $2 order by position"#,
        change.workspace(),
        board.note() as _,
    );
    Ok(siblings.fetch_all(change.db()).await?)
}

/// Tools know columns by name, so the names on one board differ.
fn free_name(siblings: &[Sibling], name: &str, renaming: Option<ColumnId>) -> Result<String> {
    let name = text::checked_name(name)?;
    let key = text::name_key(&name);
    if siblings.iter().any(|other| Some(other.id) != renaming && text::name_key(&other.name) == key) {
        return Err(Problem::NameTaken(name).into());
    }
    Ok(name)
}

impl Change<'_> {
    /// A column of a board that is not in the trash.
    pub async fn column(&mut self, id: ColumnId) -> Result<ColumnState> {
        let row = query!(
            r#"select board_note_id as "owner: NoteId", name, finished, finished_by_hand
               from columns where workspace_id = $1 and id = $2"#,
            self.workspace(),
            id.as_str(),
        )
        .fetch_optional(self.db())
        .await?
        .ok_or(Error::NotFound)?;
        let board = BoardRef::of(row.owner);
        self.live_board(board).await?;
        Ok(ColumnState { board, name: row.name, finished: row.finished, finished_by_hand: row.finished_by_hand })
    }
}
