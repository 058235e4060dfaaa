//! Queries. Each one that answers a reader starts from `visible_notes` or checks membership.

pub mod agenda;
pub mod boards;
pub mod comments;
pub mod creations;
pub mod effects;
pub mod files;
pub mod filter;
pub mod links;
pub mod members;
pub mod notes;
pub mod other_workspaces;
pub mod properties;
pub mod snapshot;
pub mod summary;
pub mod tags;
pub mod versions;
pub mod views;

pub(crate) use self::{
    boards::CardLimits,
    effects::{effect_rows, effects_of, read_effects, short_name},
    files::Download,
    filter::{Comparison, NoteFilter, PropertyTest},
    members::all_members,
    properties::all_properties,
    views::all_views,
};
