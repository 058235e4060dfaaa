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
    #[error("Kept the date \"{value}\" of \"{title}\" as text: it could not be read.")]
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
    #[error("Kept the first {} tags or files of \"{title}\".", .limit)]
    OnlyTheFirst { title: String, limit: usize },
    #[error("Read the text as {encoding}, which is a guess.")]
    EncodingGuessed { encoding: String },
    #[error("Read the names in the zip as {encoding}, which is a guess.")]
    NamesGuessed { encoding: String },
    #[error("Took \"{text}\" for the names of the columns, which is a guess.")]
    HeaderGuessed { text: String },
    #[error("The last row, \"{text}\", is shorter than the others. The file may have been cut.")]
    ShortLastRow { text: String },
    #[error("Skipped the row \"{text}\": it adds up the others.")]
    TotalRow { text: String },
    #[error("Left \"{column}\" of \"{title}\" empty: it says \"{value}\".")]
    LeftEmpty { column: String, title: String, value: String },
    #[error("\"{column}\" has the numbers, and \"{other}\" their signs.")]
    UnitsApart { column: String, other: String },
    #[error("\"{column}\" has the first day of each range, and \"{other}\" the last.")]
    EndsApart { column: String, other: String },
    #[error("Took the date \"{value}\" of \"{title}\" to be {day}.")]
    DateGuessed { title: String, value: String, day: String },
    #[error("Kept the repeat or reminder \"{value}\" of \"{title}\" as text.")]
    RuleAsText { title: String, value: String },
    #[error("Shortened the title \"{title}\". The whole of it begins the text.")]
    TitleCut { title: String },
    #[error("Kept {name} as a name only: no member was matched.")]
    NotAMember { name: String },
    #[error("{missing} of {all} comments are not in the export: Trello writes only a board's newest 1,000 actions.")]
    CommentsMissing { missing: usize, all: usize },
    #[error("Some bytes of {path} are no text, and show as �.")]
    BytesLost { path: String },
    #[error("Skipped the column \"{name}\".")]
    ColumnSkipped { name: String },
    #[error("Skipped the row \"{text}\": it has no title.")]
    RowSkipped { text: String },
    #[error("Skipped the view \"{name}\": there is no room for it.")]
    ViewSkipped { name: String },
    #[error("Took {name} to be the member {member}, which is a guess.")]
    MemberGuessed { name: String, member: String },
    #[error("Took \"{title}\" to be new: it shares few rows with the one of that name that came before.")]
    Namesake { title: String },
    #[error("Daily notes came in as ordinary notes.")]
    DailyNotes,
    #[error("Other people's comments carry their names only: it takes an owner to import them as theirs.")]
    AuthorsAsNames,
    #[error("And {count} more remarks, past the first {}.", limits::IMPORT_REMARKS)]
    More { count: usize },
}
