//! Why an import was refused, in the reader's language.

use domain::{Ambiguity, ImportProblem, limits};

use super::names::format_number;

pub fn message(problem: &ImportProblem) -> String {
    match problem {
        ImportProblem::EmptyFile => text!(import.empty),
        ImportProblem::UnknownFormat => text!(import.unknown_format),
        ImportProblem::NotText => text!(import.not_text),
        ImportProblem::Truncated => text!(import.truncated),
        ImportProblem::OpenQuote { line } => text!(import.open_quote, line),
        ImportProblem::DamagedArchive => text!(import.damaged_archive),
        ImportProblem::SealedArchive => text!(import.sealed_archive),
        ImportProblem::NotJson => text!(import.not_json),
        ImportProblem::Damaged { line, column } => text!(import.damaged, line, column),
        ImportProblem::NotTrello => text!(import.not_trello),
        ImportProblem::UnexpectedValue { path } => text!(import.unexpected, path),
        ImportProblem::IsBackup => text!(import.is_backup),
        ImportProblem::NewerFormat => text!(import.newer_format),
        ImportProblem::NothingToImport => text!(import.nothing),
        ImportProblem::Unreadable(reason) => text!(import.unreadable, reason),
        ImportProblem::TooLarge => text!(import.too_large, limit = limits::IMPORT_BYTES >> 20),
        ImportProblem::TooMuchText => text!(import.too_much_text, limit = limits::IMPORT_TEXT_BYTES >> 20),
        ImportProblem::TooManyItems => text!(import.too_many_items, limit = format_number(limits::IMPORT_ITEMS as i64)),
        ImportProblem::TooManyCells => {
            text!(
                import.too_many_cells,
                columns = limits::PROPERTIES,
                limit = format_number(limits::IMPORT_CELLS as i64)
            )
        }
        ImportProblem::TooDeep => text!(import.too_deep, zips = limits::IMPORT_ZIPS, limit = limits::IMPORT_FOLDERS),
        ImportProblem::PartTooLarge { name, megabytes } => text!(import.part_too_large, name, limit = megabytes),
        ImportProblem::Ambiguous(question) => ambiguity(question),
        ImportProblem::UnknownEncoding { name } => text!(import.unknown_encoding, name),
        ImportProblem::NoSuchMember { address } => text!(import.no_such_member, address),
        ImportProblem::NoSuchColumn { name } => text!(import.no_such_column, name),
        ImportProblem::CannotBeWorkspaceBoard => text!(import.board_in_use),
    }
}

pub fn ambiguity(question: &Ambiguity) -> String {
    match question {
        Ambiguity::DayOrMonth { column, value } => text!(import.which_date, name = column, value),
        Ambiguity::DecimalMark { column, value } => text!(import.which_number, name = column, value),
    }
}
