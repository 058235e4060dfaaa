//! Cuts a note into passages. A cut depends only on the text near it, so an edit leaves the other passages as they were.

use sha2::{Digest, Sha256};

/// The rest of a longer note is found by its words alone.
const MOST_PASSAGES: usize = 256;
/// One line in this many ends a passage that is half full.
const CUTTING_LINES: i64 = 3;

pub struct Passage {
    /// In the body.
    pub start: usize,
    /// With the title before it.
    pub text: String,
    pub hash: i64,
}

pub fn cut(title: &str, body: &str, most_bytes: usize) -> Vec<Passage> {
    let title = &title[..title.floor_char_boundary(most_bytes / 3)];
    let passage = |start, part: &str| {
        let text = format!("{title}\n{}", part.trim()).trim().to_owned();
        Passage { start, hash: hash(&text), text }
    };
    let (mut passages, mut start) = (Vec::new(), 0);
    while start < body.len() && passages.len() < MOST_PASSAGES {
        let part = &body[start..][..length(&body[start..], most_bytes - title.len())];
        passages.extend(has_words(part).then(|| passage(start, part)));
        start += part.len();
    }
    passages.extend((passages.is_empty() && has_words(title)).then(|| passage(0, "")));
    passages
}

/// Of the first passage of `rest`. Never zero.
fn length(rest: &str, room: usize) -> usize {
    let window = &rest[..rest.ceil_char_boundary(room.max(1))];
    let mut end = 0;
    for line in window.split_inclusive('\n') {
        end += line.len();
        let is_whole = line.ends_with('\n') && !line.trim().is_empty() && !line.starts_with('#');
        let before_heading =
            end > room / 8 && rest[end..].starts_with('#') && rest[end..].trim_start_matches('#').starts_with(' ');
        if before_heading
            || (is_whole && end > room / 2 && window.len() < rest.len() && hash(line) % CUTTING_LINES == 0)
        {
            return end;
        }
    }
    let after = |mark: &str| window.rfind(mark).map(|at| at + mark.len()).filter(|end| *end > room / 2);
    let gentle = ["\n\n", "\n", ". ", "。", " "].into_iter().find_map(after);
    gentle.filter(|_| window.len() < rest.len()).unwrap_or(window.len())
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

fn hash(text: &str) -> i64 {
    i64::from_le_bytes(Sha256::digest(text).as_chunks().0[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_cover_the_text_and_an_edit_changes_few() {
        let body: String =
            (0..200).map(|number| format!("Paragraph {number} {}\n\n", "é word ".repeat(number % 17))).collect();
        let (before, after) = (
            cut("Title", &body, 600),
            cut("Title", &format!("A new first line. {}\n{body}", "More. ".repeat(30)), 600),
        );
        assert!(before.iter().all(|passage| passage.text.len() < 606 && passage.text.starts_with("Title\n")));
        assert_eq!(before.iter().map(|passage| passage.text.matches("Paragraph").count()).sum::<usize>(), 200);
        let new = after.iter().filter(|passage| before.iter().all(|old| old.hash != passage.hash)).count();
        assert!(before.len() > 25 && new <= 3, "{new} of {}", before.len());
    }

    #[test]
    fn a_title_alone_is_a_passage_and_a_blank_note_has_none() {
        let texts = |title, body| cut(title, body, 300).into_iter().map(|passage| passage.text).collect::<Vec<_>>();
        assert_eq!(texts("Title", " \n---\n"), ["Title"]);
        assert!(texts("", "\n").is_empty());
        assert_eq!(texts("", &"会".repeat(1 << 20)).len(), MOST_PASSAGES);
    }
}
