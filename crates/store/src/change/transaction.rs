//! The transaction that every write runs in. It holds the workspace's change counter and collects log entries.

use std::{
    collections::{BTreeSet, HashSet},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use domain::{Error, NoteId, Result, limits};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sqlx::{PgConnection, PgTransaction, query};
use tokio::sync::OwnedSemaphorePermit;

use super::{
    actor::Actor,
    entry::{Entry, NoteField, StoredEntry},
    reminders,
    row_fields::Diff,
    visibility::{self, Hiding, Released},
};
use crate::db::{Store, Topic, check_references};

const MANY_ROWS: usize = 1_000;

/// Any number of operations that are committed together, logged under one number and undone as one.
///
/// Dropping it rolls everything back, the counter included. Drop it if one of its operations fails.
pub struct Change<'a> {
    pub(crate) actor: &'a Actor,
    /// Notes that are hidden from AI are not found.
    pub(crate) for_ai: bool,
    /// Which notes are hidden from AI must be derived again before the commit.
    pub(crate) visibility_is_stale: bool,
    pub(crate) released: Released,
    /// The notes that it rewrites without an entry. Browsers must be sent those too.
    pub(crate) marked: Vec<NoteId>,
    store: &'a Store,
    transaction: PgTransaction<'static>,
    action: &'static str,
    number: i64,
    /// Whether anything was hidden from AI when the change began.
    hides_anything: bool,
    /// An earlier change with the same idempotency key. It has no value if its action was another.
    first: Option<Written<Option<Value>>>,
    entries: Vec<(Entry, StoredEntry)>,
    /// Imported notes. Each is logged with one entry, that of its creation.
    imported: Vec<NoteId>,
    /// Sent after the commit.
    notifications: Vec<(Topic, i64)>,
    queue_slot: Option<OwnedSemaphorePermit>,
}

/// The result of a write, and the number of its change in the workspace's log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Written<T> {
    pub value: T,
    pub change: i64,
}

/// Begins a change. If the request is a repeat, it returns the first result from the enclosing function instead.
macro_rules! begin {
    ($store:expr, $actor:expr, $action:expr) => {{
        let mut change = $store.begin_change($actor, $action).await?;
        if let Some(first) = change.first_result()? {
            return Ok(first);
        }
        change
    }};
}
pub(crate) use begin;

impl Store {
    /// `action` names the change in the log. An actor with an idempotency key calls [`Change::first_result`] next.
    pub async fn begin_change<'a>(&'a self, actor: &'a Actor, action: &'static str) -> Result<Change<'a>> {
        let slot = self.queue_to_write(actor).await?;
        let change = Change::take_counter(self, self.pool.begin().await?, actor, action).await?;
        Ok(Change { queue_slot: Some(slot), ..change })
    }

    pub(crate) async fn queue_to_write(&self, actor: &Actor) -> Result<OwnedSemaphorePermit> {
        if actor.may_write { self.write_queue.enter(actor.workspace).await } else { Err(Error::Forbidden) }
    }
}

impl<'a> Change<'a> {
    /// The two actions that a viewer may take.
    pub(crate) const JOINING: &'static str = "add_member";
    pub(crate) const LEAVING: &'static str = "leave_workspace";

    /// Locks the workspace's counter, so that no other write runs there until the commit, and checks the actor's role.
    pub(crate) async fn take_counter(
        store: &'a Store,
        mut transaction: PgTransaction<'static>,
        actor: &'a Actor,
        action: &'static str,
    ) -> Result<Self> {
        let counter = query!(
            r#"select taken as "number!", hides_anything as "hides_anything!", first_number, first_action, first_result
               from take_counter($1, $2, $3, $4, $5)"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            [Self::JOINING, Self::LEAVING].contains(&action),
            actor.surface.turn() as _,
            actor.request_key as _,
        )
        .fetch_optional(&mut *transaction)
        .await?
        .ok_or(Error::Forbidden)?;
        let is_same = counter.first_action.as_deref() == Some(action);
        let first =
            counter.first_number.map(|change| Written { value: counter.first_result.filter(|_| is_same), change });
        Ok(Self {
            actor,
            for_ai: actor.is_ai(),
            visibility_is_stale: false,
            released: Released::default(),
            marked: Vec::new(),
            store,
            transaction,
            action,
            number: counter.number,
            hides_anything: counter.hides_anything,
            first,
            entries: Vec::new(),
            imported: Vec::new(),
            notifications: Vec::new(),
            queue_slot: None,
        })
    }

    /// The result of an earlier change with the same idempotency key. If there is one, return it and write nothing.
    pub fn first_result<T: DeserializeOwned>(&mut self) -> Result<Option<Written<T>>> {
        let Some(Written { value, change }) = self.first.take() else { return Ok(None) };
        let value = value.and_then(|value| serde_json::from_value(value).ok()).ok_or(Error::Conflict)?;
        Ok(Some(Written { value, change }))
    }

    pub(crate) fn db(&mut self) -> &mut PgConnection {
        &mut self.transaction
    }

    /// Call it before statements that name many rows. A plan that was kept from a small write takes time by their square.
    pub(crate) async fn plan_for(&mut self, rows: usize) -> Result<()> {
        if rows > MANY_ROWS {
            query!("select from set_config('plan_cache_mode', 'force_custom_plan', true)").execute(self.db()).await?;
        }
        Ok(())
    }

