//! The values of person properties. They are stored as choices, each the id of a member.

use domain::{
    Limited, NoteId, NoticeKind, Problem, Property, PropertyId, PropertyKind, PropertyValue, Result, UserId, limits,
};

use super::{notices, property_values};
use crate::{
    change::Change,
    read::{all_members, all_properties},
};

/// Sets a note's assignees, and notifies the new ones.
pub(crate) async fn set(change: &mut Change<'_>, note: NoteId, property: &Property, people: Vec<UserId>) -> Result<()> {
    Limited::Items.check(people.len(), limits::SELECTION)?;
    let members = members_among(change, &people).await?;
    if !people.iter().all(|user| members.contains(user)) {
        return Err(Problem::BadValue { property: property.name.clone(), kind: property.kind }.into());
    }
    let before = ids(property_values::of_note(change, note, property.id).await?);
    let new: Vec<_> = members.iter().copied().filter(|user| !before.contains(user)).collect();
    notices::send(change, &new, NoticeKind::Assignment, note, None).await?;
    property_values::put(change, note, property.id, value(&members)).await
}

/// Sets a value back for an undo, without the people who have left the workspace since.
pub(crate) async fn restore(
    change: &mut Change<'_>,
    note: NoteId,
    property: PropertyId,
    stored: Option<PropertyValue>,
) -> Result<()> {
    let members = members_among(change, &ids(stored)).await?;
    property_values::put(change, note, property, value(&members)).await
}

pub(crate) async fn unassign_everywhere(change: &mut Change<'_>, user: UserId) -> Result<()> {
    for property in person_properties(change).await? {
        for (note, stored) in property_values::all(change, property.id).await? {
            let (own, others): (Vec<_>, Vec<_>) = ids(Some(stored)).into_iter().partition(|other| *other == user);
            if !own.is_empty() {
                property_values::put(change, note, property.id, value(&others)).await?;
            }
        }
    }
    Ok(())
}

pub async fn person_properties(change: &mut Change<'_>) -> Result<Vec<Property>> {
    let actor = change.actor;
    Ok(all_properties(change.db(), actor)
        .await?
        .into_iter()
        .filter(|property| property.kind == PropertyKind::Person)
        .collect())
}

/// Those of these people who are members, each once, in the order in which they joined.
async fn members_among(change: &mut Change<'_>, people: &[UserId]) -> Result<Vec<UserId>> {
    let actor = change.actor;
    Ok(all_members(change.db(), actor)
        .await?
        .into_iter()
        .map(|member| member.person.id)
        .filter(|id| people.contains(id))
        .collect())
}

pub fn ids(stored: Option<PropertyValue>) -> Vec<UserId> {
    let Some(PropertyValue::Choices(choices)) = stored else { return Vec::new() };
    choices.iter().filter_map(|id| id.parse().ok()).collect()
}

fn value(people: &[UserId]) -> Option<PropertyValue> {
    (!people.is_empty()).then(|| PropertyValue::Choices(people.iter().map(ToString::to_string).collect()))
}
