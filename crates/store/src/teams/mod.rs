//! Workspaces and the people in them: members, invitations, public links and the inbox.

pub mod feeds;
pub mod inbox;
pub mod invitations;
pub mod members;
pub mod public_links;
pub mod scratch;
pub mod workspaces;
