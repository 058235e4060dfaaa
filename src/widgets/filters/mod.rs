//! The search field, filters and saved views, which the list, the trash and the board share.

mod bar;
mod labels;
mod menu;
mod saved_views;

pub use self::{
    bar::{FilterBar, Filtering, NoMatches, filter_day},
    labels::{assignee_label, condition_label, named_period},
    saved_views::SaveView,
};
