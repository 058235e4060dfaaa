//! Defining properties, and setting a note's values.

use domain::{
    Error, Limited, NoteId, Property, PropertyEdit, PropertyId, PropertyKind, PropertyValue, Result, limits, text,
};

use crate::{
    change::Change,
    read::all_properties,
    rows::{properties, property_values, set_value::set_value, views},
};

impl Change<'_> {
    pub async fn create_property(&mut self, name: &str, kind: PropertyKind, options: &[String]) -> Result<PropertyId> {
        let property = properties::create(self, name, kind, options).await?;
        Ok(property.id)
    }

    /// The same, under an id that a browser has chosen.
    pub async fn create_property_as(&mut self, wanted: &Property) -> Result<PropertyId> {
        let Property { id, name, kind, options, colors, due } = wanted;
        if sqlx::query!("select from properties where id = $1", id.as_str()).fetch_optional(self.db()).await?.is_some()
        {
            return Err(Error::Conflict);
        }
        let options = properties::checked_options(*kind, options)?;
        let colors =
            options.iter().filter_map(|option| colors.iter().find(|(name, _)| name == option)).cloned().collect();
        let property = Property { colors, due: *due, ..Property::new(*id, text::checked_name(name)?, *kind, options) };
        properties::put(self, *id, None, Some(&property)).await.map(|()| *id)
    }

    /// Notes lose the options that are removed.
    pub async fn update_property(&mut self, id: PropertyId, edit: PropertyEdit) -> Result<()> {
        let before = properties::find(self, id).await?.ok_or(Error::NotFound)?;
        let same = views::same_name;
        for options in [edit.add_options.len(), edit.rename_options.len(), edit.order.len(), edit.colors.len()] {
            Limited::Items.check(options, limits::PROPERTIES)?;
        }
        let (renamed, after) = (|option: &String| edit.renamed(option, same), before.edited(&edit, same));
        let (name, options) =
            (text::checked_name(&after.name)?, properties::checked_options(after.kind, &after.options)?);
        let after = Property { name, options, ..after };
        properties::put(self, id, Some(&before), Some(&after)).await?;

        if !after.options.starts_with(&before.options) {
            let mut changed = Vec::new();
            for (note, value) in property_values::all(self, id).await? {
                let new = match &value {
                    PropertyValue::Choices(choices) => {
                        PropertyValue::Choices(choices.iter().filter_map(renamed).collect())
                    }
                    other => PropertyValue::Text(renamed(&other.to_string()).unwrap_or_default()),
                };
                let new = property_values::checked_value(&after, new)?;
                if new != Some(value) {
                    changed.push((note, new));
                }
            }
            property_values::put_many(self, id, changed).await?;
        }
        views::follow_rename(self, |view| view.rename_property(&before.name, &after.name, &edit.rename_options, same))
            .await
    }

    /// Deletes a property, and every note's value for it.
    pub async fn delete_property(&mut self, id: PropertyId) -> Result<()> {
        let before = properties::find(self, id).await?.ok_or(Error::NotFound)?;
        let values = property_values::all(self, id).await?;
        property_values::record_loss(self, id, values);
        properties::put(self, id, Some(&before), None).await?;
        Ok(())
    }

    /// Adds a member, a note or an option to a note's value, or takes it out. Unlike setting the whole value, this keeps what
    /// somebody else has added meanwhile.
    pub async fn set_choice(&mut self, note: NoteId, property: PropertyId, choice: &str, chosen: bool) -> Result<()> {
        self.live_note(note).await?;
        let property = properties::find(self, property).await?.ok_or(Error::NotFound)?;
        let mut choices = match property_values::of_note(self, note, property.id).await? {
            Some(PropertyValue::Choices(choices)) => choices,
            _ => Vec::new(),
        };
        choices.retain(|other| text::name_key(other) != text::name_key(choice));
        choices.extend(chosen.then(|| choice.to_owned()));
        set_value(self, note, property.id, Some(PropertyValue::Choices(choices))).await?;
        self.touch(&[note]).await
    }

    /// Gives several notes one value. `wanted` is made if the workspace has no property of its id or name.
    pub async fn set_field(&mut self, ids: &[NoteId], wanted: &Property, value: Option<PropertyValue>) -> Result<()> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        let (actor, key) = (self.actor, text::name_key(&wanted.name));
        let all = all_properties(self.db(), actor).await?;
        let known = all.iter().find(|it| it.id == wanted.id).or(all.iter().find(|it| text::name_key(&it.name) == key));
        let id = match known {
            Some(known) => known.id,
            None => self.create_property_as(wanted).await?,
        };
        for &note in ids {
            self.live_note(note).await?;
            set_value(self, note, id, value.clone()).await?;
        }
        self.touch(ids).await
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
        self.touch(&[note]).await?;
        Ok(())
    }
}
