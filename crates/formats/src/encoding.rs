//! Text as editors and shells really save it.

use std::{
    borrow::Cow,
    io::{self, Read},
};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

const PIECE_BYTES: u64 = 1 << 16;

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and otherwise Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).unwrap_or(UTF_8).decode_with_bom_removal(bytes).0
}

/// The same as a stream of UTF-8. The file is read twice.
pub fn decoder(file: impl Read + Clone) -> io::Result<impl Read> {
    let encoding = encoding_of(file.clone())?;
    Ok(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).strip_bom(true).build(file))
}

fn encoding_of(mut file: impl Read) -> io::Result<&'static Encoding> {
    let mut piece = Vec::new();
    file.by_ref().take(PIECE_BYTES).read_to_end(&mut piece)?;
    match (Encoding::for_bom(&piece), &piece[..]) {
        (Some((marked, _)), _) => return Ok(marked),
        (None, [1..=255, 0, ..]) => return Ok(UTF_16LE),
        (None, [0, 1..=255, ..]) => return Ok(UTF_16BE),
        _ => {}
    }
    loop {
        match str::from_utf8(&piece) {
            Ok(_) => piece.clear(),
            Err(error) if error.error_len().is_some() => return Ok(WINDOWS_1252),
            // A file cut in the middle of a character is still UTF-8.
            Err(error) => _ = piece.drain(..error.valid_up_to()),
        }
        if file.by_ref().take(PIECE_BYTES).read_to_end(&mut piece)? == 0 {
            return Ok(UTF_8);
        }
    }
}

/// Whether decoded bytes were text at all.
pub fn is_text(decoded: &str) -> bool {
    let start = &decoded[..decoded.floor_char_boundary(4_096)];
    let odd = start.chars().filter(|c| matches!(c, '\0'..='\u{8}' | '\u{e}'..='\u{19}' | '\u{fffd}')).count();
    !start.starts_with("%PDF-") && odd <= 1 + start.len() / 100
}
