//! A conversation as the browser sees it, and the events that keep it current.

use serde::{Deserialize, Serialize};

use crate::{Chip, ConversationId, Proposal, Receipt, TurnId, ViewContext};

/// What the browser sends to start a turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ask {
    /// Chosen by the browser, so that sending twice starts one turn.
    pub turn: TurnId,
    pub conversation: ConversationId,
    pub request: Request,
    pub context: ViewContext,
    /// The browser's IANA time zone.
    pub time_zone: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    Message(String),
    /// Reads the board and draws its receipt, with no model involved.
    MyTasks,
    /// Asks that turn's question again, about the screen it was first asked on, and takes its place.
    Retry(TurnId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub id: TurnId,
    /// `None` for [`Request::MyTasks`].
    pub question: Option<String>,
    pub chips: Vec<Chip>,
    /// Those of the chips that stand for something hidden from AI.
    pub withheld: Vec<Chip>,
    /// What the model was told of the screen.
    pub sentences: Vec<String>,
    /// The browser's time zone was not recognised, so dates are in UTC.
    pub unknown_zone: bool,
    pub steps: Vec<Step>,
    /// Sanitised HTML.
    pub answer: String,
    pub receipt: Option<Receipt>,
    pub ending: Option<Ending>,
}

/// What a person lets the assistant do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::Type), sqlx(type_name = "text", rename_all = "snake_case"))]
pub enum AssistantMode {
    AskAlways,
    AskIfDestructive,
    ReadOnly,
}

impl AssistantMode {
    pub const ALL: [Self; 3] = [Self::AskAlways, Self::AskIfDestructive, Self::ReadOnly];
}

/// One tool call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub tool: String,
    /// `None` while it runs.
    pub succeeded: Option<bool>,
    /// What it asked the user to approve.
    pub proposal: Option<Proposal>,
    pub approved: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Answered,
    Stopped,
    Failed(Failure),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    NoModel,
    Unreachable,
    TooSlow,
    KeyRefused,
    RateLimited,
    TooLong,
    /// The answer was cut short by the provider or its connection.
    Cut,
    Nonsense,
    /// The model kept calling tools without answering.
    Looping,
    /// The process running the turn went away.
    Interrupted,
    /// The provider's own words.
    Provider(String),
}

/// One line of a turn's stream.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TurnEvent {
    /// Always first: the turn as it stands.
    Began(Box<Turn>),
    ToolCall {
        tool: String,
    },
    Proposed(Proposal),
    Decided {
        approved: bool,
    },
    ToolResult {
        succeeded: bool,
    },
    /// The whole answer so far. Markdown cannot be rendered piece by piece.
    Answer {
        html: String,
    },
    Ended {
        ending: Ending,
        receipt: Option<Receipt>,
    },
    /// Keeps proxies from closing the stream while the model is silent.
    Heartbeat,
}

impl Turn {
    /// A turn in which nothing has happened yet.
    pub fn new(id: TurnId, question: Option<String>, chips: Vec<Chip>) -> Self {
        Self {
            id,
            question,
            chips,
            withheld: Vec::new(),
            sentences: Vec::new(),
            unknown_zone: false,
            steps: Vec::new(),
            answer: String::new(),
            receipt: None,
            ending: None,
        }
    }

    pub fn apply(&mut self, event: TurnEvent) {
        let running = self.steps.iter_mut().find(|step| step.succeeded.is_none());
        match event {
            TurnEvent::Began(turn) => *self = *turn,
            TurnEvent::ToolCall { tool } => {
                self.steps.push(Step { tool, succeeded: None, proposal: None, approved: None })
            }
            TurnEvent::Proposed(proposal) => _ = running.map(|step| step.proposal = Some(proposal)),
            TurnEvent::Decided { approved } => _ = running.map(|step| step.approved = Some(approved)),
            TurnEvent::ToolResult { succeeded } => {
                _ = running.map(|step| step.succeeded = Some(succeeded && step.approved != Some(false)));
            }
            TurnEvent::Answer { html } => self.answer = html,
            TurnEvent::Ended { ending, receipt } => (self.ending, self.receipt) = (Some(ending), receipt),
            TurnEvent::Heartbeat => {}
        }
    }
}
