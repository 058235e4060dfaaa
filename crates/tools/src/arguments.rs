//! Tool schemas in the plain form that every provider accepts, and sloppy arguments made to fit them.

use domain::{Limited, Result, limits, text};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Map, Value, json};

use crate::{mistake, names, selection};

/// For the arguments that many tools share. A client may load one tool alone, so each must say it.
const COMMON_DESCRIPTIONS: [(&str, &str); 7] = [
    ("id", "The note's id or exact title."),
    ("note", "Its id or exact title."),
    ("ids", "Ids or exact titles."),
    ("where", "In place of ids: list_notes' filters, sort and limit. Changes every match, up to 1000."),
    ("board", "\"workspace\", or the id or title of the note that owns it."),
    ("cursor", "An earlier next_cursor."),
    ("workspace", "Leave out, unless told to name one."),
];

/// A tool's description and the schema of its arguments.
pub fn schema<T: JsonSchema>() -> (String, Value) {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    let description = schema.as_object_mut().and_then(|root| root.shift_remove("description")).unwrap_or_default();
    simplify(&mut schema);
    schema["properties"]["workspace"] = json!({ "type": "string" });
    for (name, description) in COMMON_DESCRIPTIONS {
        if let Some(field) = schema["properties"].get_mut(name).and_then(Value::as_object_mut) {
            field.entry("description").or_insert(description.into());
        }
    }
    (description.as_str().unwrap_or_default().to_owned(), schema)
}

fn simplify(schema: &mut Value) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|key, _| ["type", "description", "properties", "required", "items", "enum"].contains(&key.as_str()));
    for (key, value) in schema {
        match (key.as_str(), &mut *value) {
            ("type", Value::Array(types)) => {
                *value = types.iter().find(|kind| *kind != "null").cloned().unwrap_or_default()
            }
            ("enum", Value::Array(choices)) => choices.retain(|choice| !choice.is_null()),
            ("description", Value::String(description)) => *description = text::one_line(description),
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(simplify),
            ("items", items) => simplify(items),
            _ => {}
        }
    }
}

/// Accepts `null` or `""` for an absent argument, `"5"` for 5, one value for a list, and JSON sent as a string.
pub fn tidy(value: Value, schema: &Value, name: &str) -> Result<Value> {
    let kind = schema["type"].as_str().unwrap_or_default();
    let value = match value {
        Value::String(text) if kind != "string" => match serde_json::from_str(&text.trim().to_lowercase()) {
            Ok(Value::Bool(flag)) if kind == "boolean" => Value::Bool(flag),
            _ => serde_json::from_str(&text).ok().filter(|parsed| fits(parsed, kind)).unwrap_or(Value::String(text)),
        },
        other => other,
    };
    match (kind, value) {
        ("object", Value::Null) => tidy_object(Map::new(), schema, name),
        ("object", Value::Object(fields)) => tidy_object(fields, schema, name),
        ("array", Value::Array(items)) => {
            Limited::Items.check(items.len(), limits::SELECTION)?;
            if schema["items"]["type"] == "string" && items.iter().any(Value::is_object) {
                return Err(mistake(format!("`{name}` must be a list of strings, such as [\"A\", \"B\"].")));
            }
            items.into_iter().filter(|item| !is_absent(item)).map(|item| tidy(item, &schema["items"], name)).collect()
        }
        // Titles often have commas in them. Other names hardly ever do, and can come in a real list.
        ("array", Value::String(names)) if name != "ids" && schema["items"]["type"] != "object" => {
            tidy(names.split(',').map(str::trim).collect(), schema, name)
        }
        // Values by name, as results have them.
        ("array", Value::Object(values))
            if schema["items"]["required"] == json!(["name", "value"]) && !values.contains_key("name") =>
        {
            tidy(
                values.into_iter().map(|(name, value)| json!({ "name": name, "value": value })).collect(),
                schema,
                name,
            )
        }
        ("array", one) => Ok(json!([tidy(one, &schema["items"], name)?])),
        ("string", Value::String(text)) => match schema["enum"].as_array() {
            Some(choices) => {
                let choices = choices.iter().filter_map(Value::as_str);
                let found = choices.clone().find(|choice| choice.eq_ignore_ascii_case(text.trim()));
                found.map(Value::from).ok_or_else(|| names::unknown(name, &text, choices))
            }
            None => Ok(text.into()),
        },
        // The choices of a multi-select.
        ("string", list @ Value::Array(_)) if name == "value" => Ok(list.to_string().into()),
        ("string", scalar @ (Value::Number(_) | Value::Bool(_))) => tidy(scalar.to_string().into(), schema, name),
        ("integer", Value::Number(number)) if number.as_f64().is_some_and(|n| n >= 0.0 && n.fract() == 0.0) => {
            Ok(json!(number.as_f64().unwrap_or_default() as u32))
        }
        ("boolean", flag @ Value::Bool(_)) => Ok(flag),
        (_, other) => {
            let wanted = if kind == "integer" { "whole number, 0 or more" } else { kind };
            Err(mistake(format!("`{name}` must be of type {wanted}, not {}.", text::shorten(&other.to_string(), 60))))
        }
    }
}

fn tidy_object(fields: Map<String, Value>, schema: &Value, name: &str) -> Result<Value> {
    let mut tidied = Map::new();
    for (key, value) in fields {
        let Some(field) = schema["properties"].get(&key) else {
            let known = schema["properties"].as_object().into_iter().flat_map(Map::keys).map(String::as_str);
            return Err(names::unknown(&format!("argument of {name}"), &key, known));
        };
        // The catalogue refers to list_notes for these, and saves three copies of their schema.
        let field = if key == "where" { selection::schema() } else { field };
        // Text may be replaced by nothing, or by a blank line.
        if !(is_absent(&value) || (key == "value" && value == json!([]))) || (key == "text" && value.is_string()) {
            tidied.insert(key.clone(), tidy(value, field, &key)?);
        }
    }
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    match required.find(|key| !tidied.contains_key(*key)) {
        Some("value") if name == "set_properties" => {
            Err(mistake("A `value` cannot be empty. Use `clear_properties` to remove one."))
        }
        Some(missing) => Err(mistake(format!("`{name}` needs `{missing}`."))),
        None => Ok(tidied.into()),
    }
}

fn fits(value: &Value, kind: &str) -> bool {
    match kind {
        "array" => value.is_array() || value.is_object(),
        "object" => value.is_object(),
        _ => value.is_number(),
    }
}

fn is_absent(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}
