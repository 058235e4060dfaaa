use domain::{Criterion, ListRead, Read, Result, text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Outcome, Power, ToolContext, filters::Filters, names, registry::Tool, results::fit, summary::summary};

const DEFAULT_LIMIT: usize = 10;
const MAX_LIMIT: usize = 50;

/// Find the notes that are about something, best first. Never for tasks.
///
/// It matches whole words, so give several forms and synonyms at once.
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
            filters.board(names::board(&store.boards(actor).await?, name)?);
        }
        let limit = self.limit.filter(|limit| *limit > 0).unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT);
        let found = context.search.find(store, actor, &self.query, &filters.filter, limit).await?;
        let (count, result) = fit(found.notes.len(), |count| {
            let notes = found.notes[..count].iter().map(|(note, snippet)| {
                let mut entry = summary(note, *clock);
                entry["snippet"] = snippet.as_str().into();
                entry
            });
            let mut result =
                json!({ "notes": notes.collect::<Value>(), "total": found.total, "mode": "keyword", "unindexed": 0 });
            if count < found.total {
                result["partial"] =
                    format!("These are the best {count} of {} notes with any of the words.", found.total).into();
            }
            if found.total == 0 || self.mode.as_deref() == Some("semantic") {
                result["notice"] = "Only whole words match. Try other forms and synonyms, or list_notes with `contains` for part of a word.".into();
            }
            result
        });
        let notes = found.notes[..count].iter().map(|(note, _)| note.into()).collect();
        Ok(Outcome { result, read: Read::List(ListRead { total: found.total, notes, criteria: filters.criteria }) })
    }
}
