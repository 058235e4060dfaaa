//! The schema of one guided step: any tool with its essential arguments, or a reply. Closed sets are enums, so the
//! model cannot misspell a tag or invent a column.

use domain::{NAMED_PERIODS, Result};
use serde_json::{Map, Value, json};
use tools::{ToolContext, ToolSpec};

use super::REPLY;

/// A larger set is left as free text: it would slow the server's sampling down.
const LARGEST_ENUM: usize = 200;

struct Names {
    boards: Vec<String>,
    columns: Vec<String>,
    tags: Vec<String>,
    properties: Vec<String>,
    periods: Vec<String>,
}

pub async fn schema(context: &ToolContext) -> Result<Value> {
    let ToolContext { store, actor, .. } = context;
    let boards = store.boards(actor).await?;
    let owners = boards.iter().filter_map(|board| Some([board.link.title.clone(), board.link.id.note()?.to_string()]));
    let spans = ["last_7_days", "last_30_days", "next_7_days", "next_30_days"];
    let names = Names {
        boards: ["workspace".to_owned()].into_iter().chain(owners.flatten()).collect(),
        columns: boards.iter().flat_map(|board| &board.columns).map(|column| column.name.clone()).collect(),
        tags: store.tags(actor).await?.into_iter().map(|(tag, _)| tag.name).collect(),
        properties: store.properties(actor).await?.into_iter().map(|property| property.name).collect(),
        periods: NAMED_PERIODS.into_iter().chain(spans).map(str::to_owned).collect(),
    };
    let calls = tools::offered(false, actor.may_write).map(|tool| {
        object(
            json!({ "tool": { "enum": [tool.name] }, "arguments": arguments(tool, &names) }),
            json!(["tool", "arguments"]),
        )
    });
    let reply = object(json!({ "tool": { "enum": [REPLY] } }), json!(["tool"]));
    Ok(json!({ "anyOf": calls.chain([reply]).collect::<Value>() }))
}

fn arguments(tool: &ToolSpec, names: &Names) -> Value {
    let required = tool.parameters["required"].as_array().cloned().unwrap_or_default();
    let fields = tool.essentials.iter().filter_map(|&name| {
        let mut field = tool.parameters["properties"][name].clone();
        field.as_object_mut()?.shift_remove("description");
        let (place, choices) = match name {
            "board" => ("", &names.boards),
            "column" | "move_cards_to" => ("", &names.columns),
            "notes" => ("/items/properties/column", &names.columns),
            "tag" | "merge_into" => ("", &names.tags),
            "property" => ("", &names.properties),
            "clear_properties" => ("/items", &names.properties),
            "columns" | "without_columns" => ("/items", &names.columns),
            "tags" | "without_tags" | "remove_tags" => ("/items", &names.tags),
            "properties" | "set_properties" => ("/items/properties/name", &names.properties),
            "created" | "updated" | "moved" | "when" => ("", &names.periods),
            _ => return Some((name.to_owned(), field)),
        };
        let mut choices = choices.clone();
        choices.sort();
        choices.dedup();
        if (1..=LARGEST_ENUM).contains(&choices.len()) {
            field.pointer_mut(place)?["enum"] = json!(choices);
        }
        (!choices.is_empty() || required.contains(&json!(name))).then_some((name.to_owned(), field))
    });
    object(fields.collect::<Map<_, _>>().into(), json!(required))
}

fn object(properties: Value, required: Value) -> Value {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}
