//! Reads bytes of an unknown encoding as text.

use chardet::DetectOptions;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// By chardet's names. Among more candidates, it would take a Western "£" or "œ" for a letter of another alphabet.
static CANDIDATES: [(&str, &Encoding); 4] =
    [("utf-8", UTF_8), ("utf-16-le", UTF_16LE), ("utf-16-be", UTF_16BE), ("cp1252", WINDOWS_1252)];

pub fn decode(bytes: &[u8]) -> String {
    let options = DetectOptions {
        include_encodings: Some(CANDIDATES.map(|(name, _)| name.to_owned()).into()),
        max_bytes: usize::MAX,
        compat_names: false,
        ..DetectOptions::default()
    };
    let detected = chardet::detect_with(bytes, &options).ok().and_then(|result| result.encoding);
    let encoding =
        CANDIDATES.iter().find(|(name, _)| Some(*name) == detected.as_deref()).map_or(UTF_8, |known| known.1);
    encoding.decode(bytes).0.into_owned()
}

/// Whether decoded bytes were text at all.
pub fn is_text(decoded: &str) -> bool {
    let start = &decoded[..decoded.floor_char_boundary(4_096)];
    let odd = start.chars().filter(|c| matches!(c, '\0'..='\u{8}' | '\u{e}'..='\u{19}' | '\u{fffd}')).count();
    !start.starts_with("%PDF-") && odd <= 1 + start.len() / 100
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_in_every_encoding() {
        let late = "plain words\n".repeat(30_000) + "é!";
        for text in ["The rent is £5", "A naïve guess", "Chef-d'œuvre", "Reunião às três", "Plain words", &late] {
            let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
            let saved: [Vec<u8>; 4] =
                [text.into(), WINDOWS_1252.encode(text).0.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
            for (index, bytes) in saved.iter().enumerate() {
                assert!(decode(bytes) == text, "{text:.20} in encoding {index}");
            }
        }
    }

    #[test]
    fn a_file_that_is_cut_inside_a_character_loses_only_that() {
        assert_eq!(decode(b"Reuni\xc3\xa3o\nCaf\xc3"), "Reunião\nCaf\u{fffd}");
    }
}
