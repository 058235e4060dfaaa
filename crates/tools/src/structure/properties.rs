use domain::{Conversion, Numerals, PropertyEdit, PropertyId, PropertyKind, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::{Comparison, NoteFilter, Page, PropertyTest};

use crate::{
    Access, Outcome, ToolContext, mistake, names,
    registry::Tool,
    results::{Changed, changed},
    summary::PropertyEntry,
};

/// Define a property that any note can have.
#[derive(Deserialize, JsonSchema)]
pub struct CreateProperty {
    name: String,
    #[serde(rename = "type")]
    #[schemars(with = "String", extend("enum" = PropertyKind::ALL))]
    kind: PropertyKind,
    #[serde(default)]
    options: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ChangedProperty {
    /// As it is now. Null if it has gone since.
    property: Option<PropertyEntry>,
}

impl Tool for CreateProperty {
    type Output = Changed<ChangedProperty>;
    const NAME: &str = "create_property";
    const ACCESS: Access = Access::Adds;
    const IDEMPOTENT: bool = true;
    const CORE_ARGUMENTS: &[&str] = &["name", "type", "options"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let created =
            context.store.create_property(&context.writer(false), &self.name, self.kind, &self.options).await?;
        changed_property(context, created.change, created.value).await
    }
}

/// Rename, convert or merge a property, or change its options.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateProperty {
    property: String,
    name: Option<String>,
    #[serde(default)]
    add_options: Vec<String>,
    #[serde(default)]
    rename_options: Vec<Renaming>,
    #[serde(default)]
    remove_options: Vec<String>,
    /// As in create_property.
    #[serde(rename = "type")]
    #[schemars(with = "Option<String>")]
    kind: Option<PropertyKind>,
    merge_into: Option<String>,
    is_due_date: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct Renaming {
    from: String,
    to: String,
}

#[derive(Serialize, JsonSchema)]
pub struct UpdatedProperty {
    #[serde(flatten)]
    changed: Changed<ChangedProperty>,
    /// The choices that notes lost with the removed options.
    values_removed: usize,
    /// Present when some values did not convert.
    #[serde(skip_serializing_if = "Option::is_none")]
    unconverted: Option<Unconverted>,
}

#[derive(Serialize, JsonSchema)]
struct Unconverted {
    /// The number of notes.
    count: usize,
    /// The property that still has their values.
    kept_in: String,
}

impl Tool for UpdateProperty {
    type Output = UpdatedProperty;
    const NAME: &str = "update_property";
    const ACCESS: Access = Access::Alters;
    const CORE_ARGUMENTS: &[&str] = &["property", "name", "add_options", "remove_options"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let properties = context.store.properties(&context.actor).await?;
        let property = names::property(&properties, &self.property)?;
        let Self { name, add_options, rename_options, remove_options, kind, merge_into, is_due_date: due, .. } = self;
        let is_edited = name.is_some()
            || due.is_some()
            || !(add_options.is_empty() && rename_options.is_empty() && remove_options.is_empty());
        let target = merge_into.as_ref().map(|name| names::property(&properties, name)).transpose()?;
        match (is_edited, kind.filter(|kind| *kind != property.kind), target) {
            (true, None, None) => {}
            (false, None, None) => {
                return Err(names::nothing_to_change(
                    "name, add_options, rename_options, remove_options, type or merge_into",
                ));
            }
            (false, Some(kind), None) => return convert(context, property.id, kind, None).await,
            (false, None, Some(target)) => return convert(context, property.id, target.kind, Some(target.id)).await,
            _ => return Err(mistake("`type` and `merge_into` each need a call of their own.")),
        }
        for option in rename_options.iter().map(|renaming| &renaming.from).chain(&remove_options) {
            names::option(property, option)?;
        }
        let mut cleared = 0;
        for option in &remove_options {
            cleared += count_notes(context, property.id, Comparison::Is(option.clone())).await?;
        }
        let writer = context.writer(!remove_options.is_empty());
        let rename_options = rename_options.into_iter().map(|Renaming { from, to }| (from, to)).collect();
        let edit = PropertyEdit { name, add_options, rename_options, remove_options, due, ..PropertyEdit::default() };
        let updated = context.store.update_property(&writer, property.id, edit).await?;
        let outcome = changed_property(context, updated.change, property.id).await?;
        Ok(outcome.map(|changed| UpdatedProperty { changed, values_removed: cleared, unconverted: None }))
    }
}

async fn convert(
    context: &ToolContext,
    property: PropertyId,
    kind: PropertyKind,
    merge_into: Option<PropertyId>,
) -> Result<Outcome<UpdatedProperty>> {
    let conversion = Conversion { property, kind, merge_into, numerals: Numerals::Point };
    let done = context.store.convert_property(&context.writer(true), conversion).await?;
    let unconverted =
        (done.value.left > 0).then_some(Unconverted { count: done.value.left, kept_in: done.value.kept_in });
    let outcome = changed_property(context, done.change, merge_into.unwrap_or(property)).await?;
    Ok(outcome.map(|changed| UpdatedProperty { changed, values_removed: 0, unconverted }))
}

/// Delete a property and its values.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteProperty {
    property: String,
}

#[derive(Serialize, JsonSchema)]
pub struct DeletedProperty {
    /// Its name.
    deleted: String,
    values_removed: usize,
}

impl Tool for DeleteProperty {
    type Output = Changed<DeletedProperty>;
    const NAME: &str = "delete_property";
    const ACCESS: Access = Access::Alters;
    const CORE_ARGUMENTS: &[&str] = &["property"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let properties = context.store.properties(&context.actor).await?;
        let property = names::property(&properties, &self.property)?;
        let cleared = count_notes(context, property.id, Comparison::IsSet).await?;
        let deleted = context.store.delete_property(&context.writer(true), property.id).await?;
        Ok(changed(deleted.change, DeletedProperty { deleted: property.name.clone(), values_removed: cleared }))
    }
}

async fn count_notes(context: &ToolContext, property: PropertyId, comparison: Comparison) -> Result<usize> {
    let filter =
        NoteFilter { properties: vec![PropertyTest { property, comparison, negated: false }], ..NoteFilter::default() };
    Ok(context.store.list_notes(&context.actor, &filter, Page::latest(1)).await?.total)
}

async fn changed_property(
    context: &ToolContext,
    change: i64,
    id: PropertyId,
) -> Result<Outcome<Changed<ChangedProperty>>> {
    let properties = context.store.properties(&context.actor).await?;
    let property = properties.iter().find(|property| property.id == id).map(PropertyEntry::new);
    Ok(changed(change, ChangedProperty { property }))
}
