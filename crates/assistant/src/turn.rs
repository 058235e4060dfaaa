//! The tool loop: ask the model, run its calls, and repeat until it answers.

use std::{collections::HashMap, sync::Arc, time::Duration};

use domain::{ConversationId, Ending, Error, Failure, Read, limits};
use store::{Lease, STOP, TurnState};
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore, mpsc, watch};
use tools::ToolContext;

use crate::{
    allowance::Allowance,
    history,
    prompt::System,
    providers::{Message, Model, Tally},
    record::{self, Call, Opening, Record, Reply, ToolResult},
};

const MAX_REPLIES: usize = 12;
const MAX_CALLS_PER_REPLY: usize = 20;
const RENEW_EVERY: Duration = Duration::from_secs(3);
/// Text is stored, and so shown, in batches this far apart.
const TEXT_PACE: Duration = Duration::from_millis(50);
/// With more turns running than this, their batches grow apart, and the database has no more to do in all.
const TURNS_AT_FULL_PACE: usize = 5;

const NUDGE: &str = "You have already made exactly this call. Answer from its result, or make a different call.";

pub struct Runner {
    pub lease: Lease,
    pub tools: ToolContext,
    pub model: Result<Arc<Model>, Failure>,
    pub conversation: ConversationId,
    pub opening: Opening,
    pub system: System,
    pub allowance: Allowance,
    pub tally: Tally,
    pub hints: watch::Receiver<i64>,
    /// Held from the start of a write until its result is stored.
    pub busy: Mutex<()>,
    /// Among the turns that this process is running.
    pub place: OwnedSemaphorePermit,
}

/// Anything but an answer ends the loop early.
pub type Step<T> = Result<T, Ending>;

impl Runner {
    pub async fn run(self) {
        let ending = tokio::select! {
            outcome = self.converse() => outcome.err().unwrap_or(Ending::Answered),
            ending = self.hold_lease() => ending,
        };
        if let Err(error) = self.end(&ending).await {
            tracing::warn!("could not end a turn, so it will show as interrupted: {error}");
        }
    }

    async fn converse(&self) -> Step<()> {
        if self.opening.question.is_none() {
            let call = Call { id: "my_tasks".to_owned(), tool: "get_board".to_owned(), ..Call::default() };
            self.write(Record::Reply(Reply { calls: vec![call.clone()], ..Reply::default() })).await?;
            return self.call(&call, 0).await.map(drop);
        }
        let model = self.model.as_ref().map_err(|failure| Ending::Failed(failure.clone()))?;
        let turns = self.tools.store.turns(&self.tools.actor, self.conversation).await.map_err(interrupted)?;
        let mut messages = history::messages(&turns, Some(&self.opening.speaker)).map_err(interrupted)?;
        if messages.len() > 1 && (model.size(&self.system, &messages) > model.room() || history::was_clipped(&turns)) {
            messages = self.summarise(model).await?;
        }
        let (mut times_called, mut step) = (HashMap::new(), 0);

        for _ in 0..MAX_REPLIES {
            let reply = match self.reply(model, &messages).await {
                Err(Ending::Failed(Failure::TooLong)) if messages.len() > 1 => {
                    messages = self.summarise(model).await?;
                    self.reply(model, &messages).await?
                }
                reply => reply?,
            };
            if reply.calls.len() > MAX_CALLS_PER_REPLY {
                break;
            }
            self.write(Record::Reply(reply.clone())).await?;
            if reply.calls.is_empty() {
                return Ok(());
            }
            messages.push(Message::Assistant(reply.clone()));
            for call in &reply.calls {
                self.allowance.permit(step)?;
                let arguments = call.parse_arguments().unwrap_or_else(|_| call.arguments.as_str().into());
                let key = (call.tool.clone(), arguments);
                let result = match times_called.entry(key.clone()).and_modify(|times| *times += 1).or_insert(1) {
                    1 => self.call(call, step).await?,
                    2 => self.store(ToolResult::failure(call, NUDGE)).await?,
                    _ => return Err(Ending::Failed(Failure::Looping)),
                };
                step += 1;
                // After a write, the same question can have another answer.
                if matches!(result.read, Some(Read::Change(_))) {
                    times_called.retain(|other, _| *other == key);
                }
                messages.push(Message::Result(result));
            }
        }
        Err(Ending::Failed(Failure::Looping))
    }

