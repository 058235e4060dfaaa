//! The values of person properties. They are stored as choices, each the id of a member.

use domain::{
    Limited, NoteId, NoticeKind, Problem, Property, PropertyId, PropertyKind, PropertyValue, Result, UserId, limits,
};

use crate::{
    Actor, Store, Written,
    change::{Change, begin},
    inbox, properties, property_values, workspaces,
};

impl Store {
    /// Adds a member to the notes' first person property, or takes them out of all. If there is none, one is made with
    /// the name `property`.
    pub async fn assign(
        &self,
        actor: &Actor,
        notes: &[NoteId],
        (user, assigned): (UserId, bool),
        property: &str,
    ) -> Result<Written<()>> {
        Limited::Items.check(notes.len(), limits::SELECTION)?;
        let mut change = begin!(self, actor, "assign");
        let mut fields = person_properties(&mut change).await?;
        if assigned {
            let usual = fields.iter().find(|field| field.name == property).or(fields.first()).cloned();
            fields = vec![match usual {
                Some(field) => field,
                None => properties::create(&mut change, property, PropertyKind::Person, &[]).await?,
            }];
        }
        for &note in notes {
            change.live_note(note).await?;
            for field in &fields {
                let mut people = ids(property_values::of_note(&mut change, note, field.id).await?);
                people.retain(|other| *other != user);
                people.extend(assigned.then_some(user));
                set(&mut change, note, field, people).await?;
            }
            change.touch(note).await?;
        }
        change.commit(()).await
    }
}

/// Tells those who are new to the note.
pub(crate) async fn set(change: &mut Change<'_>, note: NoteId, property: &Property, people: Vec<UserId>) -> Result<()> {
    Limited::Items.check(people.len(), limits::SELECTION)?;
    let members = members_among(change, &people).await?;
    if !people.iter().all(|user| members.contains(user)) {
        return Err(Problem::BadValue { property: property.name.clone(), kind: property.kind }.into());
    }
    let before = ids(property_values::of_note(change, note, property.id).await?);
    let new: Vec<_> = members.iter().copied().filter(|user| !before.contains(user)).collect();
    inbox::tell(change, &new, NoticeKind::Assignment, note, None).await?;
    property_values::put(change, note, property.id, value(&members)).await
}

/// An undo must not bring back somebody who has left.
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

async fn person_properties(change: &mut Change<'_>) -> Result<Vec<Property>> {
    let actor = change.actor;
    Ok(properties::all(change.db(), actor)
        .await?
        .into_iter()
        .filter(|property| property.kind == PropertyKind::Person)
        .collect())
}

/// Each once, in the order in which they joined.
async fn members_among(change: &mut Change<'_>, people: &[UserId]) -> Result<Vec<UserId>> {
    let actor = change.actor;
    Ok(workspaces::members(change.db(), actor)
        .await?
        .into_iter()
        .map(|member| member.person.id)
        .filter(|id| people.contains(id))
        .collect())
}

fn ids(stored: Option<PropertyValue>) -> Vec<UserId> {
    let Some(PropertyValue::Choices(choices)) = stored else { return Vec::new() };
    choices.iter().filter_map(|id| id.parse().ok()).collect()
}

fn value(people: &[UserId]) -> Option<PropertyValue> {
    (!people.is_empty()).then(|| PropertyValue::Choices(people.iter().map(ToString::to_string).collect()))
}
