use domain::{Board, BoardLink, BoardRead, Clock, Column, ColumnRead, NoteSummary, Owners, Read, Result, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::{CardLimits, NoteFilter, query::Filters};

use crate::{
    Access, Outcome, ToolContext, names,
    property_filter::PropertyFilter,
    registry::Tool,
    results::{self, Budget, links, size},
    summary::{ColumnOutline, Summary},
};

const LATEST_FINISHED: usize = 5;
const MAX_OTHER_BOARDS: usize = 20;
const MAX_OWN_CARDS: usize = 50;
const OWN_FIRST: &str = "If asked for the user's tasks, name the cards under `mine` first, then say how many are \
others' and how many are unassigned.";
/// No card takes fewer bytes of a result.
const SMALLEST_CARD: usize = 180;
/// Room for saying that the result is partial.
const RESERVED: usize = 120;

/// Read a board: its columns and their cards, in order. Use it for any question about tasks, to-dos, what is pending
/// or what is in progress, with no arguments unless the user names some.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GetBoard {
    /// "workspace", or the id or title of the note that owns the board. Default: the board on screen, else the
    /// workspace board.
    board: Option<String>,
    columns: Vec<String>,
    tags: Vec<String>,
    /// These filters work as in list_notes.
    properties: Vec<PropertyFilter>,
    contains: Option<String>,
    /// Only when asked about finished work: list all its cards, not only the latest five.
    include_finished: bool,
    /// Cards per column, up to 100. Totals are never cut.
    limit: Option<usize>,
    /// The filters on screen apply too, unless this is true.
    ignore_screen_filters: bool,
    /// IANA zone. Over MCP, dates are UTC without it.
    time_zone: Option<String>,
    /// As in list_notes. Not for "my tasks": the result sets the user's own cards apart.
    assignee: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct BoardContents {
    board: BoardName,
    columns: Vec<ColumnContents>,
    pending_total: usize,
    finished_total: usize,
    /// How many cards do not pass the filters. No other total counts them.
    hidden_by_filters: usize,
    /// How many archived cards were left out. list_notes has them.
    archived_total: usize,
    /// Those with pending cards, the busiest first.
    other_boards: Vec<OtherBoard>,
    /// Present when a pending card has an assignee.
    #[serde(skip_serializing_if = "Option::is_none")]
    assignees: Option<Assignees>,
    /// Present when a column was cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct BoardName {
    /// "workspace", or the id of the note that owns it.
    id: String,
    name: String,
}

#[derive(Serialize, JsonSchema)]
struct ColumnContents {
    #[serde(flatten)]
    outline: ColumnOutline,
    cards: Vec<Summary>,
}

#[derive(Serialize, JsonSchema)]
struct OtherBoard {
    #[serde(flatten)]
    board: BoardName,
    pending_total: usize,
}

#[derive(Serialize, JsonSchema)]
struct Assignees {
    /// The first 50 of the user's pending cards.
    mine: Vec<OwnCard>,
    mine_total: usize,
    others_total: usize,
    unassigned_total: usize,
    /// How to word an answer.
    note: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct OwnCard {
    id: String,
    title: String,
    column: Option<String>,
}

impl Tool for GetBoard {
    type Output = BoardContents;
    const NAME: &str = "get_board";
    const ACCESS: Access = Access::Reads;
    const CORE_ARGUMENTS: &[&str] = &["board", "include_finished"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let &ToolContext { ref store, ref actor, budget, .. } = context;
        let clock = context.clock_in(self.time_zone.as_deref())?;
        let boards = store.boards(actor).await?;
        let outline = names::board_or_default(context, &boards, self.board.as_deref())?;
        let wanted = names::columns(std::slice::from_ref(outline), &self.columns)?;

        let mut filters = Filters::new(store, actor, clock);
        if let Some(screen) = context.screen_filters(outline.link.id).filter(|_| !self.ignore_screen_filters) {
            filters.view(screen).await?;
        }
        filters.tags(&self.tags, &[]).await?;
        filters.contains(&self.contains.unwrap_or_default());
        filters.properties(self.properties).await?;
        filters.assignee(self.assignee.as_deref()).await?;
        let names: Vec<_> = wanted.iter().map(|column| column.name.clone()).collect();
        filters.columns(std::slice::from_ref(outline), &names, &[])?;

        let include_finished = self.include_finished || wanted.iter().any(|column| column.finished);
        let per_column = results::limit(self.limit, budget.notes(), budget.notes());
        let latest_finished = (!include_finished).then_some(LATEST_FINISHED.min(per_column));
        let cards = async {
            let board = store.filtered(actor, outline.clone(), &filters.filter).await?;
            let limits =
                CardLimits { per_column: deepest_rank(budget, &board, latest_finished, per_column), latest_finished };
            store.with_cards(actor, board, &filters.filter, limits).await
        };
        let (mut board, assigned) = futures::try_join!(cards, store.count_assigned(actor, outline, &filters.filter))?;
        let hidden = board.columns.iter().map(|column| column.hidden).sum();
        board.columns.retain(|column| wanted.is_empty() || wanted.iter().any(|named| named.id == column.id));

        let mut others = other_boards(&boards, &board);
        let owners: Vec<_> = others.iter().filter_map(|(other, _)| other.id.note()).collect();
        if !owners.is_empty() {
            let templates: Vec<_> = context
                .store
                .summaries(&context.actor, &owners)
                .await?
                .into_iter()
                .filter(|it| it.schedule.template)
                .map(|it| it.id)
                .collect();
            others.retain(|(other, _)| other.id.note().is_none_or(|owner| !templates.contains(&owner)));
        }
        let mut result = frame(&board, hidden, &others);
        let (owners, mine) = match assigned.0 > 0 && filters.filter.assignees.is_empty() {
            true => Some(add_owners(&mut result, context, &board, &filters.filter, assigned).await?),
            false => None,
        }
        .unzip();
        let shown = add_cards(budget, &mut result, &board, per_column, clock);
        if board.columns.iter().any(|column| (include_finished || !column.finished) && column.total > shown) {
            result.partial = Some(format!(
                "Only the first {shown} cards of each column are listed; list_notes pages through the rest."
            ));
        }
        let columns = board.columns.iter().map(|column| ColumnRead {
            name: column.name.clone(),
            finished: column.finished,
            total: column.total,
            cards: column.cards.iter().take(shown).map(Into::into).collect(),
        });
        let read = BoardRead {
            board: board.link.clone(),
            columns: columns.collect(),
            include_finished,
            criteria: filters.criteria,
            hidden_by_filters: hidden,
            archived: board.archived_total(),
            other_boards: others,
            owners,
        };
        let mut notes: Vec<_> =
            board.columns.into_iter().flat_map(|column| column.cards.into_iter().take(shown)).collect();
        let mut mine = mine.unwrap_or_default();
        mine.retain(|own| notes.iter().all(|card| card.id != own.id));
        notes.extend(mine);
        Ok(Outcome { result, read: Read::Board(read), notes })
    }
}

/// How far down its columns a result could reach at best, so that no more is read.
fn deepest_rank(budget: Budget, board: &Board, latest_finished: Option<usize>, per_column: usize) -> usize {
    let listed = |column: &Column| latest_finished.filter(|_| column.finished).unwrap_or(usize::MAX).min(column.total);
    let cards_to = |rank: usize| board.columns.iter().map(|column| listed(column).min(rank)).sum::<usize>();
    (1..per_column).find(|rank| cards_to(*rank) * SMALLEST_CARD > budget.bytes()).unwrap_or(per_column)
}

/// Says whose the pending cards are. The caller's own are listed even where a column is cut short of them, and
/// are returned too.
async fn add_owners(
    result: &mut BoardContents,
    context: &ToolContext,
    board: &Board,
    filter: &NoteFilter,
    (assigned, mine_total): (usize, usize),
) -> Result<(Owners, Vec<NoteSummary>)> {
    let mut pending = board.clone();
    pending.columns.retain(|column| !column.finished);
    pending.columns.iter_mut().for_each(|column| column.cards.clear());
    let own = NoteFilter { assignees: vec![Some(context.actor.user)], ..filter.clone() };
    let limits = CardLimits { per_column: MAX_OWN_CARDS, latest_finished: None };
    let own = context.store.with_cards(&context.actor, pending, &own, limits).await?;
    let mine: Vec<_> = own.cards().take(MAX_OWN_CARDS).cloned().collect();
    let listed = mine.iter().map(|card| OwnCard {
        id: card.id.to_string(),
        title: text::shorten(&card.title, 80),
        column: card.card.as_ref().map(|place| text::shorten(&place.column_name, 40)),
    });
    let (others, nobody) = (assigned - mine_total, board.pending_total().saturating_sub(assigned));
    result.assignees = Some(Assignees {
        mine: listed.collect(),
        mine_total,
        others_total: others,
        unassigned_total: nobody,
        note: OWN_FIRST,
    });
    Ok((Owners { mine: links(&mine), mine_total, others, nobody }, mine))
}

/// The busiest first.
fn other_boards(boards: &[Board], this: &Board) -> Vec<(BoardLink, usize)> {
    let others = boards.iter().filter(|other| other.link.id != this.link.id && other.pending_total() > 0);
    let mut others: Vec<_> = others.map(|other| (other.link.clone(), other.pending_total())).collect();
    others.sort_by_key(|(_, pending)| std::cmp::Reverse(*pending));
    others.truncate(MAX_OTHER_BOARDS);
    others
}

/// The result without its cards.
fn frame(board: &Board, hidden: usize, others: &[(BoardLink, usize)]) -> BoardContents {
    let name = |link: &BoardLink| BoardName { id: names::board_id(link.id), name: names::board_name(link).to_owned() };
    let columns =
        board.columns.iter().map(|column| ColumnContents { outline: ColumnOutline::new(column), cards: Vec::new() });
    let others = others.iter().map(|(link, pending)| OtherBoard { board: name(link), pending_total: *pending });
    BoardContents {
        board: name(&board.link),
        columns: columns.collect(),
        pending_total: board.pending_total(),
        finished_total: board.finished_total(),
        hidden_by_filters: hidden,
        archived_total: board.archived_total(),
        other_boards: others.collect(),
        assignees: None,
        partial: None,
    }
}

/// Adds the next card of every column for as long as those fit, and returns how many each column could get.
fn add_cards(budget: Budget, result: &mut BoardContents, board: &Board, per_column: usize, clock: Clock) -> usize {
    let mut bytes = size(&*result) + RESERVED;
    for rank in 0..per_column {
        let row: Vec<_> =
            board.columns.iter().map(|column| column.cards.get(rank).map(|card| Summary::new(card, clock))).collect();
        bytes += row.iter().flatten().map(|card| size(card) + 1).sum::<usize>();
        if bytes > budget.bytes() && rank > 0 {
            return rank;
        }
        for (column, card) in result.columns.iter_mut().zip(row) {
            column.cards.extend(card);
        }
    }
    per_column
}
