//! Unicode rules for comparing and storing what people type.

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

use crate::{Limited, Problem, Result, is_optional_mark, limits};

/// Two names are the same name when their keys are equal: case, spacing and composition differ freely, accents do not.
pub fn name_key(name: &str) -> String {
    if name.bytes().all(|byte| matches!(byte, 1..0x80)) {
        return one_line(name).to_ascii_lowercase();
    }
    one_line(name).chars().nfd().default_case_fold().nfc().collect()
}

/// Text as a search compares it: without case or accents.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase().replace('\0', "");
    }
    text.chars()
        .nfkd()
        .default_case_fold()
        .filter(|c| *c != '\0' && !is_optional_mark(*c))
        .flat_map(|c| match c {
            'œ' => [Some('o'), Some('e')],
            'æ' => [Some('a'), Some('e')],
            'ł' => [Some('l'), None],
            'ø' => [Some('o'), None],
            'đ' => [Some('d'), None],
            'ı' => [Some('i'), None],
            '’' => [Some('\''), None],
            other => [Some(other), None],
        })
        .flatten()
        .nfc()
        .collect()
}

/// The folded words of a text, without punctuation or emoji.
pub fn words(text: &str) -> Vec<String> {
    let in_word =
        |c: char| c.is_alphanumeric() || (unicode_normalization::char::is_combining_mark(c) && c < '\u{2000}');
    fold(text).split(|c| !in_word(c)).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// PostgreSQL cannot store a NUL, so it becomes the replacement character.
pub fn storable(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

pub fn one_line(text: &str) -> String {
    storable(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// With each accent joined to its letter, as most systems but macOS write file names.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// The first of "Name", "Name (2)", "Name (3)" and so on that `fits`.
pub fn numbered(name: &str, mut fits: impl FnMut(&str) -> bool) -> String {
    (1..)
        .map(|number| if number == 1 { name.to_owned() } else { format!("{name} ({number})") })
        .find(|name| fits(name))
        .expect("the names never run out")
}

/// The first `limit` characters, with an ellipsis when there were more.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// The name of a tag, column, property or option, ready to store.
pub fn checked_name(name: &str) -> Result<String> {
    let name: String = one_line(name).nfc().collect();
    if name.is_empty() {
        return Err(Problem::Empty.into());
    }
    Limited::Name.check(name.chars().count(), limits::NAME)?;
    Ok(name)
}

/// The name of a person or a workspace. Others read it in sentences, so it cannot reorder the words around it.
pub fn short_name(name: &str) -> Result<String> {
    let name = checked_name(&without_overrides(name))?;
    Limited::Name.check(name.chars().count(), limits::SHORT_NAME).map(|()| name)
}

/// Without the marks that are invisible or change the direction of text.
pub fn without_overrides(text: &str) -> String {
    text.replace(
        |c| matches!(c, '\u{200b}' | '\u{200e}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'),
        "",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_ignore_case_and_composition_but_not_accents() {
        assert_eq!(name_key("REISE"), name_key(" Reise "));
        assert_eq!(name_key("été"), name_key("E\u{301}te\u{301}"));
        assert_eq!(name_key("STRASSE"), name_key("Straße"));
        assert_ne!(name_key("côte"), name_key("côté"));
    }

    #[test]
    fn folding_drops_accents_but_keeps_other_scripts_whole() {
        assert_eq!(fold("Crème brûlée à Łódź"), "creme brulee a lodz");
        assert_eq!(fold("Поезд"), fold("поезд"));
        assert_eq!(fold("Cœur Æther"), "coeur aether");
        assert_eq!(fold("مُحَمَّد أحمد שָׁלוֹם"), "محمد احمد שלום");
        assert_ne!(fold("がき"), fold("かき"));
        assert_eq!(words("Done ✔️ (3)"), ["done", "3"]);
    }
}
