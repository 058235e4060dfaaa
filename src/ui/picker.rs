//! The list that opens on `@` in a text area.

use leptos::{ev::KeyboardEvent, html::Textarea, prelude::*};

use super::icon::Icon;
use crate::platform::keyboard;

/// In bytes. Past this it is a sentence, not a name.
const LONGEST_QUERY: usize = 60;

#[derive(Clone, PartialEq)]
pub struct Choice {
    pub name: String,
    pub hint: String,
    pub icon: Icon,
}

#[derive(Clone, Copy)]
pub struct Picker {
    pub field: NodeRef<Textarea>,
    typed: RwSignal<String>,
    /// Where the `@` is, in bytes.
    at: StoredValue<usize>,
    words: RwSignal<Option<String>>,
    /// The `@` at this place has been dealt with.
    settled: StoredValue<Option<usize>>,
    choices: Memo<Vec<Choice>>,
    active: RwSignal<usize>,
    accept: Callback<usize, Option<()>>,
}

impl Picker {
    /// Keeps in `words` what follows the `@` up to the cursor. `accept` gets the index of a choice, and may refuse it.
    pub fn new(
        typed: RwSignal<String>,
        words: RwSignal<Option<String>>,
        choices: Memo<Vec<Choice>>,
        accept: Callback<usize, Option<()>>,
    ) -> Self {
        let (field, at, settled, active) = Default::default();
        Self { field, typed, at, words, settled, choices, active, accept }
    }

    /// Opens, updates or closes the list. Call it after the text or the cursor has moved.
    pub fn look(self) {
        let Some(field) = self.field.get_untracked() else { return };
        let cursor = field.selection_start().ok().flatten().unwrap_or_default();
        let before = String::from(js_sys::JsString::from(field.value()).slice(0, cursor));
        self.settled.update_value(|settled| _ = settled.take_if(|at| before.as_bytes().get(*at) != Some(&b'@')));
        let (at, words) = query_at_end(&before).filter(|(at, _)| Some(*at) != self.settled.get_value()).unzip();
        self.at.set_value(at.unwrap_or_default());
        self.words.set(words.map(str::to_owned));
        self.active.set(0);
    }

    pub fn close(self) {
        self.words.try_set(None);
    }

    /// Whether the key was for the list.
    pub fn take_key(self, event: &KeyboardEvent) -> bool {
        let (count, pressed) = (self.choices.read().len(), |key| keyboard::pressed(event, key));
        if count == 0 {
            return false;
        } else if pressed("ArrowDown") || pressed("ArrowUp") {
            self.active.update(|active| *active = (*active + if pressed("ArrowUp") { count - 1 } else { 1 }) % count);
        } else if pressed("Enter") || pressed("Tab") {
            self.choose(self.active.get());
        } else if pressed("Escape") {
            self.settle();
        } else {
            return false;
        }
        true
    }

    pub fn pointed(self) -> Option<String> {
        (self.active.get() < self.choices.read().len()).then(|| format!("mention-{}", self.active.get()))
    }

    fn settle(self) -> Option<String> {
        self.settled.set_value(Some(self.at.get_value()));
        self.words.write().take()
    }

    fn choose(self, index: usize) -> Option<()> {
        let (field, at, name) = (self.field.get()?, self.at.get_value(), self.choices.read().get(index)?.name.clone());
        let accepted = self.accept.run(index);
        let (words, ()) = self.settle().zip(accepted)?;
        let text = field.value();
        let before = format!("{}@{name} ", text.get(..at)?);
        self.typed.set(format!("{before}{}", text.get(at + 1 + words.len()..)?));
        field.set_value(&self.typed.read());
        let cursor = before.encode_utf16().count() as u32;
        field.set_selection_range(cursor, cursor).ok()
    }

    pub fn list(self, label: String) -> Option<AnyView> {
        let items = self.choices.get().into_iter().enumerate().map(|(index, Choice { name, hint, icon })| {
            view! {
                <li
                    id=format!("mention-{index}")
                    role="option"
                    class:active=move || self.active.get() == index
                    on:pointermove=move |_| self.active.set(index)
                    on:mousedown=|event| event.prevent_default()
                    on:click=move |_| _ = self.choose(index)
                >
                    {icon.draw()}
                    <span class="choice">{name}</span>
                    <small>{hint}</small>
                </li>
            }
        });
        (!self.choices.read().is_empty()).then(|| {
            view! {
                <div class="menu mentions">
                    <ul id="mentions" role="listbox" aria-label=label>
                        {items.collect_view()}
                    </ul>
                </div>
            }
            .into_any()
        })
    }
}

/// An `@` inside a word is part of an email address, and one before a space means "at".
fn query_at_end(text: &str) -> Option<(usize, &str)> {
    let (before, words) = text.rsplit_once('@')?;
    let is_name = words.len() <= LONGEST_QUERY && !words.starts_with(' ') && !words.contains('\n');
    (is_name && !before.ends_with(char::is_alphanumeric)).then_some((before.len(), words))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_at_sign_that_begins_a_name_opens_the_list() {
        assert_eq!(query_at_end("@"), Some((0, "")));
        assert_eq!(query_at_end("é @Road map"), Some((3, "Road map")));
        for text in
            ["owner@example", "meet @ noon", "@one\ntwo", "none", &format!("@{}", "a".repeat(LONGEST_QUERY + 1))]
        {
            assert_eq!(query_at_end(text), None, "{text}");
        }
    }
}
