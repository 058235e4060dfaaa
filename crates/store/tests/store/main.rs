//! Each test gets a fresh database on the server that `DATABASE_URL` names.

mod accounts;
mod boards;
mod changes;
mod columns;
mod comments;
mod connections;
mod conversion;
mod files;
mod hiding;
mod history;
mod links;
mod logins;
mod notes;
mod ordering;
mod organising;
mod replica;
mod tables;
mod teams;
mod time;
mod trash;
mod tree;
mod turns;
mod undo;
mod upgrade;
mod values;

use domain::{BoardRef, Error, Problem};

const MAIN: BoardRef = BoardRef::Workspace;

fn problem<T: std::fmt::Debug>(result: Result<T, Error>) -> Problem {
    match result {
        Err(Error::Invalid(problem)) => problem,
        other => panic!("expected a problem with the input, got {other:?}"),
    }
}
