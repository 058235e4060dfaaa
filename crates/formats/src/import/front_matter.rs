//! The YAML at the head of a Markdown file. Values stay as they were typed, and aliases are never expanded.

use yaml_rust2::{Event, parser::Parser, scanner::TScalarStyle};

use super::values::Raw;

#[derive(Default)]
pub struct FrontMatter {
    pub pairs: Vec<(String, Raw)>,
    /// It has more than texts and lists of them.
    pub is_nested: bool,
}

/// The YAML, and the text after it.
pub fn split(file: &str) -> Option<(&str, &str)> {
    let mut lines = file.split_inclusive('\n');
    let start = lines.next().filter(|line| line.trim_end() == "---")?.len();
    let mut end = start;
    for line in lines {
        if matches!(line.trim_end(), "---" | "...") {
            return Some((&file[start..end], &file[end + line.len()..]));
        }
        end += line.len();
    }
    None
}

impl FrontMatter {
    /// `None` unless it is valid, and a mapping or empty.
    pub fn parse(yaml: &str) -> Option<Self> {
        let (mut parser, mut front) = (Parser::new_from_str(yaml), Self::default());
        let mut next = || parser.next_token().ok().map(|(event, _)| event);
        loop {
            match next()? {
                Event::StreamStart | Event::DocumentStart => {}
                Event::StreamEnd => return yaml.trim().is_empty().then_some(front),
                Event::MappingStart(..) => break,
                _ => return None,
            }
        }
        loop {
            let key = match next()? {
                Event::Scalar(key, ..) => key,
                Event::MappingEnd => {
                    return (next()? == Event::DocumentEnd && next()? == Event::StreamEnd).then_some(front);
                }
                _ => return None,
            };
            match value(&mut next)? {
                Some(value) => front.pairs.push((key, value)),
                None => front.is_nested = true,
            }
        }
    }

    /// Removes the first of these keys whose value `read` accepts.
    pub fn take<T>(&mut self, keys: &[&str], read: impl Fn(&Raw) -> Option<T>) -> Option<T> {
        let is_wanted = |key: &str| keys.iter().any(|wanted| wanted.eq_ignore_ascii_case(key));
        let mut pairs = self.pairs.iter().enumerate().filter(|(_, (key, _))| is_wanted(key));
        let (index, value) = pairs.find_map(|(index, (_, value))| Some((index, read(value)?)))?;
        self.pairs.remove(index);
        Some(value)
    }
}

/// Reads to the end of one value, which is `None` if it is nested.
fn value(next: &mut impl FnMut() -> Option<Event>) -> Option<Option<Raw>> {
    let (mut items, mut depth, mut is_flat) = (Vec::new(), 0, true);
    loop {
        match next()? {
            Event::Scalar(text, style, ..) => {
                let is_null = style == TScalarStyle::Plain && matches!(text.as_str(), "~" | "null");
                let text = if is_null { String::new() } else { text };
                if depth == 0 {
                    return Some(Some(Raw::One(text)));
                }
                items.push(text);
            }
            Event::SequenceStart(..) => (is_flat, depth) = (is_flat && depth == 0, depth + 1),
            Event::MappingStart(..) => (is_flat, depth) = (false, depth + 1),
            Event::SequenceEnd | Event::MappingEnd => depth -= 1,
            Event::Alias(_) => is_flat = false,
            _ => return None,
        }
        if depth <= 0 {
            return Some(is_flat.then_some(Raw::Many(items)));
        }
    }
}
