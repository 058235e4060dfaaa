//! The signals that stop the server.

use std::{io, time::Duration};

use tokio::signal::unix::{Signal, SignalKind, signal};

/// Within the 30 seconds that Kubernetes allows.
const DRAIN: Duration = Duration::from_secs(25);
pub const HURRY: Duration = Duration::from_secs(2);

pub struct Signals([Signal; 3]);

impl Signals {
    pub fn catch() -> io::Result<Self> {
        Ok(Self([signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?, signal(SignalKind::hangup())?]))
    }

    /// Waits for one, and says how long the work under way may still take. Whoever presses Ctrl-C is waiting.
    pub async fn next(&mut self) -> Duration {
        let [terminate, interrupt, hangup] = &mut self.0;
        tokio::select! {
            _ = terminate.recv() => DRAIN,
            _ = interrupt.recv() => HURRY,
            _ = hangup.recv() => HURRY,
        }
    }
}
