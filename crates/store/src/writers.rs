//! Writers of one workspace queue on its counter anyway. All but a few wait here, without a connection.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
    time::Duration,
};

use domain::{Error, Result, WorkspaceId};
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::Actor;

const WRITERS_PER_WORKSPACE: usize = 3;
const WAIT_FOR_TURN: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(crate) struct Writers(Mutex<HashMap<WorkspaceId, Weak<Semaphore>>>);

impl Writers {
    pub async fn wait_for_turn(&self, actor: &Actor) -> Result<OwnedSemaphorePermit> {
        if !actor.may_write {
            return Err(Error::Forbidden);
        }
        let queue = {
            let mut queues = self.0.lock();
            queues.get(&actor.workspace).and_then(Weak::upgrade).unwrap_or_else(|| {
                let queue = Arc::new(Semaphore::new(WRITERS_PER_WORKSPACE));
                queues.retain(|_, queue| queue.strong_count() > 0);
                queues.insert(actor.workspace, Arc::downgrade(&queue));
                queue
            })
        };
        tokio::time::timeout(WAIT_FOR_TURN, queue.acquire_owned())
            .await
            .ok()
            .and_then(Result::ok)
            .ok_or(Error::Unavailable)
    }
}
