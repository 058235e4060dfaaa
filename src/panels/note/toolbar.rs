//! The bar above the open note.

use domain::{NoteId, NoteSummary};
use leptos::{ev, prelude::*};

use super::{history::open_history, text_fields::Writer};
use crate::{
    platform::{browser, keyboard, session},
    sync::edits::Edit,
    ui::{Icon, IconButton, Item, MenuButton},
    widgets::{
        app_state::AppState, note_menu::note_menu, page_header::ChatOpener, people::avatar, save_state::SaveState,
    },
};

const AVATARS_SHOWN: usize = 4;

#[component]
pub fn Toolbar(note: Memo<NoteSummary>, writer: Writer) -> impl IntoView {
    let app = AppState::get();
    let (url_state, id) = (app.url_state, note.read_untracked().id);
    let live = Memo::new(move |_| !note.read().trashed);
    let menu = move || {
        let note = note.get();
        let remove_board = note.has_board.then(|| {
            Item::new(text!(details.delete_board), move || {
                app.edits.make(Edit::DeleteBoard(id));
                if url_state.path.get_untracked() == domain::BoardRef::Note(id).path() {
                    url_state.go(format!("/notes?note={id}"));
                }
            })
        });
        let print = Item::new(text!(note.print), move || writer.print()).icon(Icon::Export);
        note_menu(app, &note, [print].into_iter().chain(remove_board.map(|item| item.icon(Icon::Close))).collect());
    };
    let company = move || {
        let (present, catalog) = (writer.company.read(), app.catalog.read());
        let people = catalog.members.iter().filter(|it| present.contains(&it.person.id)).take(AVATARS_SHOWN);
        let more = present.len().checked_sub(AVATARS_SHOWN).filter(|more| *more > 0).map(|more| format!("+{more}"));
        (!present.is_empty()).then(|| {
            view! {
                <span class="avatars company" role="group" aria-label=text!(editor.company)>
                    {people.map(|it| avatar(&it.person)).collect_view()}
                    <small>{more}</small>
                </span>
            }
        })
    };
    let size = move || if url_state.full.get() { text!(note.as_panel) } else { text!(note.as_page) };
    view! {
        <div class="panel-tools">
            <a
                class="icon-button panel-size"
                href=move || url_state.with_full_page(!url_state.full.get())
                aria-label=size
                title=size
            >
                {move || if url_state.full.get() { Icon::Shrink.draw() } else { Icon::Expand.draw() }}
            </a>
            {step(app, id, -1)}
            {step(app, id, 1)}
            {if session::may_write() {
                view! { <SaveState /> }.into_any()
            } else {
                view! { <span class="save-state">{text!(access.read)}</span> }.into_any()
            }}
            {company}
            <ChatOpener />
            <Show when=move || live.get()>
                <IconButton
                    icon=Icon::Clip
                    label=text!(files.attach)
                    attr:hidden=!session::may_write()
                    on:click=move |_| writer.pick_files()
                />
                <IconButton icon=Icon::History label=text!(history.title) on:click=move |_| open_history(app, id) />
                <MenuButton label=text!(note.options) open=menu />
            </Show>
        </div>
    }
}

/// Goes to the note before or after this one on the page behind, by a click or a key.
fn step(app: AppState, id: NoteId, way: isize) -> AnyView {
    let (icon, label, key) =
        if way < 0 { (Icon::Up, text!(note.previous), "k") } else { (Icon::Down, text!(note.next), "j") };
    // Set in an effect, since on the server the page behind is drawn apart.
    let (target, place) = (RwSignal::new(None), StoredValue::new(None));
    Effect::new(move || {
        let notes = app.screen.notes.get().and_then(|notes| notes.try_get()).unwrap_or_default();
        let index = match notes.iter().position(|other| *other == id) {
            Some(index) => {
                place.try_set_value(Some(index));
                index.checked_add_signed(way)
            }
            // It has left the page, and the next has taken its place.
            None => place.try_get_value().flatten().and_then(|index| index.checked_add_signed(way.min(0))),
        };
        target.try_set(index.and_then(|index| notes.get(index).copied()));
    });
    let go = move || _ = target.try_get_untracked().flatten().map(|next| app.url_state.open_note(Some(next)));
    browser::listen(ev::keydown, move |event| {
        let is_plain = !(event.ctrl_key() || event.meta_key() || event.alt_key() || event.default_prevented());
        if keyboard::pressed(&event, key)
            && is_plain
            && !keyboard::is_typing(&event)
            && !untrack(|| app.overlay.is_open())
        {
            event.prevent_default();
            go();
        }
    });
    view! { <IconButton icon label attr:disabled=move || target.try_get().flatten().is_none() on:click=move |_| go() /> }.into_any()
}
