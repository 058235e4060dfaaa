//! The values that notes have for properties.

use std::collections::{HashMap, HashSet};

use domain::{Limited, NoteId, Problem, Property, PropertyId, PropertyKind, PropertyValue, Result, limits, text};
use serde_json::{Value, json};
use sqlx::{query, query_scalar, types::Json};

use super::properties;
use crate::change::{Change, Diff, Entry};

pub(crate) const VALUES_PER_STATEMENT: usize = 5_000;

/// Adds back any option that notes still have as a value, as they may after an undo.
pub(crate) async fn keep_options_in_use(change: &mut Change<'_>, id: PropertyId) -> Result<()> {
    let Some(before) = properties::find(change, id).await?.filter(|property| property.kind.has_options()) else {
        return Ok(());
    };
    let mut after = before.clone();
    let mut known: HashSet<_> = before.options.iter().map(|option| text::name_key(option)).collect();
    let in_use = query_scalar!(
        r#"select distinct unnest(coalesce(choices, array[text])) as "choice!" from property_values where property_id = $1 order by 1"#,
        id.as_str(),
    );
    after
        .options
        .extend(in_use.fetch_all(change.db()).await?.into_iter().filter(|it| known.insert(text::name_key(it))));
    if after == before { Ok(()) } else { properties::put(change, id, Some(&before), Some(&after)).await }
}

/// Stores values that have been checked, and logs that. Each note is named once.
pub(crate) async fn put_many(
    change: &mut Change<'_>,
    property: PropertyId,
    values: Vec<(NoteId, Option<PropertyValue>)>,
) -> Result<()> {
    let replaced = query!(
        r#"delete from property_values v where property_id = $1 and note_id = any($2) returning note_id as "note: NoteId",
               stored_value(v) as "value!: Json<PropertyValue>""#,
        property.as_str(),
        &values.iter().map(|(note, _)| *note).collect::<Vec<_>>() as _,
    );
    let mut before: HashMap<_, _> =
        replaced.fetch_all(change.db()).await?.into_iter().map(|row| (row.note, row.value.0)).collect();
    let rows: Vec<_> = values.iter().filter_map(|(note, value)| Some((*note, property, value.clone()?))).collect();
    for rows in rows.chunks(VALUES_PER_STATEMENT) {
        insert_values(change, rows).await?;
    }
    for (note, value) in values {
        change.record(Entry::Value(note, property, Diff::new(before.remove(&note), value)));
    }
    Ok(())
}

/// Logs the values that go with a property that is about to be deleted.
pub(crate) fn record_loss(change: &mut Change<'_>, property: PropertyId, values: Vec<(NoteId, PropertyValue)>) {
    for (note, value) in values {
        change.record(Entry::Value(note, property, Diff::removed(value)));
    }
}

pub(crate) async fn of_note(
    change: &mut Change<'_>,
    note: NoteId,
    property: PropertyId,
) -> Result<Option<PropertyValue>> {
    Ok(of_notes(change, &[note], property).await?.pop().map(|(_, value)| value))
}

/// Every note's value for a property, in the trash or not.
pub(crate) async fn all(change: &mut Change<'_>, property: PropertyId) -> Result<Vec<(NoteId, PropertyValue)>> {
    let notes = query_scalar!(
        r#"select note_id as "id: NoteId" from property_values where property_id = $1"#,
        property.as_str()
    );
    let notes = notes.fetch_all(change.db()).await?;
    change.plan_for(notes.len()).await?;
    of_notes(change, &notes, property).await
}

pub(crate) async fn of_notes(
    change: &mut Change<'_>,
    notes: &[NoteId],
    property: PropertyId,
) -> Result<Vec<(NoteId, PropertyValue)>> {
    let rows = query!(
        r#"select note_id as "note: NoteId",
               stored_value(v) as "value!: Json<PropertyValue>"
           from property_values v where property_id = $1 and note_id = any($2)"#,
        property.as_str(),
        notes as _,
    );
    Ok(rows.fetch_all(change.db()).await?.into_iter().map(|row| (row.note, row.value.0)).collect())
}

/// The value as it is stored, with options in their defined spelling. An empty one is no value.
pub(crate) fn checked_value(property: &Property, value: PropertyValue) -> Result<Option<PropertyValue>> {
    use PropertyKind as Kind;
    use PropertyValue::*;
    let option = |name: &String| {
        let in_any_case = || property.options.iter().find(|option| text::name_key(option) == text::name_key(name));
        property.options.iter().find(|option| *option == name).or_else(in_any_case).cloned()
    };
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
        (Kind::Date, value) => value
            .day()
            .and_then(|day| domain::parse_day(&day.to_string()))
            .map(|day| PropertyValue::dated(day, value.time())),
        (Kind::Checkbox, Checked(checked)) => Some(Checked(checked)),
        _ => None,
    };
    checked.map(Some).ok_or_else(|| Problem::BadValue { property: property.name.clone(), kind: property.kind }.into())
}

/// A value's JSON form has one key, the name of the column that holds it. A time's day is in `date` too.
pub(crate) async fn insert_values(
    change: &mut Change<'_>,
    values: &[(NoteId, PropertyId, PropertyValue)],
) -> Result<()> {
    let rows = values.iter().map(|(note, property, value)| {
        let mut row = json!(value);
        (row["note_id"], row["property_id"]) = (json!(note), json!(property));
        row["date"] = json!(value.day());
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
