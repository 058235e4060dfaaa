//! Reads bytes of an unknown encoding as text.

/// The library goes by a byte-order mark if there is one, and otherwise guesses as Firefox does.
pub fn decode(bytes: &[u8]) -> String {
    disarm::api::decode_to_utf8(bytes, None, 0.0, false).map(|decoded| decoded.text).unwrap_or_default()
}

/// Whether decoded bytes were text at all.
pub fn is_text(decoded: &str) -> bool {
    let start = &decoded[..decoded.floor_char_boundary(4_096)];
    let odd = start.chars().filter(|c| matches!(c, '\0'..='\u{8}' | '\u{e}'..='\u{19}' | '\u{fffd}')).count();
    !start.starts_with("%PDF-") && odd <= 1 + start.len() / 100
}
