//! Every edit waits here until the server has answered it. The outbox is in IndexedDB, and is shared by all of a person's
//! tabs and workspaces.

mod entry;
mod queue;
mod sending;

pub use self::{
    entry::{Entry, Outcome},
    queue::Outbox,
};

use leptos::{prelude::*, task::spawn_local};

use super::live::Live;

/// Reads the outbox from the device, and keeps sending it.
pub fn provide(live: Live) -> Outbox {
    let outbox = Outbox::new(live);
    Effect::new(move || {
        spawn_local(async move {
            outbox.load().await;
            sending::send_all(outbox).await;
        })
    });
    provide_context(outbox);
    outbox
}
