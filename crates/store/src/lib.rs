//! All SQL and all authorisation. This crate knows neither HTTP nor models.
//!
//! Every operation on a workspace takes an [`Actor`], except those that feed the search indexes. `crates/layering` lists
//! the folders from top to bottom, and imports only point down that list.

mod accounts;
mod assistant;
mod auth;
mod browser;
mod change;
mod commit;
mod connections;
mod content;
mod db;
mod history;
mod import;
mod indexing;
mod jobs;
mod open;
pub mod query;
mod read;
mod rows;
mod teams;
#[cfg(feature = "testing")]
pub mod testing;
mod webhooks;

pub use accounts::{
    identity::Identity,
    logins::{LOGIN_DAYS, Login, WorkspaceHints},
    sign_up::Applicant,
};
pub use assistant::{
    model::StoredModel,
    turns::{Lease, NewTurn, StoredTurn, TurnState},
};
pub use auth::rate_limit::{Attempt, Visitor};
pub use browser::live_texts::LiveText;
pub use change::{
    actor::{Actor, Surface},
    entry::StoredEntry,
    listen::Notifications,
    transaction::{Change, Written},
};
pub use connections::{
    oauth::{ACCESS_SECONDS, Client, Consent, Redemption, Tokens},
    screens::ReportedScreen,
    tokens::{Bearer, GrantedWorkspace},
    uploads::UPLOAD_MINUTES,
};
pub use content::{files::Upload, notes::NoteEdit};
pub use db::{
    blocking::blocking,
    database::Database,
    dump::{Dump, Restore, Table},
    errors::OpenError,
    notify::STOP,
    store::Store,
};
pub use domain::Role;
pub use history::{
    activity::ActivityFilter,
    log::LoggedChange,
    undo::leftover::{Leftover, Reason},
};
pub use indexing::{
    embedding_queue::{Claim, Claimed},
    embeddings::{ModelId, NewVectors, NoteVectors},
    texts::{ChangedTexts, IndexedText, Mark, Scope},
};
pub use jobs::deliveries::Delivery;
pub use read::{
    boards::CardLimits,
    files::Download,
    filter::{Comparison, NoteFilter, PropertyTest},
    notes::{Page, Sort},
    snapshot::{Extent, Snapshot},
};
pub use rows::{new_notes::NewNote, saves::Saving};
pub use teams::{feeds::OpenFeed, public_links::Guest, workspaces::FirstNames};
pub use webhooks::{
    acts::{Act, ActsOfChange},
    places::KnownColumn,
    queue::{ClaimedWebhook, WEBHOOK_LEASE_SECONDS, WaitingDelivery},
};
