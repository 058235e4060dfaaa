//! The tools that a model may call, each defined once, and the definition of a task.
//!
//! Nothing here knows which model or protocol is calling. Permissions live in the store.

mod arguments;
mod filters;
mod get_board;
mod get_notes;
mod list_notes;
mod names;
mod registry;
mod summary;
mod view;

use domain::{BoardRef, Clock, Error, Problem, ViewFilters};
pub use registry::{Outcome, ToolSpec, call, catalogue};
use store::{Actor, Store};
pub use view::view_filter;

/// Given word for word to every model, on every surface.
pub const TASK_DEFINITION: &str = "Sidelong has no separate task or to-do item. A question about tasks, what is \
pending, what to work on or what is in progress is a question about the cards of the board on screen, or of the \
workspace board when no board is on screen: read it with one get_board call, and never search for the word \"task\". \
Cards in finished columns, such as Done, are not pending. \"Today\" in such a question is not a date filter. Name \
every pending card, then say what you left out and why.";

/// Who is calling, when, and in front of what.
#[derive(Clone)]
pub struct ToolContext {
    pub store: Store,
    pub actor: Actor,
    pub clock: Clock,
    pub screen: Option<ScreenBoard>,
}

/// The board in play on the caller's screen, which `get_board` reads by default.
#[derive(Clone, Debug, PartialEq)]
pub struct ScreenBoard {
    pub board: BoardRef,
    pub filters: ViewFilters,
}

/// A mistake that the model can correct.
fn mistake(message: impl Into<String>) -> Error {
    Problem::Argument(message.into()).into()
}
