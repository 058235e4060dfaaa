//! Holds a turn to its workspace's plan.
//!
//! Before each request the turn takes from the month's counters what it has used so far, and a generous guess at what
//! the request will cost. When it ends it gives back what it did not need.

use domain::{Amount, Ending, Failure, Measure, Month, Plan, Result};
use tokio::sync::Mutex;

use super::{Runner, Step, interrupted};

/// Set aside for a reply, whose length nobody knows beforehand.
const REPLY_TOKENS: i64 = 1_000;

pub struct Quota {
    month: Month,
    plan: Option<Plan>,
    held: Mutex<Amount>,
}

impl Quota {
    pub fn new(month: Month, plan: Option<Plan>) -> Self {
        Self { month, plan, held: Mutex::default() }
    }

    /// `step` counts the turn's tool calls from zero.
    pub(super) fn permit(&self, step: usize) -> Step<()> {
        match self.plan.as_ref().and_then(|plan| plan.steps) {
            Some(limit) if step as i64 >= limit => Err(Ending::Failed(Failure::TooManySteps(limit))),
            _ => Ok(()),
        }
    }
}

impl Runner {
    /// Before sending that many bytes of prompt.
    pub(crate) async fn reserve(&self, bytes: usize) -> Step<()> {
        let Quota { month, plan: Some(plan), .. } = &self.quota else { return Ok(()) };
        // Three bytes a token is what dense JSON and CJK text come to. Prose takes fewer tokens.
        let wanted = Amount { messages: 1, tokens: self.usage.tokens() + bytes as i64 / 3 + REPLY_TOKENS };
        let _busy = self.busy.lock().await;
        if self.hold(wanted, Some(plan)).await.map_err(interrupted)? {
            return Ok(());
        }
        let used = self.tools.store.usage(&self.tools.actor, *month).await.map_err(interrupted)?.used;
        let others = used.messages - self.quota.held.lock().await.messages;
        let measure =
            if plan.messages.is_some_and(|limit| others >= limit) { Measure::Messages } else { Measure::Tokens };
        Err(Ending::Failed(Failure::PlanSpent { measure, resets: month.end() }))
    }

    /// A message that never reached the model costs nothing.
    pub(crate) async fn settle(&self) -> Result<()> {
        let tokens = self.usage.tokens();
        self.hold(Amount { messages: (tokens > 0).into(), tokens }, None).await.map(drop)
    }

    async fn hold(&self, total: Amount, within: Option<&Plan>) -> Result<bool> {
        let mut held = self.quota.held.lock().await;
        let more = Amount { messages: total.messages - held.messages, tokens: total.tokens - held.tokens };
        let granted = more == Amount::default()
            || self.tools.store.spend(&self.tools.actor, self.quota.month, more, within).await?;
        if granted {
            *held = total;
        }
        Ok(granted)
    }
}
