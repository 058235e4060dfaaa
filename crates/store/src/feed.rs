//! Tells this process when any process has written.
//!
//! NOTIFY is only a hint. The listener also reads the counters when it connects and on a timer, so a lost hint delays
//! a change and never loses it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Duration,
};

use domain::{Result, TurnId, UserId, WorkspaceId};
use sqlx::{PgPool, postgres::PgListener, query};
use tokio::sync::watch;

use crate::{Actor, Store};

const CHANNEL: &str = "sidelong";
const CHECK_EVERY: Duration = Duration::from_secs(5);

/// One listener for the whole process. It stops when the last clone is dropped.
#[derive(Clone)]
pub struct Feed {
    pool: PgPool,
    watched: Arc<Watched>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    Workspace(WorkspaceId),
    Turn(TurnId),
    /// Their logins, memberships or inbox have changed, or a client has looked at their screen.
    Person(UserId),
}

#[derive(Default)]
struct Watched(Mutex<HashMap<Topic, watch::Sender<i64>>>);

impl Store {
    pub fn feed(&self) -> Feed {
        let watched = Arc::new(Watched::default());
        tokio::spawn(keep_listening(self.pool.clone(), Arc::downgrade(&watched)));
        Feed { pool: self.pool.clone(), watched }
    }

    /// Sent after the commit: inside a transaction, NOTIFY makes every commit of the database wait in one line.
    pub(crate) async fn notify(&self, topic: Topic, number: i64) {
        let hint = match topic {
            Topic::Workspace(id) => format!("workspace {id} {number}"),
            Topic::Turn(id) => format!("turn {id} {number}"),
            Topic::Person(id) => format!("person {id} {number}"),
        };
        if let Err(error) = sqlx::query("select pg_notify($1, $2)").bind(CHANNEL).bind(hint).execute(&self.pool).await {
            tracing::warn!("could not announce a change: {error}");
        }
    }
}

impl Feed {
    /// The number of the workspace's latest change, as it advances.
    pub async fn changes(&self, actor: &Actor) -> Result<watch::Receiver<i64>> {
        let receiver = self.watched.subscribe(Topic::Workspace(actor.workspace));
        self.watched.read_counters(&self.pool, &[actor.workspace]).await?;
        Ok(receiver)
    }

    /// Wakes when there is news for the actor alone, which may be that they are shut out.
    pub fn person(&self, actor: &Actor) -> watch::Receiver<i64> {
        self.watched.subscribe(Topic::Person(actor.user))
    }

    /// Wakes when a turn may have more to read, or may have been asked to stop.
    pub fn turn(&self, turn: TurnId) -> watch::Receiver<i64> {
        self.watched.subscribe(Topic::Turn(turn))
    }
}

async fn keep_listening(pool: PgPool, watched: Weak<Watched>) {
    while let Err(error) = listen(&pool, &watched).await {
        if pool.is_closed() || watched.strong_count() == 0 {
            return;
        }
        tracing::warn!("lost the database's notifications: {error}");
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

async fn listen(pool: &PgPool, watched: &Weak<Watched>) -> sqlx::Result<()> {
    let mut listener = PgListener::connect_with(pool).await?;
    listener.listen(CHANNEL).await?;
    let mut timer = tokio::time::interval(CHECK_EVERY);
    loop {
        // `None` is the timer, or a connection that was lost and made again.
        let hint = tokio::select! {
            hint = listener.try_recv() => hint?,
            _ = timer.tick() => None,
        };
        let Some(watched) = watched.upgrade() else { return Ok(()) };
        match hint {
            Some(hint) => _ = parse(hint.payload()).map(|(topic, number)| watched.advance(topic, number)),
            None => watched.read_counters(pool, &watched.workspaces()).await?,
        }
    }
}

fn parse(hint: &str) -> Option<(Topic, i64)> {
    let mut words = hint.split(' ');
    let topic = match (words.next()?, words.next()?) {
        ("workspace", id) => Topic::Workspace(id.parse().ok()?),
        ("turn", id) => Topic::Turn(id.parse().ok()?),
        ("person", id) => Topic::Person(id.parse().ok()?),
        _ => return None,
    };
    Some((topic, words.next()?.parse().ok()?))
}

impl Watched {
    fn topics(&self) -> std::sync::MutexGuard<'_, HashMap<Topic, watch::Sender<i64>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn subscribe(&self, topic: Topic) -> watch::Receiver<i64> {
        self.topics().entry(topic).or_default().subscribe()
    }

    /// The workspaces that somebody still watches. Forgets every topic that nobody does.
    fn workspaces(&self) -> Vec<WorkspaceId> {
        let mut topics = self.topics();
        topics.retain(|_, sender| !sender.is_closed());
        topics.keys().filter_map(|topic| if let Topic::Workspace(id) = topic { Some(*id) } else { None }).collect()
    }

    async fn read_counters(&self, pool: &PgPool, workspaces: &[WorkspaceId]) -> sqlx::Result<()> {
        let counters = query!(
            r#"select workspace_id as "id: WorkspaceId", last_number from change_counters where workspace_id = any($1)"#,
            workspaces as _,
        )
        .fetch_all(pool)
        .await?;
        counters.into_iter().for_each(|row| self.advance(Topic::Workspace(row.id), row.last_number));
        Ok(())
    }

    fn advance(&self, topic: Topic, number: i64) {
        if let Some(sender) = self.topics().get(&topic) {
            sender.send_if_modified(|latest| {
                let news = number > *latest || !matches!(topic, Topic::Workspace(_));
                *latest = number.max(*latest);
                news
            });
        }
    }
}
