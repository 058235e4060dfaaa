//! How a small model is taught to choose a step. Examples do more for it than rules.

use super::{REPLY, step, wants::Want};
use crate::prompt::System;

/// The screen if it matters, a message, and its step. Arguments are in the order that the schema holds them to.
const EXAMPLES: &[(&str, &str, Want, &str, &str)] = &[
    ("", "anything on my plate for today?", Want::Tasks, "get_board", "{}"),
    ("note k2 is open", "que tarefas me faltam?", Want::Tasks, "get_board", "{}"),
    ("note k2 is open", "il reste quoi à faire ?", Want::Tasks, "get_board", "{}"),
    ("", "open items of the Garage board", Want::Tasks, "get_board", r#"{"board": "Garage"}"#),
    ("note k2 is open", "give me the gist", Want::OpenNote, REPLY, ""),
    ("note k2 is open", "a que horas é o comboio?", Want::OpenNote, REPLY, ""),
    ("note k2 is open", "combien ça coûte ?", Want::OpenNote, REPLY, ""),
    ("cards a7, b9 are selected", "explain these", Want::Selection, "get_notes", r#"{"ids": ["a7", "b9"]}"#),
    ("", "notas com a tag saúde", Want::Find, "list_notes", r#"{"tags": ["saúde"]}"#),
    (
        "",
        "cards tagged car that are not in Review",
        Want::Find,
        "list_notes",
        r#"{"tags": ["car"], "without_columns": ["Review"]}"#,
    ),
    ("", "o que escrevi ontem?", Want::Find, "list_notes", r#"{"created": "yesterday"}"#),
    ("", "notes changées aujourd'hui", Want::Find, "list_notes", r#"{"updated": "today"}"#),
    (
        "",
        "what is due this week?",
        Want::Find,
        "list_notes",
        r#"{"properties": [{"name": "Deadline", "op": "is", "value": "this_week"}]}"#,
    ),
    (
        "",
        "o que vence hoje?",
        Want::Find,
        "list_notes",
        r#"{"properties": [{"name": "Prazo", "op": "is", "value": "today"}]}"#,
    ),
    ("", "what have I finished?", Want::Find, "get_board", r#"{"include_finished": true}"#),
    ("", "what does the note Garden plan say?", Want::Find, "get_notes", r#"{"ids": ["Garden plan"]}"#),
    ("", "where did I write about kayaks?", Want::Find, "search_notes", r#"{"query": "kayaks kayak"}"#),
    ("", "que contient la note Budget 2025 ?", Want::Find, "get_notes", r#"{"ids": ["Budget 2025"]}"#),
    ("", "I finished Call the bank", Want::Change, "move_cards", r#"{"ids": ["Call the bank"], "column": "Done"}"#),
    (
        "",
        "nova tarefa: lavar o tapete",
        Want::Change,
        "create_notes",
        r#"{"notes": [{"title": "Lavar o tapete", "column": "Por fazer"}]}"#,
    ),
    (
        "note k2 is open",
        "write at the end: bring cash",
        Want::Change,
        "edit_note_text",
        r#"{"id": "k2", "mode": "append", "text": "bring cash"}"#,
    ),
    (
        "note k2 is open",
        "dans la note, remplace lundi par samedi",
        Want::Change,
        "edit_note_text",
        r#"{"id": "k2", "mode": "replace_match", "text": "samedi", "find": "lundi"}"#,
    ),
    (
        "cards a7, b9 are selected",
        "tag them later",
        Want::Change,
        "update_notes",
        r#"{"ids": ["a7", "b9"], "add_tags": ["later"]}"#,
    ),
    (
        "note k2 is open",
        "deadline is 5 May",
        Want::Change,
        "update_notes",
        r#"{"ids": ["k2"], "set_properties": [{"name": "Deadline", "value": "2025-05-05"}]}"#,
    ),
    ("", "supprime Vieille liste", Want::Change, "trash_notes", r#"{"ids": ["Vieille liste"]}"#),
    ("", "new column Waiting", Want::Change, "create_column", r#"{"name": "Waiting"}"#),
    ("", "bom dia!", Want::Chat, REPLY, ""),
    ("", "what's the date?", Want::Chat, REPLY, ""),
    ("", "qui a peint la Joconde ?", Want::Chat, REPLY, ""),
];

pub fn lesson(system: &System) -> String {
    let wants = Want::all(system).map(|want| format!("- {}: {}", want.name(), want.meaning()));
    let tools = system.tools().map(|tool| format!("- {}({})", tool.name, tool.essentials.join(", ")));
    let is_possible = |want: Want, tool: &str| {
        let has_tool = system.tools().any(|offered| offered.name == tool);
        Want::all(system).any(|known| known == want) && (has_tool || tool == REPLY)
    };
    let examples = EXAMPLES.iter().filter(|(_, _, want, tool, _)| is_possible(*want, tool)).map(
        |(screen, message, want, tool, arguments)| {
            let screen = if screen.is_empty() { String::new() } else { format!("({screen}) ") };
            format!("{screen}{message}\n{}", step(*want, tool, arguments))
        },
    );
    format!(
        "For each message, first write one step in JSON: what the user wants, then one tool, with only the arguments \
         that the user asks for.\n\nThe user wants one of:\n{}\n\nTools:\n{}\n- {REPLY}: use no tool\n\nExamples:\n{}",
        lines(wants),
        lines(tools),
        lines(examples)
    )
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use serde_json::{Map, Value};

    use super::*;

    #[test]
    fn every_example_is_a_step_that_the_schema_allows() {
        let system = System { may_write: true, ..System::default() };
        for (_, message, want, name, arguments) in EXAMPLES {
            let Some(tool) = system.tools().find(|tool| tool.name == *name) else {
                assert!(*name == REPLY && want.allows_reply(&system), "{message}");
                continue;
            };
            let given: Map<String, Value> = serde_json::from_str(arguments).unwrap();
            let in_order = tool.essentials.iter().filter(|name| given.contains_key(**name));
            assert!(want.allows(tool, &system) && given.keys().eq(in_order), "{message}");
        }
    }
}
