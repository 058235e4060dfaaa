//! The notes that a write is aimed at, by `ids` or by `where`.

use domain::{Criterion, Error, ListRead, NoteId, NoteSummary, Read, Result, limits::BULK};
use schemars::JsonSchema;
use serde::Serialize;
use store::Actor;

use crate::{
    Outcome, ToolContext, mistake, names,
    read::{Archive, ListNotes},
    results::{self, ChangedNotes, changed_notes},
    selection::{self, Selection},
};

/// A change to more notes than this counts as destructive.
const FEW: usize = 10;

pub struct Targets {
    /// Empty only if a `where` matched nothing.
    pub notes: Vec<NoteSummary>,
    /// How many notes passed a `where`, before its `limit`.
    matched: Option<usize>,
    criteria: Vec<Criterion>,
}

#[derive(Serialize, JsonSchema)]
pub struct BulkChange {
    #[serde(flatten)]
    changed: ChangedNotes,
    /// For undo_changes. Absent when no note matched.
    #[serde(skip_serializing_if = "Option::is_none")]
    change_id: Option<i64>,
    /// How many notes passed the filters of `where`. With a `limit`, fewer may have changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    matched: Option<usize>,
    /// Present when nothing matched, or when a `limit` left some matches unchanged.
    #[serde(skip_serializing_if = "Option::is_none")]
    notice: Option<String>,
}

/// The caller in the call's time zone, which may have been put inside `where`, as `list_notes` takes it.
pub fn in_zone(context: &ToolContext, time_zone: Option<&str>, filters: Option<&ListNotes>) -> Result<ToolContext> {
    context.in_zone(time_zone.or_else(|| filters?.time_zone.as_deref()))
}

impl Targets {
    pub async fn find(
        context: &ToolContext,
        ids: &[String],
        filters: Option<ListNotes>,
        archive: Archive,
    ) -> Result<Self> {
        match (ids.is_empty(), filters) {
            (false, None) => Ok(Self { notes: names::notes(context, ids).await?, matched: None, criteria: Vec::new() }),
            (true, Some(filters)) => Self::matching(context, &filters.with_archive(archive)).await,
            (true, None) => Err(mistake("This needs `ids` or `where`.")),
            (false, Some(_)) => Err(mistake("Give `ids` or `where`, not both.")),
        }
    }

    async fn matching(context: &ToolContext, filters: &ListNotes) -> Result<Self> {
        let Selection { notes, total, criteria } = selection::find(context, filters, None, BULK).await?;
        if criteria.is_empty() {
            return Err(mistake("`where` needs at least one of the filters of list_notes, such as `tags` or `board`."));
        }
        if results::limit(filters.limit, total, total) > BULK {
            return Err(mistake(format!(
                "{total} notes match, and one change takes up to {BULK}. Nothing was changed. Narrow `where`, or give it a `limit` of {BULK} or less."
            )));
        }
        // A repeated request selects from what its first run left, so these may be other notes, or none. The registry
        // answers a conflict with the first change. This comes after the selection, in case that run was still going.
        if context.actor.request_key.is_some() && context.store.change_under_key(&context.actor).await?.is_some() {
            return Err(Error::Conflict);
        }
        Ok(Self { notes, matched: Some(total), criteria })
    }

    pub fn ids(&self) -> Vec<NoteId> {
        self.notes.iter().map(|note| note.id).collect()
    }

    pub fn writer(&self, context: &ToolContext, destructive: bool) -> Actor {
        context.writer(destructive || self.notes.len() > FEW)
    }

    pub fn no_match(self) -> Outcome<BulkChange> {
        let notice = Some("No note matches `where`, so nothing was changed.".to_owned());
        Outcome {
            result: BulkChange { changed: ChangedNotes::default(), change_id: None, matched: Some(0), notice },
            read: Read::List(ListRead { total: 0, notes: Vec::new(), criteria: self.criteria }),
            notes: Vec::new(),
        }
    }

    pub async fn changed(&self, context: &ToolContext, change: i64) -> Result<Outcome<BulkChange>> {
        let (count, matched) = (self.notes.len(), self.matched);
        let notice = matched
            .filter(|matched| *matched > count)
            .map(|matched| format!("Because of `limit`, only the first {count} of {matched} matches were changed."));
        let outcome = changed_notes(context, change, &self.ids()).await?;
        Ok(outcome.map(|made| BulkChange { changed: made.result, change_id: Some(made.change_id), matched, notice }))
    }
}
