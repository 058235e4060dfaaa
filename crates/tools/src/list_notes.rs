use domain::{Clock, Criterion, ListRead, Moment, Read, Result, parse_zone};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use store::{Page, Sort};

use crate::{
    Outcome, ToolContext,
    filters::{Filters, PropertyFilter},
    mistake, names,
    registry::Tool,
    summary::{count_that_fits, summary},
};

const DEFAULT_LIMIT: usize = 25;
const MAX_LIMIT: usize = 100;

/// List the notes that pass filters, which all combine with AND.
///
/// A period is today, yesterday, tomorrow, this_week, last_week, next_week, this_month, last_month, next_month,
/// last_N_days, next_N_days, a day (2026-03-10), or days A..B with both ends included and either one open.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListNotes {
    /// Notes that have all these tags.
    tags: Vec<String>,
    /// Notes that have none of these tags.
    without_tags: Vec<String>,
    /// Only cards of this board: "workspace", or the id or title of the note that owns it. Default: every note.
    board: Option<String>,
    /// Cards in any of these columns.
    columns: Vec<String>,
    /// Notes that are not in these columns.
    without_columns: Vec<String>,
    /// Only cards in finished columns (true), or only pending cards (false).
    finished: Option<bool>,
    /// Notes that pass all these tests. A due date is an ordinary date property.
    properties: Vec<PropertyFilter>,
    /// The period in which the note was created.
    created: Option<String>,
    /// The period in which the note was last changed.
    updated: Option<String>,
    /// The period in which the card entered its column.
    moved: Option<String>,
    /// Words that must all be in the title or text.
    contains: Option<String>,
    /// Look in the trash instead.
    trashed: bool,
    /// Default: updated. Dates sort newest first, unless _asc.
    sort: Option<Order>,
    /// Default 25, up to 100.
    limit: Option<usize>,
    /// The next_cursor of the page before.
    cursor: Option<String>,
    /// The IANA zone for periods. Default: the user's in the chat, and UTC elsewhere.
    time_zone: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Order {
    Updated,
    UpdatedAsc,
    Created,
    CreatedAsc,
    Moved,
    Title,
}

impl Tool for ListNotes {
    const NAME: &str = "list_notes";
    const ESSENTIALS: &[&str] = &[
        "tags",
        "without_tags",
        "created",
        "updated",
        "columns",
        "without_columns",
        "contains",
        "properties",
        "trashed",
    ];

    async fn run(mut self, context: &ToolContext) -> Result<Outcome> {
        let clock = self.clock(context)?;
        let page = self.page()?;
        let mut filters = Filters::new(&context.store, &context.actor, clock);
        filters.tags(&self.tags, &self.without_tags).await?;
        self.filter_by_place(context, &mut filters).await?;
        filters.properties(std::mem::take(&mut self.properties)).await?;
        filters.contains(self.contains.as_deref().unwrap_or_default());
        let mut ranges = json!({});
        let periods =
            [(Moment::Created, &self.created), (Moment::Updated, &self.updated), (Moment::Moved, &self.moved)];
        for (moment, period) in periods {
            if let Some(period) = period {
                let interval = filters.period(moment, period)?;
                let [from, to] = [interval.from, interval.to].map(|end| end.map(|instant| clock.format(instant)));
                ranges[moment.name()] = json!({ "from": from, "to": to });
            }
        }

        let found = context.store.list_notes(&context.actor, &filters.filter, page).await?;
        let result = |count: usize| {
            let notes: Value = found.notes.iter().take(count).map(|note| summary(note, clock)).collect();
            let mut result =
                json!({ "notes": notes, "total": found.total, "time_zone": clock.zone.name(), "ranges": ranges });
            if count < found.notes.len() || page.offset + found.notes.len() < found.total {
                result["next_cursor"] = (page.offset + count).to_string().into();
                result["partial"] =
                    format!("{count} of {} notes are listed. Pass next_cursor for more.", found.total).into();
            }
            result
        };
        let count = count_that_fits(found.notes.len(), result);
        let notes = found.notes.iter().take(count).map(Into::into).collect();
        Ok(Outcome {
            result: result(count),
            read: Read::List(ListRead { total: found.total, notes, criteria: filters.criteria }),
        })
    }
}

impl ListNotes {
    fn clock(&self, context: &ToolContext) -> Result<Clock> {
        let Some(name) = &self.time_zone else { return Ok(context.clock) };
        let zone = parse_zone(name)
            .ok_or_else(|| mistake(format!("{} is not an IANA time zone, such as Europe/Paris.", json!(name))))?;
        Ok(Clock { zone, ..context.clock })
    }

    fn page(&self) -> Result<Page> {
        let offset = self.cursor.as_deref().map(|cursor| cursor.trim().parse::<u32>()).transpose();
        let offset = offset.map_err(|_| mistake("`cursor` must be the next_cursor of an earlier result."))?;
        let (sort, descending) = match self.sort.unwrap_or(Order::Updated) {
            Order::Updated => (Sort::Updated, true),
            Order::UpdatedAsc => (Sort::Updated, false),
            Order::Created => (Sort::Created, true),
            Order::CreatedAsc => (Sort::Created, false),
            Order::Moved => (Sort::Moved, true),
            Order::Title => (Sort::Title, false),
        };
        let limit = self.limit.filter(|limit| *limit > 0).unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT);
        Ok(Page { sort, descending, pinned_first: false, offset: offset.unwrap_or_default() as usize, limit })
    }

    async fn filter_by_place(&self, context: &ToolContext, filters: &mut Filters<'_>) -> Result<()> {
        filters.filter.trashed = self.trashed;
        filters.criteria.extend(self.trashed.then_some(Criterion::Trashed));
        filters.filter.finished = self.finished;
        filters.criteria.extend(self.finished.map(Criterion::Finished));
        if self.board.is_none() && self.columns.is_empty() && self.without_columns.is_empty() {
            return Ok(());
        }
        let mut boards = context.store.boards(&context.actor).await?;
        if let Some(name) = &self.board {
            let board = names::board(&boards, name)?.clone();
            filters.filter.columns = Some(board.columns.iter().map(|column| column.id).collect());
            filters.criteria.push(Criterion::Board(board.link.clone()));
            boards = vec![board];
        }
        filters.columns(&boards, &self.columns, &self.without_columns)
    }
}
