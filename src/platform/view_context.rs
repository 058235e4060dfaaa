//! Where the list, the board and the side panel each say what they show, for as long as they are mounted.

use domain::{NoteId, PropertyId, ViewContext};
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub enum Source {
    List,
    Board,
    Panel,
}

#[derive(Clone, Copy)]
pub struct Screen {
    /// What the chips show, and what a message carries.
    pub winner: Memo<ViewContext>,
    /// The text selected in the open note. Only the chat is told of it.
    pub passage: RwSignal<String>,
    /// The notes of the board or the list, in its order. The signal is disposed of with that page.
    pub notes: RwSignal<Option<Signal<Vec<NoteId>>>>,
    /// The properties that the notes of the last table had.
    pub properties: StoredValue<Vec<PropertyId>>,
    sources: [RwSignal<Option<ArcMemo<ViewContext>>>; 3],
}

impl Screen {
    pub fn provide() {
        let sources: [RwSignal<Option<ArcMemo<ViewContext>>>; 3] = std::array::from_fn(|_| RwSignal::new(None));
        let winner = Memo::new(move |_| {
            let [list, board, panel] = sources.map(|source| source.get().map(|context| context.get()));
            ViewContext::winner(list, board, panel)
        });
        provide_context(Self {
            winner,
            passage: RwSignal::default(),
            notes: RwSignal::default(),
            properties: StoredValue::default(),
            sources,
        });
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Lasts until the calling component unmounts.
    pub fn register(source: Source, context: impl Fn() -> ViewContext + Send + Sync + 'static) {
        let slot = Self::get().sources[source as usize];
        let context = ArcMemo::new(move |_| context());
        slot.set(Some(context.clone()));
        // The next page may have registered before this one is cleaned up.
        on_cleanup(move || _ = slot.try_update(|current| current.take_if(|current| *current == context)));
    }
}
