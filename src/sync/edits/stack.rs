//! This tab's undo and redo stacks. Everything that its person does to the workspace is a step, so that Ctrl-Z never
//! reaches past the last of them.

use domain::{Edit, NoteId, RequestKey};

const DEPTH: usize = 100;

#[derive(Clone)]
pub enum Step {
    /// Changes in the log, by their numbers.
    Changes(Vec<i64>),
    /// A write, by its idempotency key.
    Sent(RequestKey),
    /// Saves of one note, with no other step between them.
    Typing(NoteId, Vec<RequestKey>),
    /// The same among other writers, whose words are in the same versions. Only the editor can tell them apart.
    TypingInCompany(NoteId),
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

    /// Typing takes its place as it happens, since it is saved only after a pause.
    pub fn push_typing(&mut self, note: NoteId) {
        let goes_on = self.redoable.is_empty() && self.undoable.last().is_some_and(|last| last.is_typing_in(note));
        if !goes_on {
            self.push(Step::Typing(note, Vec::new()));
        }
    }

    /// Adds a save to the note's latest typing. Returns whether it is that step's first, and so must begin a version.
    pub fn add_save(&mut self, note: NoteId, key: RequestKey) -> bool {
        let Some(Step::Typing(_, keys)) = self.undoable.iter_mut().rfind(|step| step.is_typing_in(note)) else {
            return false;
        };
        keys.push(key);
        keys.len() == 1
    }

    pub fn add_company(&mut self, note: NoteId) {
        if let Some(step @ Step::Typing(..)) = self.undoable.iter_mut().rfind(|step| step.is_typing_in(note)) {
            *step = Step::TypingInCompany(note);
        }
    }

    /// Passes over typing that was saved along with later typing.
    pub fn pop(&mut self) -> Option<Step> {
        self.undoable.retain(|step| !matches!(step, Step::Typing(_, keys) if keys.is_empty()));
        self.undoable.pop()
    }

    /// Drops the steps that have been taken back some other way, or that came to nothing.
    pub fn forget(&mut self, is_gone: impl Fn(&Step) -> bool) {
        self.undoable.retain(|step| !is_gone(step));
        self.redoable.retain(|step| !is_gone(step));
    }
}

impl Step {
    fn is_typing_in(&self, wanted: NoteId) -> bool {
        matches!(self, Self::Typing(note, _) | Self::TypingInCompany(note) | Self::BlankNote(note, _) if *note == wanted)
    }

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
        let mut begins = |letter| {
            stacks.push_typing(card(letter));
            stacks.add_save(card(letter), key)
        };
        assert_eq!(['a', 'a', 'b', 'a'].map(&mut begins), [true, false, true, true]);
        stacks.push(Step::BlankNote(card('c'), key));
        stacks.push_typing(card('c'));
        assert_eq!((stacks.add_save(card('c'), key), stacks.undoable.len()), (false, 4));
    }

    #[test]
    fn typing_comes_before_a_step_that_was_taken_while_it_waited_to_be_saved() {
        let (mut stacks, key) = (Stacks::default(), RequestKey::from_random(|| 0.5));
        stacks.push_typing(card('a'));
        stacks.push(Step::Final);
        stacks.add_save(card('a'), key);
        assert!(matches!([stacks.pop(), stacks.pop()], [Some(Step::Final), Some(Step::Typing(..))]));
    }
}
