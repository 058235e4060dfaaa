//! A list of things to do or to choose, worked by pointer or by arrow keys. A long one has a search field.

use std::sync::Arc;

use leptos::{ev::KeyboardEvent, prelude::*};

use super::{icon::Icon, overlay::Overlay};
use crate::platform::{browser, keyboard};

const SEARCHED_FROM: usize = 13;
const MOST_SHOWN: usize = 100;

type Source = Arc<dyn Fn(&str) -> Vec<Item> + Send + Sync>;

#[derive(Clone)]
pub struct Item {
    label: String,
    hint: String,
    key: Option<char>,
    icon: Option<Icon>,
    color: Option<String>,
    checked: Option<bool>,
    danger: bool,
    stays: bool,
    run: Arc<dyn Fn() + Send + Sync>,
}

impl Item {
    pub fn new(label: impl Into<String>, run: impl Fn() + Send + Sync + 'static) -> Self {
        let (label, run) = (label.into(), Arc::new(run));
        Self {
            label,
            hint: String::new(),
            key: None,
            icon: None,
            color: None,
            checked: None,
            danger: false,
            stays: false,
            run,
        }
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// A key, or a word on where the thing is.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// Chooses it in a menu that has no search field. A letter is given in lower case.
    pub fn key(self, key: char) -> Self {
        Self {
            hint: format!("{} {}", self.hint, key.to_ascii_uppercase()).trim_start().to_owned(),
            key: Some(key),
            ..self
        }
    }

    pub fn color(self, color: &str) -> Self {
        Self { color: Some(color.to_owned()), ..self }
    }

    pub fn checked(self, checked: bool) -> Self {
        Self { checked: Some(checked), ..self }
    }

    pub fn danger(self) -> Self {
        Self { danger: true, ..self }
    }

    /// Choosing it leaves the menu open, for choosing more.
    pub fn stays(self) -> Self {
        Self { stays: true, ..self }
    }

    pub fn run(&self) {
        (self.run)();
    }
}

/// The items that have every word, whatever their case and accents. Those that begin so come first.
pub fn matching(items: impl IntoIterator<Item = Item>, words: &str) -> Vec<Item> {
    if words.is_empty() {
        return items.into_iter().collect();
    }
    let words = browser::fold(words);
    let mut found: Vec<_> = items.into_iter().map(|item| (browser::fold(&item.label), item)).collect();
    found.retain(|(label, item)| {
        words
            .split_whitespace()
            .all(|word| label.contains(word) || (item.hint.len() > 8 && browser::fold(&item.hint).contains(word)))
    });
    found.sort_by_key(|(label, _)| (*label != words, !label.starts_with(&words)));
    found.into_iter().map(|(_, item)| item).collect()
}

impl Overlay {
    pub fn menu(self, label: String, items: impl IntoIterator<Item = Item>) {
        let items: Vec<_> = items.into_iter().collect();
        self.list(label, items.len() >= SEARCHED_FROM, Arc::new(move |words| matching(items.clone(), words)));
    }

    /// For a menu that is used often, and so shows the digits that choose from it.
    pub fn numbered_menu(self, label: String, items: Vec<Item>) {
        let mut digits = ('1'..='9').take(if items.len() < SEARCHED_FROM { 9 } else { 0 });
        self.menu(label, items.into_iter().map(|item| digits.next().into_iter().fold(item, Item::key)));
    }

    /// For a fixed set of actions, which has no search field however long it is.
    pub fn actions(self, label: String, items: Vec<Item>) {
        self.list(label, false, Arc::new(move |_| items.clone()));
    }

    /// `items` gets what has been typed, and runs again when a signal that it reads changes.
    pub fn search(self, label: String, items: impl Fn(&str) -> Vec<Item> + Send + Sync + 'static) {
        self.list(label, true, Arc::new(items));
    }

