//! Cuts a long Markdown text into pieces that can be rendered one at a time. A table or a block of code goes on in the
//! next piece, and comes out as one.

use std::sync::Arc;

/// From this size on, a piece ends where a block does.
const USUAL_BYTES: usize = 24 * 1024;
/// At this size it ends anyway.
const MOST_BYTES: usize = 48 * 1024;
const MOST_DEFINITION_BYTES: usize = 16 * 1024;
/// Short rows under a wide header can make a text grow without bound. Past this many times its size, the rest is plain.
const MOST_GROWTH: usize = 8;

pub struct Pieces {
    text: String,
    at: usize,
    /// The addresses of `[reference]` links, which every piece needs.
    definitions: String,
    open: Option<Block>,
    /// How many more bytes may be rendered.
    budget: usize,
}

/// A block that is open, with the lines that open it.
#[derive(Clone)]
enum Block {
    Table(Arc<str>),
    Code(Arc<str>),
}

pub struct Piece {
    markdown: String,
    is_plain: bool,
    continued: Option<Block>,
    unfinished: Option<Block>,
}

impl Pieces {
    pub fn new(text: String) -> Self {
        let mut definitions = String::new();
        let lines = domain::body::prose_lines(if text.len() > USUAL_BYTES { &text } else { "" });
        for (_, line) in lines.filter(|(_, line)| is_definition(line)) {
            if definitions.len() + line.len() < MOST_DEFINITION_BYTES {
                definitions.extend([line.trim_end(), "\n\n"]);
            }
        }
        Self { budget: MOST_GROWTH * text.len().max(2 * MOST_BYTES), text, at: 0, definitions, open: None }
    }
}

impl Iterator for Pieces {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        let rest = Some(&self.text[self.at..]).filter(|rest| !rest.is_empty())?;
        let continued = self.open.clone();
        if self.budget == 0 {
            let markdown = rest[..rest.floor_char_boundary(MOST_BYTES)].to_owned();
            self.at += markdown.len();
            return Some(Piece { markdown, is_plain: true, continued: None, unfinished: None });
        }
        let opening = continued.as_ref().map_or("", |(Block::Table(lines) | Block::Code(lines))| lines);
        // A table's short rows are filled up with cells, and each of those counts.
        let mut columns = if let Some(Block::Table(lines)) = &continued { lines.matches('|').count() / 2 } else { 0 };
        let (mut length, mut size) = (0, 0);
        let mut last = "";
        for line in rest.split_inclusive('\n') {
            let begins_block = last.trim().is_empty() && !line.starts_with(char::is_whitespace) && self.open.is_none();
            if size >= USUAL_BYTES && begins_block {
                break;
            }
            let open = follow(self.open.clone(), last, line);
            if is_delimiter_row(line) && !matches!(open, Some(Block::Code(_))) {
                columns = columns.max(line.matches('|').count());
            } else if line.trim().is_empty() {
                columns = 0;
            }
            size += line.len().max(2 * columns);
            let ends_header = self.open.is_none() && matches!(open, Some(Block::Table(_)));
            if size > MOST_BYTES && length > 0 && !ends_header {
                break;
            } else if line.len() > MOST_BYTES {
                let room = &line[..line.floor_char_boundary(MOST_BYTES)];
                (length, size) = (length + room.rfind(' ').map_or(room.len(), |space| space + 1), MOST_BYTES);
                break;
            }
            self.open = open;
            (length, last) = (length + line.len(), line);
        }
        let markdown = [self.definitions.as_str(), opening, &rest[..length]].concat();
        self.at += length;
        self.budget = self.budget.saturating_sub(markdown.len() - length + size.min(2 * MOST_BYTES));
        let unfinished = self.open.clone().filter(|_| self.at < self.text.len() && self.budget > 0);
        Some(Piece { markdown, is_plain: false, continued, unfinished })
    }
}

/// The block that is open after `line`, which follows `last`.
fn follow(open: Option<Block>, last: &str, line: &str) -> Option<Block> {
    let fence = |line| domain::body::fence(line).filter(|fence| line.starts_with(fence));
    match open {
        Some(Block::Code(opening)) => {
            let closes = fence(line).zip(fence(&opening)).is_some_and(|(end, start)| end.starts_with(start));
            (!closes).then_some(Block::Code(opening))
        }
        _ if fence(line).is_some() => Some(Block::Code(line.into())),
        Some(table) => Some(table).filter(|_| !line.trim().is_empty() && !line.starts_with(['#', '>'])),
        None => (is_delimiter_row(line) && last.contains('|') && !line.starts_with(['>', ' ']))
            .then(|| Block::Table([last, line].concat().into())),
    }
}

fn is_delimiter_row(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-:>".contains(c) || c.is_whitespace())
}

fn is_definition(line: &str) -> bool {
    let parts = line.strip_prefix('[').and_then(|line| line.trim_end().split_once("]: http"));
    parts.is_some_and(|(label, address)| !label.contains(']') && (!address.contains(' ') || address.ends_with('"')))
}

impl Piece {
    /// The piece's HTML, less the tags that would end a block between it and its neighbours.
    pub fn html(&self, render: impl Fn(&str) -> String) -> String {
        if self.is_plain {
            return format!("<pre>{}</pre>", self.markdown.replace('&', "&amp;").replace('<', "&lt;"));
        }
        let html = render(&self.markdown);
        let start = match self.continued {
            Some(Block::Table(_)) => html.find("</thead>\n").map(|at| at + "</thead>\n".len()),
            Some(Block::Code(_)) => html.find("<code").and_then(|at| Some(at + html[at..].find('>')? + 1)),
            None => None,
        };
        let html = &html[start.unwrap_or(0)..];
        let html = html.strip_prefix("<tbody>\n").filter(|_| start.is_some()).unwrap_or(html);
        let ended = match self.unfinished {
            Some(Block::Table(_)) => html.strip_suffix("</table>\n").map(|html| html.trim_end_matches("</tbody>\n")),
            Some(Block::Code(_)) => html.strip_suffix("</code></pre>\n"),
            None => None,
        };
        ended.unwrap_or(html).to_owned()
    }
}
