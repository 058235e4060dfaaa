//! Text in which a search has marked what matched.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Runs of text, each with whether it is marked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Marked(pub Vec<(String, bool)>);

/// Why a note was found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hit {
    pub title: Marked,
    /// The stretch of its text that matches best.
    pub snippet: Marked,
    /// It has none of the words.
    pub by_meaning: bool,
}

/// Without the marks.
impl fmt::Display for Marked {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(text, _)| formatter.write_str(text))
    }
}
