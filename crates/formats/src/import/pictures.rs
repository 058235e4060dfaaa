//! Pictures that a Markdown file writes as HTML, which a note would show as text.

use domain::body;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

const IN_LINKS: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')').add(b'[').add(b']').add(b'<').add(b'>');

/// With `![description|width](address)` for each `<img>` outside code.
pub fn as_markdown(text: String) -> String {
    let tags = body::prose_lines(&text).flat_map(|(start, line)| {
        let opens = line.match_indices('<').filter(|(at, _)| line.get(at + 1..at + 5).is_some_and(is_img));
        opens.filter(|(at, _)| line[..*at].matches('`').count() % 2 == 0).map(move |(at, _)| start + at)
    });
    let edits: Vec<_> = tags
        .filter_map(|start| {
            let length = text[start + 1..].find(['<', '>']).filter(|at| text[start + 1 + at..].starts_with('>'))? + 2;
            let tag = &text[start..start + length];
            let address = attribute(tag, "src")?.replace("&amp;", "&");
            let width = attribute(tag, "width").and_then(|width| width.trim_end_matches("px").parse::<u16>().ok());
            let description = attribute(tag, "alt").unwrap_or_default().replace(['[', ']', '|', '\n'], " ");
            let size = width.map(|width| format!("{}{width}", body::label_bar(&text, start))).unwrap_or_default();
            Some((
                start..start + length,
                format!("![{description}{size}]({})", utf8_percent_encode(&address, IN_LINKS)),
            ))
        })
        .collect();
    if edits.is_empty() { text } else { body::replaced(&text, edits) }
}

fn is_img(name: &str) -> bool {
    name.trim_end().eq_ignore_ascii_case("img")
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let (lower, key) = (tag.to_ascii_lowercase(), format!("{name}="));
    let (at, _) = lower.match_indices(&key).find(|(at, _)| lower[..*at].ends_with(char::is_whitespace))?;
    let value = &tag[at + key.len()..];
    match value.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(&value[..1]).next(),
        None => value.trim_end_matches(['/', '>']).split_whitespace().next(),
    }
}
