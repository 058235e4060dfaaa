//! The routes, and the frame around every page: the sidebar, the command palette and the global keys.

mod keys;
mod palette;
mod renames;
mod routes;
mod screen_sharing;
mod shell;
mod shortcuts;
mod sidebar;
mod workspace_switcher;

pub use self::routes::App;
