//! Takes changes back from their entries in the log. Whatever has been changed again since is left as it is.

mod creations;
mod revert;
mod text;

use std::collections::{BTreeSet, HashSet};

use domain::{Error, Limited, Problem, PropertyId, Result, limits};
use serde::{Deserialize, Serialize};
use sqlx::{query, query_as, query_scalar};

use crate::{
    Actor, LoggedEntry, Store, Written,
    change::{Change, WHOLE_ROW, begin},
    hidden, properties, trash,
};

/// A part of a change that an undo had to leave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leftover {
    pub change: i64,
    /// `note`, `column`, `tag` and so on, or `change` for all of one.
    pub subject: String,
    pub id: String,
    pub field: String,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    ChangedSince,
    /// A column has cards.
    InUse,
    AlreadyUndone,
    /// It was deleted for good, or is not for this actor to change.
    OutOfReach,
}

impl Store {
    /// Takes these changes back, the latest first, as one new change.
    pub async fn undo(&self, actor: &Actor, numbers: &[i64]) -> Result<Written<Vec<Leftover>>> {
        Limited::Items.check(numbers.len(), limits::SELECTION)?;
        let mut change = begin!(self, actor, "undo");
        let mut left = Vec::new();
        for &number in BTreeSet::from_iter(numbers).into_iter().rev() {
            left.extend(take_back(&mut change, number).await?);
        }
        change.commit(left).await
    }
}

async fn take_back(change: &mut Change<'_>, number: i64) -> Result<Vec<Leftover>> {
    let logged = query!(
        "select action, undone from changes where workspace_id = $1 and number = $4
           and (not $3 or exists (select from telling_entries($1, $2, $3) where number = $4)
                or not exists (select from change_entries where workspace_id = $1 and number = $4))",
        change.workspace(),
        change.user(),
        change.for_ai,
        number,
    );
    let logged = logged.fetch_optional(change.db()).await?.ok_or(Error::NotFound)?;
    let whole = |reason| {
        vec![Leftover {
            change: number,
            subject: "change".into(),
            id: number.to_string(),
            field: String::new(),
            reason,
        }]
    };
    if logged.undone {
        return Ok(whole(Reason::AlreadyUndone));
    }
    if logged.action == "create_workspace" {
        return Ok(whole(Reason::OutOfReach));
    }
    let entries = query_as!(
        LoggedEntry,
        "select subject, subject_id, field, before, after from change_entries
         where workspace_id = $1 and number = $2 order by ordinal desc",
        change.workspace(),
        number,
    )
    .fetch_all(change.db())
    .await?;

    let mut undoing = Undoing { number, action: &logged.action, entries: &entries, left: Vec::new() };
    undoing.run(change).await?;
    // One that is partly undone can be tried again, once what stood in the way has gone.
    if undoing.left.is_empty() {
        mark_undone(change, number).await?;
    }
    Ok(undoing.left)
}

struct Undoing<'a> {
    number: i64,
    action: &'a str,
    /// The last first.
    entries: &'a [LoggedEntry],
    left: Vec<Leftover>,
}

