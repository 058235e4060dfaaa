//! Under a note's text: its files, the notes that link to it, and those about the same thing.

use super::note_data::NoteData;
use domain::{Attachment, NoteId, NoteLink};
use leptos::{prelude::*, server_fn::codec::Json};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{error::AppError, names::note_title},
    sync::edits::Edit,
    ui::{Each, Icon, IconButton},
    widgets::{app_state::AppState, loading::followed},
};

#[component]
pub fn Related(id: NoteId, data: Memo<NoteData>, read_only: Memo<bool>) -> impl IntoView {
    let app = AppState::get();
    let similar = followed(move || related_notes(id));
    let file = move |file: Attachment| {
        let remove = move |_| app.edits.make(Edit::RemoveFile(id, file.id));
        view! {
            <li>
                <a href=file.url() target="_blank">
                    {Icon::Clip.draw()}
                    <span>{file.name.clone()}</span>
                    <small>{size(file.size)}</small>
                </a>
                <IconButton
                    icon=Icon::Trash
                    label=text!(common.remove, name = file.name)
                    attr:hidden=read_only
                    on:click=remove
                />
            </li>
        }
    };
    let link = move |NoteLink { id, title }| {
        let href = move || app.url_state.with_other_note(id);
        view! {
            <li>
                <a href=href>{Icon::Note.draw()} <span>{note_title(&title)}</span></a>
            </li>
        }
    };
    let far_link = |(NoteLink { id, title }, workspace): (NoteLink, String)| {
        view! {
            <li>
                <a href=format!("/notes?note={id}") rel="external">
                    {Icon::Note.draw()}
                    <span>{note_title(&title)}</span>
                    <small>{workspace}</small>
                </a>
            </li>
        }
    };
    view! {
        <section class="related" aria-label=text!(files.title) hidden=move || data.read().attachments.is_empty()>
            <h2>{text!(files.title)}</h2>
            <ul>
                <Each each=move || data.read().attachments.clone() key=Clone::clone children=file />
            </ul>
        </section>
        <section
            class="related"
            aria-label=text!(note.backlinks)
            hidden=move || data.read().backlinks.is_empty() && data.read().elsewhere.is_empty()
        >
            <h2>{text!(note.backlinks)}</h2>
            <ul>
                <Each each=move || data.read().backlinks.clone() key=Clone::clone children=link />
                <Each each=move || data.read().elsewhere.clone() key=Clone::clone children=far_link />
            </ul>
        </section>
        <section class="related" aria-label=text!(search.related) hidden=move || similar.read().is_empty()>
            <h2>{text!(search.related)}</h2>
            <ul>
                <Each each=move || similar.get() key=Clone::clone children=link />
            </ul>
        </section>
    }
}

fn size(bytes: i64) -> String {
    match (bytes + 1023) >> 10 {
        number @ ..10_240 => text!(files.kilobytes, number),
        kilobytes => text!(files.megabytes, number = (kilobytes + 512) >> 10),
    }
}

#[server(input = Json)]
async fn related_notes(id: NoteId) -> Result<Vec<NoteLink>, AppError> {
    let (store, actor) = request::signed_in()?;
    let notes = match request::search().related(&store, &actor, id).await {
        // A new note's panel asks before the note has arrived.
        Err(domain::Error::NotFound) => Vec::new(),
        notes => notes?,
    };
    Ok(notes.into_iter().map(|note| NoteLink { id: note.id, title: note.title }).collect())
}
