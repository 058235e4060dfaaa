//! Keeps words from being read as Markdown.

use domain::text;

/// Makes text mean only itself inside a line of Markdown.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text::one_line(text).chars() {
        if "\\`*_[]<>".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Whether a character cannot be part of a `#tag`.
pub fn ends_tag(c: char) -> bool {
    let is_punctuation = unicode_general_category::get_general_category(c).abbreviation().starts_with('P');
    (c.is_ascii_punctuation() || is_punctuation) && !"_-/".contains(c)
}