    fn list(self, label: String, searched: bool, source: Source) {
        self.open("menu", label.clone(), move || menu(self, label.clone(), searched, source.clone()));
    }
}

fn menu(overlay: Overlay, label: String, searched: bool, source: Source) -> AnyView {
    let (typed, active) = (RwSignal::new(String::new()), RwSignal::new(0_usize));
    let found =
        move |_: Option<&Vec<Item>>| source(typed.read().trim()).into_iter().take(MOST_SHOWN).collect::<Vec<_>>();
    let items = Memo::new_with_compare(found, |_, _| true);
    // Typing a name and pressing Enter asks to have that thing, so it never takes a tick away. The arrow keys can.
    let is_by_name = StoredValue::new(false);
    let choose = move |index: usize, by_name: bool| {
        let Some(item) = items.read_untracked().get(index).cloned() else { return };
        if !item.stays {
            overlay.close();
        } else if !typed.read_untracked().is_empty() {
            typed.set(String::new());
            active.set(0);
        }
        if !(by_name && item.checked == Some(true)) {
            item.run();
        }
    };
    let key = move |event: KeyboardEvent| {
        let (count, pressed) = (items.read().len().max(1), |key: &str| keyboard::pressed(&event, key));
        let is_plain = !(searched || event.ctrl_key() || event.meta_key());
        let keyed =
            items.read().iter().position(|item| is_plain && item.key.is_some_and(|key| pressed(&key.to_string())));
        if pressed("ArrowDown") || pressed("ArrowUp") {
            active.update(|active| *active = (*active + if pressed("ArrowUp") { count - 1 } else { 1 }) % count);
            is_by_name.set_value(false);
            browser::reveal(&format!("#choice-{}", active.get()));
        } else if pressed("Enter") || (!searched && pressed(" ")) {
            choose(active.get(), is_by_name.get_value() && !typed.read().is_empty());
        } else if let Some(index) = keyed {
            choose(index, false);
        } else {
            return;
        }
        event.prevent_default();
    };
    let draw = move |(index, item): (usize, Item)| {
        let role = match item.checked {
            _ if searched => "option",
            Some(_) => "menuitemcheckbox",
            None => "menuitem",
        };
        view! {
            <li
                id=format!("choice-{index}")
                role=role
                aria-checked=item.checked.map(|checked| checked.to_string())
                class:active=move || active.get() == index
                class:danger=item.danger
                on:pointermove=move |_| active.set(index)
                on:mousedown=|event| event.prevent_default()
                on:click=move |_| choose(index, false)
            >
                {item.icon.map(Icon::draw)}
                {item.color.map(|color| view! { <span class="swatch" data-color=color></span> })}
                <span class="choice">{item.label}</span>
                <small>{item.hint}</small>
                {(item.checked == Some(true)).then(|| Icon::Check.draw())}
            </li>
        }
    };
    let pointed = move || (active.get() < items.read().len()).then(|| format!("choice-{}", active.get()));
    let field = searched.then(|| {
        view! {
            <input
                role="combobox"
                data-first
                autocomplete="off"
                autocapitalize="off"
                aria-expanded="true"
                aria-controls="choices"
                aria-activedescendant=pointed
                aria-label=label.clone()
                placeholder=label.clone()
                bind:value=typed
                on:input=move |_| {
                    active.set(0);
                    is_by_name.set_value(true);
                }
            />
        }
    });
    view! {
        <div on:keydown=key>
            {field}
            <ul
                id="choices"
                role=if searched { "listbox" } else { "menu" }
                tabindex="0"
                data-first=!searched
                aria-label=label
                aria-activedescendant=move || pointed().filter(|_| !searched)
                hidden=move || items.read().is_empty()
            >
                {move || items.get().into_iter().enumerate().map(draw).collect_view()}
            </ul>
            {move || {
                items
                    .read()
                    .is_empty()
                    .then(|| {
                        view! {
                            <p class="list-end">
                                {if typed.read().is_empty() && searched {
                                    text!(common.type_a_name)
                                } else {
                                    text!(filter.no_matches)
                                }}
                            </p>
                        }
                    })
            }}
        </div>
    }
    .into_any()
}

/// Three dots. Whatever `open` opens appears beside them.
#[component]
pub fn MenuButton(label: String, open: impl Fn() + 'static) -> impl IntoView {
    let overlay = Overlay::get();
    let click = move |event: leptos::ev::MouseEvent| {
        overlay.at(&event);
        open();
    };
    view! {
        <button type="button" class="icon-button more" aria-haspopup="menu" aria-label=label on:click=click>
            {Icon::More.draw()}
        </button>
    }
}
