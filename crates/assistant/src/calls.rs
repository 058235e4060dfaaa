//! Runs one tool call of a turn, asking the user first if their mode says so.

use std::time::Duration;

use domain::{Error, Problem, Proposal, Read};
use serde_json::{Value, json};
use store::Surface;
use tokio::time::timeout;
use tools::{Approval, Outcome, ToolContext};

use crate::{
    record::{self, Call, Record, ToolResult},
    turn::{Runner, Step, interrupted},
};

/// A question that goes unanswered for this long counts as declined.
const PATIENCE: Duration = Duration::from_secs(60 * 60);
/// In case a hint was lost.
const LOOK_EVERY: Duration = Duration::from_secs(2);
const EFFECTS_ON_RECEIPT: usize = 20;

const DECLINED: &str = "The user did not approve this, so nothing was changed. Do not try it in another way.";

impl Runner {
    /// Stores the result too. A mistake that the model can correct is a result like any other.
    pub(crate) async fn call(&self, call: &Call, step: usize) -> Step<ToolResult> {
        let arguments = match call.parse_arguments() {
            Ok(arguments) => arguments,
            Err(error) => {
                return self
                    .store(ToolResult::failure(call, &format!("The arguments are not valid JSON: {error}.")))
                    .await;
            }
        };
        if let Some(done) = self.opening.carried.iter().find(|write| write.call.is_like(call)) {
            return self.store(ToolResult { call: call.id.clone(), ..done.result.clone() }).await;
        }
        let unsettled = self.opening.unsettled.iter().find(|(earlier, _)| earlier.is_like(call));
        let key = unsettled.map_or_else(|| record::key_of(self.lease.turn(), step), |(_, key)| *key);
        let tools = ToolContext { actor: self.tools.actor.with_key(key), ..self.tools.clone() };
        let proposal = match self.attempt(&tools, call, arguments.clone()).await? {
            Ok(result) => return Ok(result),
            Err(proposal) => proposal,
        };
        self.write(Record::Proposal(*proposal)).await?;
        let approved = timeout(PATIENCE, self.decision(step)).await.unwrap_or(Ok(false))?;
        self.write(Record::Decision(approved)).await?;
        if !approved {
            return self
                .store(ToolResult::of(call, Outcome { result: json!({ "declined": DECLINED }), read: Read::Other }))
                .await;
        }
        let approved = ToolContext { approval: Approval::None, ..tools };
        self.attempt(&approved, call, arguments).await?.map_err(|_| interrupted(Error::Internal))
    }

    /// Stop waits for a write, so that none happens without its record.
    async fn attempt(
        &self,
        tools: &ToolContext,
        call: &Call,
        arguments: Value,
    ) -> Step<Result<ToolResult, Box<Proposal>>> {
        let writes = tools::writes(&call.tool);
        let _busy = if writes { Some(self.busy.lock().await) } else { None };
        let result = match tools::call(tools, &call.tool, arguments).await {
            Ok(mut outcome) => {
                if let Read::Change(change) = &mut outcome.read {
                    let seen_by = async |actor| {
                        tools.store.effects(&actor, change.number, EFFECTS_ON_RECEIPT).await.unwrap_or_default()
                    };
                    (change.effects, change.told) =
                        (seen_by(tools.actor.through(Surface::App)).await, seen_by(tools.actor.clone()).await);
                }
                ToolResult::of(call, outcome)
            }
            Err(Error::Invalid(Problem::NeedsApproval(proposal))) => return Ok(Err(proposal)),
            Err(error @ (Error::Internal | Error::Unavailable)) => return Err(interrupted(error)),
            Err(error) => ToolResult::failure(call, &error.to_string()),
        };
        self.store(result).await.map(Ok)
    }

    async fn decision(&self, step: usize) -> Step<bool> {
        let mut hints = self.hints.clone();
        loop {
            if let Some(approved) = self.lease.decision(step).await.map_err(interrupted)? {
                return Ok(approved);
            }
            _ = timeout(LOOK_EVERY, hints.changed()).await;
        }
    }

    pub(crate) async fn store(&self, result: ToolResult) -> Step<ToolResult> {
        self.write(Record::Result(result.clone())).await.map(|()| result)
    }
}
