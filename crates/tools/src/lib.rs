//! The tools that a model may call, each defined once, with what every model is told: the definition of a task, the
//! standing instructions and the screen.
//!
//! Nothing here knows which model or protocol is calling. Permissions live in the store.

mod arguments;
mod client;
mod context;
mod names;
mod notes;
mod output_schema;
mod pointed;
mod property_filter;
mod read;
mod registry;
mod results;
pub mod screen;
mod selection;
mod structure;
mod summary;
mod timing;
mod values;
mod withheld;

pub use context::{Approval, Client, ToolContext};
use domain::Instructions;
pub use names::{board, board_id};
pub use registry::{Access, Outcome, Surfaces, ToolSpec, call, catalogue, offered, writes};
pub use results::Budget;
pub use selection::{Selection, schema as where_schema, select, select_on_screen};
use store::query::{names::mistake, people};
pub use summary::{Summary, effect};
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
