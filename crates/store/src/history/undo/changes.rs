//! Undoes whole changes, and marks them as undone.

use std::collections::BTreeSet;

use domain::{Error, Limited, NoteId, Result, limits};
use sqlx::{query, query_as};

use super::{
    conversions,
    leftover::{Leftover, Reason},
    undoing::Undoing,
};
use crate::{
    change::{Actor, Change, StoredEntry, Written, begin},
    db::{Store, blocking},
};

impl Store {
    /// Undoes these changes, latest first, as one new change.
    pub async fn undo(&self, actor: &Actor, numbers: &[i64]) -> Result<Written<Vec<Leftover>>> {
        Limited::Items.check(numbers.len(), limits::SELECTION)?;
        let mut change = begin!(self, actor, "undo");
        let mut left = Vec::new();
        for &number in BTreeSet::from_iter(numbers).into_iter().rev() {
            left.extend(undo_change(&mut change, number).await?);
        }
        change.commit(left).await
    }
}

async fn undo_change(change: &mut Change<'_>, number: i64) -> Result<Vec<Leftover>> {
    let logged = query!(
        r#"select action, undone, covered as "covered: Vec<NoteId>" from changes where workspace_id = $1 and number = $4
           and (not $3 or exists (select from telling_entries($1, $2, $3) where number = $4)
                or not exists (select from change_entries where workspace_id = $1 and number = $4))"#,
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
        StoredEntry,
        "select subject, subject_id, field, before, after from change_entries
         where workspace_id = $1 and number = $2 order by ordinal desc",
        change.workspace(),
        number,
    )
    .fetch_all(change.db())
    .await?;

    change.plan_for(entries.len()).await?;
    let entries: Vec<_> = blocking(|| entries.into_iter().map(|stored| (stored.parse(), stored)).collect()).await?;
    let known: Vec<_> = entries.iter().filter_map(|(entry, stored)| Some((entry.as_ref()?, stored))).collect();
    if !conversions::can_be_undone(change, &known).await? {
        return Ok(whole(Reason::ChangedSince));
    }
    let mut undoing = Undoing { number, action: &logged.action, entries: &known, left: Vec::new() };
    for (_, stored) in entries.iter().filter(|(entry, _)| entry.is_none()) {
        undoing.report(stored, Err(Error::Forbidden))?;
    }
    undoing.run(change).await?;
    // Taking back the very change that hid a note shows it again.
    if !change.actor.is_ai() {
        change.released.notes.extend(logged.covered.unwrap_or_default());
    }
    // A change that is partly undone can be tried again, once what stood in the way has gone.
    if undoing.left.is_empty() {
        mark_undone(change, number).await?;
    }
    Ok(undoing.left)
}

/// Marks a change as undone. If it was an undo itself, the changes that it undid count again, and so on.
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
