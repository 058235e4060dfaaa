//! The text of a PDF.

use lopdf::{Document, LoadOptions};

/// A small file can unpack to any size.
const MOST_UNPACKED_BYTES: usize = 64 * 1024 * 1024;
const MOST_TEXT_BYTES: usize = 10 * 1024 * 1024;

pub fn is_pdf(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(1024)].windows(5).any(|window| window == b"%PDF-")
}

/// `None` if it is damaged, locked, or holds only pictures. Pages that cannot be read are marked as such.
pub fn text(bytes: &[u8]) -> Option<String> {
    let options = LoadOptions { max_decompressed_size: Some(MOST_UNPACKED_BYTES), ..LoadOptions::default() };
    let document = Document::load_mem_with_options(bytes, options).ok()?;
    let (mut text, mut has_words) = (String::new(), false);
    for number in document.get_pages().into_keys() {
        if text.len() > MOST_TEXT_BYTES {
            text += &format!("[The pages from {number} on are left out.]");
            break;
        }
        match document.extract_text_with_limit(&[number], MOST_UNPACKED_BYTES) {
            Ok(page) => {
                has_words |= page.contains(char::is_alphanumeric);
                text.extend([page.trim(), "\n\n"]);
            }
            Err(_) => text += &format!("[Page {number} could not be read.]\n\n"),
        }
    }
    has_words.then(|| text.trim_end().to_owned())
}
