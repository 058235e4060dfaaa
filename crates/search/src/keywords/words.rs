//! Cuts text into the words that the index holds.

use std::ops::Range;

use domain::{is_optional_mark, text};

/// Anything longer is data, such as a pasted key.
const LONGEST_BYTES: usize = 80;

/// Folded words, with where each stands. In scripts that use no spaces, each character and each pair is a word.
pub fn of(text: &str) -> impl Iterator<Item = (Range<usize>, String)> + Send + '_ {
    let in_word = |c: char| (c.is_alphanumeric() || is_mark(c)) && !is_unspaced(c);
    let mut chars = text.char_indices().peekable();
    let ranges = std::iter::from_fn(move || {
        let (start, first) = chars.find(|(_, c)| c.is_alphanumeric())?;
        let mut end = start + first.len_utf8();
        let goes_on = |c: char| if is_unspaced(first) { is_mark(c) } else { in_word(c) };
        while let Some((at, next)) = chars.next_if(|(_, c)| goes_on(*c)) {
            end = at + next.len_utf8();
        }
        let partner = chars.peek().filter(|(_, next)| is_unspaced(first) && is_unspaced(*next));
        Some([Some(start..end), partner.map(|(at, next)| start..at + next.len_utf8())])
    });
    ranges
        .flatten()
        .flatten()
        .filter(|range| range.len() <= LONGEST_BYTES)
        .map(|range| (range.clone(), text::fold(&text[range])))
        .filter(|(_, word)| !word.is_empty())
}

fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3041}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// Accents written apart from their letters, and the viramas of Indian scripts.
fn is_mark(c: char) -> bool {
    is_optional_mark(c)
        || matches!(c, '\u{3099}' | '\u{309a}')
        || (matches!(c, '\u{900}'..='\u{d7f}') && c as u32 & 0x7f == 0x4d)
}

/// Stretches between spaces that hold a symbol, such as `c++` or `--dry-run`, without the punctuation around them.
pub fn literals(text: &str) -> impl Iterator<Item = String> + Send + '_ {
    let is_gap = |c: char| c.is_whitespace() || "\"“”«»`()[]{}<>,;=|*".contains(c);
    text.split(is_gap).filter_map(|chunk| {
        let chunk = chunk.trim_end_matches(['.', ':', '!', '?', '\'']).trim_start_matches('\'');
        let has_symbol = chunk.contains(|c: char| c.is_ascii_punctuation() && c != '\'');
        (has_symbol && chunk.len() <= LONGEST_BYTES && chunk.contains(char::is_alphanumeric)).then(|| text::fold(chunk))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_are_folded_and_unspaced_scripts_come_in_pairs() {
        let words = |text| super::of(text).map(|(_, word)| word).collect::<Vec<_>>().join(" ");
        assert_eq!(words("Cre\u{300}me brûlée à Łódź, Поезд max_retry"), "creme brulee a lodz поезд max retry");
        assert_eq!(words("讨论预算 Q3"), "讨 讨论 论 论预 预 预算 算 q3");
        assert_eq!(words("\" * 🌱"), "");
    }

    #[test]
    fn literals_keep_their_symbols() {
        let literals = super::literals("Use (C++), `--dry-run` and max_retry=3. It's 50%. - ok");
        assert_eq!(literals.collect::<Vec<_>>(), ["c++", "--dry-run", "max_retry", "50%"]);
    }
}
