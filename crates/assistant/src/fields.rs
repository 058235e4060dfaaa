//! Which ordinary properties stand for a due date, a priority and an assignee.

use domain::{NoteSummary, Property, PropertyKind, PropertyValue};

use crate::language::{Cue, Words, cues};

pub fn due<'a>(properties: &'a [Property], notes: &[NoteSummary]) -> Option<&'a Property> {
    let is_chosen = properties.iter().any(|property| property.due == Some(true) && property.is_due_date());
    let may_be = |property: &Property| {
        property.due.unwrap_or_else(|| {
            if is_chosen { property.is_due_date() } else { !is_named(property, cues::NOT_A_DEADLINE) }
        })
    };
    let dates = properties.iter().filter(|property| property.kind == PropertyKind::Date && may_be(property));
    likeliest(dates, notes, cues::DUE_PROPERTY)
}

pub fn priority<'a>(properties: &'a [Property], notes: &[NoteSummary]) -> Option<&'a Property> {
    let named = properties
        .iter()
        .filter(|property| property.kind == PropertyKind::Select && is_named(property, cues::PRIORITY));
    likeliest(named, notes, cues::PRIORITY)
}

/// An import leaves its assignees as text or options.
pub fn assignee<'a>(properties: &'a [Property], notes: &[NoteSummary]) -> Option<&'a Property> {
    let holds_people = |property: &&Property| match property.kind {
        PropertyKind::Person => true,
        PropertyKind::Text | PropertyKind::Select | PropertyKind::MultiSelect => {
            is_named(property, cues::ASSIGNEE_PROPERTY)
        }
        _ => false,
    };
    likeliest(properties.iter().filter(holds_people), notes, cues::ASSIGNEE_PROPERTY)
}

pub fn value<'a>(note: &'a NoteSummary, property: &Property) -> Option<&'a PropertyValue> {
    note.properties.iter().find(|named| named.name == property.name).map(|named| &named.value)
}

/// One that these notes use, then one whose name says so, then the first.
fn likeliest<'a>(
    properties: impl Iterator<Item = &'a Property>,
    notes: &[NoteSummary],
    cue: Cue,
) -> Option<&'a Property> {
    properties
        .min_by_key(|property| (notes.iter().all(|note| value(note, property).is_none()), !is_named(property, cue)))
}

fn is_named(property: &Property, cue: Cue) -> bool {
    Words::new(&property.name).has(cue)
}
