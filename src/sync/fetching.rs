//! Fetches what is on screen when the replica lacks it, and again when a patch has outdated it.

use chrono::NaiveDate;
use domain::{
    Error, NoteId, limits,
    replica::{NoteRow, Query},
};
use futures::{FutureExt, future::LocalBoxFuture};
use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local};

use super::{
    live::set,
    reads::{load_note, load_patch, load_rows, run_query},
    replica::Rows,
};
use crate::platform::{browser, device, error::AppError, session};

/// In a busy workspace, a view is fetched at most this often.
const PACE_MILLIS: u32 = 100;

/// Why the last fetch failed.
pub type Failure = RwSignal<Option<AppError>>;

impl Rows {
    /// Keeps a board or a list current while the calling component is mounted. Filters such as "due today" move on with `day`.
    pub fn watch(self, query: Memo<Query>, day: Memo<Option<NaiveDate>>) -> Failure {
        let failure = Failure::default();
        Effect::new(move || {
            let (query, _) = (query.get(), day.get());
            // What depends on the clock or on the search index has no patch.
            self.confirmed.write_untracked().remember(&query).is_provisional |= !query.filters().is_empty();
            set(failure, None);
            let asked = query.clone();
            let is_due = move || {
                let replica = self.confirmed.read_untracked();
                let is_there = !matches!(query, Query::Board(id, _) | Query::Table(Some(id), ..) | Query::Calendar(Some(id), ..) if replica.workspace.catalog.board(id).is_none());
                is_there && replica.is_due(&query)
            };
            self.keep_fetching(failure, Box::new(is_due), Box::new(move || self.fetch(asked.clone()).boxed_local()));
        });
        failure
    }

    /// The same for an open note. A text is fetched only if its version is later than `wanted_after` says.
    pub fn watch_note(self, id: NoteId, wanted_after: impl Fn() -> i64 + Copy + 'static) -> Failure {
        let (failure, opened_at) = (Failure::default(), self.confirmed.read_untracked().change);
        let known = move || {
            self.confirmed.read_untracked().workspace.texts.get(&id).map_or(0, |it| it.version).max(wanted_after())
        };
        let is_due = move || {
            let replica = self.confirmed.read_untracked();
            let Some(row) = replica.workspace.notes.get(&id) else {
                // It may be one that is still on its way to the server.
                return !replica.is_gone(id)
                    && self.outbox.is_loaded()
                    && !self.shown.read_untracked().notes.contains_key(&id);
            };
            let is_current =
                replica.workspace.details.get(&id).is_some_and(|it| it.change >= replica.note_due(id).max(opened_at));
            !is_current || row.version > known()
        };
        let fetch = move || self.fetch_note(id, known()).boxed_local();
        Effect::new(move || self.keep_fetching(failure, Box::new(is_due), Box::new(fetch)));
        failure
    }

    /// Fetches the rows of these notes as the replica lacks them, the first ones first, while the calling component is mounted.
    pub fn hold(self, ids: Memo<Vec<NoteId>>) {
        let lacking = move || self.lacking(&ids.try_get_untracked().unwrap_or_default());
        let fetch = move || self.fetch_rows(lacking().into_iter().take(limits::ROWS_FETCHED).collect());
        let failure = Failure::default();
        Effect::new(move || {
            self.keep_fetching(
                failure,
                Box::new(move || !lacking().is_empty()),
                Box::new(move || fetch().boxed_local()),
            );
        });
        Effect::new(move || {
            ids.track();
            self.live.wake();
        });
    }

    /// Those of these notes whose rows have to be fetched.
    pub fn lacking(self, ids: &[NoteId]) -> Vec<NoteId> {
        let (replica, shown) = (self.confirmed.read_untracked(), self.shown.read_untracked());
        let is_unsent = |id: &NoteId| shown.notes.get(id).is_some_and(|row| row.read_at == NoteRow::PENDING);
        ids.iter().copied().filter(|id| replica.lacks(*id) && !is_unsent(id)).collect()
    }

