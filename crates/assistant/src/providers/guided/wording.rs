//! What a small model is told. It reads about thirty tokens a second, so every word here costs time.

use std::ops::RangeFrom;

use domain::{BoardRead, Read, text};
use serde_json::{Map, Value, json};
use tools::ToolSpec;

use super::REPLY;
use crate::record::ToolResult;

const LONGEST_TITLE: usize = 100;
/// The catalogue starts with the most used. The others get a line each.
const TOOLS_IN_DETAIL: usize = 3;
const LONGEST_RESULT: usize = 4_000;
const SURE_ENOUGH: f64 = 0.3;

pub fn catalogue(tools: impl Iterator<Item = &'static ToolSpec>) -> String {
    let tools = tools.enumerate().map(|(rank, tool)| {
        if rank >= TOOLS_IN_DETAIL {
            return format!("- {}({}): {}", tool.name, tool.essentials.join(", "), tool.purpose);
        }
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
        Some(Read::Board(board)) => (brief_board(&content, board.include_finished), how_to_list(board)),
        Some(Read::List(_)) => (
            json!({ "total": content["total"], "notes": each(&content["notes"], |note| brief_note(note, &["column", "properties", "snippet"])) }),
            " Name every note in the result, titles unchanged.".to_owned(),
        ),
        Some(Read::Notes(_)) if content.get("notes").is_some() => (
            each(&content["notes"], |note| brief_note(note, &["column", "tags", "properties", "body", "version"])),
            String::new(),
        ),
        Some(Read::Change(change)) => (
            json!({
                "change_id": change.number,
                "done": change.told.first.iter().map(|effect| brief_effect(&tools::effect(effect))).collect::<Value>(),
                "not_done": content.get("not_undone").unwrap_or(&json!([])),
            }),
            " Say in one sentence what was done.".to_owned(),
        ),
        Some(Read::Notes(_) | Read::Other) => {
            let brief = text::shorten(&result.content, LONGEST_RESULT);
            return format!("Result of {}: {brief}\n\n{}", result.tool, ask_for_answer(question, ""));
        }
    };
    format!("Result of {}: {brief}\n\n{}", result.tool, ask_for_answer(question, &how))
}

pub fn ask_for_answer(question: &str, how: &str) -> String {
    format!(
        "Now answer this message in plain text: {}{how} Write every sentence in {}.",
        json!(question),
        language(question)
    )
}

/// After a page of English the model tends to answer in English, unless the language is named.
fn language(question: &str) -> &'static str {
    use whatlang::{Detector, Lang::*};
    let detected = Detector::with_allowlist(vec![Eng, Por, Fra, Spa, Deu, Ita]).detect(question);
    detected
        .filter(|found| found.confidence() > SURE_ENOUGH)
        .map_or("the language of that message", |found| found.lang().eng_name())
}

/// Counting keeps the model from merging cards that look alike, or that look like their column.
fn how_to_list(board: &BoardRead) -> String {
    let listed: usize = board.columns.iter().filter(|column| !column.finished).map(|column| column.cards.len()).sum();
    if listed == 0 || board.include_finished {
        return String::new();
    }
    // Left to count for itself, it says that a column whose cards it was not shown is empty.
    let finished =
        board.columns.iter().filter(|column| column.finished && column.total > 0).map(|column| match column.total {
            1 => format!("the finished card of the column {}", json!(column.name)),
            total => format!("the {total} finished cards of the column {}", json!(column.name)),
        });
    let left_out = match finished.collect::<Vec<_>>().join(" and ") {
        nothing if nothing.is_empty() => nothing,
        cards => format!(" End with one sentence that says you left out {cards}."),
    };
    format!(
        " If it asks about tasks, write each pending column's name in bold, and under it all its cards, one to a line, \
         each with its number, from 1 to {listed}.{left_out}"
    )
}

/// Titles by column, with none of the ids and times that a small model would read slowly and copy badly. Shown the
/// titles of finished cards, it lists those too, so it gets only their number unless it asked for them.
fn brief_board(content: &Value, include_finished: bool) -> Value {
    let (mut pending, mut finished) = (Vec::new(), Vec::new());
    let mut numbers = 1..;
    for column in content["columns"].as_array().into_iter().flatten().filter(|column| column["total"] != 0) {
        let is_finished = column["finished"] == true;
        let cards = match is_finished && !include_finished {
            true => column["total"].clone(),
            false => {
                column["cards"].as_array().into_iter().flatten().map(|card| brief_card(card, &mut numbers)).collect()
            }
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

fn brief_card(card: &Value, numbers: &mut RangeFrom<usize>) -> Value {
    let mut card = card.clone();
    card["title"] =
        format!("{}. {}", numbers.next().unwrap_or_default(), card["title"].as_str().unwrap_or_default()).into();
    brief_note(&card, &["properties"])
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

fn brief_effect(effect: &Value) -> String {
    format!(
        "{} {}: {}",
        effect["type"].as_str().unwrap_or_default(),
        effect["name"],
        effect["what"].as_str().unwrap_or_default()
    )
}

fn each(list: &Value, brief: impl Fn(&Value) -> Value) -> Value {
    list.as_array().into_iter().flatten().map(brief).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_named_only_when_it_is_clear() {
        let cases = [
            ("what are my tasks today", "English"),
            ("quais são as minhas tarefas de hoje", "Portuguese"),
            ("quelles sont mes tâches aujourd'hui", "French"),
            ("ok", "the language of that message"),
            ("42?", "the language of that message"),
        ];
        for (question, expected) in cases {
            assert_eq!(language(question), expected, "{question}");
        }
    }
}
