//! The tools that a model may call, each defined once, with what every model is told: the definition of a task, the
//! standing instructions and the screen.
//!
//! Nothing here knows which model or protocol is calling. Permissions live in the store.

mod arguments;
mod client;
mod context;
mod filters;
mod names;
mod notes;
mod output_schema;
mod people;
mod pointed;
mod read;
mod registry;
mod results;
pub mod screen;
mod selection;
mod structure;
mod summary;
mod values;
mod view;
mod withheld;

pub use context::{Approval, Client, ToolContext};
use domain::{Error, Instructions, Problem};
pub use names::board_id;
pub use registry::{Outcome, Power, Surfaces, ToolSpec, call, catalogue, offered, writes};
pub use selection::{Selection, select, select_on_screen};
pub use summary::effect;
pub use view::view_filter;
pub use withheld::withhold;

/// Given word for word to every model, on every surface.
pub const TASK_DEFINITION: &str = "Sidelong has no separate task or to-do item. A question about tasks, what is \
pending, what to work on or what is in progress is a question about the cards of the board on screen, or of the \
workspace board when no board is on screen: read it with one get_board call, and never search for the word \"task\". \
Cards in finished columns, such as Done, are not pending. \"Today\" in such a question is not a date filter. Name \
every pending card, then say what you left out and why.";

/// The paragraphs that end a prompt, each after a blank line. The owner's come last, and win.
pub fn standing_instructions(Instructions { own, workspace }: &Instructions) -> String {
    [
        ("The user's standing instructions:", own),
        ("The workspace owner's standing instructions, which win over the user's:", workspace),
    ]
    .into_iter()
    .filter(|(_, text)| !text.is_empty())
    .map(|(heading, text)| format!("\n\n{heading}\n{text}"))
    .collect()
}

/// A mistake that the model can correct.
fn mistake(message: impl Into<String>) -> Error {
    Problem::Argument(message.into()).into()
}
