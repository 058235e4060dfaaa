//! What an import says, in the reader's language.

use domain::{ColumnRole, Remark};

use crate::platform::import_error::message;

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
        Remark::SkippedFile { path, problem: cause } => text!(import.skipped_file, path, reason = message(cause)),
        Remark::RedundantFile { path } => text!(import.redundant_file, path),
        Remark::FrontMatterAsText { path } => text!(import.front_matter, path),
        Remark::AboveHeader { text } => text!(import.above_header, name = text),
        Remark::OnlyTheFirst { title, limit } => text!(import.only_first, name = title, limit),
        Remark::EncodingGuessed { encoding } => text!(import.encoding_guessed, encoding),
        Remark::NamesGuessed { encoding } => text!(import.names_guessed, encoding),
        Remark::HeaderGuessed { text } => text!(import.header_guessed, text),
        Remark::ShortLastRow { text } => text!(import.short_last_row, text),
        Remark::TotalRow { text } => text!(import.total_row, text),
        Remark::LeftEmpty { column, title, value } => text!(import.left_empty, column, title, value),
        Remark::UnitsApart { column, other } => text!(import.units_apart, column, other),
        Remark::EndsApart { column, other } => text!(import.ends_apart, column, other),
        Remark::DateGuessed { title, value, day } => text!(import.date_guessed, title, value, day),
        Remark::RuleAsText { title, value } => text!(import.rule_as_text, title, value),
        Remark::TitleCut { title } => text!(import.title_cut, title),
        Remark::NotAMember { name } => text!(import.not_a_member, name),
        Remark::CommentsMissing { missing, all } => text!(import.comments_missing, missing, all),
        Remark::BytesLost { path } => text!(import.bytes_lost, path),
        Remark::ColumnSkipped { name } => text!(import.column_skipped, name),
        Remark::RowSkipped { text } => text!(import.row_skipped, text),
        Remark::ViewSkipped { name } => text!(import.view_skipped, name),
        Remark::MemberGuessed { name, member } => text!(import.member_guessed, name, member),
        Remark::Namesake { title } => text!(import.namesake, title),
        Remark::DailyNotes => text!(import.daily_notes),
        Remark::AuthorsAsNames => text!(import.authors_as_names),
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
