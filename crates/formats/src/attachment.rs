//! The text of an attached file.

use crate::{encoding, pdf};

/// Or why it has none.
pub fn text(bytes: &[u8]) -> Result<String, &'static str> {
    if pdf::is_pdf(bytes) {
        return pdf::text(bytes).ok_or("This PDF is scanned, locked or damaged.");
    }
    let (text, _) = encoding::decode(bytes, None);
    let is_binary = text.chars().take(8_000).any(|c| matches!(c, '\0'..='\u{6}' | '\u{10}'..='\u{19}'));
    if is_binary { Err("It is neither a text file nor a PDF.") } else { Ok(text) }
}
