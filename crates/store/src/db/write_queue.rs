//! Limits how many writers of one workspace hold a connection. They would only wait for its counter with it.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
    time::Duration,
};

use domain::{Error, Result, WorkspaceId};
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const WRITERS_PER_WORKSPACE: usize = 3;
const QUEUE_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(crate) struct WriteQueue(Mutex<HashMap<WorkspaceId, Weak<Semaphore>>>);

impl WriteQueue {
    /// Waits for a slot, which is held until the permit is dropped.
    pub async fn enter(&self, workspace: WorkspaceId) -> Result<OwnedSemaphorePermit> {
        let queue = {
            let mut queues = self.0.lock();
            queues.get(&workspace).and_then(Weak::upgrade).unwrap_or_else(|| {
                let queue = Arc::new(Semaphore::new(WRITERS_PER_WORKSPACE));
                queues.retain(|_, queue| queue.strong_count() > 0);
                queues.insert(workspace, Arc::downgrade(&queue));
                queue
            })
        };
        tokio::time::timeout(QUEUE_TIMEOUT, queue.acquire_owned())
            .await
            .ok()
            .and_then(Result::ok)
            .ok_or(Error::Unavailable)
    }
}
