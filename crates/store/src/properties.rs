//! Property definitions.

use domain::{
    Condition, Error, Limited, Problem, Property, PropertyEdit, PropertyId, PropertyKind, PropertyValue, Result,
    SortKey, limits, text,
};
use sqlx::{PgExecutor, query, query_as};

use crate::{
    Actor, Store, Written,
    change::{Change, Subject, begin},
    property_values, views,
};

impl Store {
    pub async fn properties(&self, actor: &Actor) -> Result<Vec<Property>> {
        all(&self.pool, actor).await
    }

    pub async fn create_property(
        &self,
        actor: &Actor,
        name: &str,
        kind: PropertyKind,
        options: &[String],
    ) -> Result<Written<PropertyId>> {
        let mut change = begin!(self, actor, "create_property");
        let property = create(&mut change, name, kind, options).await?;
        change.commit(property.id).await
    }

    /// Notes lose the options that are removed.
    pub async fn update_property(&self, actor: &Actor, id: PropertyId, edit: PropertyEdit) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "update_property");
        let before = find(&mut change, id).await?.ok_or(Error::NotFound)?;
        let same = |a: &str, b: &str| text::name_key(a) == text::name_key(b);
        let renamed = |option: &String| {
            let new = edit.rename_options.iter().find(|(old, _)| same(old, option)).map_or(option, |(_, new)| new);
            Some(new.clone()).filter(|_| !edit.remove_options.iter().any(|removed| same(removed, option)))
        };
        let options: Vec<_> = before.options.iter().filter_map(renamed).chain(edit.add_options.clone()).collect();
        let name = text::checked_name(edit.name.as_ref().unwrap_or(&before.name))?;
        let after = Property { name, options: checked_options(before.kind, &options)?, ..before.clone() };
        put(&mut change, id, Some(&before), Some(&after)).await?;

        if !after.options.starts_with(&before.options) {
            for (note, value) in property_values::all(&mut change, id).await? {
                let new = match &value {
                    PropertyValue::Choices(choices) => {
                        PropertyValue::Choices(choices.iter().filter_map(renamed).collect())
                    }
                    other => PropertyValue::Text(renamed(&other.to_string()).unwrap_or_default()),
                };
                let new = property_values::checked_value(&after, new)?;
                if new != Some(value) {
                    property_values::put(&mut change, note, id, new).await?;
                }
            }
        }
        views::follow_rename(&mut change, |view| {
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
        change.commit(()).await
    }

    /// With every note's value for it.
    pub async fn delete_property(&self, actor: &Actor, id: PropertyId) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "delete_property");
        let before = find(&mut change, id).await?.ok_or(Error::NotFound)?;
        let values = property_values::all(&mut change, id).await?;
        property_values::record_loss(&mut change, id, values);
        put(&mut change, id, Some(&before), None).await?;
        change.commit(()).await
    }
}

pub(crate) async fn find(change: &mut Change<'_>, id: PropertyId) -> Result<Option<Property>> {
    let actor = change.actor;
    Ok(all(change.db(), actor).await?.into_iter().find(|property| property.id == id))
}

pub(crate) async fn all(db: impl PgExecutor<'_>, actor: &Actor) -> Result<Vec<Property>> {
    let properties = query_as!(
        Property,
        r#"select id as "id: PropertyId", name, kind as "kind: PropertyKind", options from properties
           where workspace_id = $1 and exists (select from members where workspace_id = $1 and user_id = $2)
           order by name_key"#,
        actor.workspace.as_str(),
        actor.user.as_str(),
    );
    Ok(properties.fetch_all(db).await?)
}

pub(crate) async fn create(
    change: &mut Change<'_>,
    name: &str,
    kind: PropertyKind,
    options: &[String],
) -> Result<Property> {
    let (id, name) = (PropertyId::random(), text::checked_name(name)?);
    let property = Property { id, name, kind, options: checked_options(kind, options)? };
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
    if let Some(Property { name, kind, options, .. }) = after {
        let (actor, key) = (change.actor, text::name_key(name));
        let others: Vec<_> = all(change.db(), actor).await?.into_iter().filter(|other| other.id != id).collect();
        Limited::Items.check(others.len() + 1, limits::PROPERTIES)?;
        if others.iter().any(|other| text::name_key(&other.name) == key) {
            return Err(Problem::NameTaken(name.clone()).into());
        }
        query!(
            "insert into properties (id, workspace_id, name, name_key, kind, options) values ($1, $2, $3, $4, $5, $6)
             on conflict (id) do update set name = $3, name_key = $4, options = $6",
            id.as_str(),
            change.workspace(),
            name,
            key,
            *kind as PropertyKind,
            options,
        )
        .execute(change.db())
        .await?;
    } else {
        query!("delete from properties where id = $1", id.as_str()).execute(change.db()).await?;
    }
    change.record_row(Subject::Property(id), before, after);
    Ok(())
}

/// An undo can leave notes with a choice that is no longer an option. It becomes one again.
pub(crate) async fn keep_options_in_use(change: &mut Change<'_>, id: PropertyId) -> Result<()> {
    let Some(before) = find(change, id).await?.filter(|property| property.kind.has_options()) else { return Ok(()) };
    let mut after = before.clone();
    for (_, value) in property_values::all(change, id).await? {
        let choices = if let PropertyValue::Choices(choices) = value { choices } else { vec![value.to_string()] };
        for choice in choices {
            if !after.options.iter().any(|option| text::name_key(option) == text::name_key(&choice)) {
                after.options.push(choice);
            }
        }
    }
    if after == before { Ok(()) } else { put(change, id, Some(&before), Some(&after)).await }
}

/// Options that differ only in case are one, so renaming an option to another merges them.
fn checked_options(kind: PropertyKind, options: &[String]) -> Result<Vec<String>> {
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
