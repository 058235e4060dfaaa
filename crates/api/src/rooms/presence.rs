//! Who has a note open, in this process or in another, and where their cursors are.

use std::{
    collections::{HashMap, HashSet},
    time::{Duration, Instant},
};

use domain::UserId;
use serde::{Deserialize, Serialize};

/// Each process repeats its own more often than this. Those of one that has died are then dropped.
const FORGOTTEN_AFTER: Duration = Duration::from_secs(50);

#[derive(Clone, Serialize, Deserialize)]
pub struct Peer {
    pub id: u32,
    /// Nobody, once they have left.
    pub user: Option<UserId>,
    /// As their editor gave it.
    pub cursor: String,
}

#[derive(Default)]
pub struct Presence {
    /// Those of other processes are here with when they were last heard of.
    peers: HashMap<u32, (Peer, Option<Instant>)>,
    changed: HashSet<u32>,
}

impl Presence {
    pub fn all(&self) -> Vec<&Peer> {
        self.peers.values().map(|(peer, _)| peer).collect()
    }

    pub fn set(&mut self, peer: Peer) {
        self.changed.insert(peer.id);
        self.peers.insert(peer.id, (peer, None));
    }

    /// A newcomer's process may not know of anybody here.
    pub fn hear(&mut self, peer: Peer) {
        self.changed.insert(peer.id);
        if self.peers.insert(peer.id, (peer, Some(Instant::now()))).is_none() {
            self.repeat();
        }
    }

    pub fn repeat(&mut self) {
        for (id, (peer, heard)) in &mut self.peers {
            if heard.is_none_or(|heard| heard.elapsed() > FORGOTTEN_AFTER) {
                peer.user = peer.user.filter(|_| heard.is_none());
                self.changed.insert(*id);
            }
        }
    }

    pub fn has_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Those that have changed since the last call, each with whether it is of this process.
    pub fn take_changed(&mut self) -> Vec<(Peer, bool)> {
        let changed = self.changed.drain().filter_map(|id| self.peers.get(&id));
        let changed = changed.map(|(peer, heard)| (peer.clone(), heard.is_none())).collect();
        self.peers.retain(|_, (peer, _)| peer.user.is_some());
        changed
    }
}
