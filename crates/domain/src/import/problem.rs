//! Why nothing was imported.

use serde::{Deserialize, Serialize};

use crate::limits;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum ImportProblem {
    #[error("The file is empty.")]
    EmptyFile,
    #[error("The file is none of these: Markdown, a zip, CSV, TSV, xlsx, or Trello's JSON.")]
    UnknownFormat,
    #[error("The file is not text, though its name says so.")]
    NotText,
    #[error("The file ends too early; its download may have been cut. Export it again.")]
    Truncated,
    #[error("A quote that opens in line {line} is never closed. The file may have been cut.")]
    OpenQuote { line: u64 },
    #[error("The zip or workbook is damaged or cut short. Export it again.")]
    DamagedArchive,
    #[error("The zip has a password, or is packed in an unusual way. Unpack it and import the folder.")]
    SealedArchive,
    #[error("The file is not JSON. In Trello, open the board's menu and choose Export as JSON.")]
    NotJson,
    #[error("The JSON is damaged at line {line}, column {column}.")]
    Damaged { line: usize, column: usize },
    #[error("The file is JSON, but not a Trello board export: it has no lists and cards.")]
    NotTrello,
    #[error("The value at {path} is not what a Trello export has there.")]
    UnexpectedValue { path: String },
    #[error("The file is a backup of a whole installation. `sidelong restore` reads it.")]
    IsBackup,
    #[error("A newer Sidelong made this export. Upgrade this one first.")]
    NewerFormat,
    #[error("It holds no notes, rows or cards.")]
    NothingToImport,
    /// With the system's own words.
    #[error("It could not be read or unpacked: {0}.")]
    Unreadable(String),

    #[error("The file, or what it unpacks to, is over the limit of {} MB.", limits::IMPORT_BYTES >> 20)]
    TooLarge,
    #[error("Its text is over the limit of {} MB.", limits::IMPORT_TEXT_BYTES >> 20)]
    TooMuchText,
    #[error("It is over the limit of {} files, rows or notes.", limits::IMPORT_ITEMS)]
    TooManyItems,
    #[error("A table is over the limit of {} columns or {} cells.", limits::PROPERTIES, limits::IMPORT_CELLS)]
    TooManyCells,
    #[error("It is nested past the limit of {} zips or {} folders.", limits::IMPORT_ZIPS, limits::IMPORT_FOLDERS)]
    TooDeep,
    #[error("\"{name}\" is over the limit of {megabytes} MB.")]
    PartTooLarge { name: String, megabytes: usize },

    #[error(transparent)]
    Ambiguous(Ambiguity),
    #[error("The table has no column \"{name}\".")]
    NoSuchColumn { name: String },
    #[error("\"{name}\" is not the name of an encoding, such as windows-1251 or shift_jis.")]
    UnknownEncoding { name: String },
    #[error("No member of the workspace has the address {address}.")]
    NoSuchMember { address: String },
    #[error("Only a file with one board can take the place of the workspace board, and only while that has no cards.")]
    CannotBeWorkspaceBoard,
}

/// A value that reads two ways, in a file that does not settle which.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Ambiguity {
    #[error("The date {value} in \"{column}\" is ambiguous: the day or the month may come first.")]
    DayOrMonth { column: String, value: String },
    #[error("The number {value} in \"{column}\" is ambiguous: its mark may begin decimals or group thousands.")]
    DecimalMark { column: String, value: String },
}

impl From<std::io::Error> for ImportProblem {
    fn from(error: std::io::Error) -> Self {
        match error.raw_os_error() {
            Some(_) => Self::Unreadable(error.to_string()),
            // What unpacking and its checksum report.
            None => Self::DamagedArchive,
        }
    }
}
