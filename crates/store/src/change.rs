//! The transaction that every write runs in: take the workspace's counter, check, write, log, commit, notify.

use std::{
    collections::{BTreeSet, HashSet},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use domain::{ColumnId, Error, NoteId, Problem, PropertyId, Proposal, Result, TagId, UserId, ViewId, WorkspaceId};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use sqlx::{PgConnection, PgTransaction, query};
use tokio::sync::OwnedSemaphorePermit;

use crate::{Actor, Store, Surface, activity, hidden, hints::Topic};

const PROPOSED_EFFECTS: usize = 100;

/// The field under which the log has the creation or deletion of a column, tag, property or view.
pub(crate) const WHOLE_ROW: &str = "row";

/// The result of a write, and the number of its change in the workspace's log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Written<T> {
    pub value: T,
    pub change: i64,
}

/// Opens a change, or returns from the enclosing function with the first result of a repeated request.
macro_rules! begin {
    ($store:expr, $actor:expr, $action:literal) => {{
        let mut change = $store.begin_change($actor, $action).await?;
        if let Some(first) = change.first_result()? {
            return Ok(first);
        }
        change
    }};
}
pub(crate) use begin;

/// Dropping it rolls everything back, the counter included.
pub(crate) struct Change<'a> {
    pub actor: &'a Actor,
    /// Hidden notes are out of its reach.
    pub for_ai: bool,
    /// It may have put notes in or out of AI's sight.
    pub sight_is_stale: bool,
    store: &'a Store,
    transaction: PgTransaction<'static>,
    action: &'static str,
    number: i64,
    /// From AI, when the change began.
    hides_anything: bool,
    /// The change that had this request key before. It has no value if it was another action.
    first: Option<Written<Option<Value>>>,
    entries: Vec<Value>,
    /// Notes that were made in bulk. Each gets the one entry that stands for all it has.
    created: Vec<NoteId>,
    /// To send once it has committed.
    hints: Vec<(Topic, i64)>,
    turn: Option<OwnedSemaphorePermit>,
}

#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Note(NoteId),
    Column(ColumnId),
    Tag(TagId),
    Property(PropertyId),
    View(ViewId),
    Member(UserId),
    Workspace(WorkspaceId),
}

impl Store {
    pub(crate) async fn begin_change<'a>(&'a self, actor: &'a Actor, action: &'static str) -> Result<Change<'a>> {
        let turn = self.writers.wait_for_turn(actor).await?;
        let change = Change::take_counter(self, self.pool.begin().await?, actor, action).await?;
        Ok(Change { turn: Some(turn), ..change })
    }
}

impl<'a> Change<'a> {
    /// The two actions that a viewer may take.
    pub const JOINING: &'static str = "add_member";
    pub const LEAVING: &'static str = "leave_workspace";

