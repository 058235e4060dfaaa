//! The values of person properties. They are stored as choices, each the id of a member.

use std::collections::HashMap;

use domain::{Limited, NoteId, NoticeKind, Problem, Property, PropertyKind, PropertyValue, Result, UserId, limits};

use super::{notices, property_values};
use crate::{
    change::Change,
    read::{all_members, all_properties},
};

/// Sets a note's assignees, and notifies the new ones.
pub(crate) async fn set(change: &mut Change<'_>, note: NoteId, property: &Property, people: Vec<UserId>) -> Result<()> {
    set_many(change, property, vec![(note, value(&people))]).await
}

/// The same for several notes, each named once.
pub(crate) async fn set_many(
    change: &mut Change<'_>,
    property: &Property,
    mut values: Vec<(NoteId, Option<PropertyValue>)>,
) -> Result<()> {
    let everybody: Vec<_> = values.iter().flat_map(|(_, stored)| ids(stored.clone())).collect();
    let (members, notes) = (members_among(change, &everybody).await?, Vec::from_iter(values.iter().map(|it| it.0)));
    let mut before: HashMap<_, _> = property_values::of_notes(change, &notes, property.id).await?.into_iter().collect();
    for (note, stored) in &mut values {
        let wanted = stored.as_ref().map_or(Vec::new(), PropertyValue::items);
        Limited::Items.check(wanted.len(), limits::SELECTION)?;
        if !wanted.iter().all(|id| members.iter().any(|member| member.as_str() == id)) {
            return Err(Problem::BadValue { property: property.name.clone(), kind: property.kind }.into());
        }
        let people: Vec<_> = members.iter().copied().filter(|user| wanted.contains(&user.to_string())).collect();
        let before = ids(before.remove(note));
        let new: Vec<_> =
            people.iter().copied().filter(|it| !before.contains(it) && *it != change.actor.user).collect();
        notices::send(change, &new, NoticeKind::Assignment, *note, None).await?;
        *stored = value(&people);
    }
    property_values::put_many(change, property.id, values).await
}

/// Takes the people who have left the workspace out of values that an undo is about to set back.
pub(crate) async fn drop_former_members(
    change: &mut Change<'_>,
    values: &mut [(NoteId, Option<PropertyValue>)],
) -> Result<()> {
    let people: Vec<_> = values.iter().flat_map(|(_, stored)| ids(stored.clone())).collect();
    let members = members_among(change, &people).await?;
    for (_, stored) in values {
        *stored = value(&ids(stored.take()).into_iter().filter(|user| members.contains(user)).collect::<Vec<_>>());
    }
    Ok(())
}

pub(crate) async fn unassign_everywhere(change: &mut Change<'_>, user: UserId) -> Result<()> {
    for property in person_properties(change).await? {
        let changed = property_values::all(change, property.id).await?.into_iter().filter_map(|(note, stored)| {
            let (own, others): (Vec<_>, Vec<_>) = ids(Some(stored)).into_iter().partition(|other| *other == user);
            (!own.is_empty()).then(|| (note, value(&others)))
        });
        property_values::put_many(change, property.id, changed.collect()).await?;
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
