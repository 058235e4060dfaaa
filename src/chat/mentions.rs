//! The list that opens on `@` in a message, for pointing at a note or a board.

use domain::{Limited, Mention, NoteLink, limits};
use leptos::{ev::KeyboardEvent, html::Textarea, prelude::*, task::spawn_local};

use super::{chips::mention_name, conversation::Conversation};
use crate::{app_state::AppState, browser, notes::suggest_notes, ui::Icon};

const KEPT_AS: &str = "mentions";
const MOST_BOARDS: usize = 3;
const MOST_SHOWN: usize = 7;
/// In bytes. Past this it is a sentence, not a name.
const LONGEST_QUERY: usize = 60;

#[derive(Clone, Copy)]
pub struct Picker {
    pub field: NodeRef<Textarea>,
    /// Where the `@` is, in bytes, and what follows it up to the cursor.
    query: RwSignal<Option<(usize, String)>>,
    /// The `@` at this place has been dealt with.
    settled: StoredValue<Option<usize>>,
    choices: Memo<Vec<Mention>>,
    active: RwSignal<usize>,
    conversation: Conversation,
    app: AppState,
}

impl Picker {
    pub fn new(conversation: Conversation) -> Self {
        let (app, query, notes) = (AppState::get(), RwSignal::new(None::<(usize, String)>), RwSignal::new(Vec::new()));
        Effect::new(move || {
            let Some(asked) = query.get() else { return };
            spawn_local(async move {
                let found = suggest_notes(asked.1.clone()).await.unwrap_or_default();
                if query.try_get_untracked() == Some(Some(asked)) {
                    notes.set(found.iter().map(NoteLink::from).collect());
                }
            });
        });
        let choices = Memo::new(move |_| {
            let Some(words) = query.get().map(|(_, words)| browser::fold(&words)) else { return Vec::new() };
            let fits = |mention: &Mention| browser::fold(&mention_name(mention)).contains(&words);
            let boards = app.catalog.get().boards.into_iter().map(|board| Mention::Board(board.link));
            let notes = notes.get().into_iter().map(Mention::Note).filter(fits);
            boards.filter(fits).take(MOST_BOARDS).chain(notes).take(MOST_SHOWN).collect()
        });
        let (field, settled, active) = Default::default();
        Self { field, query, settled, choices, active, conversation, app }
    }

    /// After the text or the cursor has moved.
    pub fn look(self) {
        let Some(field) = self.field.get_untracked() else { return };
        let cursor = field.selection_start().ok().flatten().unwrap_or_default();
        let before = String::from(js_sys::JsString::from(field.value()).slice(0, cursor));
        let query = query_at_end(&before);
        self.settled.update_value(|settled| _ = settled.take_if(|at| before.as_bytes().get(*at) != Some(&b'@')));
        let open = query.filter(|(at, _)| Some(*at) != self.settled.get_value());
        self.query.set(open.map(|(at, words)| (at, words.to_owned())));
        self.active.set(0);
    }

    pub fn close(self) {
        self.query.set(None);
    }

    /// Whether the key was for the list.
    pub fn take_key(self, event: &KeyboardEvent) -> bool {
        let (count, pressed) = (self.choices.read().len(), |key| browser::pressed(event, key));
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

    fn settle(self) -> Option<(usize, String)> {
        let query = self.query.write().take()?;
        self.settled.set_value(Some(query.0));
        Some(query)
    }

    fn choose(self, index: usize) -> Option<()> {
        let (Conversation { typed, mentions, .. }, field) = (self.conversation, self.field.get()?);
        let mention = self.choices.read().get(index)?.clone();
        let (at, words) = self.settle()?;
        let text = field.value();
        let before = format!("{}@{} ", text.get(..at)?, mention_name(&mention));
        mentions.set(self.conversation.context.get().mentions);
        if !mentions.read().contains(&mention) {
            let room = Limited::Items.check(mentions.read().len() + 1, limits::MENTIONS);
            room.map_err(|error| self.app.live.report(&error.into())).ok()?;
            mentions.write().push(mention);
        }
        typed.set(format!("{before}{}", text.get(at + 1 + words.len()..)?));
        field.set_value(&typed.read());
        let cursor = before.encode_utf16().count() as u32;
        field.set_selection_range(cursor, cursor).ok()
    }

    pub fn list(self) -> Option<AnyView> {
        let items = self.choices.get().into_iter().enumerate().map(|(index, mention)| {
            let (icon, kind) = match mention {
                Mention::Note(_) => (Icon::Note, text!(note.panel)),
                Mention::Board(_) => (Icon::Board, text!(chat.a_board)),
            };
            view! {
                <li
                    id=format!("mention-{index}")
                    role="option"
                    class:active=move || self.active.get() == index
                    on:pointermove=move |_| self.active.set(index)
                    on:mousedown=|event| event.prevent_default()
                    on:click=move |_| _ = self.choose(index)
                >
                    {icon.draw()} <span class="choice">{mention_name(&mention)}</span> <small>{kind}</small>
                </li>
            }
        });
        (!self.choices.read().is_empty()).then(|| {
            view! { <div class="menu mentions"><ul id="mentions" role="listbox" aria-label=text!(chat.mention)>{items.collect_view()}</ul></div> }
                .into_any()
        })
    }
}

/// The mentions whose names are in the text. They survive a reload, as it does.
pub fn still_named(mentions: RwSignal<Vec<Mention>>, typed: RwSignal<String>) -> Memo<Vec<Mention>> {
    let is_named = move |mention: &Mention| typed.read().contains(&format!("@{}", mention_name(mention)));
    let named = Memo::new(move |_| mentions.get().into_iter().filter(is_named).collect::<Vec<_>>());
    Effect::new(move |started: Option<()>| {
        if started.is_none() {
            mentions.set(browser::kept(KEPT_AS).unwrap_or_default());
        }
        mentions.with(|all| if all.is_empty() { browser::forget(KEPT_AS) } else { _ = browser::keep(KEPT_AS, all) });
    });
    named
}

/// An `@` inside a word is part of an email address, and one before a space means "at".
fn query_at_end(text: &str) -> Option<(usize, &str)> {
    let (before, words) = text.rsplit_once('@')?;
    let is_name = words.len() <= LONGEST_QUERY && !words.starts_with(' ') && !words.contains('\n');
    (is_name && !before.ends_with(char::is_alphanumeric)).then_some((before.len(), words))
}
