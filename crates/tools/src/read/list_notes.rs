use domain::{Criterion, ListRead, Moment, NotePage, Read, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::{Page, Sort, query::Filters};

use crate::{
    Access, Outcome, ToolContext, names,
    property_filter::PropertyFilter,
    registry::Tool,
    results::{self, Continuation, fit, links, offset},
    summary::Summary,
};

const DEFAULT_LIMIT: usize = 25;

/// List the notes that pass filters, which all combine with AND.
///
/// A period is today, yesterday, tomorrow, this_week, last_week, next_week, this_month, last_month, next_month,
/// last_N_days, next_N_days, a day (2026-03-10, in_N_days, a weekday for its next occurrence), or days A..B with both
/// ends included and either one open.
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
    /// Words that must all be in the title, text or values.
    contains: Option<String>,
    /// Look in the trash instead.
    trashed: bool,
    /// Only archived cards (true), or none of them (false).
    archived: Option<bool>,
    /// Notes anywhere below this one in the tree.
    under: Option<String>,
    /// Default: updated. Dates sort newest first, unless _asc.
    sort: Option<Order>,
    /// Default 25, up to 100.
    pub limit: Option<usize>,
    cursor: Option<String>,
    /// IANA zone. Over MCP, dates are UTC without it.
    pub time_zone: Option<String>,
    /// Notes with this member in a person property: "me", a name, an email, or "none".
    assignee: Option<String>,
    /// What holds when `archived` is left out.
    #[serde(skip)]
    archive: Archive,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Archive {
    #[default]
    Included,
    /// The cards of a board or a column are those that it shows. Finished work still counts its archived cards.
    AsShown,
    LeftOut,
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

#[derive(Serialize, JsonSchema)]
pub struct NoteList {
    notes: Vec<Summary>,
    /// How many pass the filters, on all pages.
    total: usize,
    time_zone: &'static str,
    /// The instants that the periods came to.
    ranges: Ranges,
    #[serde(flatten)]
    more: Continuation,
}

#[derive(Serialize, JsonSchema)]
struct Ranges {
    #[serde(skip_serializing_if = "Option::is_none")]
    created: Option<Range>,
    #[serde(skip_serializing_if = "Option::is_none")]
    updated: Option<Range>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moved: Option<Range>,
}

/// Up to but not including `to`. An open end is null.
#[derive(Serialize, JsonSchema)]
struct Range {
    from: Option<String>,
    to: Option<String>,
}

impl Tool for ListNotes {
    type Output = NoteList;
    const NAME: &str = "list_notes";
    const ACCESS: Access = Access::Reads;
    const CORE_ARGUMENTS: &[&str] = &[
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

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let page = self.page(results::limit(self.limit, DEFAULT_LIMIT, context.budget.notes()))?;
        let Filters { filter, criteria, clock, .. } = self.filters(context).await?;
        let NotePage { mut notes, total } = context.store.list_notes(&context.actor, &filter, page).await?;
        let range = |wanted: Moment| {
            let (_, interval) = filter.periods.iter().find(|(moment, _)| *moment == wanted)?;
            let [from, to] = [interval.from, interval.to].map(|end| end.map(|instant| clock.format(instant)));
            Some(Range { from, to })
        };
        let (count, result) = fit(context.budget, notes.len(), |count| NoteList {
            notes: notes[..count].iter().map(|note| Summary::new(note, clock)).collect(),
            total,
            time_zone: clock.zone.name(),
            ranges: Ranges {
                created: range(Moment::Created),
                updated: range(Moment::Updated),
                moved: range(Moment::Moved),
            },
            more: Continuation::from_offset(page.offset, count, total),
        });
        notes.truncate(count);
        Ok(Outcome { result, read: Read::List(ListRead { total, notes: links(&notes), criteria }), notes })
    }
}

impl ListNotes {
    pub(crate) fn with_archive(self, archive: Archive) -> Self {
        Self { archive, ..self }
    }

    pub async fn filters<'a>(&self, context: &'a ToolContext) -> Result<Filters<'a>> {
        let mut filters = Filters::new(&context.store, &context.actor, context.clock_in(self.time_zone.as_deref())?);
        filters.tags(&self.tags, &self.without_tags).await?;
        self.filter_by_place(context, &mut filters).await?;
        filters.properties(self.properties.clone()).await?;
        filters.contains(self.contains.as_deref().unwrap_or_default());
        filters.assignee(self.assignee.as_deref()).await?;
        let periods =
            [(Moment::Created, &self.created), (Moment::Updated, &self.updated), (Moment::Moved, &self.moved)];
        for (moment, period) in periods {
            if let Some(period) = period {
                filters.period(moment, period)?;
            }
        }
        Ok(filters)
    }

    pub fn page(&self, limit: usize) -> Result<Page> {
        let (sort, descending) = match self.sort.unwrap_or(Order::Updated) {
            Order::Updated => (Sort::Updated, true),
            Order::UpdatedAsc => (Sort::Updated, false),
            Order::Created => (Sort::Created, true),
            Order::CreatedAsc => (Sort::Created, false),
            Order::Moved => (Sort::Moved, true),
            Order::Title => (Sort::Title, false),
        };
        Ok(Page { sort, descending, pinned_first: false, offset: offset(self.cursor.as_deref())?, limit })
    }

    async fn filter_by_place(&self, context: &ToolContext, filters: &mut Filters<'_>) -> Result<()> {
        filters.filter.trashed = self.trashed;
        filters.criteria.extend(self.trashed.then_some(Criterion::Trashed));
        if let Some(archived) = self.archived {
            filters.archived(archived);
        } else if self.archive == Archive::LeftOut {
            filters.filter.archived = Some(false);
        }
        if let Some(note) = &self.under {
            filters.under_note((&names::note(context, note).await?).into());
        }
        if let Some(finished) = self.finished {
            filters.finished(finished);
        }
        if self.board.is_none() && self.columns.is_empty() && self.without_columns.is_empty() {
            return Ok(());
        }
        if self.archive == Archive::AsShown && self.finished != Some(true) && self.moved.is_none() {
            filters.filter.archived.get_or_insert(false);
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
