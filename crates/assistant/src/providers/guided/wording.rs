//! What a small model is told. It reads about thirty tokens a second, so every word here costs time.

use domain::{Read, text};
use serde_json::{Map, Value, json};

use super::REPLY;
use crate::record::ToolResult;

const LONGEST_TITLE: usize = 100;

pub fn catalogue() -> String {
    let tools = tools::catalogue().iter().map(|tool| {
        let arguments = tool.essentials.iter().map(|name| {
            format!("\n  - {name}: {}", tool.parameters["properties"][name]["description"].as_str().unwrap_or_default())
        });
        format!("- {}: {}{}", tool.name, tool.purpose, arguments.collect::<String>())
    });
    format!(
        "For each message, first choose one tool, as JSON: {{\"tool\": name, \"arguments\": {{}}}}. \
         Give only the arguments that the user asks for.\n{}\n\
         - {REPLY}: Use no tool. For greetings, general questions, and the open note, whose text you already have.",
        tools.collect::<Vec<_>>().join("\n")
    )
}

pub fn result(result: &ToolResult, question: &str) -> String {
    let content: Value = serde_json::from_str(&result.content).unwrap_or_default();
    let (brief, how) = match &result.read {
        None => {
            return format!("{} failed: {} Choose again.", result.tool, content["error"].as_str().unwrap_or_default());
        }
        Some(Read::Board(board)) => (
            brief_board(&content, board.include_finished),
            " If it asks about tasks, write one bullet for each pending column, with its name, a colon, and the title \
             of every one of its cards in quotes. End with one sentence that says how many cards are not listed \
             because their column is finished, and names that column.",
        ),
        Some(Read::List(_)) => (
            json!({ "total": content["total"], "notes": each(&content["notes"], |note| brief_note(note, &["column", "properties"])) }),
            " Name every note in the result, titles unchanged.",
        ),
        Some(Read::Notes(_)) => {
            (each(&content["notes"], |note| brief_note(note, &["column", "tags", "properties", "body"])), "")
        }
    };
    format!("Result of {}: {brief}\n\n{}", result.tool, ask_for_answer(question, how))
}

pub fn ask_for_answer(question: &str, how: &str) -> String {
    format!("Now answer this message in plain text: {}{how} Write in the language of that message.", json!(question))
}

/// Titles by column, with none of the ids and times that a small model would read slowly and copy badly. Shown the
/// titles of finished cards, it lists those too, so it gets only their number unless it asked for them.
fn brief_board(content: &Value, include_finished: bool) -> Value {
    let (mut pending, mut finished) = (Vec::new(), Vec::new());
    for column in content["columns"].as_array().into_iter().flatten().filter(|column| column["total"] != 0) {
        let is_finished = column["finished"] == true;
        let cards = match is_finished && !include_finished {
            true => column["total"].clone(),
            false => each(&column["cards"], |card| brief_note(card, &["properties"])),
        };
        if is_finished { &mut finished } else { &mut pending }
            .push(json!({ "column": column["name"], "cards": cards }));
    }
    let mut brief = json!({ "pending_total": content["pending_total"], "pending": pending, "finished": finished });
    for key in ["hidden_by_filters", "partial"] {
        if !content[key].is_null() && content[key] != 0 {
            brief[key] = content[key].clone();
        }
    }
    brief
}

/// Only the title, unless the note has some of `fields`.
fn brief_note(note: &Value, fields: &[&str]) -> Value {
    let title = json!(text::shorten(note["title"].as_str().unwrap_or_default(), LONGEST_TITLE));
    let fields: Vec<_> =
        fields.iter().filter_map(|field| Some((field.to_string(), note.get(field)?.clone()))).collect();
    if fields.is_empty() {
        title
    } else {
        [("title".to_owned(), title)].into_iter().chain(fields).collect::<Map<_, _>>().into()
    }
}

fn each(list: &Value, brief: impl Fn(&Value) -> Value) -> Value {
    list.as_array().into_iter().flatten().map(brief).collect()
}