    pub async fn fetch_rows(self, ids: Vec<NoteId>) -> Result<(), AppError> {
        for ids in ids.chunks(limits::ROWS_FETCHED) {
            let (change, rows) = load_rows(ids.to_vec()).await?;
            self.update(|replica| {
                ids.iter()
                    .filter(|id| rows.iter().all(|row| row.id != **id))
                    .for_each(|id| replica.forget_note(*id, change));
                rows.into_iter().for_each(|row| replica.take_row(row, change));
            });
        }
        Ok(())
    }

    pub async fn fetch(self, query: Query) -> Result<(), AppError> {
        let mut with_rows = !self.confirmed.read_untracked().holds_rows_of(&query);
        loop {
            let found = run_query(query.clone(), with_rows).await?;
            // A note that was deleted between the answer and its rows is missing however often one asks.
            if self.update(|replica| replica.take_answer(&query, found)) != Some(false) || with_rows {
                return Ok(());
            }
            with_rows = true;
        }
    }

    pub async fn fetch_note(self, id: NoteId, known: i64) -> Result<(), AppError> {
        let change = self.confirmed.read_untracked().change;
        match load_note(id, known).await {
            Ok(note) => _ = self.update(|replica| replica.take_note(note)),
            Err(AppError(Error::NotFound)) => {
                // The server would have drawn the page in the note's own workspace.
                if browser::find("html[data-shell]").is_some() && !self.shown.read_untracked().notes.contains_key(&id) {
                    device::reload_once();
                }
                self.update(|replica| replica.forget_note(id, change));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Fetches the patches that the socket has not brought.
    pub async fn catch_up(self) -> Result<(), AppError> {
        let entries = self.outbox.entries.get_untracked();
        let answered: Vec<_> = entries.iter().filter(|entry| !entry.is_waiting()).map(|entry| entry.key).collect();
        loop {
            let since = self.confirmed.read_untracked().change;
            let patch = load_patch(since).await;
            self.live.heard(patch.as_ref().err());
            let patch = patch?;
            if patch.to < since {
                self.start_over().await;
            } else if self.take_patch(patch) {
                self.confirm(&answered);
            } else {
                continue;
            }
            return Ok(());
        }
    }

    /// The database has gone back in time, so nothing that the device has of this workspace counts.
    pub async fn start_over(self) {
        self.forget_workspace().await;
        self.live.leave(None).await;
    }

    pub async fn forget_workspace(self) {
        let others = self.personal.get_untracked().workspaces.into_iter().map(|workspace| workspace.id);
        device::keep_replicas(others.filter(|id| !session::is_current(*id))).await;
    }

    /// Until the calling effect runs again or is disposed of.
    fn keep_fetching(
        self,
        failure: Failure,
        is_due: Box<dyn Fn() -> bool>,
        fetch: Box<dyn Fn() -> LocalBoxFuture<'static, Result<(), AppError>>>,
    ) {
        let (live, effect) = (self.live, StoredValue::new(()));
        spawn_local(async move {
            let (mut failures, mut is_first) = (0, true);
            loop {
                // A tab that nobody is looking at catches up when it is shown.
                live.until(&|| effect.is_disposed() || ((is_first || !document().hidden()) && is_due())).await;
                if effect.is_disposed() {
                    return;
                }
                let error = fetch().await.err();
                live.heard(error.as_ref());
                if effect.is_disposed() {
                    return;
                }
                set(failure, error.clone());
                (failures, is_first) = (if error.is_some() { failures + 1 } else { 0 }, false);
                match error {
                    None => TimeoutFuture::new(PACE_MILLIS).await,
                    Some(error) if error.is_passing() || error.0 == Error::NotFound => live.pause(failures - 1).await,
                    Some(error) => return live.report(&error),
                }
            }
        });
    }
}
