//! Which notes a search may return, in a form that is quick to ask.

use domain::NoteId;
use rustc_hash::FxHashSet;

/// A note's id as a number.
pub type Key = u64;

pub struct Scope {
    keys: FxHashSet<Key>,
    /// They are the ones let in, not the ones kept out.
    lists_all: bool,
}

impl Scope {
    pub fn has(&self, key: Key) -> bool {
        self.keys.contains(&key) == self.lists_all
    }
}

impl From<store::Scope> for Scope {
    fn from(scope: store::Scope) -> Self {
        let (notes, lists_all) = match scope {
            store::Scope::AllBut(notes) => (notes, false),
            store::Scope::Only(notes) => (notes, true),
        };
        Self { keys: notes.into_iter().map(NoteId::to_number).collect(), lists_all }
    }
}

/// The `count` with the highest scores, in order.
pub fn best(mut scored: Vec<(Key, f32)>, count: usize) -> Vec<(Key, f32)> {
    let order = |a: &(Key, f32), b: &(Key, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if count < scored.len() {
        scored.select_nth_unstable_by(count, order);
        scored.truncate(count);
    }
    scored.sort_unstable_by(order);
    scored
}
