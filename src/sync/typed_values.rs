//! Property values that are typed and not yet saved. Each waits in local storage, so that a reload does not lose it.

use domain::{Error, NoteId, PropertyId, PropertyValue};
use leptos::{prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};

use super::{
    drafts::load_note,
    edits::{Edit, Edits},
};
use crate::platform::{
    error::AppError,
    names::value_text,
    storage,
    toasts::{Toast, Toasts},
};

const STORAGE_KEY: &str = "value:";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TypedValue {
    pub note: NoteId,
    pub property: PropertyId,
    /// The stored value that it is to replace.
    pub base: Option<PropertyValue>,
    /// What the field holds, or the reason why that is no value.
    pub value: Result<Option<PropertyValue>, String>,
}

#[derive(Clone, Copy)]
pub struct TypedValues {
    /// The fields that hold something which has not been sent.
    unsent: RwSignal<Vec<(NoteId, PropertyId)>>,
    edits: Edits,
    toasts: Toasts,
}

impl TypedValues {
    /// Also takes up what an earlier page has left.
    pub fn provide(edits: Edits, toasts: Toasts) {
        let values = Self { unsent: RwSignal::default(), edits, toasts };
        Effect::new(move || {
            storage::load_all(STORAGE_KEY).into_iter().for_each(|(_, left)| spawn_local(values.resume(left)))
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
    pub fn hold(self, typed: &TypedValue) {
        storage::save(&typed.key(), typed);
        self.unsent.update(|unsent| unsent.extend(Some(typed.field()).filter(|field| !unsent.contains(field))));
    }

    pub fn discard(self, typed: &TypedValue) {
        storage::remove(&typed.key());
        self.release(typed);
    }

    /// Saves it, or says why it is no value.
    pub async fn send(self, typed: TypedValue) {
        self.release(&typed);
        match typed.value.clone() {
            Ok(value) => {
                let sent = self.edits.outcome(Edit::SetValue(typed.note, typed.property, value.clone())).await;
                if let (None, Some(value @ (PropertyValue::Text(_) | PropertyValue::Number(_)))) = (sent, value) {
                    let text = text!(properties.refused, typed = value_text(&value));
                    self.toasts.show(Toast { text, stays: true, ..Toast::default() });
                }
            }
            // Later, because leaving a page clears its errors.
            Err(reason) => request_animation_frame(move || self.toasts.error(reason)),
        }
        if storage::load(&typed.key()).as_ref() == Some(&typed) {
            storage::remove(&typed.key());
        }
    }

    /// Days may have passed, so it must not replace a value that somebody has set since.
    async fn resume(self, left: TypedValue) {
        self.hold(&left);
        let note = match load_note(left.note, i64::MAX).await {
            Ok(note) => note,
            Err(AppError(Error::NotFound)) => return self.discard(&left),
            Err(_) => return self.release(&left),
        };
        let Some(property) = note.properties.iter().find(|property| property.id == left.property) else {
            return self.discard(&left);
        };
        let now = note.summary.properties.into_iter().find(|named| named.name == property.name).map(|it| it.value);
        match &left.value {
            Ok(value) if *value == now => self.discard(&left),
            Ok(value) if left.base != now => {
                let typed = value.as_ref().map(value_text).unwrap_or_default();
                let text = text!(properties.overtaken, typed, name = &property.name, note = note.summary.title);
                self.toasts.show(Toast { text, stays: true, ..Toast::default() });
                self.discard(&left);
            }
            _ => self.send(left).await,
        }
    }

    fn release(self, typed: &TypedValue) {
        self.unsent.try_update(|unsent| unsent.retain(|field| *field != typed.field()));
    }
}

impl TypedValue {
    fn field(&self) -> (NoteId, PropertyId) {
        (self.note, self.property)
    }

    fn key(&self) -> String {
        format!("{STORAGE_KEY}{}:{}", self.note, self.property)
    }
}
