//! The marks that people leave out when they type a search. The browser and the server fold text by this one list.

/// The accents of Latin, Greek and Cyrillic, and the vowel marks of Hebrew and Arabic. The marks of other scripts make
/// different letters.
pub fn is_optional_mark(c: char) -> bool {
    matches!(c,
        '\u{300}'..='\u{36f}'
        | '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}' | '\u{5c2}' | '\u{5c4}' | '\u{5c5}' | '\u{5c7}'
        | '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{670}'
    )
}
