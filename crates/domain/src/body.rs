//! What a note's Markdown holds besides words: links, files and checkboxes. Code holds none of them.
//!
//! This runs on every save of up to 5 MB, so it scans lines instead of building a tree.

use std::ops::Range;

pub use crate::titles::{before_heading, without_marks};
use crate::{Checklist, FileId, text};

const EXCERPT_LENGTH: usize = 140;
const LONGEST_TABLE_ROW: usize = 4_000;

/// Where the target of each `[[target]]` and `[[target|label]]` lies.
pub fn links(body: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for (start, line) in prose_lines(body).filter(|(_, line)| line.contains("[[")) {
        let (mut scanned, mut in_code) = (0, false);
        for (open, _) in line.match_indices("[[") {
            in_code ^= line[scanned..open].matches('`').count() % 2 == 1;
            scanned = open;
            let rest = &line[open + 2..];
            let inside = &rest[..rest.find(['[', ']']).unwrap_or(rest.len())];
            // Inside a table, the bar is escaped.
            let target = inside.split('|').next().unwrap_or_default().trim_end_matches('\\');
            if !in_code && rest[inside.len()..].starts_with("]]") && !target.trim().is_empty() {
                found.push(start + open + 2..start + open + 2 + target.len());
            }
        }
    }
    found
}

/// The target of each `![[embed]]`.
pub fn embeds(body: &str) -> Vec<&str> {
    links(body)
        .into_iter()
        .filter(|range| body[..range.start].ends_with("![["))
        .map(|range| body[range].trim())
        .collect()
}

/// Each with its offset and its level, and without its marks.
pub fn headings(body: &str) -> impl Iterator<Item = (usize, usize, String)> {
    prose_lines(body).filter_map(|(start, line)| {
        let level = line.len() - line.trim_start_matches('#').len();
        let title = line[level..].strip_prefix(' ').filter(|_| (1..=6).contains(&level))?;
        Some((
            start,
            level,
            title.replace(['*', '`', '[', ']'], "").replace("~~", "").replace("==", "").trim().to_owned(),
        ))
    })
}

/// A heading and all that is under it.
pub fn section<'a>(body: &'a str, heading: &str) -> Option<&'a str> {
    let mut all = headings(body);
    let (start, level, _) = all.find(|(.., title)| text::name_key(title) == text::name_key(heading))?;
    Some(&body[start..all.find(|(_, other, _)| *other <= level).map_or(body.len(), |(end, ..)| end)])
}

/// Where the label and the destination of each `[label](destination)` lie, in the order of their ends.
pub fn destinations(body: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let mut found = Vec::new();
    for (start, line) in prose_lines(body).filter(|(_, line)| line.contains("](")) {
        let (mut opened, mut in_code, mut bytes) = (Vec::new(), false, line.bytes().enumerate());
        while let Some((at, byte)) = bytes.next() {
            match byte {
                b'`' => in_code = !in_code,
                _ if in_code => {}
                b'\\' => _ = bytes.next(),
                b'[' => opened.push(at + 1),
                b']' => {
                    let length = line[at + 1..].strip_prefix('(').and_then(destination_length);
                    let (end, link) = (start + at, opened.pop().zip(length));
                    found.extend(link.map(|(label, length)| (start + label..end, end + 2..end + 2 + length)));
                }
                _ => {}
            }
        }
    }
    found
}

/// Up to the parenthesis that closes it.
fn destination_length(rest: &str) -> Option<usize> {
    let mut depth = 1;
    rest.bytes().take_while(|byte| !matches!(byte, b'[' | b']')).position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })
}

/// The text with these parts replaced. A part that overlaps an earlier one stays.
pub fn replaced(body: &str, mut parts: Vec<(Range<usize>, String)>) -> String {
    parts.sort_by_key(|(range, _)| range.start);
    let (mut result, mut copied) = (String::new(), 0);
    for (range, new) in parts {
        if range.start >= copied {
            result.extend([&body[copied..range.start], &new]);
            copied = range.end;
        }
    }
    result + &body[copied..]
}

/// What stands between a link's target and its label, in the line of `at`. Inside a table, the bar is escaped.
pub fn label_bar(body: &str, at: usize) -> &'static str {
    let before = &body[body.ceil_char_boundary(at.saturating_sub(LONGEST_TABLE_ROW))..at];
    if before.rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with('|')) { "\\|" } else { "|" }
}

/// The files that the text shows or links to.
pub fn files(body: &str) -> Vec<FileId> {
    body.split("](/files/").skip(1).filter_map(|rest| rest.split(['/', ')']).next()?.parse().ok()).collect()
}

pub fn checklist(body: &str) -> Checklist {
    check_items(body).fold(Checklist::default(), |Checklist { done, total }, (ticked, _)| Checklist {
        done: done + i32::from(ticked),
        total: total + 1,
    })
}

