//! Reads a stored turn back as the events that a browser draws.

use std::{mem::take, time::Duration};

use domain::{Checks, Ending, Failure, NoteId, NoteLink, Read, Receipt, Result, Turn, TurnEvent, TurnId, text};
use futures::{Stream, StreamExt, stream};
use store::{Actor, Store, StoredTurn};
use tokio::sync::watch;

use super::{
    lists, receipt,
    record::{self, Opening, Record},
};

/// The pace of heartbeats, and of looking again in case a hint was lost.
const LOOK_EVERY: Duration = Duration::from_secs(2);
/// Of a step's arguments and of its result, in characters. The prompt has them whole.
const LONGEST_JSON: usize = 3_000;

/// The turn as it stands.
pub fn replay(stored: &StoredTurn) -> Result<Turn> {
    Ok(Reader::begin(stored)?.1)
}

pub async fn follow(
    store: Store,
    actor: Actor,
    id: TurnId,
    hints: watch::Receiver<i64>,
) -> Result<impl Stream<Item = TurnEvent> + Send> {
    let (reader, turn) = Reader::begin(&store.turn(&actor, id, 0).await?)?;
    // If the store fails, the stream ends before the turn does and the browser asks again.
    let rest = stream::unfold((reader, store, actor, hints), move |(mut reader, store, actor, mut hints)| async move {
        if reader.ended {
            return None;
        }
        let silent = tokio::time::timeout(LOOK_EVERY, hints.changed()).await.is_err();
        let mut events = reader.read(&store.turn(&actor, id, reader.known).await.ok()?).ok()?;
        events.extend((silent && events.is_empty()).then_some(TurnEvent::Heartbeat));
        Some((stream::iter(events), (reader, store, actor, hints)))
    });
    Ok(stream::iter([TurnEvent::Began(Box::new(turn))]).chain(rest.flatten()))
}

#[derive(Default)]
struct Reader {
    known: usize,
    text: String,
    reads: Vec<Read>,
    /// What the model was given without asking.
    quoted: Vec<NoteLink>,
    selected: Vec<NoteId>,
    /// The statements, as Markdown.
    stated: String,
    is_stated: bool,
    checks: Checks,
    ended: bool,
}

impl Reader {
    fn begin(stored: &StoredTurn) -> Result<(Self, Turn)> {
        let opening: Opening = record::decode(&stored.opening)?;
        let turn = Turn::new(stored.id, opening.question, opening.context.chips());
        let mut turn = Turn {
            withheld: opening.withheld,
            sentences: opening.sentences,
            unknown_zone: opening.unknown_zone,
            withdrew: !opening.withdrawn.is_empty(),
            ..turn
        };
        let reads = opening.carried.into_iter().filter_map(|write| write.result.read).collect();
        let mut reader = Self { reads, quoted: opening.quoted, selected: opening.context.selected, ..Self::default() };
        reader.read(stored)?.into_iter().for_each(|event| turn.apply(event));
        Ok((reader, turn))
    }

    /// `news` holds only the records that follow those already known.
    fn read(&mut self, news: &StoredTurn) -> Result<Vec<TurnEvent>> {
        let mut events = Vec::new();
        let (shown, mut is_checked) = (self.text.len(), false);
        self.known += news.records.len();
        for record in record::decode_all(&news.records)? {
            match record {
                Record::Text(text) => self.text.push_str(&text),
                Record::Reply(reply) => {
                    self.text.push_str("\n\n");
                    events.extend(reply.calls.into_iter().map(|call| TurnEvent::ToolCall {
                        tool: call.tool,
                        arguments: text::shorten(&call.arguments, LONGEST_JSON),
                    }));
                }
                Record::Proposal(proposal) => events.push(TurnEvent::Proposed(proposal)),
                Record::Decision(approved) => events.push(TurnEvent::Decided { approved }),
                Record::Result(result) => {
                    let changed =
                        result.read.iter().filter(|read| matches!(read, Read::Change(_))).flat_map(Read::notes);
                    events.push(TurnEvent::ToolResult {
                        succeeded: result.read.is_some(),
                        result: text::shorten(&result.content, LONGEST_JSON),
                        changed: changed.map(|note| note.id).collect(),
                    });
                    self.reads.extend(result.read.filter(|read| !self.reads.contains(read)));
                }
                Record::Statement(statement) => {
                    self.stated += &lists::markdown(&statement);
                    self.is_stated = true;
                    events.push(TurnEvent::Stated(statement));
                }
                Record::Checks(checks) => (self.checks, is_checked) = (checks, true),
                Record::Referents(_) | Record::Continuations { .. } => {}
                Record::Summary(_) => events.push(TurnEvent::Summarised),
                Record::Clipped(clipped) => events.push(TurnEvent::Clipped(clipped)),
            }
        }
        if news.ending == Some(Ending::Failed(Failure::Nonsense)) {
            self.text.clear();
        }
        if self.text.len() != shown || is_checked {
            let notes = || self.reads.iter().flat_map(Read::notes).chain(&self.quoted);
            let was_read = |id| self.selected.contains(&id) || notes().any(|note| note.id == id);
            let html = formats::markdown::to_html(&lists::tidy(&self.text), was_read);
            events.push(TurnEvent::Answer { html: receipt::mark_facts(&html, &self.checks) });
        }
        if let Some(ending) = news.ending.clone() {
            self.ended = true;
            let markdown = (lists::tidy(&self.text).trim().to_owned() + &self.stated).trim().to_owned();
            events.push(TurnEvent::Ended { receipt: self.receipt(&ending), ending, markdown });
        }
        Ok(events)
    }

    fn receipt(&mut self, ending: &Ending) -> Option<Receipt> {
        let (mut reads, checks) = (take(&mut self.reads), take(&mut self.checks));
        if self.is_stated {
            // A statement is its own account of what was read. Only the board has more to show: what was left out.
            reads.retain(|read| matches!(read, Read::Board(_) | Read::Change(_)));
            let is_needed = !reads.is_empty() || checks != Checks::default();
            return is_needed.then(|| Receipt { reads, checks, ..Receipt::default() });
        }
        let is_needed = *ending == Ending::Answered || !reads.is_empty();
        if reads.is_empty() && !self.quoted.is_empty() {
            reads.push(Read::Notes(self.quoted.clone()));
        }
        is_needed.then(|| Receipt { checks, ..receipt::draw_up(reads, &self.text) })
    }
}
