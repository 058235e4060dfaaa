//! Property definitions, and the values that notes have for them.

use domain::{
    Error, Limited, NoteId, Problem, Property, PropertyId, PropertyKind, PropertyValue, Result, limits, text,
};
use serde_json::{Value, json};
use sqlx::{PgExecutor, query, query_as, query_scalar};

use crate::{
    Actor, Store, Written,
    change::{Change, Subject, begin},
    on_constraint,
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

    /// `None` clears the value.
    pub async fn set_property(
        &self,
        actor: &Actor,
        note: NoteId,
        property: PropertyId,
        value: Option<PropertyValue>,
    ) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "set_property");
        change.live_note(note).await?;
        let property =
            all(change.db(), actor).await?.into_iter().find(|other| other.id == property).ok_or(Error::NotFound)?;
        let value = value.map(|value| checked_value(&property, value)).transpose()?.flatten();
        let before = query_scalar!(
            r#"delete from property_values v where note_id = $1 and property_id = $2
               returning jsonb_strip_nulls(to_jsonb(v)) - '{note_id,property_id,folded}'::text[] as "value!""#,
            note.as_str(),
            property.id.as_str(),
        )
        .fetch_optional(change.db())
        .await?;
        if let Some(value) = &value {
            insert_values(&mut change, &[(note, property.id, value.clone())]).await?;
        }
        change.touch(note).await?;
        change.record(Subject::Note(note), &field(property.id), json!(before), json!(value));
        change.commit(()).await
    }
}

/// How the log names a note's value for a property.
pub(crate) fn field(property: PropertyId) -> String {
    format!("property:{property}")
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
    let actor = change.actor;
    Limited::Items.check(all(change.db(), actor).await?.len() + 1, limits::PROPERTIES)?;
    let property = Property {
        id: PropertyId::random(),
        name: text::checked_name(name)?,
        kind,
        options: checked_options(options)?,
    };
    query!(
        "insert into properties (id, workspace_id, name, name_key, kind, options) values ($1, $2, $3, $4, $5, $6)",
        property.id.as_str(),
        change.workspace(),
        property.name,
        text::name_key(&property.name),
        kind as PropertyKind,
        &property.options,
    )
    .execute(change.db())
    .await
    .map_err(on_constraint("property_name_is_unique", Problem::NameTaken(property.name.clone())))?;
    change.record(Subject::Property(property.id), "definition", Value::Null, json!(property));
    Ok(property)
}

fn checked_options(options: &[String]) -> Result<Vec<String>> {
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

/// The value as it is stored, with options in their defined spelling. An empty one is no value.
pub(crate) fn checked_value(property: &Property, value: PropertyValue) -> Result<Option<PropertyValue>> {
    use {PropertyKind as Kind, PropertyValue::*};
    let option =
        |name: &String| property.options.iter().find(|option| text::name_key(option) == text::name_key(name)).cloned();
    let is_web_address = |text: &str| {
        ["http://", "https://"].iter().any(|scheme| text.to_lowercase().starts_with(scheme)) && !text.contains(' ')
    };
    if let Text(text) = &value {
        Limited::Text.check(text.chars().count(), limits::PROPERTY_TEXT)?;
    }
    let checked = match (property.kind, value) {
        (_, Text(text)) if text.trim().is_empty() => return Ok(None),
        (_, Choices(choices)) if choices.is_empty() => return Ok(None),
        (Kind::Text, Text(text)) => Some(Text(text::storable(text.trim()))),
        (Kind::Url, Text(text)) => Some(text::one_line(&text)).filter(|url| is_web_address(url)).map(Text),
        (Kind::Select, Text(text)) => option(&text).map(Text),
        (Kind::MultiSelect, Choices(choices)) => {
            let chosen: Option<Vec<_>> = choices.iter().map(option).collect();
            chosen.map(|chosen| {
                Choices(property.options.iter().filter(|option| chosen.contains(option)).cloned().collect())
            })
        }
        (Kind::Number, Number(number)) if number.is_finite() => Some(Number(number)),
        (Kind::Date, Date(date)) => domain::parse_day(&date.to_string()).map(Date),
        (Kind::Checkbox, Checked(checked)) => Some(Checked(checked)),
        _ => None,
    };
    checked.map(Some).ok_or_else(|| Problem::BadValue { property: property.name.clone(), kind: property.kind }.into())
}

/// A value's JSON form has one key, the name of the column that holds it.
pub(crate) async fn insert_values(
    change: &mut Change<'_>,
    values: &[(NoteId, PropertyId, PropertyValue)],
) -> Result<()> {
    let rows = values.iter().map(|(note, property, value)| {
        let mut row = json!(value);
        (row["note_id"], row["property_id"]) = (json!(note), json!(property));
        row["folded"] = match value {
            PropertyValue::Text(text) => json!([text::fold(text)]),
            PropertyValue::Choices(choices) => choices.iter().map(|choice| text::fold(choice)).collect(),
            _ => Value::Null,
        };
        row
    });
    query!(
        "insert into property_values select * from jsonb_populate_recordset(null::property_values, $1)",
        rows.collect::<Value>()
    )
    .execute(change.db())
    .await?;
    Ok(())
}
