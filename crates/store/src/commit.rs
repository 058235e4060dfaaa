//! Commits a change, or rolls a dry run back and reports what it would have done.

use domain::{Problem, Proposal, Result};
use serde::Serialize;
use serde_json::json;

use crate::{
    change::{Change, Surface, Written},
    read::read_effects,
};

const MAX_PROPOSED_EFFECTS: usize = 100;

impl Change<'_> {
    /// `value` is the caller's result, which is kept for a repeat of the request.
    pub async fn commit<T: Serialize>(mut self, value: T) -> Result<Written<T>> {
        self.write_log(json!(value)).await?;
        let (actor, change) = (self.actor, self.number());
        let fingerprint = if actor.dry_run { self.fingerprint() } else { None };
        if let Some(fingerprint) = fingerprint.filter(|now| Some(*now) != actor.approved) {
            // The person who approves must see what it does to hidden notes too.
            let effects = read_effects(self.db(), &actor.through(Surface::App), change, MAX_PROPOSED_EFFECTS).await?;
            let proposal = Proposal { effects, differences: Vec::new(), fingerprint, round: 0 };
            return Err(Problem::NeedsApproval(Box::new(proposal)).into());
        }
        self.finish().await.map(|()| Written { value, change })
    }
}
