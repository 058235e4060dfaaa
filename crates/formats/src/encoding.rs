//! Reads bytes of an unknown encoding as text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// The detector takes its hint as a country's domain. Without one, it reads a lone "£" or "œ" as a Polish letter.
const WESTERN: &[u8] = b"fr";

/// With the encoding that it was read in. A byte order mark counts above `chosen`, and so does valid UTF-8.
pub fn decode(bytes: &[u8], chosen: Option<&'static Encoding>) -> (String, &'static Encoding) {
    let encoding = match chosen {
        Some(wide) if !wide.is_ascii_compatible() => wide,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => chosen.unwrap_or_else(|| guess(bytes)),
    };
    let (text, used, _) = encoding.decode(bytes);
    (text.into_owned(), used)
}

pub fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Not as the last piece, since a file may be cut inside a character.
    detector.feed(bytes, false);
    detector.guess(Some(WESTERN), Utf8Detection::Allow)
}

/// Whether decoded bytes were text at all.
pub fn is_text(decoded: &str) -> bool {
    let start = &decoded[..decoded.floor_char_boundary(4_096)];
    let odd = start.chars().filter(|c| matches!(c, '\0'..='\u{8}' | '\u{e}'..='\u{19}' | '\u{fffd}')).count();
    !start.starts_with("%PDF-") && odd <= 1 + start.len() / 100
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253, WINDOWS_1256};

    use super::*;

    #[test]
    fn text_reads_the_same_in_every_encoding() {
        let late = "plain words\n".repeat(30_000) + "é!";
        let western = ["The rent is £5", "A naïve guess", "Chef-d'œuvre", "Reunião às três", "Tâche à faire", &late];
        let others = [
            ("Полить цветы вечером", WINDOWS_1251),
            ("Αγορά ψωμιού", WINDOWS_1253),
            ("شراء الخبز", WINDOWS_1256),
            ("明天上午整理会议记录", GBK),
            ("購買牛奶與麵包", BIG5),
            ("牛乳を買う", SHIFT_JIS),
            ("우유 사기", EUC_KR),
        ];
        for (text, code_page) in western.map(|text| (text, WINDOWS_1252)).into_iter().chain(others) {
            let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
            let saved: [Vec<u8>; 4] =
                [text.into(), code_page.encode(text).0.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
            for (index, bytes) in saved.iter().enumerate() {
                assert!(decode(bytes, None).0 == text, "{text:.20} in encoding {index}");
            }
        }
    }

    #[test]
    fn a_file_that_is_cut_inside_a_character_loses_only_that() {
        assert_eq!(decode(b"Reuni\xc3\xa3o\nCaf\xc3", None).0, "Reunião\nCaf\u{fffd}");
    }
}
