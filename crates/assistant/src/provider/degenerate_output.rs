//! Recognises the ways in which a model's text is plainly not an answer.

use super::ToolDefinition;

const MAX_ANSWER_BYTES: usize = 200_000;
/// This much text made of one short piece over and over is a model stuck in a loop.
const STUCK_BYTES: usize = 1_200;
const LONGEST_PIECE: usize = 150;

pub fn is_running_away(text: &str) -> bool {
    let Some(tail) = text.as_bytes().last_chunk::<STUCK_BYTES>() else { return false };
    text.len() > MAX_ANSWER_BYTES || (1..=LONGEST_PIECE).any(|piece| tail[piece..] == tail[..STUCK_BYTES - piece])
}

/// False for no text, for garbage, and for a tool call that was written out instead of made.
pub fn is_an_answer(text: &str, tools: &[ToolDefinition]) -> bool {
    let text = text.trim();
    let garbled = text.chars().filter(|c| *c == '\u{fffd}' || (c.is_control() && !c.is_whitespace())).count();
    let bare = text.trim_start_matches(['`', '[']).trim_start_matches("json").trim_start();
    let names_a_tool = tools.iter().any(|tool| bare.contains(&format!("\"{}\"", tool.name)));
    let is_a_call =
        (bare.starts_with('{') && (names_a_tool || bare.contains("\"tool\""))) || text.starts_with("<tool_call>");
    !text.is_empty() && garbled * 10 < text.chars().count() && !is_a_call
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn written_out_calls_and_garbage_are_not_answers() {
        let tools = [ToolDefinition { name: "get_board", description: "", parameters: &serde_json::Value::Null }];
        for text in [" \n", "<tool_call>{}", "```json\n{\"name\": \"get_board\"}\n```", "\u{fffd}\u{1}\u{fffd}a"] {
            assert!(!is_an_answer(text, &tools), "{text}");
        }
        for text in ["3", "I used \"get_board\".", "```json\n{\"port\": 80}\n```"] {
            assert!(is_an_answer(text, &tools), "{text}");
        }
    }

    #[test]
    fn a_loop_is_told_from_a_long_list() {
        assert!(is_running_away(&format!("Your tasks: {}", "and the card ".repeat(100))));
        assert!(!is_running_away(&(0..500).map(|number| format!("- Card {number}\n")).collect::<String>()));
    }
}
