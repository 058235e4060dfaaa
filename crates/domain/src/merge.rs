//! Joins two texts that grew from one.

use similar::{MergeResolution, TextMerge};

/// Lines that both sides changed are tried word by word, up to this many bytes of them.
const LONGEST_BY_WORDS: usize = 20_000;

/// A text with the changes of both sides, or `None` if they changed the same words.
pub fn merge(base: &str, mine: &str, theirs: &str) -> Option<String> {
    if mine == base || mine == theirs {
        return Some(theirs.to_owned());
    }
    if theirs == base {
        return Some(mine.to_owned());
    }
    // With every last line ended, adding a line after it does not count as changing it.
    let ended = [base, mine, theirs].map(|text| format!("{text}\n"));
    let merged = merge_pieces(ended.each_ref().map(|text| text.split_inclusive('\n').collect()), merge_lines)?;
    Some(merged.strip_suffix('\n').unwrap_or(&merged).to_owned())
}

fn merge_lines([base, mine, theirs]: [String; 3]) -> Option<String> {
    if base.is_empty() {
        return Some(longer(&mine, &theirs).unwrap_or_else(|| mine + &theirs));
    }
    if base.len() + mine.len() + theirs.len() > LONGEST_BY_WORDS {
        return None;
    }
    merge_pieces([&base, &mine, &theirs].map(|text| words(text)), |[base, mine, theirs]| {
        longer(&mine, &theirs).filter(|_| base.is_empty())
    })
}

/// When one side typed what the other did, and went on.
fn longer(a: &str, b: &str) -> Option<String> {
    [(a, b), (b, a)].into_iter().find(|(long, short)| long.starts_with(short.trim_end())).map(|(long, _)| long.into())
}

/// `clash` gets the base, mine and theirs of each stretch that both sides changed.
fn merge_pieces(pieces: [Vec<&str>; 3], clash: fn([String; 3]) -> Option<String>) -> Option<String> {
    let [base, mine, theirs] = pieces.each_ref().map(|pieces| {
        pieces.iter().map(|piece| piece.replace('\n', "\0n").replace('\r', "\0r") + "\n").collect::<String>()
    });
    let mut merged = String::new();
    for region in TextMerge::from_lines(&base, &mine, &theirs).regions() {
        let ranges = [region.base_range(), region.ours_range(), region.theirs_range()];
        let side = |index: usize| pieces[index][ranges[index].clone()].concat();
        merged += &match region.resolution() {
            MergeResolution::Conflict => clash([0, 1, 2].map(side))?,
            MergeResolution::Theirs => side(2),
            _ => side(1),
        };
    }
    Some(merged)
}

/// Runs of letters and digits, and every other character alone.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let end = text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()).max(first.len_utf8());
        let (word, rest) = text.split_at(end);
        words.push(word);
        text = rest;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_in_different_places_both_survive() {
        let cases = [
            ("a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC"),
            ("- [ ] a\n- [ ] b", "- [x] a\n- [ ] b", "- [ ] a\n- [x] b", "- [x] a\n- [x] b"),
            ("One cat. Two dogs.", "One lion. Two dogs.", "One cat. Two wolves.", "One lion. Two wolves."),
            ("typing", "typing on", "typing\nappended", "typing on\nappended"),
            ("list", "list\nmine", "list\ntheirs", "list\nmine\ntheirs"),
            ("Go", "Go on and on", "Go on", "Go on and on"),
            ("a\r\nb\r\nc", "a\r\nb\r\nC", "A\r\nb\r\nc", "A\r\nb\r\nC"),
            ("été\n\n旅行", "été ☀\n\n旅行", "été\n\n旅行 🌱", "été ☀\n\n旅行 🌱"),
        ];
        for (base, mine, theirs, expected) in cases {
            assert_eq!(merge(base, mine, theirs).as_deref(), Some(expected));
        }
    }

    #[test]
    fn edits_of_the_same_words_conflict() {
        let cases = [("", "Mine", "Theirs"), ("At 9", "At 10", "At 11"), ("a\nb\nc", "a\nc", "a\nb, edited\nc")];
        for (base, mine, theirs) in cases {
            assert_eq!(merge(base, mine, theirs), None, "{mine}");
        }
    }
}
