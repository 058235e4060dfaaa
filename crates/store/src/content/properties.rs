//! Defining properties, and setting a note's values.

use domain::{
    Condition, Error, NoteId, Property, PropertyEdit, PropertyId, PropertyKind, PropertyValue, Result, SortKey, text,
};

use crate::{
    change::Change,
    rows::{properties, property_values, set_value::set_value, views},
};

impl Change<'_> {
    pub async fn create_property(&mut self, name: &str, kind: PropertyKind, options: &[String]) -> Result<PropertyId> {
        let property = properties::create(self, name, kind, options).await?;
        Ok(property.id)
    }

    /// Notes lose the options that are removed.
    pub async fn update_property(&mut self, id: PropertyId, edit: PropertyEdit) -> Result<()> {
        let before = properties::find(self, id).await?.ok_or(Error::NotFound)?;
        let same = |a: &str, b: &str| text::name_key(a) == text::name_key(b);
        let renamed = |option: &String| {
            let new = edit.rename_options.iter().find(|(old, _)| same(old, option)).map_or(option, |(_, new)| new);
            Some(new.clone()).filter(|_| !edit.remove_options.iter().any(|removed| same(removed, option)))
        };
        let options: Vec<_> = before.options.iter().filter_map(renamed).chain(edit.add_options.clone()).collect();
        let name = text::checked_name(edit.name.as_ref().unwrap_or(&before.name))?;
        let after = Property { name, options: properties::checked_options(before.kind, &options)?, ..before.clone() };
        properties::put(self, id, Some(&before), Some(&after)).await?;

        if !after.options.starts_with(&before.options) {
            for (note, value) in property_values::all(self, id).await? {
                let new = match &value {
                    PropertyValue::Choices(choices) => {
                        PropertyValue::Choices(choices.iter().filter_map(renamed).collect())
                    }
                    other => PropertyValue::Text(renamed(&other.to_string()).unwrap_or_default()),
                };
                let new = property_values::checked_value(&after, new)?;
                if new != Some(value) {
                    property_values::put(self, note, id, new).await?;
                }
            }
        }
        views::follow_rename(self, |view| {
            if let SortKey::Property(name) = &mut view.order.by {
                views::rename(name, &before.name, &after.name);
            }
            for condition in &mut view.filters.conditions {
                if let Condition::Property { name, value, .. } = condition
                    && same(name, &before.name)
                {
                    name.clone_from(&after.name);
                    if let Some(new) = renamed(value) {
                        *value = new;
                    }
                }
            }
        })
        .await?;
        Ok(())
    }

    /// Deletes a property, and every note's value for it.
    pub async fn delete_property(&mut self, id: PropertyId) -> Result<()> {
        let before = properties::find(self, id).await?.ok_or(Error::NotFound)?;
        let values = property_values::all(self, id).await?;
        property_values::record_loss(self, id, values);
        properties::put(self, id, Some(&before), None).await?;
        Ok(())
    }
    /// `None` clears the value.
    pub async fn set_property(
        &mut self,
        note: NoteId,
        property: PropertyId,
        value: Option<PropertyValue>,
    ) -> Result<()> {
        self.live_note(note).await?;
        set_value(self, note, property, value).await?;
        self.touch(note).await?;
        Ok(())
    }
}
