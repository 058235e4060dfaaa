//! The splices that make one text of another.

use std::time::Duration;

use similar::{DiffTag, TextDiff};

/// After this the comparison settles for coarser splices.
const PATIENCE: Duration = Duration::from_millis(200);

/// In UTF-16 units of the old text.
pub struct Splice<'a> {
    pub at: u32,
    pub removed: u32,
    pub inserted: &'a str,
}

/// In order.
pub fn splices<'a>(old: &str, new: &'a str) -> Vec<Splice<'a>> {
    let (start, old, new) = differing(old, new, char::is_whitespace);
    let (diff, mut at, mut rest) = (TextDiff::configure().timeout(PATIENCE).diff_words(old, new), start, (old, new));
    let mut splices = Vec::new();
    for operation in diff.ops() {
        let removed = operation.old_range().filter_map(|index| diff.old_slice(index)).map(str::len).sum();
        let inserted = operation.new_range().filter_map(|index| diff.new_slice(index)).map(str::len).sum();
        let (old, new) = (rest.0.split_at(removed), rest.1.split_at(inserted));
        if operation.tag() != DiffTag::Equal {
            let (same, removed, inserted) = differing(old.0, new.0, |_| true);
            splices.push(Splice { at: at + same, removed: units(removed), inserted });
        }
        (at, rest) = (at + units(old.0), (old.1, new.1));
    }
    splices
}

/// The length of the beginning that both share, and what each has between that and the end that they share. Each of those
/// two stops at a character that `is_edge`.
fn differing<'a, 'b>(old: &'a str, new: &'b str, is_edge: fn(char) -> bool) -> (u32, &'a str, &'b str) {
    let start = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
    let same = old[..start].trim_end_matches(|c| !is_edge(c));
    let (old, new) = (&old[same.len()..], &new[same.len()..]);
    let end = old.bytes().rev().zip(new.bytes().rev()).take_while(|(a, b)| a == b).count();
    let end = &old[old.ceil_char_boundary(old.len() - end)..];
    // Where one text ends in the whole of the other, that is an edge too.
    let end = if end.len() == old.len().min(new.len()) { end } else { end.trim_start_matches(|c| !is_edge(c)) }.len();
    (units(same), &old[..old.len() - end], &new[..new.len() - end])
}

fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}
