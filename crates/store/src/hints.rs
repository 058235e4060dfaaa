//! Announces that something has changed: at once inside this process, and to the others with NOTIFY.

use std::{
    collections::HashMap,
    mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use domain::{TurnId, UserId, WorkspaceId};
use parking_lot::Mutex;
use sqlx::PgPool;
use tokio::sync::watch;

use crate::Store;

pub(crate) const CHANNEL: &str = "sidelong";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    Workspace(WorkspaceId),
    Turn(TurnId),
    /// Their logins, memberships or inbox have changed, or a client has looked at their screen.
    Person(UserId),
}

pub(crate) struct Hints {
    /// Tells this process's own hints when they come back.
    sender: String,
    watched: Mutex<HashMap<Topic, watch::Sender<i64>>>,
    /// `None` while nothing is being sent.
    unsent: Mutex<Option<HashMap<Topic, i64>>>,
    /// The process outlives its writes, so they need not wait for their hints to leave.
    pub lingers: AtomicBool,
}

impl Store {
    /// After the commit: inside a transaction, NOTIFY makes every commit of the database wait in one line.
    pub(crate) async fn notify(&self, topic: Topic, number: i64) {
        let hints = &self.hints;
        hints.advance(topic, number);
        let is_being_sent = {
            let mut unsent = hints.unsent.lock();
            let is_being_sent = unsent.is_some();
            let latest = unsent.get_or_insert_default().entry(topic).or_default();
            *latest = number.max(*latest);
            is_being_sent
        };
        if !is_being_sent {
            let sending = tokio::spawn(hints.clone().send_all(self.pool.clone()));
            if !hints.lingers.load(Relaxed) {
                _ = sending.await;
            }
        }
    }
}

impl Default for Hints {
    fn default() -> Self {
        let sender = format!("{:x}", rand::random::<u64>());
        Self { sender, watched: Mutex::default(), unsent: Mutex::default(), lingers: AtomicBool::default() }
    }
}

impl Hints {
    pub fn subscribe(&self, topic: Topic) -> watch::Receiver<i64> {
        self.watched.lock().entry(topic).or_default().subscribe()
    }

    /// The workspaces that somebody still watches. Forgets every topic that nobody does.
    pub fn workspaces(&self) -> Vec<WorkspaceId> {
        let mut topics = self.watched.lock();
        topics.retain(|_, sender| !sender.is_closed());
        topics.keys().filter_map(|topic| if let Topic::Workspace(id) = topic { Some(*id) } else { None }).collect()
    }

    pub fn advance(&self, topic: Topic, number: i64) {
        if let Some(sender) = self.watched.lock().get(&topic) {
            sender.send_if_modified(|latest| {
                let news = number > *latest || !matches!(topic, Topic::Workspace(_));
                *latest = number.max(*latest);
                news
            });
        }
    }

    /// Takes in the payload of a notification.
    pub fn hear(&self, hint: &str) -> Option<()> {
        let mut words = hint.split(' ');
        let topic = match (words.next()?, words.next()?) {
            ("workspace", id) => Topic::Workspace(id.parse().ok()?),
            ("turn", id) => Topic::Turn(id.parse().ok()?),
            ("person", id) => Topic::Person(id.parse().ok()?),
            _ => return None,
        };
        let number = words.next()?.parse().ok()?;
        (words.next() != Some(&self.sender)).then(|| self.advance(topic, number))
    }

    /// What comes up during one statement goes with the next, so a busy workspace sends few.
    async fn send_all(self: Arc<Self>, pool: PgPool) {
        while let Some(batch) = self.next_batch() {
            let sent = sqlx::query("select pg_notify($1, hint) from unnest($2::text[]) hint").bind(CHANNEL).bind(batch);
            if let Err(error) = sent.execute(&pool).await
                && !pool.is_closed()
            {
                tracing::warn!("could not announce a change: {error}");
            }
        }
    }

    fn next_batch(&self) -> Option<Vec<String>> {
        let mut unsent = self.unsent.lock();
        unsent.take_if(|hints| hints.is_empty());
        let words = |(topic, number)| match topic {
            Topic::Workspace(id) => format!("workspace {id} {number} {}", self.sender),
            Topic::Turn(id) => format!("turn {id} {number} {}", self.sender),
            Topic::Person(id) => format!("person {id} {number} {}", self.sender),
        };
        Some(mem::take(unsent.as_mut()?).into_iter().map(words).collect())
    }
}
