//! What a card or a row shows of a note: its excerpt, tags, values and checklist.

use std::hash::{DefaultHasher, Hash, Hasher};

use domain::{BoardRef, Checklist, NamedValue, NoteId, NoteSummary, Placement, PropertyValue, Tag, names_due_date};
use leptos::prelude::*;

use super::people::avatar;
use crate::{
    platform::names::{board_name, value_text},
    ui::{Icon, Today},
};

/// Differs whenever the note's face would, so that only changed notes are drawn again.
pub fn face_key(note: &NoteSummary) -> (NoteId, u64) {
    let mut hasher = DefaultHasher::new();
    (
        &note.title,
        &note.excerpt,
        &note.tags,
        note.checklist,
        note.has_board,
        note.pinned,
        note.archived,
        note.hidden,
        is_settled(note),
    )
        .hash(&mut hasher);
    note.properties.iter().for_each(|named| (&named.name, named.value.to_string()).hash(&mut hasher));
    (note.id, hasher.finish())
}

/// Whether the note is finished, archived or in the trash, so that its dates cannot be overdue.
pub fn is_settled(note: &NoteSummary) -> bool {
    note.trashed || note.archived || note.card.as_ref().is_some_and(|card| card.finished)
}

/// The first words of a note, its tags, values and checklist, and whether it has a board.
#[component]
pub fn NoteFace(note: NoteSummary) -> impl IntoView {
    let settled = is_settled(&note);
    let mut labels: Vec<_> = note.tags.into_iter().map(tag_label).collect();
    labels.extend(note.properties.into_iter().filter_map(|named| value_badge(named, true, settled)));
    labels.extend((note.checklist.total > 0).then(|| progress(note.checklist)));
    labels.extend(note.archived.then(|| badge(Icon::Archive, text!(archive.state))));
    labels.extend(note.has_board.then(|| badge(Icon::Board, text!(board.own))));
    labels.extend(note.hidden.map(|_| badge(Icon::EyeOff, text!(hidden.badge))));
    view! {
        {(!note.excerpt.is_empty()).then(|| view! { <span class="excerpt">{note.excerpt}</span> })}
        {(!labels.is_empty()).then(|| view! { <span class="labels">{labels}</span> })}
    }
}

fn badge(icon: Icon, words: String) -> AnyView {
    view! { <span class="badge">{icon.draw()} {words}</span> }.into_any()
}

pub fn pin_mark(pinned: bool) -> Option<AnyView> {
    pinned.then(|| {
        view! {
            <span class="pin" role="img" aria-label=text!(note.pinned)>
                {Icon::Pin.draw()}
            </span>
        }
        .into_any()
    })
}

pub fn tag_label(tag: Tag) -> AnyView {
    let mark = tag.hidden.then(|| {
        view! {
            <span role="img" aria-label=text!(hidden.badge) title=text!(hidden.badge)>
                {Icon::EyeOff.draw()}
            </span>
        }
    });
    view! {
        <span class="tag" data-color=tag.color>
            {mark}
            {tag.name}
        </span>
    }
    .into_any()
}

/// The card's column, after its board unless that is the workspace's.
pub fn place_label(card: &Placement) -> AnyView {
    let board = (card.board.id != BoardRef::Workspace)
        .then(|| view! { <span class="on-board">{board_name(&card.board)}</span> });
    view! {
        {board}
        <span class="status" class:finished=card.finished>
            {card.column_name.clone()}
        </span>
    }
    .into_any()
}

/// The badge of a property's value. An unticked checkbox has none.
pub fn value_badge(NamedValue { name, value }: NamedValue, with_name: bool, settled: bool) -> Option<AnyView> {
    let lead = if with_name { format!("{name} · ") } else { String::new() };
    Some(match value {
        PropertyValue::Date(day) => {
            let (today, pressing) = (Today::get(), !settled && names_due_date(&name));
            let overdue = move || pressing && today.day().is_some_and(|today| day < today);
            view! {
                <span class="badge" class:today=move || pressing && today.day() == Some(day) class:overdue=overdue>
                    {move || if overdue() { Icon::Alert.draw() } else { Icon::Calendar.draw() }}
                    <time datetime=day.to_string()>{move || format!("{lead}{}", today.label(day))}</time>
                    {move || overdue().then(|| view! { <span class="unseen">{text!(date.overdue)}</span> })}
                </span>
            }
            .into_any()
        }
        PropertyValue::Checked(true) => {
            view! { <span class="badge">{Icon::Check.draw()} <span>{name}</span></span> }.into_any()
        }
        PropertyValue::People(people) => view! {
            <span class="avatars" role="group" aria-label=name>
                {people.iter().map(avatar).collect_view()}
            </span>
        }
        .into_any(),
        PropertyValue::Checked(false) => return None,
        other => {
            let value = value_text(&other);
            view! {
                <span class="badge">
                    <span>{lead + value.strip_prefix("https://").unwrap_or(&value)}</span>
                </span>
            }
            .into_any()
        }
    })
}

fn progress(Checklist { done, total }: Checklist) -> AnyView {
    view! {
        <span class="badge" class:complete=done == total title=text!(note.checklist, done, total)>
            {Icon::Checkbox.draw()}
            {format!("{done}/{total}")}
        </span>
    }
    .into_any()
}

/// The label of the menu item that hides a thing from AI, or shows it again.
pub fn hiding_label(hidden: bool) -> String {
    if hidden { text!(hidden.show) } else { text!(hidden.hide) }
}
