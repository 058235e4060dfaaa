//! What an import says, in the reader's language.

use domain::{Ambiguity, ColumnRole, ImportProblem, Remark, limits};

use crate::ui::grouped;

pub fn problem(problem: &ImportProblem) -> String {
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
        ImportProblem::TooManyItems => text!(import.too_many_items, limit = grouped(limits::IMPORT_ITEMS as i64)),
        ImportProblem::TooManyCells => {
            text!(import.too_many_cells, columns = limits::PROPERTIES, limit = grouped(limits::IMPORT_CELLS as i64))
        }
        ImportProblem::TooDeep => text!(import.too_deep, zips = limits::IMPORT_ZIPS, limit = limits::IMPORT_FOLDERS),
        ImportProblem::PartTooLarge { name, megabytes } => text!(import.part_too_large, name, limit = megabytes),
        ImportProblem::Ambiguous(question) => ambiguity(question),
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

pub fn remark(remark: &Remark) -> String {
    match remark {
        Remark::ChecklistWithoutCard { name } => text!(import.lost_checklist, name),
        Remark::CommentWithoutCard { text } => text!(import.lost_comment, name = text),
        Remark::CardWithoutList { title } => text!(import.lost_list, name = title),
        Remark::UnreadableDate { title, value } => text!(import.bad_date, name = title, value),
        Remark::UnusedFile { path } => text!(import.unused_file, path),
        Remark::MissingFile { title, path } => text!(import.missing_file, name = title, path),
        Remark::NoHeader { name } => text!(import.no_header, name),
        Remark::PropertyRenamed { name, instead } => text!(import.property_renamed, name, instead),
        Remark::JoinedBoard { title } => text!(import.joined_board, name = title),
        Remark::SkippedFile { path, problem: cause } => text!(import.skipped_file, path, reason = problem(cause)),
        Remark::RedundantFile { path } => text!(import.redundant_file, path),
        Remark::FrontMatterAsText { path } => text!(import.front_matter, path),
        Remark::AboveHeader { text } => text!(import.above_header, name = text),
        Remark::TimesDropped { column } => text!(import.times_dropped, name = column),
        Remark::OnlyTheFirst { title, limit } => text!(import.only_first, name = title, limit),
        Remark::More { count } => text!(import.more_remarks, number = count),
    }
}

pub fn role(role: ColumnRole) -> String {
    match role {
        ColumnRole::Title => text!(import.as_title),
        ColumnRole::Text => text!(import.as_text),
        ColumnRole::Status => text!(import.as_status),
        ColumnRole::Tags => text!(import.as_tags),
        ColumnRole::Property => text!(import.as_property),
        ColumnRole::Verbatim => text!(import.as_verbatim),
        ColumnRole::Skip => text!(import.as_nothing),
    }
}
