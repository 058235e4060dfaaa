//! A text that several people edit at once: a Yjs document with one text, whose offsets are in UTF-16 as a browser's are.

mod diff;
mod wire;

use std::panic::{AssertUnwindSafe, catch_unwind};

use yrs::{
    Doc, GetString, OffsetKind, Options, ReadTxn, StateVector, Text, TextRef, Transact, Update,
    updates::decoder::Decode,
};

/// The text's name in the document, which the editor uses too.
const ROOT: &str = "text";

pub struct SharedText {
    doc: Doc,
    text: TextRef,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refused {
    /// The text is as it was.
    #[error("the update is not a Yjs update of plain text")]
    Malformed,
    /// The text may hold a part of it, and must be loaded again.
    #[error("the update builds on changes that the text has never had")]
    Unrelated,
}

impl Default for SharedText {
    fn default() -> Self {
        let doc = Doc::with_options(Options { offset_kind: OffsetKind::Utf16, ..Options::default() });
        Self { text: doc.get_or_insert_text(ROOT), doc }
    }
}

impl SharedText {
    /// Takes in an update, or a whole state. Returns what was new in it, if anything.
    pub fn apply(&mut self, update: &[u8]) -> Result<Option<Vec<u8>>, Refused> {
        // The library trusts its input, and panics on some that is well formed.
        let apply = AssertUnwindSafe(|| {
            let (starts, known) = (wire::check(update).ok_or(Refused::Malformed)?, self.doc.transact().state_vector());
            // The library would take a gap in somebody's items, and then write a state that is refused here.
            if starts.iter().any(|(client, clock)| *clock > known.get(client).into()) {
                return Err(Refused::Unrelated);
            }
            let (update, mut change) =
                (Update::decode_v1(update).or(Err(Refused::Malformed))?, self.doc.transact_mut());
            if change.apply_update(update).is_err() || change.has_missing_updates() {
                return Err(Refused::Unrelated);
            }
            Ok(change.has_changes().then(|| change.encode_update_v1()))
        });
        catch_unwind(apply).unwrap_or(Err(Refused::Unrelated))
    }

    /// Changes only the words that differ, so that what others are typing among the rest keeps its place. Returns the update.
    pub fn set(&mut self, wanted: &str) -> Vec<u8> {
        let (now, wanted) = (self.text(), with_line_feeds(wanted));
        let mut change = self.doc.transact_mut();
        for splice in diff::splices(&now, &wanted).into_iter().rev() {
            self.text.remove_range(&mut change, splice.at, splice.removed);
            self.text.insert(&mut change, splice.at, splice.inserted);
        }
        change.encode_update_v1()
    }

    pub fn text(&self) -> String {
        self.text.get_string(&self.doc.transact())
    }

    pub fn is_longer_than(&self, bytes: usize) -> bool {
        let units = self.text.len(&self.doc.transact()) as usize;
        units * 3 > bytes && self.text().len() > bytes
    }

    /// As it will load from its state. An update that misstates its neighbours reads in another order then.
    pub fn reloaded(&self) -> Result<Self, Refused> {
        let mut copy = Self::default();
        copy.apply(&self.state()).map(|_| copy)
    }

    pub fn state(&self) -> Vec<u8> {
        self.doc.transact().encode_state_as_update_v1(&StateVector::default())
    }
}

/// The editor holds every line end as one line feed.
pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The length of each stretch of `old` that is not in `new`, in UTF-16 units.
pub fn removals(old: &str, new: &str) -> Vec<usize> {
    diff::splices(old, new).iter().map(|splice| splice.removed as usize).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BinaryHeap;

    use rand::{RngExt, SeedableRng, rngs::StdRng};
    use yrs::Map;

    use super::*;

    fn copy(of: &SharedText) -> SharedText {
        of.reloaded().unwrap()
    }

    #[test]
    fn rewritings_of_different_words_both_stay() {
        let mut mine = SharedText::default();
        mine.set("🌱 One cat.\r\nTwo dogs, é.\nEnd");
        let mut theirs = copy(&mine);
        let updates = [mine.set("🌲 One lion.\nTwo dogs, é.\nEnd!"), theirs.set("🌱 One cat.\nTwo 狼, é.\nEnd")];
        assert!(theirs.apply(&updates[0]).unwrap().is_some() && mine.apply(&updates[1]).unwrap().is_some());
        assert_eq!([mine.text(), theirs.text()], ["🌲 One lion.\nTwo 狼, é.\nEnd!"; 2]);
        assert_eq!(mine.apply(&updates[1]), Ok(None));
    }

    #[test]
    fn any_text_can_be_reached_from_any_other() {
        let (mut random, mut shared) = (StdRng::seed_from_u64(1), SharedText::default());
        for _ in 0..300 {
            let mut piece = |_| ["a", "bc", " ", "\n", "🌱", "🌲", "é"][random.random_range(..7_usize)];
            let text: String = (0..30).map(&mut piece).collect();
            shared.set(&text);
            assert_eq!(copy(&shared).text(), text);
        }
    }

    #[test]
    fn only_plain_text_that_follows_from_the_state_is_taken() {
        let mut other = SharedText::default();
        let (first, second) = (other.set("One"), other.set("One two"));
        assert_eq!(SharedText::default().apply(&second), Err(Refused::Unrelated));
        let doc = Doc::new();
        doc.get_or_insert_map(ROOT).insert(&mut doc.transact_mut(), "key", 1);
        let map = doc.transact().encode_state_as_update_v1(&StateVector::default());
        for bad in [&map, &SharedText::default().set("a\0b"), &first[..first.len() - 2], &[0xff; 40], &[]] {
            assert_eq!(SharedText::default().apply(bad), Err(Refused::Malformed));
        }
    }

    #[test]
    fn a_damaged_update_is_refused_or_leaves_a_text_that_loads() {
        let (mut random, mut first) = (StdRng::seed_from_u64(2), SharedText::default());
        first.set("One 🌱 two three");
        let update = copy(&first).set("One 🌲 2 three, four");
        for _ in 0..10_000 {
            let (mut shared, mut damaged) = (copy(&first), update.clone());
            damaged[random.random_range(..update.len())] = random.random();
            if shared.apply(&damaged).is_ok() {
                // One that misstates its neighbours has no fixed place, in any implementation of Yjs.
                let letters = |it: &SharedText| BinaryHeap::from_iter(it.text().chars()).into_sorted_vec();
                assert_eq!(letters(&copy(&copy(&shared))), letters(&shared));
            }
        }
    }
}
