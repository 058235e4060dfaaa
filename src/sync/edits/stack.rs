//! This tab's undo and redo stacks. Everything that its person does to the workspace is a step, so that Ctrl-Z never
//! reaches past the last of them.

use domain::{NoteId, RequestKey};

use super::edit::Edit;

const DEPTH: usize = 100;

#[derive(Clone)]
pub enum Step {
    /// Changes in the log, by their numbers.
    Changes(Vec<i64>),
    /// A write, by its idempotency key.
    Sent(RequestKey),
    /// Saves of one note, with no other step between them.
    Typing(NoteId, Vec<RequestKey>),
    /// A note that was created blank. The typing that follows is a part of creating it.
    BlankNote(NoteId, RequestKey),
    /// What the log cannot take back, but the first edit can. The second makes it again.
    Reversible(Box<[Edit; 2]>),
    /// What cannot be undone.
    Final,
}

#[derive(Default)]
pub struct Stacks {
    /// The latest last, in both.
    pub undoable: Vec<Step>,
    pub redoable: Vec<Step>,
}

impl Stacks {
    /// For something new that the person has done, after which nothing can be redone.
    pub fn push(&mut self, step: Step) {
        self.redoable.clear();
        self.undoable.push(step);
        self.undoable.drain(..self.undoable.len().saturating_sub(DEPTH));
    }

    /// Takes in a save. Returns whether it begins a step, and so must begin a version.
    pub fn push_typing(&mut self, note: NoteId, key: RequestKey) -> bool {
        match self.undoable.last_mut().filter(|_| self.redoable.is_empty()) {
            Some(Step::Typing(last, keys)) if *last == note => keys.push(key),
            Some(Step::BlankNote(last, _)) if *last == note => {}
            _ => {
                self.push(Step::Typing(note, vec![key]));
                return true;
            }
        }
        false
    }

    /// Drops the steps that have been taken back some other way, or that came to nothing.
    pub fn forget(&mut self, is_gone: impl Fn(&Step) -> bool) {
        self.undoable.retain(|step| !is_gone(step));
        self.redoable.retain(|step| !is_gone(step));
    }
}

impl Step {
    pub fn is_sent_with(&self, wanted: RequestKey) -> bool {
        matches!(self, Self::Sent(key) | Self::BlankNote(_, key) if *key == wanted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::fixtures::card;

    #[test]
    fn typing_is_one_step_until_something_else_is_done() {
        let (mut stacks, key) = (Stacks::default(), RequestKey::from_random(|| 0.5));
        let mut begins = |letter| stacks.push_typing(card(letter), key);
        assert_eq!(['a', 'a', 'b', 'a'].map(&mut begins), [true, false, true, true]);
        stacks.push(Step::BlankNote(card('c'), key));
        assert_eq!((stacks.push_typing(card('c'), key), stacks.undoable.len()), (false, 4));
    }
}
