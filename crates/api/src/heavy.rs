//! Runs work that computes for long between its queries, such as an import or an export.

use tokio::{runtime::Handle, task::JoinHandle};

/// Runs `work` on a thread of its own, so that it holds up no other request. It goes on if its caller gives up.
pub fn spawn_heavy<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
    tokio::task::spawn_blocking(|| Handle::current().block_on(work))
}
