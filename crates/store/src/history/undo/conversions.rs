//! A change of a property's type is undone whole or not at all. Half of it would leave values of the wrong type.

use std::collections::HashMap;

use domain::Result;

use crate::{
    change::{Change, Entry, PropertyField, StoredEntry},
    rows::{properties, property_values},
};

/// Whether each property whose type these entries changed has no values but those that they gave it. The last entry is first.
pub async fn can_be_undone(change: &mut Change<'_>, entries: &[(&Entry, &StoredEntry)]) -> Result<bool> {
    for (entry, _) in entries {
        let Entry::Property(id, PropertyField::Kind(kind)) = entry else { continue };
        let given = entries.iter().rev().filter_map(|(entry, _)| match entry {
            Entry::Value(note, property, value) if property == id => Some((*note, value.after.as_ref())),
            _ => None,
        });
        let (given, now): (HashMap<_, _>, _) = (given.collect(), property_values::all(change, *id).await?);
        if properties::find(change, *id).await?.is_none_or(|property| property.kind != kind.after)
            || now.iter().any(|(note, value)| given.get(note) != Some(&Some(value)))
        {
            return Ok(false);
        }
    }
    Ok(true)
}