    /// One reply from the model, with its text stored as it comes.
    async fn reply(&self, model: &Model, messages: &[Message]) -> Step<Reply> {
        self.reserve(model.cost(&self.system, messages)).await?;
        let (sender, mut receiver) = mpsc::unbounded_channel();
        let store_text = async {
            let mut pieces: Vec<String> = Vec::new();
            while receiver.recv_many(&mut pieces, usize::MAX).await > 0 {
                let text = record::encode(&Record::Text(pieces.drain(..).collect()));
                carry_on(self.lease.append_soon(text).await.map_err(interrupted)?)?;
                if !receiver.is_closed() {
                    let slowing = (running(self.place.semaphore()) / TURNS_AT_FULL_PACE).clamp(1, 20);
                    tokio::time::sleep(TEXT_PACE * slowing as u32).await;
                }
            }
            Ok(())
        };
        let ask =
            async { Ok::<_, Ending>(model.reply(&self.system, messages, &self.tools, &self.tally, sender).await) };
        tokio::try_join!(ask, store_text)?.0.map_err(Ending::Failed)
    }

    pub(crate) async fn write(&self, record: Record) -> Step<()> {
        carry_on(self.lease.append(&[record::encode(&record)]).await.map_err(interrupted)?)
    }

    /// Returns only when the turn must end.
    async fn hold_lease(&self) -> Ending {
        let mut hints = self.hints.clone();
        loop {
            let asked_to_stop = async { while hints.changed().await.is_ok() && *hints.borrow_and_update() != STOP {} };
            _ = tokio::time::timeout(RENEW_EVERY, asked_to_stop).await;
            // If the database is away for longer than the lease, a later renewal finds the lease lost.
            if let Ok(Err(ending)) = self.lease.renew().await.map(carry_on) {
                let _idle = self.busy.lock().await;
                return ending;
            }
        }
    }

    /// Every stored call gets a result, however the turn ended.
    async fn end(&self, ending: &Ending) -> domain::Result<TurnState> {
        self.settle().await?;
        if matches!(ending, Ending::Failed(_)) {
            self.lease.give_back().await?;
        }
        let stored = match self.tools.store.turn(&self.tools.actor, self.lease.turn(), 0).await {
            // Its author is no longer a member.
            Err(Error::NotFound) => return self.lease.end(&[], ending).await,
            stored => stored?,
        };
        let records = record::decode_all(&stored.records)?;
        let answer: String = records
            .iter()
            .filter_map(|record| if let Record::Text(text) = record { Some(text.as_str()) } else { None })
            .collect();
        self.lease.keep(&self.tally.prompt().iter().map(record::encode).collect::<Vec<_>>(), &answer).await?;
        let results = record::unanswered(&records).iter().map(|call| Record::Result(ToolResult::not_run(call)));
        let last = results.chain(self.tally.clipped().map(Record::Clipped)).map(|record| record::encode(&record));
        self.lease.end(&last.collect::<Vec<_>>(), ending).await
    }
}

pub fn running(places: &Semaphore) -> usize {
    limits::TURNS_AT_ONCE - places.available_permits()
}

fn carry_on(state: TurnState) -> Step<()> {
    match state {
        TurnState::Running => Ok(()),
        TurnState::StopRequested => Err(Ending::Stopped),
        TurnState::Lost => Err(Ending::Failed(Failure::Interrupted)),
    }
}

pub fn interrupted(_: Error) -> Ending {
    Ending::Failed(Failure::Interrupted)
}
