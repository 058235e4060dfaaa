//! Pictures that a Markdown file writes as HTML, which a note would show as text.

use std::ops::Range;

use domain::body;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

const IN_LINKS: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')').add(b'[').add(b']').add(b'<').add(b'>');
const WRAPPERS: [&str; 4] = ["p", "div", "center", "figure"];
const LONGEST_TAG: usize = 100_000;

/// With `![description|width](address)` for each `<img>` outside code.
pub fn as_markdown(text: String) -> String {
    let tags = body::prose_lines(&text).flat_map(|(start, line)| {
        let opens = line.match_indices('<').filter(|(at, _)| line.get(at + 1..at + 5).is_some_and(is_img));
        opens.filter(|(at, _)| line[..*at].matches('`').count() % 2 == 0).map(move |(at, _)| start + at)
    });
    let edits: Vec<_> = tags
        .filter_map(|start| {
            let length = tag_length(&text[start..])?;
            let tag = &text[start..start + length];
            let address = attribute(tag, "src")?.replace("&amp;", "&");
            let width = attribute(tag, "width").and_then(|width| width.trim_end_matches("px").parse::<u16>().ok());
            let description = attribute(tag, "alt").unwrap_or_default().replace(['[', ']', '|', '\n'], " ");
            let size = width.map(|width| format!("{}{width}", body::label_bar(&text, start))).unwrap_or_default();
            Some((
                with_wrapper(&text, start..start + length),
                format!("![{description}{size}]({})", utf8_percent_encode(&address, IN_LINKS)),
            ))
        })
        .collect();
    if edits.is_empty() { text } else { body::replaced(&text, edits) }
}

fn tag_length(text: &str) -> Option<usize> {
    let mut quote = None;
    for (at, c) in text.char_indices().skip(1).take(LONGEST_TAG) {
        match (quote, c) {
            (None, '>') => return Some(at + 1),
            (_, '<') => return None,
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            _ => {}
        }
    }
    None
}

/// A tag that only centres a picture would make Markdown take both for HTML.
fn with_wrapper(text: &str, tag: Range<usize>) -> Range<usize> {
    let is_wrapper = |inside: &str| {
        WRAPPERS.iter().any(|it| inside.split(' ').next().is_some_and(|name| name.eq_ignore_ascii_case(it)))
    };
    let opening = text[..tag.start].trim_end().strip_suffix('>').and_then(|before| before.rsplit_once('<'));
    let closing = text[tag.end..].trim_start().strip_prefix("</").and_then(|after| after.split_once('>'));
    let start = opening.filter(|(_, inside)| is_wrapper(inside)).map_or(tag.start, |(before, _)| before.len());
    start..closing.filter(|(inside, _)| is_wrapper(inside)).map_or(tag.end, |(_, after)| text.len() - after.len())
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_centred_picture_loses_its_wrapper() {
        let html = "Plan\n\n<p align=\"center\">\n    <img alt=\"a > b\" src=\"a.png\">\n</p>\n\nEnd";
        assert_eq!(super::as_markdown(html.to_owned()), "Plan\n\n![a > b](a.png)\n\nEnd");
    }
}
