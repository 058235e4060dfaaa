use serde::{Deserialize, Serialize};

use crate::{ImportProblem, limits};

/// Something that did not come in as it stood in the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Remark {
    #[error("Skipped the checklist \"{name}\": its card is not in the file.")]
    ChecklistWithoutCard { name: String },
    #[error("Skipped the comment \"{text}\": its card is not in the file.")]
    CommentWithoutCard { text: String },
    #[error("Kept \"{title}\" off the board: its list is not in the file.")]
    CardWithoutList { title: String },
    #[error("Kept the date \"{value}\" of \"{title}\" as text: it is not an ISO 8601 date.")]
    UnreadableDate { title: String, value: String },
    #[error("Skipped {path}: it is not a note, and no note links to it.")]
    UnusedFile { path: String },
    #[error("\"{title}\" embeds {path}, which is not in the import.")]
    MissingFile { title: String, path: String },
    #[error("\"{name}\" has no header, so its first row is a note too.")]
    NoHeader { name: String },
    #[error("Named the property \"{name}\" \"{instead}\": the workspace has one of that name and another type.")]
    PropertyRenamed { name: String, instead: String },
    #[error("The new cards join the board \"{title}\", which an earlier import made.")]
    JoinedBoard { title: String },
    #[error("Skipped {path}. {problem}")]
    SkippedFile { path: String, problem: ImportProblem },
    #[error("Skipped {path}: it is only a view or a list of what was imported.")]
    RedundantFile { path: String },
    #[error("Kept the front matter of {path} as text: it is a template, nested, or not valid YAML.")]
    FrontMatterAsText { path: String },
    #[error("Skipped \"{text}\": it stands above the table's header.")]
    AboveHeader { text: String },
    #[error("Kept the days of \"{column}\" without their times.")]
    TimesDropped { column: String },
    #[error("Kept the first {} tags or files of \"{title}\".", .limit)]
    OnlyTheFirst { title: String, limit: usize },
    #[error("And {count} more remarks, past the first {}.", limits::IMPORT_REMARKS)]
    More { count: usize },
}
