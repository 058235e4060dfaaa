//! Property values that are typed and not yet saved. Each waits in local storage, so that a reload does not lose it.

use domain::{NoteId, PropertyId, PropertyValue};
use leptos::{prelude::*, task::spawn_local};

use super::edits::{Edit, Edits};
use crate::platform::storage;

const STORAGE_KEY: &str = "value:";

type Typed = (NoteId, PropertyId, Option<PropertyValue>);

#[derive(Clone, Copy)]
pub struct TypedValues {
    /// The fields that hold something which has not been sent.
    unsent: RwSignal<Vec<(NoteId, PropertyId)>>,
    edits: Edits,
}

impl TypedValues {
    /// Also sends what an earlier page has left.
    pub fn provide(edits: Edits) {
        let values = Self { unsent: RwSignal::default(), edits };
        Effect::new(move || {
            for (_, (note, property, value)) in storage::load_all::<Typed>(STORAGE_KEY) {
                values.send(note, property, value);
            }
        });
        provide_context(values);
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn any_in(self, note: NoteId) -> bool {
        self.unsent.read().iter().any(|(other, _)| *other == note)
    }

    /// Keeps what a field holds so far.
    pub fn hold(self, note: NoteId, property: PropertyId, value: &Option<PropertyValue>) {
        storage::save(&key(note, property), &(note, property, value));
        self.unsent.update(|unsent| unsent.extend(Some((note, property)).filter(|field| !unsent.contains(field))));
    }

    pub fn discard(self, note: NoteId, property: PropertyId) {
        storage::remove(&key(note, property));
        self.unsent.try_update(|unsent| unsent.retain(|field| *field != (note, property)));
    }

    pub fn send(self, note: NoteId, property: PropertyId, value: Option<PropertyValue>) {
        self.discard(note, property);
        let (key, typed) = (key(note, property), (note, property, value.clone()));
        storage::save(&key, &typed);
        let sent = self.edits.outcome(Edit::SetValue(note, property, value));
        spawn_local(async move {
            sent.await;
            if storage::load::<Typed>(&key) == Some(typed) {
                storage::remove(&key);
            }
        });
    }
}

fn key(note: NoteId, property: PropertyId) -> String {
    format!("{STORAGE_KEY}{note}:{property}")
}
