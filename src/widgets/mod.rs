//! Pieces of interface that know about notes and boards, and that more than one page or panel uses.

pub mod app_state;
pub mod assignees;
pub mod cursor;
pub mod differences;
pub mod effects;
pub mod export;
pub mod filters;
pub mod loading;
pub mod model_failure;
pub mod new_note;
pub mod note_labels;
pub mod note_menu;
pub mod note_suggestions;
pub mod page_header;
pub mod people;
pub mod permission_fields;
pub mod preferences;
pub mod property_menus;
pub mod prose;
pub mod questions;
pub mod save_state;
pub mod share_sheet;
pub mod tag_menus;
pub mod team;
pub mod trash_actions;
mod unsaved_sheet;
