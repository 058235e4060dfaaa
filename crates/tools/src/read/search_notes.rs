use domain::{Criterion, ListRead, Read, Result, text};
use schemars::JsonSchema;
use search::{Mode, Need, Query};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Outcome, Power, ToolContext,
    filters::Filters,
    names,
    registry::Tool,
    results::{self, fit},
    summary::summary,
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

impl Tool for SearchNotes {
    const NAME: &str = "search_notes";
    const POWER: Power = Power::Reads;
    const ESSENTIALS: &[&str] = &["query"];

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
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
        let (found, total) = (matches.page(store, actor, 0, limit).await?, matches.total());
        let (hits, status) =
            futures::try_join!(matches.hits(store, actor, &found), context.search.meaning_status(store, actor))?;
        let used = MODES.iter().find(|(_, mode)| *mode == matches.mode).map(|(name, _)| name);
        let (count, result) = fit(found.len(), |count| {
            let notes = found[..count].iter().zip(&hits).map(|(note, hit)| {
                let mut entry = summary(note, *clock);
                entry["snippet"] = hit.snippet.to_string().into();
                if hit.by_meaning {
                    entry["by_meaning"] = true.into();
                }
                entry
            });
            let mut result = json!({ "notes": notes.collect::<Value>(), "total": total, "mode": used, "unindexed": status.unindexed });
            if count < total {
                result["partial"] = format!("These are the best {count} of {total} notes that match at all.").into();
            }
            if matches.mode == Mode::Keyword && (total == 0 || mode != Mode::Keyword) {
                result["notice"] = "This search went by words, not by meaning. Synonyms may find more.".into();
            }
            result
        });
        let notes = found[..count].iter().map(Into::into).collect();
        Ok(Outcome { result, read: Read::List(ListRead { total, notes, criteria: filters.criteria }) })
    }
}
