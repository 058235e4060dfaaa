//! The one policy for trying a request to a provider again.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};

/// A provider that asks for a longer pause than this is not tried again.
pub const LONGEST_PAUSE: Duration = Duration::from_secs(20);

/// The pause before each further try: about half a second, then about a second.
pub fn pauses() -> impl Iterator<Item = Duration> {
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(400)).with_max_times(2).with_jitter().build()
}
