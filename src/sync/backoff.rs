//! How long the browser waits before it tries the server again.

use gloo_timers::future::TimeoutFuture;

use crate::platform::browser;

/// Waits before trying again. The pause doubles with each failure in a row, from half a second to sixteen.
pub async fn back_off(failures: u32) {
    // Spread out, so that tabs which failed together do not all come back together.
    TimeoutFuture::new((f64::from(500 << failures.min(5)) * (0.5 + browser::random())) as u32).await;
}
