use domain::{Criterion, ListRead, Moment, Read, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use store::{Page, Sort};

use crate::{
    Outcome, Power, ToolContext,
    filters::{Filters, PropertyFilter},
    names,
    registry::Tool,
    results::{self, fit, mark_cut, offset},
    summary::summary,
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
    /// Only cards of this board. Default: every note.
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
    cursor: Option<String>,
    /// IANA zone. Over MCP, dates are UTC without it.
    time_zone: Option<String>,
    /// Notes with this member in a person property: "me", a name, an email, or "none".
    assignee: Option<String>,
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
    const POWER: Power = Power::Reads;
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
        let clock = context.clock_in(self.time_zone.as_deref())?;
        let page = self.page()?;
        let mut filters = Filters::new(&context.store, &context.actor, clock);
        filters.tags(&self.tags, &self.without_tags).await?;
        self.filter_by_place(context, &mut filters).await?;
        filters.properties(std::mem::take(&mut self.properties)).await?;
        filters.contains(self.contains.as_deref().unwrap_or_default());
        filters.assignee(self.assignee.as_deref()).await?;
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
            if page.offset + count < found.total {
                mark_cut(&mut result, count, page.offset + count);
            }
            result
        };
        let (count, result) = fit(found.notes.len(), result);
        let notes = found.notes.iter().take(count).map(Into::into).collect();
        Ok(Outcome { result, read: Read::List(ListRead { total: found.total, notes, criteria: filters.criteria }) })
    }
}

impl ListNotes {
    fn page(&self) -> Result<Page> {
        let (sort, descending) = match self.sort.unwrap_or(Order::Updated) {
            Order::Updated => (Sort::Updated, true),
            Order::UpdatedAsc => (Sort::Updated, false),
            Order::Created => (Sort::Created, true),
            Order::CreatedAsc => (Sort::Created, false),
            Order::Moved => (Sort::Moved, true),
            Order::Title => (Sort::Title, false),
        };
        let limit = results::limit(self.limit, DEFAULT_LIMIT, MAX_LIMIT);
        Ok(Page { sort, descending, pinned_first: false, offset: offset(self.cursor.as_deref())?, limit })
    }

    async fn filter_by_place(&self, context: &ToolContext, filters: &mut Filters<'_>) -> Result<()> {
        filters.filter.trashed = self.trashed;
        filters.criteria.extend(self.trashed.then_some(Criterion::Trashed));
        filters.filter.finished = self.finished;
        filters.criteria.extend(self.finished.map(Criterion::Finished));
        if self.board.is_none() && self.columns.is_empty() && self.without_columns.is_empty() {
            return Ok(());
        }
        let mut boards = context.store.uncounted_boards(&context.actor).await?;
        if let Some(name) = &self.board {
            let board = names::board(&boards, name)?.clone();
            filters.board(&board);
            boards = vec![board];
        }
        filters.columns(&boards, &self.columns, &self.without_columns)
    }
}
