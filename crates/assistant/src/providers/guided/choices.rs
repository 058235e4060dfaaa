//! The schema of one guided step: a want, and a tool that fits it with its essential arguments. Closed sets are enums,
//! so the model cannot misspell a property or invent a column.

use domain::{NAMED_PERIODS, Result, text};
use serde_json::{Map, Value, json};
use tools::{ToolContext, ToolSpec};

use super::{REPLY, wants::Want};
use crate::{prompt::System, providers::Focus};

/// A larger set is left as free text: it would slow the server's sampling down.
const LARGEST_ENUM: usize = 200;

struct Names {
    boards: Vec<String>,
    columns: Vec<String>,
    /// Those that the message names. With none, a tag is free text, and a wrong one is an error that lists them all.
    tags: Vec<String>,
    properties: Vec<String>,
    periods: Vec<String>,
}

pub async fn schema(context: &ToolContext, system: &System, question: &str, focus: Focus) -> Result<Value> {
    let ToolContext { store, actor, .. } = context;
    let boards = store.boards(actor).await?;
    let words = text::words(question);
    // Offered a board that nobody named, the model picks one in place of the board on screen.
    let is_named = |name: &String| {
        let name = text::words(name);
        !name.is_empty() && name.iter().all(|word| words.contains(word))
    };
    let titles = boards.iter().filter(|board| board.link.id.note().is_some()).map(|board| board.link.title.clone());
    let spans = ["last_7_days", "last_30_days", "next_7_days", "next_30_days"];
    let names = Names {
        boards: ["workspace".to_owned()].into_iter().chain(titles).filter(is_named).collect(),
        columns: boards.iter().flat_map(|board| &board.columns).map(|column| column.name.clone()).collect(),
        tags: store.tag_names(actor).await?.into_iter().filter(is_named).collect(),
        properties: store.properties(actor).await?.into_iter().map(|property| property.name).collect(),
        periods: NAMED_PERIODS.into_iter().chain(spans).map(str::to_owned).collect(),
    };
    let mut steps = Vec::new();
    for want in Want::all(system).filter(|want| want.fits(focus)) {
        let step = |tool: &str| json!({ "wants": { "enum": [want.name()] }, "tool": { "enum": [tool] } });
        steps.extend(want.allows_reply(system).then(|| object(step(REPLY), json!(["wants", "tool"]))));
        for tool in system.tools().filter(|tool| want.allows(tool, system)) {
            let mut step = step(tool.name);
            step["arguments"] = arguments(tool, &names);
            // Offered this for a question about tasks, the model sometimes takes it, and lists finished cards.
            if let (Want::Tasks, Some(fields)) = (want, step["arguments"]["properties"].as_object_mut()) {
                fields.shift_remove("include_finished");
            }
            steps.push(object(step, json!(["wants", "tool", "arguments"])));
        }
    }
    Ok(json!({ "anyOf": steps }))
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
        (!choices.is_empty() || name.ends_with("tags") || required.contains(&json!(name)))
            .then_some((name.to_owned(), field))
    });
    object(fields.collect::<Map<_, _>>().into(), json!(required))
}

fn object(properties: Value, required: Value) -> Value {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}
