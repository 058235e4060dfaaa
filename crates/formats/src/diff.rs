//! The difference between two texts, for people to read.

use std::time::{Duration, Instant};

use domain::Difference;
use similar::{ChangeTag, DiffOp, DiffTag, TextDiff};

/// Unchanged lines shown on either side of a change.
const CONTEXT: usize = 12;
const MOST_BYTES: usize = 200_000;
/// Past this the comparison gets coarser, never wrong.
const PATIENCE: Duration = Duration::from_millis(500);

/// Word by word where a line was edited, and line by line elsewhere.
pub fn differences(old: &str, new: &str) -> Vec<Difference> {
    let deadline = Instant::now() + PATIENCE;
    let ended = [old, new].map(|text| if text.is_empty() { String::new() } else { format!("{text}\n") });
    let [old, new] = ended.each_ref().map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let (mut parts, mut room) = (Vec::new(), MOST_BYTES);
    for op in TextDiff::configure().deadline(deadline).diff_slices(&old, &new).ops().iter().map(DiffOp::as_tag_tuple) {
        let (tag, old, new) = (op.0, &old[op.1], &new[op.2]);
        if tag == DiffTag::Equal && old.len() > 3 * CONTEXT {
            let [head, tail] =
                [&old[..CONTEXT], &old[old.len() - CONTEXT..]].map(|lines| fitting(lines, &mut room, Difference::Same));
            parts.extend(head.into_iter().chain([Difference::Skipped(old.len() - 2 * CONTEXT)]).chain(tail));
        } else if tag == DiffTag::Equal {
            parts.extend(fitting(old, &mut room, Difference::Same));
        } else if let Some(words) = by_words(&old.concat(), &new.concat(), &mut room, deadline) {
            parts.extend(words);
        } else {
            parts.extend(fitting(old, &mut room, Difference::Removed));
            parts.extend(fitting(new, &mut room, Difference::Added));
        }
    }
    parts.into_iter().fold(Vec::new(), join)
}

/// As `diff -u` writes it, for models.
pub fn unified(old: &str, new: &str) -> String {
    TextDiff::configure().timeout(PATIENCE).diff_lines(old, new).unified_diff().missing_newline_hint(false).to_string()
}

/// As many of the lines as there is room for, and the count of the rest.
fn fitting(lines: &[&str], room: &mut usize, part: fn(String) -> Difference) -> Vec<Difference> {
    let shown = lines.iter().take_while(|line| room.checked_sub(line.len()).map(|left| *room = left).is_some()).count();
    let text = (shown > 0).then(|| part(lines[..shown].concat()));
    text.into_iter().chain((shown < lines.len()).then_some(Difference::Skipped(lines.len() - shown))).collect()
}

/// `None` if the texts have too little in common for that to be readable.
fn by_words(old: &str, new: &str, room: &mut usize, deadline: Instant) -> Option<Vec<Difference>> {
    let left = room.checked_sub(old.len() + new.len())?;
    let words = TextDiff::configure().deadline(deadline).diff_words(old, new);
    let kept = words.iter_all_changes().filter(|change| change.tag() == ChangeTag::Equal);
    let kept: usize = kept.map(|change| change.value().trim().len()).sum();
    if kept == 0 || kept * 3 < old.len().min(new.len()) {
        return None;
    }
    *room = left;
    let parts = words.iter_all_changes().map(|change| match (change.tag(), change.value().to_owned()) {
        (ChangeTag::Equal, text) => Difference::Same(text),
        (ChangeTag::Insert, text) => Difference::Added(text),
        (ChangeTag::Delete, text) => Difference::Removed(text),
    });
    Some(parts.collect())
}

fn join(mut parts: Vec<Difference>, next: Difference) -> Vec<Difference> {
    use Difference::*;
    match (parts.last_mut(), next) {
        (Some(Same(text)), Same(more)) | (Some(Added(text)), Added(more)) | (Some(Removed(text)), Removed(more)) => {
            *text += &more
        }
        (Some(Skipped(lines)), Skipped(more)) => *lines += more,
        (_, next) => parts.push(next),
    }
    parts
}

#[cfg(test)]
mod tests {
    use domain::Difference::*;

    use super::*;

    #[test]
    fn an_edited_line_shows_its_changed_words() {
        let parts = differences("Meet on Monday at nine", "Meet on Friday at nine");
        assert_eq!(
            parts,
            [Same("Meet on ".into()), Removed("Monday".into()), Added("Friday".into()), Same(" at nine\n".into())]
        );
        assert_eq!(differences("Old", "New"), [Removed("Old\n".into()), Added("New\n".into())]);
    }

    #[test]
    fn what_is_not_shown_is_counted() {
        let long: String = (0..100_000).map(|number| format!("{number:09}\n")).collect();
        assert_eq!(differences(&long, &format!("{long}end"))[1], Skipped(100_000 - 2 * CONTEXT));
        assert_eq!(differences("", long.trim_end())[1], Skipped(80_000));
    }
}
