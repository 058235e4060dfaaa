//! MCP clients: their tokens, OAuth, screen sharing and uploads.

pub mod oauth;
pub mod screens;
pub mod tokens;
pub mod uploads;
