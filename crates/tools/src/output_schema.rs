//! The schemas of results, in plain JSON Schema: no references and no formats.

use domain::text;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Value, json};

use crate::results::{Changed, Repeated};

const KEYWORDS: [&str; 8] =
    ["type", "description", "properties", "additionalProperties", "required", "items", "enum", "anyOf"];

/// A result that has a `change_id` may also be the short answer to a repeated request.
pub fn of<T: JsonSchema>() -> Value {
    let mut schema = generate::<T>();
    if schema["properties"].get("change_id").is_some() {
        let repeated = generate::<Changed<Repeated>>();
        let required = schema.as_object_mut().and_then(|root| root.shift_remove("required")).unwrap_or(json!([]));
        schema["properties"]["repeated"] = repeated["properties"]["repeated"].clone();
        schema["anyOf"] = json!([{ "required": required }, { "required": repeated["required"] }]);
    }
    schema
}

fn generate<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().for_serialize().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    simplify(&mut schema);
    schema
}

fn simplify(schema: &mut Value) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|key, _| KEYWORDS.contains(&key.as_str()));
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    for (key, value) in schema {
        match (key.as_str(), value) {
            ("description", Value::String(description)) => *description = text::one_line(description),
            ("properties", Value::Object(fields)) => {
                for (name, field) in fields {
                    simplify(field);
                    if !required.iter().any(|other| other.as_str() == Some(name.as_str())) {
                        forbid_null(field);
                    }
                }
            }
            ("anyOf", Value::Array(choices)) => choices.iter_mut().for_each(simplify),
            ("items" | "additionalProperties", inner) => simplify(inner),
            _ => {}
        }
    }
}

/// An optional field is left out when it has no value.
fn forbid_null(field: &mut Value) {
    if let Some(kind) = field["type"].as_array().and_then(|kinds| kinds.iter().find(|kind| *kind != "null")).cloned() {
        field["type"] = kind;
    }
}
