//! What a change did, in words.

use domain::{Effect, Effects, Event, ScheduleEdit, Thing};

use super::{
    language::numerals,
    names::{day_label, note_title, plain_number, role_name},
};

/// The most that a sentence says of a name, in characters.
const LONGEST_NAME: usize = 60;

/// "“Rent” moved to Done, and more".
pub fn summary(effects: &Effects) -> Option<String> {
    let first = effects.first.first()?;
    let (called, event) = match &first.event {
        Event::Renamed { from, to } if !from.is_empty() => (from, text!(effect.renamed_to, name = to)),
        event => (&first.name, event_words(event)),
    };
    let name = match (first.thing, thing_name(&Effect { name: called.clone(), ..first.clone() })) {
        (Thing::Note(_), title) if title.chars().count() > LONGEST_NAME => {
            text!(effect.note, name = title.chars().take(LONGEST_NAME).chain(['…']).collect::<String>())
        }
        (Thing::Note(_), title) => text!(effect.note, name = title),
        (_, name) => name,
    };
    let is_more =
        effects.more || effects.first.iter().any(|other| (other.thing, &other.name) != (first.thing, &first.name));
    let more = if is_more { format!(", {}", text!(effect.more)) } else { String::new() };
    Some(format!("{name} {event}{more}"))
}

pub fn thing_name(Effect { thing, name, event, .. }: &Effect) -> String {
    match thing {
        Thing::Note(_) if name.is_empty() && *event == Event::Deleted => text!(effect.a_note),
        Thing::Note(_) => note_title(name),
        Thing::Column => text!(effect.column, name),
        Thing::Tag => text!(effect.tag, name),
        Thing::Property => text!(effect.property, name),
        Thing::View if name.is_empty() => text!(fields.of_board),
        Thing::View => text!(effect.view, name),
        Thing::Member if name.is_empty() => text!(team.gone),
        Thing::Member => name.clone(),
        Thing::Workspace => text!(effect.workspace),
        Thing::Instructions => text!(instructions.workspace),
    }
}

pub fn event_words(event: &Event) -> String {
    match event {
        Event::Created => text!(effect.created),
        Event::Deleted => text!(effect.deleted),
        Event::Renamed { from, to } if from.is_empty() => text!(effect.named, name = to),
        Event::Renamed { from, to } => text!(effect.renamed, old = from, name = to),
        Event::Edited { .. } => text!(effect.edited),
        Event::Moved(Some(name)) => text!(effect.moved, name),
        Event::Moved(None) => text!(effect.off_board),
        Event::Nested(Some(name)) => text!(tree.did, name = note_title(name)),
        Event::Nested(None) => text!(tree.undid),
        Event::Scheduled(ScheduleEdit::Repeat(it)) => {
            if it.is_some() {
                text!(repeat.did)
            } else {
                text!(repeat.undid)
            }
        }
        Event::Scheduled(ScheduleEdit::Remind(it)) => {
            if it.is_some() {
                text!(remind.did)
            } else {
                text!(remind.undid)
            }
        }
        Event::Scheduled(ScheduleEdit::Template(it)) => {
            if *it {
                text!(template.did)
            } else {
                text!(template.undid)
            }
        }
        Event::Reordered => text!(effect.reordered),
        Event::Trashed(true) => text!(effect.trashed),
        Event::Trashed(false) => text!(effect.restored),
        Event::Archived(true) => text!(archive.did),
        Event::Archived(false) => text!(archive.undid),
        Event::Pinned(true) => text!(effect.pinned),
        Event::Pinned(false) => text!(effect.unpinned),
        Event::Hidden(true) => text!(effect.hidden),
        Event::Hidden(false) => text!(effect.shown),
        Event::HasBoard(true) => text!(effect.board_added),
        Event::HasBoard(false) => text!(effect.board_removed),
        Event::Tagged(name, true) => text!(effect.tagged, name),
        Event::Tagged(name, false) => text!(effect.untagged, name),
        Event::Attached(name, true) => text!(effect.attached, name),
        Event::Attached(name, false) => text!(effect.detached, name),
        Event::Commented(true) => text!(effect.commented),
        Event::Commented(false) => text!(effect.uncommented),
        Event::Role(Some(role)) => text!(effect.role, role = role_name(*role)),
        Event::Role(None) => text!(effect.left),
        Event::Value { property, value: Some(value), is_number: true } => {
            text!(effect.value_set, name = property, value = numerals().write(plain_number(value).unwrap_or_default()))
        }
        Event::Value { property, value: Some(value), .. } => {
            let (day, time) = value.split_once('T').unwrap_or((value, ""));
            let dated = day.parse().map(|day| format!("{} {time}", day_label(day, true)).trim_end().to_owned());
            text!(effect.value_set, name = property, value = dated.unwrap_or_else(|_| value.clone()))
        }
        Event::Value { property, value: None, .. } => text!(effect.value_cleared, name = property),
        Event::Changed(field) => match field.as_str() {
            "color" | "colors" => text!(effect.color),
            "kind" => text!(convert.did),
            "comment_text" => text!(effect.reworded),
            "options" => text!(effect.options),
            "wip_limit" => text!(effect.limit),
            "finished" => text!(effect.finished),
            _ => text!(effect.changed),
        },
    }
}
