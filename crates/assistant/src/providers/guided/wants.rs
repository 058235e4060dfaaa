//! What a message is after. A small model tells these few apart far better than it does 29 tools, so it names one
//! first, and the schema then holds it to the tools that fit.

use tools::{Power, ToolSpec};

use crate::{
    prompt::{Piece, System},
    providers::Focus,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Want {
    Tasks,
    OpenNote,
    Selection,
    Find,
    Change,
    Chat,
}

impl Want {
    /// Those that the prompt explains.
    pub fn all(system: &System) -> impl Iterator<Item = Self> {
        [Self::Tasks, Self::OpenNote, Self::Selection, Self::Find, Self::Change, Self::Chat]
            .into_iter()
            .filter(|want| *want != Self::Tasks || system.without != Some(Piece::TaskDefinition))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Tasks => "list_tasks",
            Self::OpenNote => "ask_about_note",
            Self::Selection => "ask_about_selection",
            Self::Find => "find",
            Self::Change => "change",
            Self::Chat => "chat",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Tasks => "all their tasks: what is pending, left to do, in progress or next",
            Self::OpenNote => "a summary of the open note, or a fact from its text",
            Self::Selection => "to know about the selected cards",
            Self::Find => "only some notes or cards: by tag, due date, date, title or subject",
            Self::Change => "you to add, edit, move, tag or delete something",
            Self::Chat => "greetings, thanks, the date, general knowledge",
        }
    }

    pub fn fits(self, focus: Focus) -> bool {
        match self {
            Self::OpenNote => focus == Focus::Note,
            Self::Selection => focus == Focus::Selection,
            _ => true,
        }
    }

    /// Whether the model may answer at once. One that cannot write has to be able to say so.
    pub fn allows_reply(self, system: &System) -> bool {
        matches!(self, Self::OpenNote | Self::Chat) || (self == Self::Change && !system.may_write)
    }

    pub fn allows(self, tool: &ToolSpec, system: &System) -> bool {
        match self {
            Self::Tasks if system.without == Some(Piece::GetBoard) => tool.power == Power::Reads,
            Self::Tasks => tool.name == "get_board",
            Self::OpenNote | Self::Selection => tool.name == "get_notes",
            Self::Find => tool.power == Power::Reads,
            Self::Change => tool.power != Power::Reads,
            Self::Chat => false,
        }
    }
}
