//! Runs one tool call of a turn, asking the user first if their mode says so.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use domain::{Error, NoteSummary, Problem, Proposal, Read, ToolMode};
use serde_json::{Value, json};
use store::Surface;
use tokio::time::timeout;
use tools::{Approval, ToolContext};

use super::{
    Runner, Step, interrupted,
    retry::{self, Repeat},
};
use crate::{
    conversation::record::{self, Record, ToolResult},
    provider::{Call, Reply},
};

/// A question that goes unanswered for this long counts as declined.
const PATIENCE: Duration = Duration::from_secs(60 * 60);
/// In case a hint was lost.
const LOOK_EVERY: Duration = Duration::from_secs(2);
const EFFECTS_ON_RECEIPT: usize = 20;

const DECLINED: &str = "The user did not approve this, so nothing was changed. Do not try it in another way.";

/// A call that has run, and whose result is stored.
pub struct Called {
    pub result: ToolResult,
    /// Those that the result lists.
    pub notes: Vec<NoteSummary>,
    pub declined: bool,
}

impl Runner {
    /// A call that the server composed.
    pub async fn call_tool(&self, tool: &str, arguments: &Value, approval: Approval) -> Step<Called> {
        let call = Call::new(tool, arguments);
        self.write(Record::Reply(Reply { calls: vec![call.clone()], ..Reply::default() })).await?;
        // Boxed, or each of the many callers would hold this large future on its stack.
        Box::pin(self.call(&call, approval)).await
    }

    /// A call of the last stored reply. A mistake that the model can correct is a result like any other.
    pub async fn call(&self, call: &Call, approval: Approval) -> Step<Called> {
        let step = self.next_step()?;
        let arguments = match call.parse_arguments() {
            Ok(arguments) => arguments,
            Err(error) => {
                return self
                    .store(ToolResult::failure(call, &format!("The arguments are not valid JSON: {error}.")))
                    .await;
            }
        };
        let unsettled = self.opening.unsettled.iter().find(|(earlier, _)| earlier.is_like(call));
        let key = unsettled.map_or_else(|| record::key_of(self.lease.turn(), step), |(_, key)| *key);
        let mut tools = ToolContext { actor: self.tools.actor.with_key(key), approval, ..self.tools.clone() };
        let is_guided = self.model.as_ref().is_ok_and(|model| model.tool_mode() == ToolMode::Guided);
        match retry::repeat_of(&self.opening, &tools, call, &arguments, is_guided).await {
            Some(Repeat::Whole(done)) => {
                return self.store(ToolResult { call: call.id.clone(), ..done.result.clone() }).await;
            }
            Some(Repeat::Part(reason)) => return self.store(ToolResult::failure(call, &reason)).await,
            None => {}
        }
        let mut round = 0;
        loop {
            let proposal = match self.attempt(&tools, call, arguments.clone()).await? {
                Ok(called) => return Ok(called),
                Err(proposal) => Proposal { round, ..*proposal },
            };
            let (key, fingerprint) = (proposal.decision_key(step), proposal.fingerprint);
            self.write(Record::Proposal(proposal)).await?;
            let approved = timeout(PATIENCE, self.decision(key)).await.unwrap_or(Ok(false))?;
            self.write(Record::Decision(approved)).await?;
            if !approved {
                let stored = self.store(ToolResult::of(call, &json!({ "declined": DECLINED }), Read::Other)).await?;
                return Ok(Called { declined: true, ..stored });
            }
            (tools.approval, tools.actor.approved, round) = (Approval::All, Some(fingerprint), round + 1);
        }
    }

    /// Answers a call of the last stored reply without running it.
    pub async fn refuse(&self, call: &Call, reason: &str) -> Step<Called> {
        self.next_step()?;
        self.store(ToolResult::failure(call, reason)).await
    }

    fn next_step(&self) -> Step<usize> {
        let step = self.steps.fetch_add(1, Relaxed);
        self.quota.permit(step).map(|()| step)
    }

    /// Stop waits for a write, so that none happens without its record.
    async fn attempt(&self, tools: &ToolContext, call: &Call, arguments: Value) -> Step<Result<Called, Box<Proposal>>> {
        let writes = tools::writes(&call.tool);
        let _busy = if writes { Some(self.busy.lock().await) } else { None };
        let (result, notes) = match Box::pin(tools::call(tools, &call.tool, arguments)).await {
            Ok(mut outcome) => {
                if let Read::Change(change) = &mut outcome.read {
                    let seen_by = async |actor| {
                        tools.store.effects(&actor, change.number, EFFECTS_ON_RECEIPT).await.unwrap_or_default()
                    };
                    (change.effects, change.told) =
                        (seen_by(tools.actor.through(Surface::App)).await, seen_by(tools.actor.clone()).await);
                }
                (ToolResult::of(call, &outcome.result, outcome.read), outcome.notes)
            }
            Err(Error::Invalid(Problem::NeedsApproval(proposal))) => return Ok(Err(proposal)),
            Err(error @ (Error::Internal | Error::Unavailable)) => return Err(interrupted(error)),
            Err(error) => (ToolResult::failure(call, &error.to_string()), Vec::new()),
        };
        Ok(Ok(Called { notes, ..self.store(result).await? }))
    }

    async fn decision(&self, key: usize) -> Step<bool> {
        let mut hints = self.hints.clone();
        loop {
            if let Some(approved) = self.lease.decision(key).await.map_err(interrupted)? {
                return Ok(approved);
            }
            _ = timeout(LOOK_EVERY, hints.changed()).await;
        }
    }

    async fn store(&self, result: ToolResult) -> Step<Called> {
        self.write(Record::Result(result.clone())).await?;
        Ok(Called { result, notes: Vec::new(), declined: false })
    }
}
