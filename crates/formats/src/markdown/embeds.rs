//! The embeds of one text. Drawing one many times, inside another that is drawn many times, would have no bound.

use std::{
    cell::{Cell, RefCell},
    collections::{HashMap, HashSet},
};

use domain::{limits, text};

/// The HTML of each `![[embed]]`, by name key.
pub type Embeds = HashMap<String, String>;

pub struct Drawing {
    embeds: Embeds,
    drawn: RefCell<HashSet<String>>,
    repeated_bytes: Cell<usize>,
}

impl Drawing {
    pub fn of(embeds: Embeds) -> Self {
        Self { embeds, drawn: RefCell::default(), repeated_bytes: Cell::new(0) }
    }

    pub fn draw(&self, name: &str) -> Option<String> {
        let (key, html) = self.embeds.get_key_value(&text::name_key(name))?;
        let is_first = self.drawn.borrow_mut().insert(key.clone());
        self.repeated_bytes.update(|bytes| if is_first { bytes } else { bytes.saturating_add(html.len()) });
        (is_first || self.repeated_bytes.get() <= limits::REPEATED_EMBED_BYTES).then(|| html.clone())
    }
}