    /// From here to the commit, no other write runs in this workspace. The actor's rights are checked afresh.
    pub async fn take_counter(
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
            sight_is_stale: false,
            store,
            transaction,
            action,
            number: counter.number,
            hides_anything: counter.hides_anything,
            first,
            entries: Vec::new(),
            created: Vec::new(),
            hints: Vec::new(),
            turn: None,
        })
    }

    pub fn first_result<T: DeserializeOwned>(&mut self) -> Result<Option<Written<T>>> {
        let Some(Written { value, change }) = self.first.take() else { return Ok(None) };
        let value = value.and_then(|value| serde_json::from_value(value).ok()).ok_or(Error::Conflict)?;
        Ok(Some(Written { value, change }))
    }

    pub fn db(&mut self) -> &mut PgConnection {
        &mut self.transaction
    }

    pub fn workspace(&self) -> &'a str {
        self.actor.workspace.as_str()
    }

    pub fn user(&self) -> &'a str {
        self.actor.user.as_str()
    }

    pub fn number(&self) -> i64 {
        self.number
    }

    pub fn hint(&mut self, topic: Topic, number: i64) {
        self.hints.extend(Some((topic, number)).filter(|hint| !self.hints.contains(hint)));
    }

    /// Logs one field, unless it stayed the same.
    pub fn record(&mut self, subject: Subject, field: &str, before: Value, after: Value) {
        if before == after {
            return;
        }
        let (subject, subject_id) = match subject {
            Subject::Note(id) => ("note", id.to_string()),
            Subject::Column(id) => ("column", id.to_string()),
            Subject::Tag(id) => ("tag", id.to_string()),
            Subject::Property(id) => ("property", id.to_string()),
            Subject::View(id) => ("view", id.to_string()),
            Subject::Member(id) => ("member", id.to_string()),
            Subject::Workspace(id) => ("workspace", id.to_string()),
        };
        self.sight_is_stale |= hidden::depends_on(field, self.hides_anything);
        self.entries.push(json!([subject, subject_id, field, before, after]));
    }

    pub fn record_creations(&mut self, notes: Vec<NoteId>) {
        (self.created, self.sight_is_stale) = (notes, true);
    }

    /// Logs each field that differs, or the whole row if it is new or gone.
    pub fn record_row<T: Serialize>(&mut self, subject: Subject, before: Option<&T>, after: Option<&T>) {
        match (json!(before), json!(after)) {
            (Value::Object(before), mut after @ Value::Object(_)) => {
                before.into_iter().for_each(|(field, was)| self.record(subject, &field, was, after[&field].take()));
            }
            (before, after) => self.record(subject, WHOLE_ROW, before, after),
        }
    }

    pub async fn commit<T: Serialize>(mut self, value: T) -> Result<Written<T>> {
        if self.sight_is_stale {
            hidden::derive(&mut self).await?;
        }
        query!(
            "with change as (
                 insert into changes (workspace_id, number, action, user_id, surface, turn_id, request_key, result)
                 values ($1, $2, $3, $4, $5, $6, $7, $8)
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
            json!(value),
            &self.entries,
            &self.created as _,
        )
        .execute(&mut *self.transaction)
        .await?;
        let fingerprint = (self.actor.proposes && !self.entries.is_empty()).then(|| self.fingerprint());
        if let Some(fingerprint) = fingerprint.filter(|now| Some(*now) != self.actor.approved) {
            // It is for the person, who sees what it does to hidden notes too.
            let person = self.actor.through(Surface::App);
            let effects = activity::effects(&mut self.transaction, &person, self.number, PROPOSED_EFFECTS).await?;
            let proposal = Proposal { effects, differences: Vec::new(), fingerprint, round: 0 };
            return Err(Problem::NeedsApproval(Box::new(proposal)).into());
        }
        let change = self.number;
        self.hints.push((Topic::Workspace(self.actor.workspace), change));
        self.finish().await.map(|()| Written { value, change })
    }

    /// Of the fields that it touches, and the versions of the texts. What it creates gets new ids at every try, so that
    /// is only counted.
    fn fingerprint(&self) -> u64 {
        let is_creation = |entry: &&Value| entry[3].is_null() && (entry[2] == "version" || entry[2] == WHOLE_ROW);
        let created: HashSet<_> = self.entries.iter().filter(is_creation).map(|entry| &entry[1]).collect();
        let touched =
            self.entries.iter().filter(|entry| !created.contains(&entry[1])).map(|entry| {
                (entry[1].as_str(), entry[2].as_str(), entry[3].as_i64().filter(|_| entry[2] == "version"))
            });
        BuildHasherDefault::<DefaultHasher>::new().hash_one((created.len(), touched.collect::<BTreeSet<_>>()))
    }

    /// For a write that needed the counter's checks, and has no place in the log.
    pub async fn commit_unlogged(mut self) -> Result<()> {
        query!("update change_counters set last_number = last_number - 1 where workspace_id = $1", self.workspace())
            .execute(&mut *self.transaction)
            .await?;
        self.finish().await
    }

    async fn finish(self) -> Result<()> {
        self.transaction.commit().await?;
        drop(self.turn);
        for (topic, number) in self.hints {
            self.store.notify(topic, number).await;
        }
        Ok(())
    }
}
