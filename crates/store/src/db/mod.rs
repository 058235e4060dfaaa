//! The connection pool and what the rest builds on: migrations, dumps and notifications.

pub mod blocking;
pub mod database;
pub mod dump;
pub mod errors;
pub mod notify;
mod own_objects;

mod references;
pub mod store;
pub mod write_queue;

pub(crate) use self::{
    blocking::blocking,
    database::Database,
    errors::{OpenError, on_constraint},
    notify::{STOP, Topic},
    references::check_references,
    store::Store,
};
