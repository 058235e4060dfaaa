//! The notes that pass the filters of `list_notes`, for `where` and for callers that need more than a page.

use std::sync::LazyLock;

use domain::{BoardRef, Criterion, NoteSummary, Result, ViewFilters};
use serde_json::Value;

use crate::{
    ToolContext, arguments, mistake,
    read::{Archive, ListNotes},
    results,
};

const MOST_SELECTED: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// In the order that `sort` asks for.
    pub notes: Vec<NoteSummary>,
    /// How many pass the filters, whatever the limit.
    pub total: usize,
    pub criteria: Vec<Criterion>,
}

/// `filters` is an object of the arguments of `list_notes`, less `cursor` and `workspace`, and may be empty. No more
/// notes are loaded than its `limit`, than `most` or than 10,000.
pub async fn select(context: &ToolContext, filters: Value, most: usize) -> Result<Selection> {
    find(context, &parse(filters)?.with_archive(Archive::AsShown), None, most).await
}

/// As [`select`], and the notes must also pass [`ToolContext::screen_filters`] for that board. Only a `board` in
/// `filters` confines them to its cards.
pub async fn select_on_screen(
    context: &ToolContext,
    board: BoardRef,
    filters: Value,
    most: usize,
) -> Result<Selection> {
    find(context, &parse(filters)?.with_archive(Archive::AsShown), context.screen_filters(board), most).await
}

pub(crate) async fn find(
    context: &ToolContext,
    query: &ListNotes,
    screen: Option<&ViewFilters>,
    most: usize,
) -> Result<Selection> {
    let most = most.min(MOST_SELECTED);
    let page = query.page(results::limit(query.limit, most, most))?;
    let mut filters = query.filters(context).await?;
    if let Some(screen) = screen {
        filters.view(screen).await?;
    }
    let found = context.store.list_notes(&context.actor, &filters.filter, page).await?;
    Ok(Selection { notes: found.notes, total: found.total, criteria: filters.criteria })
}

fn parse(filters: Value) -> Result<ListNotes> {
    serde_json::from_value(arguments::tidy(filters, schema(), "where")?)
        .map_err(|error| mistake(format!("Bad filters: {error}.")))
}

/// What a `where` may hold.
pub fn schema() -> &'static Value {
    static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
        let (_, mut schema) = arguments::schema::<ListNotes>();
        if let Some(fields) = schema["properties"].as_object_mut() {
            fields.retain(|name, _| name != "cursor" && name != "workspace");
        }
        schema
    });
    &SCHEMA
}
