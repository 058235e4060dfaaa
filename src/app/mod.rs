//! The routes, and the frame around every page: the sidebar, the command palette and the global keys.

mod back;
mod capture;
mod extras;
mod favourites;
mod first_steps;
mod keys;
mod lazy_pages;
mod locale;
mod palette;
mod renames;
mod routes;
mod screen_sharing;
mod shell;
mod shortcuts;
mod sidebar;
#[cfg(feature = "hydrate")]
mod start;
mod tree;
mod workspace_switcher;

#[cfg(feature = "hydrate")]
pub use self::start::start;
#[cfg(feature = "ssr")]
pub use self::{lazy_pages::is_in_workspace, routes::App};
