use domain::{Board, Column, NoteId, NoteSummary, Result, Slot};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use store::{NoteFilter, Page, Sort};

use super::targets::{self, BulkChange, Targets};
use crate::{
    Access, Outcome, ToolContext, mistake, names,
    read::{Archive, ListNotes},
    registry::Tool,
};

/// Move cards or notes to a column. To finish a task, move it to a finished column.
#[derive(Deserialize, JsonSchema)]
pub struct MoveCards {
    #[serde(default)]
    ids: Vec<String>,
    #[serde(rename = "where")]
    #[schemars(with = "Option<Map<String, Value>>")]
    filters: Option<ListNotes>,
    column: Option<String>,
    /// Default: the one they are on.
    board: Option<String>,
    position: Option<Position>,
    /// The card to go above.
    before: Option<String>,
    /// Make them plain notes.
    #[serde(default)]
    off_board: bool,
    /// IANA zone. Over MCP, dates are UTC without it.
    time_zone: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Position {
    Top,
    Bottom,
}

impl Tool for MoveCards {
    type Output = BulkChange;
    const NAME: &str = "move_cards";
    const NEEDS_TEXT: bool = false;
    const ACCESS: Access = Access::Alters;
    const CORE_ARGUMENTS: &[&str] = &["ids", "column"];

    async fn run(mut self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let context = &targets::in_zone(context, self.time_zone.as_deref(), self.filters.as_ref())?;
        let targets = Targets::find(context, &self.ids, self.filters.take(), Archive::LeftOut).await?;
        let ids = targets.ids();
        let has_destination =
            self.column.is_some() || self.board.is_some() || self.position.is_some() || self.before.is_some();
        let slot = match (self.off_board, has_destination) {
            (true, true) => return Err(mistake("`off_board` goes without column, board, position and before.")),
            (false, false) => return Err(names::nothing_to_change("column, board, position, before or off_board")),
            _ if ids.is_empty() => return Ok(targets.no_match()),
            (true, false) => None,
            (false, true) => Some(self.slot(context, &targets.notes, &ids).await?),
        };
        let moved = context.store.move_cards(&targets.writer(context, false), &ids, slot).await?;
        targets.changed(context, moved.change).await
    }
}

impl MoveCards {
    async fn slot(&self, context: &ToolContext, notes: &[NoteSummary], ids: &[NoteId]) -> Result<Slot> {
        let anchor = match &self.before {
            Some(_) if self.position.is_some() => return Err(mistake("Give `position` or `before`, not both.")),
            Some(name) => Some(names::note(context, name).await?),
            None => None,
        };
        let boards = context.store.uncounted_boards(&context.actor).await?;
        let column = self.column(context, &boards, anchor.as_ref().map_or(notes, std::slice::from_ref))?;
        let before = match anchor {
            Some(anchor) if ids.contains(&anchor.id) => return Err(mistake("`before` is one of the cards to move.")),
            Some(anchor) if anchor.trashed || anchor.card.as_ref().is_none_or(|card| card.column != column.id) => {
                return Err(mistake(format!("`before` is not a card in the column {}.", json!(column.name))));
            }
            Some(anchor) => Some(anchor.id),
            None if self.position == Some(Position::Top) => {
                let filter = NoteFilter { columns: Some(vec![column.id]), ..NoteFilter::default() };
                let top = Page { sort: Sort::Column, descending: false, ..Page::latest(ids.len() + 1) };
                let top = context.store.list_notes(&context.actor, &filter, top).await?;
                top.notes.iter().map(|card| card.id).find(|id| !ids.contains(id))
            }
            None => None,
        };
        Ok(Slot { column: column.id, before })
    }

    /// What the arguments leave open follows `guides`: the card to go above, or else the cards themselves.
    fn column<'a>(&self, context: &ToolContext, boards: &'a [Board], guides: &[NoteSummary]) -> Result<&'a Column> {
        let places: Vec<_> = guides.iter().filter_map(|note| note.card.as_ref()).collect();
        let board = match places.first() {
            Some(first) if self.board.is_none() && places.iter().any(|place| place.board.id != first.board.id) => {
                return Err(mistake(
                    "These cards are on different boards. Say which `board`, or move them board by board.",
                ));
            }
            Some(first) if self.board.is_none() => names::board(boards, &names::board_id(first.board.id))?,
            _ => names::board_or_default(context, boards, self.board.as_deref())?,
        };
        let own = places.iter().filter_map(|place| board.column(place.column)).collect::<Vec<_>>();
        match own[..] {
            [first, ..] if self.column.is_none() && own.iter().all(|column| column.id == first.id) => Ok(first),
            [_, ..] if self.column.is_none() => {
                Err(mistake("These cards are in different columns. Say which `column`."))
            }
            _ => names::column_or_first(board, self.column.as_deref()),
        }
    }
}
