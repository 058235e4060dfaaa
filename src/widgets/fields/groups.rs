//! The value that a lane or a group stands for: its label, and how a note comes to have it.

use domain::{
    Creation, Edit, Field, NamedValue, PropertyKind, PropertyValue, Slot,
    replica::{Catalog, NoteRow, Workspace},
};
use leptos::prelude::*;

use super::choices::choice_labels;
use crate::{
    platform::names::field_name,
    widgets::note_labels::{tag_label, value_label},
};

/// `key` is as [`Workspace::values_of`] gives it.
pub fn group_name(catalog: &Catalog, field: &Field, key: &[String]) -> String {
    let name = |item: &String| match catalog.property_of(field).map(|property| property.kind) {
        Some(PropertyKind::Checkbox) => field_name(field),
        Some(PropertyKind::Person) => people(catalog, std::slice::from_ref(item)).to_string(),
        None if *field == Field::Column => {
            item.parse().ok().and_then(|id| catalog.column(id)).map_or(String::new(), |it| it.1.name.clone())
        }
        _ => item.clone(),
    };
    if key.is_empty() {
        text!(fields.without, name = field_name(field))
    } else {
        Vec::from_iter(key.iter().map(name)).join(", ")
    }
}

pub fn group_label(catalog: &Catalog, field: &Field, key: &[String]) -> AnyView {
    match catalog.property_of(field).filter(|_| !key.is_empty()) {
        Some(property) => match property.kind {
            PropertyKind::Person => choice_labels(property, &people(catalog, key)).into_any(),
            PropertyKind::Checkbox => {
                value_label(&NamedValue::of(property, PropertyValue::Checked(true)), Some(property), false).into_any()
            }
            _ => choice_labels(property, &PropertyValue::Choices(key.to_vec())).into_any(),
        },
        None if *field == Field::Tags && !key.is_empty() => {
            key.iter().filter_map(|name| catalog.tag(name).cloned()).map(tag_label).collect_view().into_any()
        }
        None => view! { <span>{group_name(catalog, field, key)}</span> }.into_any(),
    }
}

fn people(catalog: &Catalog, ids: &[String]) -> PropertyValue {
    let people = catalog.members.iter().map(|member| &member.person);
    PropertyValue::People(people.filter(|person| ids.iter().any(|id| id == person.id.as_str())).cloned().collect())
}

/// For a note that is made in a group.
pub fn made_in(mut note: Creation, catalog: &Catalog, field: &Field, key: &[String]) -> Creation {
    match (field, catalog.property_of(field)) {
        (Field::Tags, _) => note.tags.extend_from_slice(key),
        (Field::Column, _) => {
            note.slot = key.first().and_then(|id| Some(Slot { column: id.parse().ok()?, before: None }))
        }
        (_, property) => note.values.extend(property.and_then(|it| Some((it.id, value(it.kind, key.to_vec())?)))),
    }
    note
}

/// Takes a note from one lane to another. It keeps its other tags, options or people, unless it goes to the lane of none.
pub fn crossing(workspace: &Workspace, row: &NoteRow, field: &Field, from: &str, to: &str) -> Vec<Edit> {
    let property = workspace.catalog.property_of(field);
    let keeps_others = !to.is_empty() && property.is_none_or(|property| property.kind.has_several());
    let (mut kept, lost): (Vec<_>, Vec<_>) =
        workspace.values_of(row, field).into_iter().partition(|item| item == to || (keeps_others && item != from));
    let gained = Some(to.to_owned()).filter(|to| !to.is_empty() && !kept.contains(to));
    let Some(property) = property else {
        let lost = lost.into_iter().map(|tag| Edit::RemoveTag(vec![row.id], tag));
        return lost.chain(gained.map(|tag| Edit::AddTags(vec![row.id], vec![tag]))).collect();
    };
    kept.extend(gained);
    vec![Edit::SetValue(row.id, property.id, value(property.kind, kept))]
}

fn value(kind: PropertyKind, items: Vec<String>) -> Option<PropertyValue> {
    let first = items.first()?.clone();
    Some(match kind {
        PropertyKind::Checkbox => PropertyValue::Checked(true),
        PropertyKind::Select => PropertyValue::Text(first),
        _ => PropertyValue::Choices(items),
    })
}
