//! One module for each route. Pages do not import each other: what two of them need is a widget.

pub mod activity;
pub mod admin;
pub mod auth;
pub mod board;
pub mod consent;
pub mod inbox;
pub mod notes;
pub mod organise;
pub mod public_link;
pub mod settings;
pub mod today;
pub mod workspace;
