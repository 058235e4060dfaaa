//! The kernel of every write: who is acting, the transaction, and the entries that it logs.

pub mod actor;
pub mod entry;
pub mod listen;
pub mod reminders;
mod row_fields;
pub mod transaction;
mod visibility;

pub(crate) use self::{
    actor::{Actor, Surface, weekday},
    entry::{Entry, MemberField, NoteField, Place, StoredEntry, WorkspaceField},
    row_fields::{ColumnField, ColumnRow, Diff, PropertyField, TagField, ViewField},
    transaction::{Change, Written, begin},
    visibility::Audience,
};
