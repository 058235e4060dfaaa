//! What the store keeps of a turn, as JSON. Stored conversations must always open, so a new field needs a default.

use aws_lc_rs::digest::{SHA256, digest};
use domain::{
    ChangeMade, Checks, Chip, Clipped, Effect, Error, NoteId, NoteLink, Proposal, Read, RequestKey, Result, Statement,
    TurnId, ViewContext,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use store::StoredTurn;

use crate::provider::{Call, Message, Reply};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opening {
    /// `None` when the turn only reads the board.
    pub question: Option<String>,
    pub context: ViewContext,
    #[serde(default)]
    pub withheld: Vec<Chip>,
    pub sentences: Vec<String>,
    /// The notes whose text the sentences give.
    #[serde(default)]
    pub quoted: Vec<NoteLink>,
    /// What the turn that this one replaces had changed.
    #[serde(default)]
    pub carried: Vec<Write>,
    /// Calls that it was cut off in, which may have written. Made again under the same key, they write once.
    #[serde(default)]
    pub unsettled: Vec<(Call, RequestKey)>,
    /// It asks what the turn that it replaces asked, in the same words.
    #[serde(default)]
    pub is_retry: bool,
    /// What the button that began it stands for, from [`Record::Continuations`].
    #[serde(default)]
    pub continuation: Option<Value>,
    /// Earlier turns that no model is sent from here on, because a note in them has been hidden from AI.
    #[serde(default)]
    pub withdrawn: Vec<TurnId>,
    /// The conversation's changes that the model knows to be undone, once it has read these sentences.
    #[serde(default)]
    pub undone: Vec<i64>,
    pub unknown_zone: bool,
    /// Stands for the model and instructions of this turn. Its replies are replayed exactly only to the same.
    pub speaker: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    /// More of the answer, as it streams.
    Text(String),
    /// One whole reply, once it has arrived.
    Reply(Reply),
    /// The call that is running asks before it writes.
    Proposal(Proposal),
    Decision(bool),
    Result(ToolResult),
    /// From here on, this stands for everything before it.
    Summary(String),
    Clipped(Clipped),
    Statement(Statement),
    /// The notes that "it" and "those" mean in the next message.
    Referents(Vec<NoteId>),
    /// How the strategy carries on from the question that the turn ends with: after each of its choices, and after a
    /// typed reply. Only the strategy reads these.
    Continuations {
        choices: Vec<Value>,
        typed: Value,
    },
    Checks(Checks),
}

/// A stored turn, decoded.
pub struct PastTurn {
    pub id: TurnId,
    pub opening: Opening,
    pub records: Vec<Record>,
    pub ending: Option<domain::Ending>,
}

/// A call that changed something.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Write {
    pub call: Call,
    pub result: ToolResult,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    pub call: String,
    pub tool: String,
    pub content: String,
    /// `None` when the call failed or was not run.
    pub read: Option<Read>,
}

impl PastTurn {
    pub fn decode_all(stored: &[StoredTurn]) -> Result<Vec<Self>> {
        let decode_one = |turn: &StoredTurn| {
            let (opening, records) = (decode(&turn.opening)?, decode_all(&turn.records)?);
            Ok(Self { id: turn.id, opening, records, ending: turn.ending.clone() })
        };
        stored.iter().map(decode_one).collect()
    }

    /// All that it has changed, with what it took over from the turn that it replaced.
    pub fn writes(&self) -> Vec<Write> {
        let mut writes = self.opening.carried.clone();
        for (call, result) in answered(&self.records) {
            let is_new = matches!(result.read, Some(Read::Change(_)))
                && writes.iter().all(|known| known.result.read != result.read);
            writes.extend(is_new.then(|| Write { call: call.clone(), result: result.clone() }));
        }
        writes
    }

    /// Its calls, and those of the turns that it replaced, whose outcome was never stored.
    pub fn unsettled(&self) -> Vec<(Call, RequestKey)> {
        let records = &self.records;
        let settled: Vec<_> =
            answered(records).take_while(|(call, result)| **result != ToolResult::not_run(call)).collect();
        let mut calls = self.opening.unsettled.clone();
        calls.retain(|(earlier, _)| settled.iter().all(|(call, _)| !call.is_like(earlier)));
        let cut = answered(records).nth(settled.len()).map(|(call, _)| call).or(unanswered(records).first());
        calls.extend(cut.map(|call| (call.clone(), key_of(self.id, settled.len()))));
        calls
    }
}

impl Write {
    /// What a model may know of it.
    pub fn told(&self) -> &[Effect] {
        self.change().map_or(&[], |change| &change.told.first)
    }

    pub fn change(&self) -> Option<&ChangeMade> {
        if let Some(Read::Change(change)) = &self.result.read { Some(change) } else { None }
    }
}

impl ToolResult {
    pub fn of(call: &Call, result: &Value, read: Read) -> Self {
        Self { call: call.id.clone(), tool: call.tool.clone(), content: result.to_string(), read: Some(read) }
    }

    pub fn message(&self) -> Message {
        Message::Result { call: self.call.clone(), content: self.content.clone(), is_error: self.read.is_none() }
    }

    pub fn failure(call: &Call, message: &str) -> Self {
        let content = serde_json::json!({ "error": message }).to_string();
        Self { call: call.id.clone(), tool: call.tool.clone(), content, read: None }
    }

    pub fn not_run(call: &Call) -> Self {
        Self::failure(call, "This call was not run: the turn ended first.")
    }
}

/// The calls of the last reply that have no result yet. Results follow their reply, in the order of its calls.
pub fn unanswered(records: &[Record]) -> &[Call] {
    let mut results = 0;
    for record in records.iter().rev() {
        match record {
            Record::Result(_) => results += 1,
            Record::Reply(reply) => return reply.calls.get(results..).unwrap_or_default(),
            _ => {}
        }
    }
    &[]
}

/// Each call that has a result, with that result.
pub fn answered(records: &[Record]) -> impl Iterator<Item = (&Call, &ToolResult)> {
    let calls =
        records.iter().filter_map(|record| if let Record::Reply(reply) = record { Some(&reply.calls) } else { None });
    let results =
        records.iter().filter_map(|record| if let Record::Result(result) = record { Some(result) } else { None });
    calls.flatten().zip(results)
}

pub fn key_of(turn: TurnId, step: usize) -> RequestKey {
    RequestKey::from_digest(digest(&SHA256, format!("{turn} {step}").as_bytes()).as_ref())
}

pub fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("records hold nothing that JSON cannot")
}

pub fn decode<T: DeserializeOwned>(stored: &str) -> Result<T> {
    serde_json::from_str(stored).map_err(|error| {
        // The message may quote the conversation.
        tracing::error!("cannot read a stored turn: {:?} error at column {}", error.classify(), error.column());
        Error::Internal
    })
}

pub fn decode_all(stored: &[String]) -> Result<Vec<Record>> {
    stored.iter().map(|record| decode(record)).collect()
}
