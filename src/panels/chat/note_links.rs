//! A list of links to the notes that a turn read or named.

use domain::{NoteId, NoteLink};
use leptos::prelude::*;

use crate::platform::{names::note_title, url_state::UrlState};

pub fn note_links(notes: &[NoteLink], total: usize, skipped: &[NoteId]) -> AnyView {
    let url_state = UrlState::get();
    let items = notes.iter().map(|&NoteLink { id, ref title }| {
        let skipped = skipped.contains(&id);
        view! {
            <li class:skipped=skipped>
                <a href=move || url_state.with_note(Some(id))>{note_title(title)}</a>
                {skipped.then(|| view! { <small>{text!(receipt.skipped)}</small> })}
            </li>
        }
    });
    let unread = (total > notes.len()).then(|| {
        view! {
            <li>
                <small>{text!(receipt.unread, number = total - notes.len())}</small>
            </li>
        }
    });
    view! { <ul>{items.collect_view()} {unread}</ul> }.into_any()
}
