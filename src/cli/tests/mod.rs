//! Holds the manual and the released interfaces against the commands and the tools as they are.

mod promises;
mod reference;

use clap::{Arg, Command, CommandFactory};

/// Each that does something, with the words that call it.
fn commands() -> Vec<(String, Command)> {
    fn leaves(words: String, command: &Command) -> Vec<(String, Command)> {
        if !command.has_subcommands() {
            return vec![(words, command.clone())];
        }
        let inner = command.get_subcommands().filter(|inner| inner.get_name() != "help");
        inner.flat_map(|inner| leaves(format!("{words} {}", inner.get_name()), inner)).collect()
    }
    let mut root = super::Cli::command();
    root.build();
    leaves("sidelong".to_owned(), &root)
}

fn arguments(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().filter(|argument| argument.get_id() != "help")
}