/// Whether each is ticked, and its text.
pub fn check_items(body: &str) -> impl Iterator<Item = (bool, &str)> {
    prose_lines(body).filter_map(|(_, line)| {
        let item = line.trim_start_matches([' ', '\t', '>']);
        let after_number = item.trim_start_matches(|c: char| c.is_ascii_digit());
        let markers: &[char] = if after_number.len() < item.len() { &['.', ')'] } else { &['-', '*', '+'] };
        let rest = after_number.strip_prefix(markers).filter(|rest| rest.starts_with(' '))?.trim_start();
        let tick = ["[ ] ", "[x] ", "[X] "].iter().position(|mark| rest.starts_with(mark))?;
        Some((tick > 0, rest["[ ] ".len()..].trim()))
    })
}

/// With every checkbox empty.
pub fn unticked(body: &str) -> String {
    let ticks = check_items(body).filter(|(is_ticked, _)| *is_ticked).filter_map(|(_, item)| {
        let mark = body[..item.as_ptr().addr() - body.as_ptr().addr()].rfind('[')? + 1;
        Some((mark..mark + 1, " ".to_owned()))
    });
    replaced(body, ticks.collect())
}

/// The first lines that are not headings, without their Markdown marks.
pub fn excerpt(body: &str) -> String {
    let is_heading = |line: &str| line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let lines = body.lines().filter(|line| !is_heading(line) && fence(line).is_none());
    let lines = lines.map(without_marks).filter(|line| !line.is_empty());
    text::shorten(&lines.take(EXCERPT_LENGTH / 4).collect::<Vec<_>>().join(" · "), EXCERPT_LENGTH)
}

/// The stretches of a text that are not code of any kind: fenced, indented or between backticks.
pub fn outside_code(body: &str) -> Vec<&str> {
    let (mut found, mut after_blank, mut in_list) = (Vec::new(), true, false);
    for (_, mut line) in prose_lines(body) {
        let (is_blank, is_indented) = (line.trim().is_empty(), line.starts_with("    ") || line.starts_with('\t'));
        if is_indented && after_blank && !in_list {
            continue;
        }
        if !is_blank && !is_indented {
            in_list = line.trim_start().starts_with(|c: char| "-*+".contains(c) || c.is_ascii_digit());
        }
        after_blank = is_blank;
        while let Some(start) = line.find('`') {
            let rest = line[start..].trim_start_matches('`');
            let ticks = &line[start..line.len() - rest.len()];
            found.push(&line[..start]);
            line = rest.split_once(ticks).map_or(rest, |(_, after)| after);
        }
        found.push(line);
    }
    found
}

/// The lines outside fenced code, each with its offset.
pub fn prose_lines(body: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut end, mut open) = (0, None::<&str>);
    body.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        match (open, fence(line)) {
            (None, None) => return Some((end - line.len(), line)),
            (None, opening) => open = opening,
            (Some(opening), Some(closing)) if closing.starts_with(opening) => open = None,
            _ => {}
        }
        None
    })
}

/// The run of backticks or tildes with which a line opens or closes a block of code.
pub fn fence(line: &str) -> Option<&str> {
    let line = line.trim_start_matches([' ', '\t', '>']);
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let rest = line.trim_start_matches(mark);
    Some(&line[..line.len() - rest.len()]).filter(|run| run.len() >= 3 && !rest.contains('`'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_found_outside_code() {
        let body = "[[Été]] `[[no]]` [[PR #42|this]] [[]] [[open\n```\n[[no]]\n```\n| [[Cell\\|label]] |";
        let targets: Vec<_> = links(body).into_iter().map(|range| &body[range]).collect();
        assert_eq!(targets, ["Été", "PR #42", "Cell"]);
    }

    #[test]
    fn destinations_are_found_outside_code() {
        let body = "[a](b (1).png) `[no](no)` [![c](d)](e) \\[no](no) [open](";
        let found: Vec<_> = destinations(body).into_iter().map(|(label, to)| (&body[label], &body[to])).collect();
        assert_eq!(found, [("a", "b (1).png"), ("c", "d"), ("![c](d)", "e")]);
    }

    #[test]
    fn checkboxes_are_counted_outside_code() {
        let body = "- [x] a\r\n  * [ ] b\n1. [X] c\n> - [ ] d\n[ ] no\n-[ ] no\n~~~\n- [ ] no\n~~~";
        assert_eq!(checklist(body), Checklist { done: 2, total: 4 });
    }

    #[test]
    fn an_excerpt_has_no_marks() {
        let body = "# Title\n- [x] **Bold** [[aaaaaaaaaa|link]]\n```rust\ncode\n```\n![plan.png](/files/a/plan.png)";
        assert_eq!(excerpt(body), "Bold link · code · plan.png");
    }
}
