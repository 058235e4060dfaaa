//! Property definitions.

use domain::{Limited, Problem, Property, PropertyId, PropertyKind, Result, TAG_COLORS, limits, text};
use sqlx::query;

use crate::{
    change::{Change, Entry, PropertyField},
    read::all_properties,
};

pub(crate) async fn find(change: &mut Change<'_>, id: PropertyId) -> Result<Option<Property>> {
    let actor = change.actor;
    Ok(all_properties(change.db(), actor).await?.into_iter().find(|property| property.id == id))
}

pub(crate) async fn create(
    change: &mut Change<'_>,
    name: &str,
    kind: PropertyKind,
    options: &[String],
) -> Result<Property> {
    let (id, name) = (PropertyId::random(), text::checked_name(name)?);
    let property = Property::new(id, name, kind, checked_options(kind, options)?);
    put(change, id, None, Some(&property)).await?;
    Ok(property)
}

/// Creates, changes or deletes a definition, and logs that.
pub(crate) async fn put(
    change: &mut Change<'_>,
    id: PropertyId,
    before: Option<&Property>,
    after: Option<&Property>,
) -> Result<()> {
    if let Some(Property { name, kind, options, colors, due, .. }) = after {
        if colors.iter().any(|(_, color)| !TAG_COLORS.contains(&color.as_str())) {
            return Err(Problem::Argument(format!("An option's colour is one of {}.", TAG_COLORS.join(", "))).into());
        }
        let (actor, key) = (change.actor, text::name_key(name));
        let others: Vec<_> =
            all_properties(change.db(), actor).await?.into_iter().filter(|other| other.id != id).collect();
        Limited::Items.check(others.len() + 1, limits::PROPERTIES)?;
        if others.iter().any(|other| text::name_key(&other.name) == key) {
            return Err(Problem::NameTaken(name.clone()).into());
        }
        query!(
            "insert into properties (id, workspace_id, name, name_key, kind, options, colors, due)
             values ($1, $2, $3, $4, $5, $6, $7, $8)
             on conflict (id) do update set name = $3, name_key = $4, kind = $5, options = $6, colors = $7, due = $8",
            id.as_str(),
            change.workspace(),
            name,
            key,
            *kind as PropertyKind,
            options,
            serde_json::json!(colors),
            *due,
        )
        .execute(change.db())
        .await?;
    } else {
        query!("delete from properties where id = $1", id.as_str()).execute(change.db()).await?;
    }
    PropertyField::between(before, after).into_iter().for_each(|field| change.record(Entry::Property(id, field)));
    Ok(())
}

/// Options that differ only in case are one, so renaming an option to another merges them.
pub fn checked_options(kind: PropertyKind, options: &[String]) -> Result<Vec<String>> {
    if !kind.has_options() && !options.is_empty() {
        return Err(Problem::Argument("Only select and multi-select properties have options.".to_owned()).into());
    }
    Limited::Items.check(options.len(), limits::PROPERTIES)?;
    let mut checked: Vec<String> = Vec::new();
    for option in options {
        let option = text::checked_name(option)?;
        if !checked.iter().any(|other| text::name_key(other) == text::name_key(&option)) {
            checked.push(option);
        }
    }
    Ok(checked)
}
