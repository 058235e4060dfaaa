//! Checks property values of any kind, and stores them.

use domain::{Error, NoteId, PropertyId, PropertyKind, PropertyValue, Result};

use super::{assignees, properties, property_values, relations};
use crate::change::Change;

pub(crate) async fn set_value(
    change: &mut Change<'_>,
    note: NoteId,
    property: PropertyId,
    value: Option<PropertyValue>,
) -> Result<()> {
    set_values(change, property, vec![(note, value)]).await
}

/// For several notes, each named once. People and notes may be given as choices of their ids.
pub(crate) async fn set_values(
    change: &mut Change<'_>,
    property: PropertyId,
    values: Vec<(NoteId, Option<PropertyValue>)>,
) -> Result<()> {
    let property = properties::find(change, property).await?.ok_or(Error::NotFound)?;
    let mut checked = Vec::new();
    for (note, value) in values {
        let value = match (property.kind, value) {
            (PropertyKind::Person, Some(PropertyValue::People(people))) => {
                Some(PropertyValue::Choices(people.iter().map(|person| person.id.to_string()).collect()))
            }
            (PropertyKind::Person, ids @ Some(PropertyValue::Choices(_))) => ids,
            (PropertyKind::Relation, None) => relations::checked(change, (note, property.id), Vec::new()).await?,
            (PropertyKind::Relation, Some(PropertyValue::Choices(ids))) => {
                relations::checked(change, (note, property.id), ids).await?
            }
            (_, value) => value.map(|value| property_values::checked_value(&property, value)).transpose()?.flatten(),
        };
        checked.push((note, value));
    }
    match property.kind {
        PropertyKind::Person => assignees::set_many(change, &property, checked).await,
        _ => property_values::put_many(change, property.id, checked).await,
    }
}
