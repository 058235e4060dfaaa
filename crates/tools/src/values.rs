//! Property values, from the text that a model writes.

use domain::{Error, Member, Property, PropertyId, PropertyKind, PropertyValue, Result, text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::{ToolContext, mistake, names, people, timing};

#[derive(Deserialize, JsonSchema)]
pub struct NamedText {
    name: String,
    /// A date is YYYY-MM-DD, today, tomorrow, a weekday or in_N_days; THH:MM adds a time. Separate options, people or notes with commas.
    value: String,
}

pub async fn parse_all(
    context: &ToolContext,
    (properties, members): (&[Property], &[Member]),
    values: &[NamedText],
) -> Result<Vec<(PropertyId, PropertyValue)>> {
    let mut parsed = Vec::new();
    for NamedText { name, value } in values {
        let property = names::property(properties, name)?;
        parsed.push((property.id, parse(context, property, members, value.trim()).await?));
    }
    match (1..parsed.len()).find(|at| parsed[..*at].iter().any(|(earlier, _)| *earlier == parsed[*at].0)) {
        Some(again) => {
            Err(mistake(format!("{} is given twice. Put all its options in one `value`.", json!(values[again].name))))
        }
        None => Ok(parsed),
    }
}

async fn parse(context: &ToolContext, property: &Property, members: &[Member], value: &str) -> Result<PropertyValue> {
    let name = json!(property.name);
    let option = |value: &str| names::option(property, value).cloned();
    let parsed = match property.kind {
        PropertyKind::Text | PropertyKind::Url => Some(PropertyValue::Text(value.to_owned())),
        PropertyKind::Number => value.parse().ok().filter(|number: &f64| number.is_finite()).map(PropertyValue::Number),
        PropertyKind::Checkbox => match value.to_lowercase().as_str() {
            "true" | "yes" | "1" => Some(PropertyValue::Checked(true)),
            "false" | "no" | "0" => Some(PropertyValue::Checked(false)),
            _ => None,
        },
        PropertyKind::Date => timing::date(context, value),
        PropertyKind::Select => Some(PropertyValue::Text(option(value)?)),
        PropertyKind::MultiSelect => several(value, option)?.map(PropertyValue::Choices),
        PropertyKind::Relation => {
            let is_one = names::note(context, value).await.is_ok();
            let titles = several(value, |name| {
                if name == value && !is_one && name.contains(',') { Err(Error::NotFound) } else { Ok(name.to_owned()) }
            })?;
            let notes = names::notes(context, &titles.unwrap_or_default()).await?;
            Some(PropertyValue::Choices(notes.iter().map(|note| note.id.to_string()).collect()))
        }
        PropertyKind::Person => {
            several(value, |name| people::find(&context.actor, members, name).cloned())?.map(PropertyValue::People)
        }
    };
    let takes = match property.kind {
        PropertyKind::Date => "a date as YYYY-MM-DD, today, tomorrow, a weekday or in_N_days, with THH:MM for a time",
        other => other.describe(),
    };
    parsed.ok_or_else(|| mistake(format!("{name} takes {takes}, not {}.", json!(text::shorten(value, 80)))))
}

/// From a JSON list, from one name, or from names between commas. `None` if there is no name.
fn several<T>(value: &str, find: impl Fn(&str) -> Result<T>) -> Result<Option<Vec<T>>> {
    let names = match serde_json::from_str::<Vec<String>>(value) {
        Ok(listed) => listed,
        Err(_) if find(value).is_ok() => vec![value.to_owned()],
        Err(_) => value.split(',').filter(|name| !name.trim().is_empty()).map(str::to_owned).collect(),
    };
    let found = names.iter().map(|name| find(name)).collect::<Result<Vec<_>>>()?;
    Ok(Some(found).filter(|found| !found.is_empty()))
}
