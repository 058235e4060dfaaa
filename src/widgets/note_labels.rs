//! What a card or a row shows of a note: its excerpt, tags, values and checklist.

use std::hash::{DefaultHasher, Hash, Hasher};

use domain::{
    Badges, BoardRef, Checklist, FOLDER_PROPERTY, Field, NamedValue, NoteId, NoteSummary, Placement, Property,
    PropertyValue, Tag, replica::same_name,
};
use leptos::prelude::*;

use super::people::avatar;
use crate::{
    platform::names::{board_name, note_title, value_text},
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
        (note.badges, &note.schedule),
        note.parent.is_some(),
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

/// Only a pending card can be overdue.
pub fn is_settled(note: &NoteSummary) -> bool {
    note.trashed || note.archived || note.card.as_ref().is_none_or(|card| card.finished)
}

/// The fields that a page shows of its notes, if any were chosen, and the workspace's properties.
#[derive(Clone, Copy)]
pub struct FaceFields(pub Memo<(Vec<Field>, Vec<Property>)>);

/// Unless fields were chosen, a face has no more values than this.
const MOST_VALUES: usize = 6;

/// What the page's fields ask for of a note, and its badges. Without [`FaceFields`] it has every value, by name.
#[component]
pub fn NoteFace(note: NoteSummary) -> impl IntoView {
    let fields = use_context::<FaceFields>();
    move || face(&note, fields.and_then(|fields| fields.0.try_read()).as_deref())
}

fn face(note: &NoteSummary, fields: Option<&(Vec<Field>, Vec<Property>)>) -> AnyView {
    let (chosen, properties) = fields.map_or((&[][..], &[][..]), |(chosen, all)| (&chosen[..], &all[..]));
    let shows = |field: Field| chosen.contains(&field) || (chosen.is_empty() && field != Field::Cover);
    let mut labels: Vec<_> = note.tags.iter().filter(|_| shows(Field::Tags)).cloned().map(tag_label).collect();
    let value =
        |named: &NamedValue| value_label(named, properties.iter().find(|it| it.name == named.name), is_settled(note));
    let usual = note.properties.iter().filter(|named| chosen.is_empty() && named.name != FOLDER_PROPERTY);
    let most = if fields.is_some() { MOST_VALUES } else { usize::MAX };
    let more: Vec<_> = usual.clone().skip(most).map(|named| &*named.name).collect();
    labels.extend(usual.take(most).filter_map(value));
    labels.extend((!more.is_empty()).then(|| named_badge(None, more.join(", "), format!("+{}", more.len()))));
    for field in chosen {
        let is_it = |named: &&NamedValue| matches!(field, Field::Property(name) if same_name(name, &named.name));
        labels.extend(note.properties.iter().find(is_it).and_then(value));
    }
    let Badges(comments, files, cover) = note.badges;
    labels.extend((note.checklist.total > 0).then(|| progress(note.checklist)));
    for (icon, count, words) in
        [(Icon::Comment, comments, text!(comments.title)), (Icon::Clip, files, text!(files.title))]
    {
        labels.extend((count > 0).then(|| named_badge(Some(icon), words, count.to_string())));
    }
    for (icon, has, words) in [
        (Icon::Again, note.schedule.repeat.is_some(), text!(repeat.title)),
        (Icon::Bell, note.schedule.reminder.is_some(), text!(remind.title)),
    ] {
        labels.extend(has.then(|| named_badge(Some(icon), words, String::new())));
    }
    labels.extend(note.schedule.template.then(|| badge(Icon::Copy, text!(template.title))));
    labels.extend(note.archived.then(|| badge(Icon::Archive, text!(archive.state))));
    labels.extend(note.has_board.then(|| badge(Icon::Board, text!(board.own))));
    labels.extend(note.hidden.map(|_| badge(Icon::EyeOff, text!(hidden.badge))));
    let cover = cover.filter(|_| shows(Field::Cover)).map(|file| format!("/files/{file}/cover"));
    let excerpt = Some(note.excerpt.clone()).filter(|words| !words.is_empty() && shows(Field::Text));
    view! {
        {cover.map(|url| view! { <img class="cover" src=url alt="" loading="lazy" draggable="false" /> }.into_any())}
        {excerpt.map(|words| view! { <span class="excerpt">{words}</span> }.into_any())}
        {(!labels.is_empty()).then(|| view! { <span class="labels">{labels}</span> }.into_any())}
    }
    .into_any()
}

/// Its name is for the pointer and for screen readers.
fn named_badge(icon: Option<Icon>, name: String, value: String) -> AnyView {
    let title = name.clone();
    view! {
        <span class="badge" title=title>
            {icon.map(Icon::draw)}
            <span class="unseen">{name + " "}</span>
            <span>{value}</span>
        </span>
    }
    .into_any()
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
    (board, column_label(card)).into_any()
}

pub fn column_label(card: &Placement) -> AnyView {
    view! {
        <span class="status" class:finished=card.finished>
            {card.column_name.clone()}
        </span>
    }
    .into_any()
}

/// A value as a face shows it. An unticked checkbox is nothing, and without its definition a value has its name.
pub fn value_label(
    named @ NamedValue { name, value, .. }: &NamedValue,
    property: Option<&Property>,
    settled: bool,
) -> Option<AnyView> {
    let lead = property.is_none().then(|| format!("{name} · "));
    Some(match (value, property) {
        (PropertyValue::Date(_) | PropertyValue::At(_), _) => {
            let unseen = lead.is_none().then(|| view! { <span class="unseen">{format!("{name} ")}</span> });
            (unseen, date_badge(name, value, !settled && named.is_due_date(), lead)).into_any()
        }
        (PropertyValue::Checked(checked), _) => checked.then(|| badge(Icon::Check, name.clone()))?,
        (PropertyValue::People(people), _) => view! {
            <span class="avatars" role="group" aria-label=name.clone()>
                {people.iter().map(avatar).collect_view()}
            </span>
        }
        .into_any(),
        (_, Some(property)) if property.kind.has_options() => {
            value.items().into_iter().map(|option| option_label(property, option)).collect_view().into_any()
        }
        (PropertyValue::Notes(notes), _) => {
            let label = |title: &str| named_badge(Some(Icon::Relation), name.clone(), note_title(title));
            notes.iter().map(|note| label(&note.title)).collect_view().into_any()
        }
        (PropertyValue::Number(_), _) => view! {
            <span class="badge number">
                <span>{format!("{name} ")}</span>
                <span>{value_text(value)}</span>
            </span>
        }
        .into_any(),
        _ => {
            let text = value_text(value);
            named_badge(None, name.clone(), lead.unwrap_or_default() + text.strip_prefix("https://").unwrap_or(&text))
        }
    })
}

pub fn option_label(property: &Property, option: String) -> AnyView {
    view! {
        <span class="tag option" data-color=property.color_of(&option) title=property.name.clone()>
            {option.clone()}
        </span>
    }
    .into_any()
}

/// A `pressing` one is marked when its day has come.
pub fn date_badge(name: &str, date: &PropertyValue, pressing: bool, lead: Option<String>) -> AnyView {
    let (day, date) = (date.day().unwrap_or_default(), date.clone());
    let (today, lead) = (Today::get(), lead.unwrap_or_default());
    let overdue = move || pressing && today.day().is_some_and(|today| day < today);
    view! {
        <span
            class="badge"
            title=name.to_owned()
            class:today=move || pressing && today.day() == Some(day)
            class:overdue=overdue
        >
            {move || if overdue() { Icon::Alert.draw() } else { Icon::Calendar.draw() }}
            <time datetime=day.to_string()>{move || format!("{lead}{}", today.label_value(&date))}</time>
            {move || overdue().then(|| view! { <span class="unseen">{text!(date.overdue)}</span> })}
        </span>
    }
    .into_any()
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
