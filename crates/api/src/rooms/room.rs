//! One task for each open note, which checks updates, stores them, and only then passes them on.
//!
//! On any failure the room ends. Its editors connect again, and send what they had not seen stored.

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use axum::extract::ws::Message;
use crdt::Refused;
use domain::{Error, NoteId, Result, UserId, limits};
use parking_lot::Mutex;
use serde_json::json;
use store::{LiveText, Store};
use tokio::{
    sync::mpsc::{self, Receiver, Sender, WeakSender},
    time::{MissedTickBehavior, interval},
};

use super::{
    HEARTBEAT,
    presence::{Peer, Presence},
};
use crate::Api;

const EVENTS_AT_ONCE: usize = 256;
const CURSORS_EVERY: Duration = Duration::from_millis(100);
/// The first byte of a binary message.
const TYPED: u8 = 0;
const OUTSIDE: u8 = 1;

static ROOMS: Mutex<BTreeMap<NoteId, WeakSender<Event>>> = Mutex::new(BTreeMap::new());

pub type PeerId = u32;

pub enum Event {
    Joined(PeerId, UserId, Sender<Message>),
    Typed(PeerId, Vec<u8>),
    Moved(PeerId, String),
    Left(PeerId),
}

struct Room {
    store: Store,
    note: NoteId,
    text: LiveText,
    editors: HashMap<PeerId, (UserId, Sender<Message>)>,
    presence: Presence,
}

/// It lasts while somebody holds this.
pub fn of(api: &Api, note: NoteId) -> Sender<Event> {
    let mut rooms = ROOMS.lock();
    rooms.get(&note).and_then(WeakSender::upgrade).filter(|room| !room.is_closed()).unwrap_or_else(|| {
        let (room, events) = mpsc::channel(EVENTS_AT_ONCE);
        rooms.retain(|_, room| room.strong_count() > 0);
        rooms.insert(note, room.downgrade());
        tokio::spawn(run(api.clone(), note, events));
        room
    })
}

async fn run(Api { store, notifications, .. }: Api, note: NoteId, mut inbox: Receiver<Event>) -> Result<()> {
    let (mut stored, mut cursors) = (notifications.text(note), notifications.cursors());
    let text = store.live_text(note).await?;
    let mut room = Room { store, note, text, editors: HashMap::new(), presence: Presence::default() };
    let (mut heartbeat, mut pace, mut events) = (interval(HEARTBEAT), interval(CURSORS_EVERY), Vec::new());
    heartbeat.reset();
    pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            count = inbox.recv_many(&mut events, EVENTS_AT_ONCE) => match count {
                0 => break,
                _ => room.take(std::mem::take(&mut events)).await?,
            },
            Ok(()) = stored.changed() => {
                // The numbers of an earlier epoch may have been higher.
                if *stored.borrow_and_update() != room.text.last_update {
                    room.catch_up().await?;
                }
            }
            Ok((of, cursor)) = cursors.recv() => if of == note {
                serde_json::from_str(&cursor).into_iter().for_each(|peer| room.presence.hear(peer));
            },
            _ = pace.tick(), if room.presence.has_changed() => room.show_cursors().await,
            _ = heartbeat.tick() => {
                room.presence.repeat();
                room.catch_up().await?;
            }
        }
    }
    room.show_cursors().await;
    Ok(())
}

impl Room {
    async fn take(&mut self, events: Vec<Event>) -> Result<()> {
        let (mut typed, mut others) = (Vec::new(), Vec::new());
        for event in events {
            match event {
                Event::Typed(id, update) => typed.push((id, update)),
                other => others.push(other),
            }
        }
        self.take_typing(typed).await?;
        for event in others {
            match event {
                Event::Joined(id, user, outbox) => {
                    self.catch_up().await?;
                    let welcome = json!({ "epoch": self.text.epoch, "me": id, "peers": self.presence.all() });
                    _ = outbox.try_send(Message::text(welcome.to_string()));
                    _ = outbox.try_send(binary(TYPED, &self.text.shared.state()));
                    self.editors.insert(id, (user, outbox));
                    self.presence.set(Peer { id, user: Some(user), cursor: String::new() });
                }
                Event::Moved(id, cursor) if let Some((user, _)) = self.editors.get(&id) => {
                    self.presence.set(Peer { id, user: Some(*user), cursor });
                }
                Event::Left(id) => {
                    self.editors.remove(&id);
                    self.presence.set(Peer { id, user: None, cursor: String::new() });
                }
                Event::Moved(..) | Event::Typed(..) => {}
            }
        }
        Ok(())
    }

