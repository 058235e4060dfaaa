//! Cuts a long Markdown text into pieces that can be rendered one at a time. A table or a block of code goes on in the
//! next piece, and comes out as one.

/// From this size on, a piece ends where a block does.
const USUAL_BYTES: usize = 24 * 1024;
/// At this size it ends anyway.
const MOST_BYTES: usize = 48 * 1024;
const MOST_DEFINITION_BYTES: usize = 16 * 1024;

pub struct Pieces {
    text: String,
    at: usize,
    /// The addresses of `[reference]` links, which every piece needs.
    definitions: String,
    open: Option<Block>,
}

/// A block that is open, with the lines that open it.
#[derive(Clone)]
enum Block {
    Table(String),
    Code(String),
}

pub struct Piece {
    pub markdown: String,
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
        Self { text, at: 0, definitions, open: None }
    }
}

impl Iterator for Pieces {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        let rest = Some(&self.text[self.at..]).filter(|rest| !rest.is_empty())?;
        let continued = self.open.clone();
        let opening = continued.as_ref().map_or("", |(Block::Table(lines) | Block::Code(lines))| lines);
        // A table's short rows are filled up with cells, and each of those counts.
        let (mut length, mut size, mut columns) = (0, 0, opening.matches('|').count() / 2);
        let mut last = "";
        for line in rest.split_inclusive('\n') {
            let begins_block = last.trim().is_empty() && !line.starts_with(char::is_whitespace) && self.open.is_none();
            if size >= USUAL_BYTES && begins_block {
                break;
            }
            if is_delimiter_row(line) {
                columns = line.matches('|').count();
            } else if line.trim().is_empty() {
                columns = 0;
            }
            size += line.len().max(2 * columns);
            if size > MOST_BYTES && length > 0 && !is_delimiter_row(line) {
                break;
            } else if line.len() > MOST_BYTES {
                let room = &line[..line.floor_char_boundary(MOST_BYTES)];
                length += room.rfind(' ').map_or(room.len(), |space| space + 1);
                break;
            }
            self.open = follow(self.open.take(), last, line);
            (length, last) = (length + line.len(), line);
        }
        let markdown = [self.definitions.as_str(), opening, &rest[..length]].concat();
        self.at += length;
        Some(Piece { markdown, continued, unfinished: self.open.clone().filter(|_| self.at < self.text.len()) })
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
        _ if fence(line).is_some() => Some(Block::Code(line.to_owned())),
        Some(table) => Some(table).filter(|_| !line.trim().is_empty() && !line.starts_with(['#', '>'])),
        None => (is_delimiter_row(line) && last.contains('|') && !line.starts_with(['>', ' ']))
            .then(|| Block::Table([last, line].concat())),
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
    pub fn joinable(&self, html: String) -> String {
        let start = match self.continued {
            Some(Block::Table(_)) => html.find("</thead>\n").map(|at| at + "</thead>\n".len()),
            Some(Block::Code(_)) => html.find("<code>").map(|at| at + "<code>".len()),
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
