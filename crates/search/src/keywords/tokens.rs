//! Hands words, stems and literals to Tantivy.

use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

use super::{stems::Stems, words};

#[derive(Clone)]
pub enum Cutter {
    Words,
    Stems(Stems),
    Literals,
}

pub struct Stream<'a> {
    terms: Box<dyn Iterator<Item = String> + Send + 'a>,
    token: Token,
}

impl Tokenizer for Cutter {
    type TokenStream<'a> = Stream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Stream<'a> {
        let terms: Box<dyn Iterator<Item = String> + Send> = match self {
            Self::Words => Box::new(words::of(text).map(|(_, word)| word)),
            Self::Stems(stems) => Box::new(words::of(text).flat_map(|(range, _)| stems.of(&text[range]).to_vec())),
            Self::Literals => Box::new(words::literals(text)),
        };
        Stream { terms, token: Token::default() }
    }
}

impl TokenStream for Stream<'_> {
    fn advance(&mut self) -> bool {
        let Some(text) = self.terms.next() else { return false };
        self.token =
            Token { position: self.token.position.wrapping_add(1), text, position_length: 1, ..Token::default() };
        true
    }

    fn token(&self) -> &Token {
        &self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.token
    }
}
