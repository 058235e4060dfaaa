//! What `@` offers in a message: the notes and boards to point at.

use domain::{Limited, Mention, NoteLink, limits};
use leptos::{prelude::*, task::spawn_local};

use super::{conversation::Conversation, mentions::mention_name};
use crate::{
    platform::browser,
    ui::{Choice, Icon, Picker},
    widgets::{app_state::AppState, note_suggestions::suggestions},
};

const MOST_BOARDS: usize = 3;
const MOST_SHOWN: usize = 7;

pub fn picker(conversation: Conversation) -> Picker {
    let (app, words, notes) = (AppState::get(), RwSignal::new(None::<String>), RwSignal::new(Vec::new()));
    Effect::new(move || {
        let Some(asked) = words.get() else { return };
        spawn_local(async move {
            let found = suggestions(app.rows, asked.clone()).await;
            if words.try_get_untracked() == Some(Some(asked)) {
                notes.set(found.iter().map(NoteLink::from).collect());
            }
        });
    });
    let offered: Memo<Vec<Mention>> = Memo::new(move |_| {
        let Some(words) = words.get().map(|words| browser::fold(&words)) else { return Vec::new() };
        let fits = |mention: &Mention| browser::fold(&mention_name(mention)).contains(&words);
        let boards = app.catalog.get().boards.into_iter().map(|board| Mention::Board(board.link));
        let notes = notes.get().into_iter().map(Mention::Note).filter(fits);
        boards.filter(fits).take(MOST_BOARDS).chain(notes).take(MOST_SHOWN).collect()
    });
    let accept = move |index: usize| {
        let (mentions, mention) = (conversation.mentions, offered.read().get(index)?.clone());
        mentions.set(conversation.context.get().mentions);
        if !mentions.read().contains(&mention) {
            let room = Limited::Items.check(mentions.read().len() + 1, limits::MENTIONS);
            room.map_err(|error| app.live.report(&error.into())).ok()?;
            mentions.write().push(mention);
        }
        Some(())
    };
    let choices = Memo::new(move |_| offered.read().iter().map(choice).collect());
    Picker::new(conversation.typed, words, choices, Callback::new(accept))
}

fn choice(mention: &Mention) -> Choice {
    let (icon, hint) = match mention {
        Mention::Note(_) => (Icon::Note, text!(note.panel)),
        Mention::Board(_) => (Icon::Board, text!(chat.a_board)),
    };
    Choice { name: mention_name(mention), hint, icon }
}
