//! A conversation as the browser sees it, and the events that keep it current.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{Chip, ConversationId, Measure, NoteId, Proposal, Receipt, Statement, TurnId, ViewContext};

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
    /// The same with other words. It takes the place of every later turn too.
    Edit(TurnId, String),
    /// Answers the question with which that turn ended. `label` is the button's, and stands as the message.
    Choose {
        turn: TurnId,
        choice: usize,
        label: String,
    },
}

/// A line of the history.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ConversationLink {
    pub id: ConversationId,
    /// Empty until something has been asked in it.
    pub title: String,
    pub updated_at: DateTime<Utc>,
}

/// One message or field of a request to a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PromptPart {
    /// The role, or the field's name.
    pub label: String,
    pub text: String,
}

/// The model's server reported reading fewer tokens than it was sent, as one with a short context silently does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clipped {
    pub read: i64,
    /// An estimate.
    pub sent: i64,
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
    /// What the server says by itself.
    #[serde(default)]
    pub statements: Vec<Statement>,
    /// The answer as the model wrote it, and the lists and passages of the statements, once the turn has ended.
    pub markdown: String,
    /// From here on, the model has a summary in place of what came before.
    pub summarised: bool,
    /// From here on, the model is not sent the earlier turns that had a note which is now hidden from AI.
    #[serde(default)]
    pub withdrew: bool,
    pub clipped: Option<Clipped>,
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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub tool: String,
    /// JSON, or its beginning.
    pub arguments: String,
    pub result: String,
    /// The notes that it changed.
    pub changed: Vec<NoteId>,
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
    /// The stored key was encrypted with another secret.
    KeyUnreadable,
    /// The workspace's plan allows no more this month.
    PlanSpent {
        measure: Measure,
        resets: DateTime<Utc>,
    },
    /// With the number that the plan allows.
    TooManySteps(i64),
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
        arguments: String,
    },
    Proposed(Proposal),
    Decided {
        approved: bool,
    },
    ToolResult {
        succeeded: bool,
        result: String,
        changed: Vec<NoteId>,
    },
    Stated(Statement),
    Summarised,
    Clipped(Clipped),
    /// The whole answer so far. Markdown cannot be rendered piece by piece.
    Answer {
        html: String,
    },
    Ended {
        ending: Ending,
        receipt: Option<Receipt>,
        markdown: String,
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
            statements: Vec::new(),
            markdown: String::new(),
            summarised: false,
            withdrew: false,
            clipped: None,
            receipt: None,
            ending: None,
        }
    }

    pub fn apply(&mut self, event: TurnEvent) {
        let running = self.steps.iter_mut().find(|step| step.succeeded.is_none());
        match event {
            TurnEvent::Began(turn) => *self = *turn,
            TurnEvent::ToolCall { tool, arguments } => self.steps.push(Step { tool, arguments, ..Step::default() }),
            TurnEvent::Proposed(proposal) => {
                _ = running.map(|step| (step.proposal, step.approved) = (Some(proposal), None))
            }
            TurnEvent::Decided { approved } => _ = running.map(|step| step.approved = Some(approved)),
            TurnEvent::ToolResult { succeeded, result, changed } => {
                if let Some(step) = running {
                    step.succeeded = Some(succeeded && step.approved != Some(false));
                    (step.result, step.changed) = (result, changed);
                }
            }
            TurnEvent::Stated(statement) => self.statements.push(statement),
            TurnEvent::Summarised => self.summarised = true,
            TurnEvent::Clipped(clipped) => self.clipped = Some(clipped),
            TurnEvent::Answer { html } => self.answer = html,
            TurnEvent::Ended { ending, receipt, markdown } => {
                (self.ending, self.receipt, self.markdown) = (Some(ending), receipt, markdown)
            }
            TurnEvent::Heartbeat => {}
        }
    }
}
