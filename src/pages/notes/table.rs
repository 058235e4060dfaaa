//! Notes as a table, with a column for each property that one of them has.

use domain::{NoteSummary, SortKey};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::rows::{row_key, row_menu};
use crate::{
    platform::{names::note_title, url_state::UrlState},
    ui::{Each, Icon, Today},
    widgets::{
        app_state::AppState,
        note_labels::{is_settled, pin_mark, place_label, tag_label, value_badge},
        sorting::{key_name, sort_by},
    },
};

#[component]
pub fn Table(notes: Memo<Vec<NoteSummary>>) -> impl IntoView {
    let url_state = UrlState::get();
    let names = Memo::new(move |_| {
        let mut names: Vec<_> =
            notes.read().iter().flat_map(|note| &note.properties).map(|named| named.name.clone()).collect();
        names.sort_by_key(|name| name.to_lowercase());
        names.dedup();
        names
    });
    view! {
        <table class="note-table" aria-label=text!(nav.notes) hidden=move || notes.read().is_empty()>
            <thead>
                <tr>
                    {heading(url_state, SortKey::Title)} {heading(url_state, SortKey::Column)} <th scope="col">
                        <span>{text!(details.tags)}</span>
                    </th>
                    <Each
                        each=move || names.get()
                        key=Clone::clone
                        children=move |name| heading(url_state, SortKey::Property(name))
                    /> {heading(url_state, SortKey::Updated)} <th scope="col">
                        <span class="unseen">{text!(nav.menu)}</span>
                    </th>
                </tr>
            </thead>
            <tbody>
                <Each each=move || notes.get() key=row_key children=move |note| row(note, names) />
            </tbody>
        </table>
    }
}

fn heading(url_state: UrlState, key: SortKey) -> AnyView {
    let (name, key) = (key_name(&key), StoredValue::new(key));
    let descending =
        move || url_state.view.with(|view| (view.order.by == *key.read_value()).then_some(view.order.descending));
    view! {
        <th scope="col" aria-sort=move || descending().map(|down| if down { "descending" } else { "ascending" })>
            <button on:click=move |_| sort_by(
                url_state,
                key.get_value(),
            )>{name} {move || descending().map(|down| if down { Icon::Down.draw() } else { Icon::Up.draw() })}</button>
        </th>
    }
    .into_any()
}

fn row(note: NoteSummary, names: Memo<Vec<String>>) -> impl IntoView {
    let (app, today) = (AppState::get(), Today::get());
    let NoteSummary { id, updated_at, .. } = note;
    let (values, settled) = (note.properties.clone(), is_settled(&note));
    let cell = move |name: String| {
        let value = values.iter().find(|named| named.name == name).cloned();
        view! { <td>{value.and_then(|named| value_badge(named, false, settled))}</td> }
    };
    let open = move |event: leptos::ev::MouseEvent| {
        if event
            .target()
            .is_some_and(|target| matches!(target.unchecked_into::<web_sys::Element>().closest("a, button"), Ok(None)))
        {
            app.url_state.open_note(Some(id));
        }
    };
    view! {
        <tr data-note=id.to_string() class:open=move || app.url_state.note.get() == Some(id) on:click=open>
            <th scope="row">
                <a href=move || app.url_state.with_note(Some(id))>{pin_mark(note.pinned)} {note_title(&note.title)}</a>
            </th>
            <td>
                <span class="note-meta">{note.card.as_ref().map(place_label)}</span>
            </td>
            <td>
                <span class="labels">{note.tags.iter().cloned().map(tag_label).collect_view()}</span>
            </td>
            <Each each=move || names.get() key=Clone::clone children=cell />
            <td>
                <small>{move || today.label_instant(updated_at)}</small>
            </td>
            <td>{row_menu(app, note.clone())}</td>
        </tr>
    }
}
