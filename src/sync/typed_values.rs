//! Property values that are typed and not yet saved. Each waits in local storage, so that a reload does not lose it.

use domain::{NoteId, PropertyId, PropertyValue};
use leptos::{prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};

use super::edits::{Edit, Edits};
use crate::platform::{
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
    pub fn provide(edits: Edits, toasts: Toasts) {
        provide_context(Self { unsent: RwSignal::default(), edits, toasts });
    }

    /// Takes up what an earlier page has left.
    pub fn resume_all(self) {
        let left = storage::load_all::<TypedValue>(STORAGE_KEY).into_iter().map(|(_, left)| left);
        left.filter(|left| !self.unsent.read_untracked().contains(&left.field()))
            .for_each(|left| spawn_local(self.resume(left)));
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn any(self) -> bool {
        !self.unsent.read().is_empty()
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
        let rows = self.edits.rows;
        rows.live.until(&|| rows.outbox.is_loaded() && rows.is_restored.get_untracked()).await;
        let is_current = rows.fetch_note(left.note, i64::MAX).await.is_ok();
        let found = rows.shown.with_untracked(|shown| {
            let row = shown.notes.get(&left.note)?;
            Some((
                row.title.clone(),
                shown.catalog.property(left.property)?.name.clone(),
                row.value(left.property).cloned(),
            ))
        });
        let Some((note, name, now)) = found else {
            return if is_current { self.discard(&left) } else { self.release(&left) };
        };
        match &left.value {
            Ok(value) if *value == now => self.discard(&left),
            Ok(value) if left.base != now => {
                let typed = value.as_ref().map(value_text).unwrap_or_default();
                let text = text!(properties.overtaken, typed, name, note);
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