    async fn take_typing(&mut self, mut typed: Vec<(PeerId, Vec<u8>)>) -> Result<()> {
        typed.retain(|(id, _)| self.editors.contains_key(id));
        while let Some((bad, refused)) = typed.iter().find_map(|(id, update)| Some((*id, self.apply(update).err()?))) {
            _ = self.editors.remove(&bad).map(|(_, outbox)| outbox.try_send(Message::Close(None)));
            // The text may hold that editor's earlier updates, which will not be stored.
            let is_tainted = refused != Refused::Malformed || typed.iter().filter(|(id, _)| *id == bad).count() > 1;
            typed.retain(|(id, _)| *id != bad);
            if is_tainted {
                self.reload().await?;
            }
        }
        if typed.is_empty() {
            return Ok(());
        }
        let (ids, updates): (Vec<_>, Vec<_>) = typed.into_iter().unzip();
        let users: Vec<_> = ids.iter().map(|id| self.editors[id].0).collect();
        let last = self.store.append_updates(self.note, &self.text.epoch, &users, &updates).await?;
        for (from, update) in ids.iter().zip(&updates) {
            let (message, stored) = (binary(TYPED, update), Message::text(r#"{"stored":true}"#));
            self.editors
                .retain(|id, (_, outbox)| outbox.try_send(if id == from { &stored } else { &message }.clone()).is_ok());
        }
        match last == self.text.last_update + updates.len() as i64 {
            true => self.text.last_update = last,
            false => self.catch_up().await?,
        }
        Ok(())
    }

    fn apply(&mut self, update: &[u8]) -> Result<(), Refused> {
        self.text.shared.apply(update)?;
        if self.text.shared.is_longer_than(limits::BODY_BYTES) { Err(Refused::Unrelated) } else { Ok(()) }
    }

    /// Passes on what tools and other processes have stored.
    async fn catch_up(&mut self) -> Result<()> {
        let (note, epoch) = (self.note, &self.text.epoch);
        let Some(updates) = self.store.text_updates(note, epoch, self.text.last_update).await? else {
            let fresh = self.fresh().await?;
            self.text.last_update = fresh.last_update;
            return self.pass_on(TYPED, &fresh.shared.state());
        };
        self.text.last_update += updates.len() as i64;
        updates.iter().try_for_each(|(is_typed, update)| self.pass_on(if *is_typed { TYPED } else { OUTSIDE }, update))
    }

    fn pass_on(&mut self, kind: u8, update: &[u8]) -> Result<()> {
        let news = self.text.shared.apply(update).or(Err(Error::Conflict))?;
        news.into_iter().for_each(|news| self.send(&binary(kind, &news)));
        Ok(())
    }

    /// After an update that may have left a part of itself in the text.
    async fn reload(&mut self) -> Result<()> {
        let fresh = self.fresh().await?;
        if std::mem::replace(&mut self.text, fresh).last_update != self.text.last_update {
            self.send(&binary(TYPED, &self.text.shared.state()));
        }
        Ok(())
    }

    async fn fresh(&self) -> Result<LiveText> {
        Some(self.store.live_text(self.note).await?).filter(|it| it.epoch == self.text.epoch).ok_or(Error::Conflict)
    }

    async fn show_cursors(&mut self) {
        let changed = self.presence.take_changed();
        self.send(&Message::text(json!({ "peers": Vec::from_iter(changed.iter().map(|(peer, _)| peer)) }).to_string()));
        let own = changed.iter().filter(|(_, is_own)| *is_own).map(|(peer, _)| json!(peer).to_string()).collect();
        self.store.relay_cursors(self.note, own).await;
    }

    fn send(&mut self, message: &Message) {
        self.editors.retain(|_, (_, outbox)| outbox.try_send(message.clone()).is_ok());
    }
}

fn binary(kind: u8, update: &[u8]) -> Message {
    Message::binary([&[kind], update].concat())
}
