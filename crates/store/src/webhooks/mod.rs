//! Webhooks: what people set up, the acts in the change log, and the queue of deliveries.

pub mod acts;
pub mod places;
pub mod queue;
mod settings;
