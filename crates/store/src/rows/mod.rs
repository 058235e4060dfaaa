//! Writes rows inside a change and logs what they were before. Operations, undo and imports are built from these.

pub mod assignees;
pub mod boards;
pub mod cards;
pub mod columns;
pub mod comments;
pub mod files;
pub mod instructions;
pub mod links;
pub mod members;
pub mod new_notes;
pub mod note_tags;
pub mod notes;
pub mod notices;
pub mod properties;
pub mod property_values;
pub mod relations;
pub mod rename_links;
pub mod saves;
pub mod set_value;
pub mod tags;
pub mod texts;
pub mod trash;
pub mod tree;
pub mod typing;
pub mod views;
