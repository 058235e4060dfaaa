//! Checks a property value of any kind, and stores it.

use domain::{Error, NoteId, PropertyId, PropertyKind, PropertyValue, Result};

use super::{assignees, properties, property_values};
use crate::change::Change;

pub(crate) async fn set_value(
    change: &mut Change<'_>,
    note: NoteId,
    property: PropertyId,
    value: Option<PropertyValue>,
) -> Result<()> {
    let property = properties::find(change, property).await?.ok_or(Error::NotFound)?;
    if let (PropertyKind::Person, Some(PropertyValue::People(people))) = (property.kind, &value) {
        return assignees::set(change, note, &property, people.iter().map(|person| person.id).collect()).await;
    }
    let value = value.map(|value| property_values::checked_value(&property, value)).transpose()?.flatten();
    property_values::put(change, note, property.id, value).await
}
