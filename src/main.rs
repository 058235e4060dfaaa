//! The `sidelong` command.

mod cli;

use std::process::ExitCode;

use clap::Parser;
use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};

fn main() -> ExitCode {
    // rmcp warns of every mistake that a client makes, and the client has been told.
    let levels = Targets::new().with_default(Level::WARN).with_target("rmcp", Level::ERROR);
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).finish().with(levels).init();
    match cli::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
