//! What the assistant stores: conversations, turns, instructions, the chosen model, and usage plans.

pub mod conversations;
pub mod instructions;
pub mod model;
pub mod plans;
pub mod turns;
