//! What a query asks for. Any text is a valid query.

use super::words;

const QUOTES: [char; 5] = ['"', '“', '”', '«', '»'];

#[derive(Debug, PartialEq)]
pub enum Part<'a> {
    /// A stretch between spaces.
    Plain(&'a str),
    /// Its words must stand in this order.
    Phrase(&'a str),
    /// The note must not have these words in this order.
    Excluded(&'a str),
}

/// Parts without a word are left out. So is a quote that nothing closes.
pub fn parts(mut rest: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    loop {
        rest = rest.trim_start();
        if rest.is_empty() {
            return parts;
        }
        // Neither "--dry-run" nor "-5" excludes anything.
        let negated =
            rest.strip_prefix('-').filter(|after| after.starts_with(char::is_alphabetic) || after.starts_with(QUOTES));
        let from = negated.unwrap_or(rest);
        let quoted = from.strip_prefix(QUOTES).and_then(|inside| inside.split_once(QUOTES));
        let text;
        (text, rest) = quoted.or_else(|| from.split_once(char::is_whitespace)).unwrap_or((from, ""));
        parts.extend(words::of(text).next().map(|_| match (negated, quoted) {
            (Some(_), _) => Part::Excluded(text),
            (None, Some(_)) => Part::Phrase(text),
            (None, None) => Part::Plain(text),
        }));
    }
}

/// The query without what it excludes.
pub fn gist(query: &str) -> String {
    let wanted = |part| if let Part::Plain(text) | Part::Phrase(text) = part { Some(str::trim(text)) } else { None };
    parts(query).into_iter().filter_map(wanted).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::{Part::*, *};

    #[test]
    fn phrases_and_exclusions_are_told_from_text_that_only_looks_like_them() {
        assert_eq!(
            parts(r#"plan « next year » -draft -"old one""#),
            [Plain("plan"), Phrase(" next year "), Excluded("draft"), Excluded("old one")]
        );
        assert_eq!(parts(r#"--dry-run -5 - * "" "open"#), [Plain("--dry-run"), Plain("-5"), Plain("\"open")]);
    }
}
