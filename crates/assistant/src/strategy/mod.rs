//! The two ways of answering a message: a large model calls tools by itself, and a small one is guided.

pub mod guided;
mod native;
mod summary;

use domain::ToolMode;
use serde_json::json;

use crate::turn::{Runner, Step};

pub async fn answer(turn: &Runner) -> Step<()> {
    let Some(question) = &turn.opening.question else {
        return turn.call_tool("get_board", &json!({}), turn.tools.approval).await.map(drop);
    };
    // A button belongs to the guided turn that drew it, whichever model has been chosen since.
    if turn.opening.continuation.is_some() || turn.model()?.tool_mode() == ToolMode::Guided {
        guided::answer(turn, question).await
    } else {
        native::answer(turn).await
    }
}