    pub(crate) fn workspace(&self) -> &'a str {
        self.actor.workspace.as_str()
    }

    pub(crate) fn user(&self) -> &'a str {
        self.actor.user.as_str()
    }

    pub(crate) fn number(&self) -> i64 {
        self.number
    }

    pub(crate) fn notify_on_commit(&mut self, topic: Topic, number: i64) {
        self.notifications.extend(Some((topic, number)).filter(|new| !self.notifications.contains(new)));
    }

    /// Logs an entry, unless its value stayed the same.
    pub(crate) fn record(&mut self, entry: Entry) {
        let stored = entry.to_stored();
        if stored.before != stored.after {
            self.visibility_is_stale |= match entry.hiding() {
                Hiding::Unaffected => false,
                Hiding::MaySpread => self.hides_anything,
                Hiding::MayChange => true,
            };
            self.entries.push((entry, stored));
        }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().map(|(entry, _)| entry)
    }

    pub(crate) fn record_note(&mut self, id: NoteId, field: NoteField) {
        self.record(Entry::Note(id, field));
    }

    pub(crate) fn record_import(&mut self, notes: Vec<NoteId>) {
        (self.imported, self.visibility_is_stale) = (notes, true);
    }

    /// Stores the change with its entries. `result` is what a repeat of the request gets.
    pub(crate) async fn write_log(&mut self, result: Value) -> Result<()> {
        let mut dated = BTreeSet::from_iter(self.entries().filter_map(reminders::moved_by));
        if self.entries().any(reminders::redefines_due) {
            dated.extend(reminders::reminded(&mut self.transaction, self.actor.workspace.as_str()).await?);
        }
        reminders::plan(self.db(), &Vec::from_iter(dated)).await?;
        let mut covered = None;
        if self.visibility_is_stale {
            let notes =
                visibility::refresh(&mut self.transaction, self.actor.workspace.as_str(), &self.released).await?;
            self.record_kept_hidden(notes.kept);
            self.marked.extend(notes.covered.iter().chain(&notes.shown));
            covered = Some(notes.covered);
        }
        if self.entries.len() + self.imported.len() > MANY_ROWS {
            check_references(self.db(), false).await?;
        }
        let rows = self.entries.iter().map(|(_, it)| json!([it.subject, it.subject_id, it.field, it.before, it.after]));
        let rows: Vec<_> = rows.collect();
        query!(
            "with change as (
                 insert into changes (workspace_id, number, action, user_id, surface, turn_id, request_key, result, covered, marked)
                 values ($1, $2, $3, $4, $5, $6, $7, $8, $11, $12)
             )
             insert into change_entries (workspace_id, number, ordinal, subject, subject_id, field, before, after)
             select $1, $2, ordinal, 'note', id, 'version', 'null'::jsonb, '1'::jsonb
             from unnest($10::text[]) with ordinality as created (id, ordinal)
             union all
             select $1, $2, cardinality($10) + ordinal, entry->>0, entry->>1, entry->>2, entry->3, entry->4
             from unnest($9::jsonb[]) with ordinality as entries (entry, ordinal)",
            self.workspace(),
            self.number,
            self.action,
            self.user(),
            self.actor.surface.label(),
            self.actor.surface.turn() as _,
            self.actor.request_key as _,
            result,
            &rows,
            &self.imported as _,
            covered as _,
// One more than a patch holds is enough to reset the tabs.
Some(&self.marked[..self.marked.len().min(limits::PATCH_NOTES + 1)]).filter(|ids| !ids.is_empty()) as _,
        )
        .execute(&mut *self.transaction)
        .await?;
        self.notifications.push((Topic::Workspace(self.actor.workspace), self.number));
        Ok(())
    }

    /// If this change took the flag off one of these notes, the two entries cancel out.
    fn record_kept_hidden(&mut self, notes: Vec<NoteId>) {
        let mut notes: BTreeSet<_> = notes.into_iter().collect();
        self.entries.retain(|(entry, _)| !matches!(entry, Entry::Note(id, NoteField::Hidden(_)) if notes.remove(id)));
        notes.into_iter().for_each(|id| self.record_note(id, NoteField::Hidden(Diff::switched(true))));
    }

    /// A hash of the fields that the change touches and of the text versions that it replaces, or `None` if it changes
    /// nothing. What it creates gets new ids at every try, so that is only counted.
    pub(crate) fn fingerprint(&self) -> Option<u64> {
        let creations = self.entries.iter().filter(|(entry, _)| entry.is_creation());
        let created: HashSet<_> = creations.map(|(_, stored)| &stored.subject_id).collect();
        let others = self.entries.iter().filter(|(_, stored)| !created.contains(&stored.subject_id));
        let touched = others.map(|(entry, stored)| {
            let version = if let Entry::Note(_, NoteField::Version(version)) = entry { version.before } else { None };
            (&stored.subject_id, &stored.field, version)
        });
        let hashed = (created.len(), touched.collect::<BTreeSet<_>>());
        (!self.entries.is_empty()).then(|| BuildHasherDefault::<DefaultHasher>::new().hash_one(hashed))
    }

    /// Commits a write that needed the counter's lock and checks, but has no place in the log.
    pub(crate) async fn commit_unlogged(mut self) -> Result<()> {
        query!("update change_counters set last_number = last_number - 1 where workspace_id = $1", self.workspace())
            .execute(&mut *self.transaction)
            .await?;
        self.finish().await
    }

    pub(crate) async fn finish(self) -> Result<()> {
        self.transaction.commit().await?;
        drop(self.queue_slot);
        for (topic, number) in self.notifications {
            self.store.notify(topic, number).await;
        }
        Ok(())
    }
}
