//! Cuts text into the words that the index holds.

use std::ops::Range;

use domain::text;
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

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
}

fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3041}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// Accents written apart from their letters, and the viramas of Indian scripts.
fn is_mark(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}' | '\u{3099}' | '\u{309a}')
        || (matches!(c, '\u{900}'..='\u{d7f}') && c as u32 & 0x7f == 0x4d)
}

#[derive(Clone)]
pub struct Cutter;

pub struct Stream<'a> {
    words: Box<dyn Iterator<Item = (Range<usize>, String)> + Send + 'a>,
    token: Token,
}

impl Tokenizer for Cutter {
    type TokenStream<'a> = Stream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Stream<'a> {
        Stream { words: Box::new(of(text)), token: Token::default() }
    }
}

impl TokenStream for Stream<'_> {
    fn advance(&mut self) -> bool {
        let Some((range, text)) = self.words.next() else { return false };
        let position = self.token.position.wrapping_add(1);
        self.token = Token { offset_from: range.start, offset_to: range.end, position, text, position_length: 1 };
        true
    }

    fn token(&self) -> &Token {
        &self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.token
    }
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
}
