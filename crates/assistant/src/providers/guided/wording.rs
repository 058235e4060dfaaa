//! What a small model is told of a result. It reads about thirty tokens a second, so every word here costs time.

use std::ops::RangeFrom;

use domain::{BoardRead, Owners, Read, text};
use serde_json::{Map, Value, json};

use crate::{prompt::brief_effect, record::ToolResult};

const LONGEST_TITLE: usize = 100;
const LONGEST_RESULT: usize = 4_000;
const SURE_ENOUGH: f64 = 0.5;
/// Naming English by mistake changes little, since the rest of the prompt is in it.
const SURE_ENOUGH_OF_ENGLISH: f64 = 0.3;

pub fn result(result: &ToolResult, question: &str) -> String {
    let content: Value = serde_json::from_str(&result.content).unwrap_or_default();
    let Some(read) = &result.read else {
        return format!("{} failed: {} Choose again.", result.tool, content["error"].as_str().unwrap_or_default());
    };
    let (brief, how) = match read {
        Read::Board(BoardRead { owners: Some(owners), include_finished: false, .. }) => own_cards(owners),
        Read::Board(board) => (brief_board(&content, board.include_finished), how_to_list(board)),
        Read::List(list) => {
            let (mut numbers, fields) = (1.., &["properties", "snippet"]);
            let notes = each(&content["notes"], |note| match list.notes.len() {
                1 => brief_note(note, fields),
                _ => numbered(note, &mut numbers, fields),
            });
            let how = match list.notes.len() {
                0 => " Say that nothing was found.".to_owned(),
                1 => " Name the note that was found, title unchanged.".to_owned(),
                count => {
                    format!(" List all the notes found, titles unchanged, each with its number, from 1 to {count}.")
                }
            };
            (json!({ "total": content["total"], "notes": notes }), how)
        }
        Read::Notes(_) if content.get("notes").is_some() => (
            each(&content["notes"], |note| brief_note(note, &["body", "properties", "version"])),
            " Use what the body of each note says.".to_owned(),
        ),
        Read::Change(change) => (
            json!({
                "change_id": change.number,
                "done": change.told.first.iter().map(brief_effect).collect::<Value>(),
                "not_done": content.get("not_undone").unwrap_or(&json!([])),
            }),
            " Say in one sentence what was done.".to_owned(),
        ),
        Read::Notes(_) | Read::Other => {
            let brief = text::shorten(&result.content, LONGEST_RESULT);
            return format!("Result of {}: {brief}\n\n{}", result.tool, ask_for_answer(question, "", read));
        }
    };
    format!("Result of {}: {brief}\n\n{}", result.tool, ask_for_answer(question, &how, read))
}

/// When no tool was called. Asked to "answer", the model echoes a greeting, or recites the screen sentences.
pub fn ask_for_reply(question: &str, is_about_note: bool) -> String {
    let how = if is_about_note { " Use only what the note's own text says, and be brief." } else { "" };
    let (said, language) = (json!(question), language(question, ""));
    format!("The user wrote: {said}\nNow reply to the user in plain text.{how} Write every sentence in {language}.")
}

fn ask_for_answer(question: &str, how: &str, read: &Read) -> String {
    let titles: Vec<_> = read.notes().into_iter().map(|note| note.title.as_str()).collect();
    let (asked, language) = (json!(question), language(question, &titles.join(". ")));
    format!("Now answer this message in plain text: {asked}{how} Write every sentence in {language}.")
}

/// After a page of English the model tends to answer in English, unless the language is named. A guess at a short
/// message is often wrong, so a doubtful one counts only if the titles that were read are in that language too.
fn language(question: &str, titles: &str) -> &'static str {
    use whatlang::{Detector, Lang::*};
    let detector = Detector::with_allowlist(vec![Eng, Por, Fra, Spa, Deu, Ita]);
    let needed = |language| if language == Eng { SURE_ENOUGH_OF_ENGLISH } else { SURE_ENOUGH };
    (detector.detect(question))
        .filter(|found| found.confidence() > needed(found.lang()) || detector.detect_lang(titles) == Some(found.lang()))
        .map_or("the language of that message", |found| found.lang().eng_name())
}

/// Counting keeps the model from merging cards that look alike, or that look like their column.
fn how_to_list(board: &BoardRead) -> String {
    let listed = board.pending_cards().count();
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

/// Shown the titles of other people's cards, it would list those too.
fn own_cards(Owners { mine, mine_total, others, nobody }: &Owners) -> (Value, String) {
    let mut numbers = 1..;
    let cards: Value = mine.iter().map(|card| numbered(&json!({ "title": card.title }), &mut numbers, &[])).collect();
    let list = match mine.len() {
        0 => "Say that no pending card is assigned to the user".to_owned(),
        count => format!("List all the user's cards, one to a line, each with its number, from 1 to {count}"),
    };
    (
        json!({ "users_cards": cards, "users_total": mine_total, "assigned_to_others": others, "unassigned": nobody }),
        format!(
            " {list}. End with one sentence that says {others} more are assigned to others and {nobody} to nobody."
        ),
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
            false => column["cards"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|card| numbered(card, &mut numbers, &["properties"]))
                .collect(),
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

fn numbered(note: &Value, numbers: &mut RangeFrom<usize>, fields: &[&str]) -> Value {
    let mut note = note.clone();
    note["title"] =
        format!("{}. {}", numbers.next().unwrap_or_default(), note["title"].as_str().unwrap_or_default()).into();
    brief_note(&note, fields)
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

fn each(list: &Value, brief: impl FnMut(&Value) -> Value) -> Value {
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
            ("what do I have to do today?", "the language of that message"),
            ("ok", "the language of that message"),
            ("42?", "the language of that message"),
        ];
        for (question, expected) in cases {
            assert_eq!(language(question, ""), expected, "{question}");
        }
        let titles = "Pagar a conta de luz. Marcar revisão do carro. Entregar o imposto";
        assert_eq!(language("o que tenho pendente?", titles), "Portuguese");
        assert_eq!(language("what is due tomorrow?", titles), "the language of that message");
    }
}
