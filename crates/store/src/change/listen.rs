//! Listens for the writes of every process.
//!
//! NOTIFY can be lost, so the listener also reads the change counters when it connects and on a timer.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use domain::{NoteId, Result, TurnId, WorkspaceId};
use sqlx::{postgres::PgListener, query};
use tokio::sync::{broadcast, oneshot, watch};

use super::actor::Actor;
use crate::db::{Store, Topic, notify::CHANNEL};

const CHECK_EVERY: Duration = Duration::from_secs(5);

/// One listener for the whole process. It stops when the last clone is dropped.
#[derive(Clone)]
pub struct Notifications {
    store: Store,
    _listening: Arc<oneshot::Sender<()>>,
}

impl Store {
    pub fn notifications(&self) -> Notifications {
        self.notifier.sends_in_background.store(true, Relaxed);
        let (store, (listening, dropped)) = (self.clone(), oneshot::channel());
        tokio::spawn(async move {
            tokio::select! {
                () = keep_listening(&store) => {}
                _ = dropped => {}
            }
        });
        Notifications { store: self.clone(), _listening: Arc::new(listening) }
    }
}

impl Notifications {
    /// The number of the workspace's latest change, as it advances.
    pub async fn changes(&self, actor: &Actor) -> Result<watch::Receiver<i64>> {
        let receiver = self.store.notifier.subscribe(Topic::Workspace(actor.workspace));
        read_counters(&self.store, &[actor.workspace]).await?;
        Ok(receiver)
    }

    /// Wakes when the actor's logins, memberships or inbox change, which may mean that they have lost access.
    pub fn person(&self, actor: &Actor) -> watch::Receiver<i64> {
        self.store.notifier.subscribe(Topic::Person(actor.user))
    }

    /// Wakes when a note's Yjs document has more updates.
    pub fn text(&self, note: NoteId) -> watch::Receiver<i64> {
        self.store.notifier.subscribe(Topic::Text(note))
    }

    /// The cursors in other processes, each with its note.
    pub fn cursors(&self) -> broadcast::Receiver<(NoteId, String)> {
        self.store.notifier.cursors.subscribe()
    }

    /// Wakes when a turn may have more to read, or may have been asked to stop.
    pub fn turn(&self, turn: TurnId) -> watch::Receiver<i64> {
        self.store.notifier.subscribe(Topic::Turn(turn))
    }
}

async fn keep_listening(store: &Store) {
    while let Err(error) = listen(store).await
        && !store.pool.is_closed()
    {
        tracing::warn!("lost the database's notifications: {error}");
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

async fn listen(store: &Store) -> sqlx::Result<()> {
    let mut listener = PgListener::connect_with(&store.pool).await?;
    listener.listen(CHANNEL).await?;
    let mut timer = tokio::time::interval(CHECK_EVERY);
    loop {
        // `None` is the timer, or a connection that was lost and made again.
        let hint = tokio::select! {
            hint = listener.try_recv() => hint?,
            _ = timer.tick() => None,
        };
        match hint {
            Some(hint) => _ = store.notifier.receive(hint.payload()),
            None => read_counters(store, &store.notifier.workspaces()).await?,
        }
    }
}

async fn read_counters(store: &Store, workspaces: &[WorkspaceId]) -> sqlx::Result<()> {
    let counters = query!(
        r#"select workspace_id as "id: WorkspaceId", last_number from change_counters where workspace_id = any($1)"#,
        workspaces as _,
    )
    .fetch_all(&store.pool)
    .await?;
    counters.into_iter().for_each(|row| store.notifier.advance(Topic::Workspace(row.id), row.last_number));
    Ok(())
}
