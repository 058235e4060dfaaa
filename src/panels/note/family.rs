//! Where the open note is in the tree, and the notes that relate to it.

use domain::{
    Condition, Lower, NoteId, NoteLink, PropertyKind, PropertyValue, View, limits,
    replica::{NoteRow, Workspace},
};
use leptos::prelude::*;

use crate::{
    platform::names::note_title,
    ui::{Each, Icon},
    widgets::{app_state::AppState, nesting::new_child},
};

/// The notes that it is under, the outermost first.
#[component]
pub fn Trail(id: NoteId) -> impl IntoView {
    let app = AppState::get();
    let above = Memo::new(move |_| {
        let shown = app.rows.shown.read();
        let above = shown.notes.get(&id).map(|row| shown.ancestors(row)).unwrap_or_default();
        above.iter().rev().filter_map(|row| shown.link(row.id)).collect::<Vec<_>>()
    });
    let step = move |NoteLink { id, title }| {
        view! {
            <a href=move || app.url_state.with_other_note(id)>
                <span>{note_title(&title)}</span>
                {Icon::Chevron.draw()}
            </a>
        }
    };
    view! {
        <nav class="breadcrumbs" aria-label=text!(tree.trail) hidden=move || above.read().is_empty()>
            <Each each=move || above.get() key=Clone::clone children=step />
        </nav>
    }
}

/// The notes under it, and the other end of each relation.
#[component]
pub fn Family(id: NoteId, read_only: Memo<bool>) -> impl IntoView {
    let app = AppState::get();
    let children = Memo::new(move |_| links(&app.rows.shown.read(), &|row| row.parent == Some(id)));
    let relations = Memo::new(move |_| {
        let shown = app.rows.shown.read();
        let relations = shown.catalog.properties.iter().filter(|property| property.kind == PropertyKind::Relation);
        let sources = relations.map(|property| {
            let names_it = |row: &NoteRow| {
                matches!(row.value(property.id), Some(PropertyValue::Choices(ids)) if ids.iter().any(|it| it == id.as_str()))
            };
            (property.name.clone(), links(&shown, &names_it))
        });
        sources.filter(|(_, notes)| !notes.is_empty()).collect::<Vec<_>>()
    });
    let link = move |NoteLink { id, title }| {
        view! {
            <li>
                <a href=move || {
                    app.url_state.with_other_note(id)
                }>{Icon::Note.draw()} <span>{note_title(&title)}</span></a>
            </li>
        }
    };
    let relation = move |(name, notes): (String, Vec<NoteLink>)| {
        let heading = text!(fields.related_from, name);
        let more = (notes.len() > limits::FAMILY_SHOWN).then(|| view! { <small>{text!(effect.more)}</small> });
        view! {
            <section class="related" aria-label=heading.clone()>
                <h2>{heading.clone()}</h2>
                <ul>{notes.into_iter().take(limits::FAMILY_SHOWN).map(link).collect_view()}</ul>
                {more}
            </section>
        }
    };
    let mut table = View { table: true, ..View::default() };
    table.filters.conditions.push(Condition::Under(id));
    view! {
        <section class="related" aria-label=text!(tree.children) hidden=move || children.read().is_empty()>
            <h2>{text!(tree.children)}</h2>
            <ul>
                <Each
                    each=move || children.get().into_iter().take(limits::FAMILY_SHOWN)
                    key=Clone::clone
                    children=link
                />
            </ul>
            <div class="detail-actions">
                <button class="button quiet" hidden=read_only on:click=move |_| new_child(app, id)>
                    {Icon::Plus.draw()}
                    {text!(tree.add_child)}
                </button>
                <a class="button quiet" href=format!("/notes?{}", table.query())>
                    {Icon::Table.draw()}
                    {text!(tree.see_all)}
                </a>
            </div>
        </section>
        <Each each=move || relations.get() key=Clone::clone children=relation />
    }
}

/// By title, and one more than is shown.
fn links(workspace: &Workspace, is_wanted: &dyn Fn(&NoteRow) -> bool) -> Vec<NoteLink> {
    let rows = workspace.notes.values().filter(|row| !row.trashed && is_wanted(row));
    let mut notes: Vec<_> = rows.filter_map(|row| workspace.link(row.id)).collect();
    notes.sort_by_cached_key(|note| (note.title.lower(), note.id));
    notes.truncate(limits::FAMILY_SHOWN + 1);
    notes
}
