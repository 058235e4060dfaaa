//! Announces that something has changed: at once inside this process, and to the others with NOTIFY.

use std::{
    collections::HashMap,
    mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use domain::{NoteId, TurnId, UserId, WorkspaceId};
use parking_lot::Mutex;
use sqlx::PgPool;
use tokio::sync::{broadcast, watch};

pub(crate) const CHANNEL: &str = "sidelong";
/// The number that a turn's topic takes once the turn has been asked to stop.
pub const STOP: i64 = 1;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    Workspace(WorkspaceId),
    Turn(TurnId),
    /// With the number of the latest update of its Yjs document.
    Text(NoteId),
    /// A person's logins, memberships or inbox have changed, or a client has looked at their screen.
    Person(UserId),
}

pub(crate) struct Notifier {
    /// A random id, by which this process recognises its own notifications.
    sender: String,
    watched: Mutex<HashMap<Topic, watch::Sender<i64>>>,
    /// `None` while nothing is being sent.
    unsent: Mutex<Option<HashMap<Topic, i64>>>,
    /// What other processes have said of cursors.
    pub cursors: broadcast::Sender<(NoteId, String)>,
    /// Set in a server, whose writes need not wait for their NOTIFY. A command waits, or it could exit first.
    pub sends_in_background: AtomicBool,
}

impl Default for Notifier {
    fn default() -> Self {
        let sender = format!("{:x}", rand::random::<u64>());
        Self {
            sender,
            cursors: broadcast::Sender::new(1_024),
            watched: Mutex::default(),
            unsent: Mutex::default(),
            sends_in_background: AtomicBool::default(),
        }
    }
}

impl Notifier {
    pub async fn notify(self: &Arc<Self>, pool: &PgPool, topic: Topic, number: i64) {
        self.advance(topic, number);
        let is_being_sent = {
            let mut unsent = self.unsent.lock();
            let is_being_sent = unsent.is_some();
            let latest = unsent.get_or_insert_default().entry(topic).or_default();
            *latest = number.max(*latest);
            is_being_sent
        };
        if !is_being_sent {
            let sending = tokio::spawn(self.clone().send_all(pool.clone()));
            if !self.sends_in_background.load(Relaxed) {
                _ = sending.await;
            }
        }
    }

    pub async fn relay(&self, pool: &PgPool, note: NoteId, cursors: Vec<String>) {
        if !cursors.is_empty() {
            send(pool, cursors.iter().map(|cursor| format!("cursor {note} {} {cursor}", self.sender)).collect()).await;
        }
    }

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
    pub fn receive(&self, hint: &str) -> Option<()> {
        if let ["cursor", note, sender, cursor] = hint.splitn(4, ' ').collect::<Vec<_>>()[..] {
            let note = note.parse().ok().filter(|_| sender != self.sender)?;
            return self.cursors.send((note, cursor.to_owned())).ok().map(drop);
        }
        let mut words = hint.split(' ');
        let topic = match (words.next()?, words.next()?) {
            ("workspace", id) => Topic::Workspace(id.parse().ok()?),
            ("turn", id) => Topic::Turn(id.parse().ok()?),
            ("text", id) => Topic::Text(id.parse().ok()?),
            ("person", id) => Topic::Person(id.parse().ok()?),
            _ => return None,
        };
        let number = words.next()?.parse().ok()?;
        (words.next() != Some(&self.sender)).then(|| self.advance(topic, number))
    }

    /// Sends in batches: whatever comes up during one statement goes with the next.
    async fn send_all(self: Arc<Self>, pool: PgPool) {
        while let Some(batch) = self.next_batch() {
            send(&pool, batch).await;
        }
    }

    fn next_batch(&self) -> Option<Vec<String>> {
        let mut unsent = self.unsent.lock();
        unsent.take_if(|pending| pending.is_empty());
        let words = |(topic, number)| match topic {
            Topic::Workspace(id) => format!("workspace {id} {number} {}", self.sender),
            Topic::Turn(id) => format!("turn {id} {number} {}", self.sender),
            Topic::Text(id) => format!("text {id} {number} {}", self.sender),
            Topic::Person(id) => format!("person {id} {number} {}", self.sender),
        };
        Some(mem::take(unsent.as_mut()?).into_iter().map(words).collect())
    }
}

async fn send(pool: &PgPool, batch: Vec<String>) {
    let sent = sqlx::query("select pg_notify($1, hint) from unnest($2::text[]) hint").bind(CHANNEL).bind(batch);
    if let Err(error) = sent.execute(pool).await
        && !pool.is_closed()
    {
        tracing::warn!("could not announce a change: {error}");
    }
}
