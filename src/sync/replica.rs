//! The tab's one store of rows. What shows is the confirmed replica with the outbox's edits applied.

use std::sync::Arc;

use chrono::DateTime;
use domain::{
    Edit, RequestKey,
    replica::{Catalog, Patch, Reader, Replica, Workspace},
};
use leptos::prelude::*;

use super::{
    live::{Live, set},
    outbox::{Entry, Outbox},
    reads::{Personal, Seed},
};
use crate::platform::{browser, names::plain_number, session::Session};

#[derive(Clone, Copy)]
pub struct Rows {
    pub confirmed: RwSignal<Replica>,
    pub shown: Memo<Workspace>,
    /// That of `shown`. It changes far less often.
    pub catalog: Memo<Catalog>,
    pub personal: RwSignal<Personal>,
    /// Whether the device's copy has been added.
    pub is_restored: RwSignal<bool>,
    pub reader: Reader,
    pub outbox: Outbox,
    pub live: Live,
}

impl Rows {
    pub fn provide(seed: Seed, Session { user, .. }: Session, outbox: Outbox, live: Live) -> Self {
        let (personal, reader) =
            (RwSignal::new(seed.personal.clone()), Reader { user, fold: browser::fold, number: plain_number });
        let confirmed = RwSignal::new(replica_of(seed));
        let show = move |_: Option<&Workspace>| {
            let (mut workspace, entries) = (confirmed.read().workspace.clone(), outbox.entries.read());
            let undone: Vec<_> =
                entries.iter().filter(|entry| entry.refusal().is_none()).flat_map(|it| undone_by(it)).collect();
            for entry in entries.iter().filter(|entry| shows(entry) && !undone.contains(&&entry.key)) {
                workspace.apply(&entry.edit, user, time_of(entry));
            }
            workspace
        };
        let shown = Memo::new_with_compare(show, |_, _| true);
        let catalog = Memo::new(move |_| Catalog::clone(&shown.read().catalog));
        let rows =
            Self { confirmed, shown, catalog, personal, is_restored: RwSignal::new(false), reader, outbox, live };
        Effect::new(move || {
            outbox.entries.track();
            rows.confirm(&[]);
        });
        provide_context(rows);
        rows
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn update<T>(self, change: impl FnOnce(&mut Replica) -> T) -> Option<T> {
        let result = self.confirmed.try_update(change);
        self.live.wake();
        result
    }

    /// The latest change that a patch or an answer has told of.
    pub fn latest_known(self) -> i64 {
        let entries = self.outbox.entries.read_untracked();
        let answered =
            entries.iter().filter(|it| it.is_here()).filter_map(|it| it.outcome.as_ref()?.as_ref().ok()?.change);
        answered.fold(self.confirmed.read_untracked().change, i64::max)
    }

    /// Returns false if changes lie between the replica and the patch.
    pub fn take_patch(self, patch: Patch) -> bool {
        let change = self.confirmed.read_untracked().change;
        if patch.to <= change || patch.from > change {
            return patch.from <= change;
        }
        // A notice goes with its note or its comment, and nothing else tells of that.
        let unread = &self.personal.read_untracked().unread;
        if patch.notes.iter().map(|row| &row.id).chain(&patch.gone).any(|id| unread.contains(id)) {
            self.live.refreshed.notify();
        }
        self.update(|replica| replica.take_patch(patch));
        self.confirm(&[]);
        self.live.advance();
        true
    }

    pub fn take_personal(self, personal: Personal) {
        let before = self.personal.get_untracked();
        if (&before.members, &before.collapsed, &before.favourites)
            != (&personal.members, &personal.collapsed, &personal.favourites)
        {
            self.update(|Replica { workspace, .. }| {
                workspace.collapsed.clone_from(&personal.collapsed);
                workspace.favourites.clone_from(&personal.favourites);
                Arc::make_mut(&mut workspace.catalog).members.clone_from(&personal.members);
            });
        }
        set(self.personal, personal);
    }

    /// Takes out of the outbox the edits that the replica has caught up with, and those that are known to be in it.
    pub fn confirm(self, known: &[RequestKey]) {
        let (change, user) = (self.confirmed.read_untracked().change, self.reader.user);
        let is_confirmed = |entry: &Entry| match &entry.outcome {
            Some(Ok(applied)) => !entry.is_here() || applied.change <= Some(change) || known.contains(&entry.key),
            _ => false,
        };
        let entries: Vec<_> =
            self.outbox.entries.read_untracked().iter().filter(|it| is_confirmed(it)).cloned().collect();
        if entries.is_empty() {
            return;
        }
        self.update(|Replica { workspace, .. }| {
            for entry in entries.iter().filter(|entry| entry.is_here()) {
                match entry.edit.is_personal() {
                    true => workspace.apply(&entry.edit, user, time_of(entry)),
                    false => workspace.apply_to_details(&entry.edit, user, time_of(entry)),
                }
            }
        });
        self.outbox.confirmed.write_value().extend(entries.iter().map(|entry| entry.key));
        self.outbox.retain(&|entry| !is_confirmed(entry));
        self.live.advance();
        // An answer that was read before this edit may still be on its way.
        if entries.iter().any(|entry| entry.edit.is_personal()) {
            self.live.refreshed.notify();
        }
    }
}

fn replica_of(Seed { change, catalog, personal, view, note }: Seed) -> Replica {
    let mut replica = Replica::new(change, catalog);
    (replica.workspace.collapsed, replica.workspace.favourites) = (personal.collapsed, personal.favourites);
    if let Some((query, found)) = view {
        let is_partial = !found.answer.rests.is_empty();
        replica.take_answer(&query, found);
        replica.remember(&query).is_provisional = is_partial;
    }
    match note {
        Some((_, Some(note))) => replica.take_note(note),
        Some((id, None)) => replica.forget_note(id, change),
        None => {}
    }
    replica
}

/// A save that goes through at once is left to its patch, or its card would show a rough excerpt for a moment.
fn shows(entry: &Entry) -> bool {
    entry.is_here() && entry.refusal().is_none() && (entry.is_delayed || !matches!(entry.edit, Edit::SaveText(_)))
}

fn undone_by(entry: &Entry) -> &[RequestKey] {
    if let Edit::UndoSent(keys) = &entry.edit { keys } else { &[] }
}

fn time_of(entry: &Entry) -> DateTime<chrono::Utc> {
    DateTime::from_timestamp_micros((entry.made_at * 1_000.0) as i64).unwrap_or_default()
}
