//! The cards that the assistant has just changed, which the board lights up.

use std::time::Duration;

use domain::NoteId;
use leptos::prelude::*;

const GLOW: Duration = Duration::from_secs(6);

/// The ids of those cards, oldest first.
#[derive(Clone, Copy)]
pub struct RecentChanges(RwSignal<Vec<NoteId>>);

impl RecentChanges {
    pub fn provide() {
        provide_context(Self(RwSignal::default()));
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn has(self, id: NoteId) -> bool {
        self.0.read().contains(&id)
    }

    pub fn light(self, notes: &[NoteId]) {
        let count = notes.len();
        if count > 0 {
            self.0.write().extend(notes);
            set_timeout(move || _ = self.0.try_update(|recent_changes| drop(recent_changes.drain(..count))), GLOW);
        }
    }
}
