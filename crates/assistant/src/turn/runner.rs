//! Keeps a turn alive while a strategy answers it, stores what happens, and ends it.

use std::{
    sync::{Arc, atomic::AtomicUsize},
    time::Duration,
};

use domain::{ConversationId, Ending, Error, Failure, limits};
use store::{Lease, STOP, TurnState};
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore, mpsc, watch};
use tools::ToolContext;

use super::Quota;
use crate::{
    conversation::{
        lists,
        record::{self, Opening, PastTurn, Record, ToolResult},
    },
    prompt::System,
    provider::{Listener, Model, Usage},
};

const RENEW_EVERY: Duration = Duration::from_secs(3);
/// Text is stored, and so shown, in batches this far apart.
const TEXT_PACE: Duration = Duration::from_millis(50);
/// With more turns running than this, their batches grow apart, and the database has no more to do in all.
const TURNS_AT_FULL_PACE: usize = 5;

pub struct Runner {
    pub lease: Lease,
    pub tools: ToolContext,
    pub model: Result<Arc<Model>, Failure>,
    pub conversation: ConversationId,
    pub opening: Opening,
    pub system: System,
    pub quota: Quota,
    pub usage: Usage,
    /// How many tool calls it has made.
    pub steps: AtomicUsize,
    pub hints: watch::Receiver<i64>,
    /// Held from the start of a write until its result is stored.
    pub busy: Mutex<()>,
    /// Among the turns that this process is running.
    pub place: OwnedSemaphorePermit,
}

/// Anything but an answer ends the loop early.
pub type Step<T> = Result<T, Ending>;

impl Runner {
    pub async fn run(&self, answering: impl Future<Output = Step<()>>) {
        let ending = tokio::select! {
            outcome = answering => outcome.err().unwrap_or(Ending::Answered),
            ending = self.hold_lease() => ending,
        };
        if let Err(error) = self.end(&ending).await {
            tracing::warn!("could not end a turn, so it will show as interrupted: {error}");
        }
    }

    pub fn model(&self) -> Step<&Model> {
        self.model.as_deref().map_err(|failure| Ending::Failed(failure.clone()))
    }

    /// The whole conversation, this turn last.
    pub async fn turns(&self) -> Step<Vec<PastTurn>> {
        let stored = self.tools.store.turns(&self.tools.actor, self.conversation).await.map_err(interrupted)?;
        PastTurn::decode_all(&stored).map_err(interrupted)
    }

    /// Runs a request to the model, and stores its text as it comes.
    pub async fn streamed<T, F>(&self, request: impl FnOnce(Listener) -> F) -> Step<T>
    where
        F: Future<Output = Result<T, Failure>>,
    {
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
        let request = request(sender);
        let ask = async { Ok::<_, Ending>(request.await) };
        tokio::try_join!(ask, store_text)?.0.map_err(Ending::Failed)
    }

    pub async fn write(&self, record: Record) -> Step<()> {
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
            .filter_map(|record| match record {
                Record::Text(text) => Some(text.clone()),
                Record::Statement(statement) => Some(lists::markdown(statement)),
                _ => None,
            })
            .collect();
        self.lease.keep(&self.usage.prompt().iter().map(record::encode).collect::<Vec<_>>(), &answer).await?;
        let results = record::unanswered(&records).iter().map(|call| Record::Result(ToolResult::not_run(call)));
        let last = results.chain(self.usage.clipped().map(Record::Clipped)).map(|record| record::encode(&record));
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