impl Undoing<'_> {
    async fn run(&mut self, change: &mut Change<'_>) -> Result<()> {
        let unseen = self.unseen(change).await?;
        let is_creation = |entry: &&LoggedEntry| entry.field == "version" && entry.before.is_null();
        let creations = self.entries.iter().rev().filter(is_creation);
        let created: HashSet<_> = creations.clone().map(|entry| entry.subject_id.as_str()).collect();
        // A note that the change created goes to the trash as it is, board and all.
        let creations: Vec<_> = creations.filter(|entry| !unseen.contains(&entry.subject_id)).collect();
        let notes = creations.iter().map(|entry| entry.subject_id.parse()).collect::<Result<Vec<_>>>()?;
        let kept = creations::discard(change, self.number, &notes).await?;
        for (entry, _) in creations.into_iter().zip(&notes).filter(|(_, note)| kept.contains(*note)) {
            self.note(entry, Err(Error::Conflict))?;
        }
        for entry in self.entries {
            let owner = entry.after["board"]["note"].as_str().unwrap_or(&entry.subject_id);
            if created.contains(owner) || (change.for_ai && entry.field == hidden::FIELD) {
                continue;
            }
            let is_unseen = unseen.contains(&entry.subject_id);
            if is_unseen && !self.was_swept_along(entry) {
                continue;
            }
            let was_for_ai = change.for_ai;
            change.for_ai &= !is_unseen;
            let outcome = revert::entry(change, entry, self.entries).await;
            change.for_ai = was_for_ai;
            // A tag came into being by the way, so one that has found other uses is no leftover.
            let is_new_tag = entry.subject == "tag" && entry.field == WHOLE_ROW && entry.before.is_null();
            let goes_unsaid = is_unseen || is_new_tag || (change.for_ai && entry.subject == "view");
            if !(goes_unsaid && matches!(outcome, Err(Error::NotFound | Error::Conflict | Error::Invalid(_)))) {
                self.note(entry, outcome)?;
            }
        }
        self.tidy_up(change, &unseen).await
    }

    /// The notes, and the columns and tags, that the actor may not know of.
    async fn unseen(&self, change: &mut Change<'_>) -> Result<HashSet<String>> {
        let unseen = query_scalar!(
            "select distinct subject_id from change_entries
             where $3 and workspace_id = $1 and number = $4 and subject in ('note', 'column', 'tag')
               and log_name($1, $2, $3, subject, subject_id) is null",
            change.workspace(),
            change.user(),
            change.for_ai,
            self.number,
        );
        Ok(unseen.fetch_all(change.db()).await?.into_iter().collect())
    }

    /// Deleting a column, tag or property touches hidden notes too, so bringing it back must.
    fn was_swept_along(&self, entry: &LoggedEntry) -> bool {
        let sweeps = ["delete_column", "delete_board", "delete_tag", "delete_property", "update_property", "undo"];
        sweeps.contains(&self.action)
            && (matches!(entry.field.as_str(), "place" | "tag") || entry.field.starts_with("property:"))
            && self.entries.iter().any(|entry| entry.subject != "note")
    }

    async fn tidy_up(&self, change: &mut Change<'_>, unseen: &HashSet<String>) -> Result<()> {
        let restored = self.entries.iter().filter(|entry| entry.field == "trashed" && entry.after == true);
        for entry in restored.filter(|entry| !unseen.contains(&entry.subject_id)) {
            trash::leave_trashed_board(change, entry.subject_id.parse()?).await?;
        }
        let properties = self.entries.iter().filter_map(|entry| match entry.field.as_str() {
            "options" => entry.subject_id.parse().ok(),
            field => field.strip_prefix("property:")?.parse().ok(),
        });
        for property in properties.collect::<BTreeSet<PropertyId>>() {
            properties::keep_options_in_use(change, property).await?;
        }
        Ok(())
    }

    fn note(&mut self, entry: &LoggedEntry, outcome: Result<()>) -> Result<()> {
        let reason = match outcome {
            Err(Error::Invalid(Problem::ColumnNotEmpty)) => Reason::InUse,
            Err(Error::Conflict | Error::Invalid(_)) => Reason::ChangedSince,
            Err(Error::NotFound | Error::Forbidden) => Reason::OutOfReach,
            other => return other,
        };
        let (subject, id, field) = (entry.subject.clone(), entry.subject_id.clone(), entry.field.clone());
        self.left.push(Leftover { change: self.number, subject, id, field, reason });
        Ok(())
    }
}

/// If that change was an undo itself, what it took back counts again, and so on down the line.
async fn mark_undone(change: &mut Change<'_>, number: i64) -> Result<()> {
    query!(
        "with recursive earlier (number, undone) as (
             select $2::bigint, true
             union all
             select c.number, not earlier.undone from earlier join changes c on c.workspace_id = $1 and undone_by = earlier.number
         )
         update changes c set undone = earlier.undone, undone_by = case when c.number = $2 then $3 else undone_by end
         from earlier where c.workspace_id = $1 and c.number = earlier.number",
        change.workspace(),
        number,
        change.number(),
    )
    .execute(change.db())
    .await?;
    Ok(())
}
