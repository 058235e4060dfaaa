use domain::{Criterion, ListRead, Read, Result, text};
use schemars::JsonSchema;
use search::{Mode, Need, Query};
use serde::{Deserialize, Serialize};
use store::query::Filters;

use crate::{
    Access, Outcome, ToolContext, names,
    registry::Tool,
    results::{self, fit, links},
    summary::Summary,
};

const DEFAULT_LIMIT: usize = 10;
const MAX_LIMIT: usize = 50;
const MODES: [(&str, Mode); 3] = [("hybrid", Mode::Hybrid), ("keyword", Mode::Keyword), ("semantic", Mode::Semantic)];

/// Find the notes that are about something, best first. Never for tasks.
///
/// It matches words in any form, and meaning unless the result says otherwise. "A phrase" and -word work.
#[derive(Deserialize, JsonSchema)]
pub struct SearchNotes {
    query: String,
    #[schemars(extend("enum" = ["hybrid", "keyword", "semantic"]))]
    mode: Option<String>,
    #[serde(default)]
    tags: Vec<String>,
    board: Option<String>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct SearchResults {
    /// The best first.
    notes: Vec<FoundNote>,
    total: usize,
    /// The one that was used: hybrid, keyword or semantic.
    mode: &'static str,
    /// How many notes wait to be embedded.
    unindexed: usize,
    /// Present when more notes match than are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
    /// Present when a search by meaning might have found more.
    #[serde(skip_serializing_if = "Option::is_none")]
    notice: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct FoundNote {
    #[serde(flatten)]
    summary: Summary,
    snippet: String,
    /// The query's words did not find it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    by_meaning: bool,
}

impl Tool for SearchNotes {
    type Output = SearchResults;
    const NAME: &str = "search_notes";
    const ACCESS: Access = Access::Reads;
    const CORE_ARGUMENTS: &[&str] = &["query"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let ToolContext { store, actor, clock, .. } = context;
        let mut filters = Filters::new(store, actor, *clock);
        filters.criteria.push(Criterion::Search(text::one_line(&self.query)));
        filters.tags(&self.tags, &[]).await?;
        if let Some(name) = &self.board {
            filters.board(names::board(&store.uncounted_boards(actor).await?, name)?);
        }
        let limit = results::limit(self.limit, DEFAULT_LIMIT, MAX_LIMIT);
        let mode =
            MODES.iter().find(|(name, _)| Some(*name) == self.mode.as_deref()).map_or(Mode::Hybrid, |(_, mode)| *mode);
        let query = Query { text: &self.query, need: Need::AnyWord, mode, filter: &filters.filter };
        let matches = context.search.matches(store, actor, query).await?;
        let (mut found, total) = (matches.page(store, actor, 0, limit).await?, matches.total());
        let (hits, status) =
            futures::try_join!(matches.hits(store, actor, &found), context.search.meaning_status(store, actor))?;
        let used = MODES.iter().find(|(_, mode)| *mode == matches.mode).map_or("keyword", |(name, _)| *name);
        let (count, result) = fit(context.budget, found.len(), |count| {
            let notes = found[..count].iter().zip(&hits).map(|(note, hit)| FoundNote {
                summary: Summary::new(note, *clock),
                snippet: hit.snippet.to_string(),
                by_meaning: hit.by_meaning,
            });
            SearchResults {
                notes: notes.collect(),
                total,
                mode: used,
                unindexed: status.unindexed,
                partial: (count < total)
                    .then(|| format!("These are the best {count} of {total} notes that match at all.")),
                notice: (matches.mode == Mode::Keyword && (total == 0 || mode != Mode::Keyword))
                    .then_some("This search went by words, not by meaning. Synonyms may find more."),
            }
        });
        found.truncate(count);
        let read = Read::List(ListRead { total, notes: links(&found), criteria: filters.criteria });
        Ok(Outcome { result, read, notes: found })
    }
}
