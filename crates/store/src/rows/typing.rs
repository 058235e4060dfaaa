//! Decides whether an autosave may overwrite the stored version of its run of typing.

use domain::{NoteId, Result, UserId};
use sqlx::{query, query_scalar};

use super::texts::{RUN_MINUTES, Stored, Text};
use crate::{change::Change, db::blocking};

/// Up to this many bytes are a correction, unless they are most of the text.
const CORRECTION: usize = 12;
/// The slip of a key is a correction even then.
const SLIP: usize = 3;
/// Removing this many bytes is a step of its own, even if the history has them already.
const LARGE_REMOVAL: usize = 80;

/// A run ends with a save that removes or overwrites words, so that some version has them.
pub(crate) async fn place_for(
    change: &mut Change<'_>,
    id: NoteId,
    version: i64,
    text: &Text,
    authors: Option<&[UserId]>,
) -> Result<Stored> {
    let run = query!(
        "select first_version, title, body, authors from note_versions
         where note_id = $1 and version = $2 and typed and started_at > now() - make_interval(mins => $3)",
        id.as_str(),
        version,
        RUN_MINUTES,
    );
    let Some(run) = run.fetch_optional(change.db()).await? else { return Ok(Stored::StartingRun) };
    // People who write together are in many places at once, and one of them is always correcting something.
    if run.authors.is_some() && authors.is_some() {
        let new = text.body.clone();
        let removals = blocking(move || crdt::removals(&run.body, &new)).await?;
        let are_corrections =
            removals.iter().all(|it| *it <= 2 * CORRECTION) && removals.iter().sum::<usize>() < LARGE_REMOVAL;
        return Ok(if are_corrections { Stored::InSharedRun } else { Stored::StartingRun });
    } else if authors.is_some_and(|authors| authors.len() > 1) {
        return Ok(Stored::StartingRun);
    }
    let (title, body) = (removed_words(&run.title, &text.title), removed_words(&run.body, &text.body));
    if title.is_empty() && body.is_empty() {
        return Ok(Stored::InRun);
    } else if body.len() >= LARGE_REMOVAL {
        return Ok(Stored::StartingRun);
    }
    let is_kept = query_scalar!(
        r#"select exists (
               select from note_versions where note_id = $1 and version = $2 and strpos(title, $3) > 0 and strpos(body, $4) > 0
           ) as "kept!""#,
        id.as_str(),
        run.first_version - 1,
        title,
        body,
    );
    Ok(if is_kept.fetch_one(change.db()).await? { Stored::InRun } else { Stored::StartingRun })
}

/// What lies between the beginning and the end that both texts share. Nothing, if that is only a correction.
fn removed_words<'a>(old: &'a str, new: &str) -> &'a str {
    let start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let ends = old.bytes().rev().zip(new.bytes().rev()).take(old.len().min(new.len()) - start);
    let end = old.len() - ends.take_while(|(a, b)| a == b).count();
    let removed = &old[old.floor_char_boundary(start)..old.ceil_char_boundary(end)];
    let is_correction = removed.len() <= SLIP || (removed.len() <= CORRECTION && removed.len() * 2 <= old.len());
    if is_correction && (!new.is_empty() || old.is_empty()) { "" } else { removed }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_correction_removes_no_words_and_an_overwriting_does() {
        let cases = [
            ("Buy milk", "Buy milk and eggs", ""),
            ("Buy mlik today", "Buy milk today", ""),
            ("Paint the door", "Paint the wall", ""),
            ("4821", "9930", "4821"),
            ("ok", "", "ok"),
            ("Gate: left of the old mill.", "Gate: by the new bakery.", "left of the old mill"),
            ("ééééé", "èèèèè", "ééééé"),
        ];
        for (old, new, removed) in cases {
            assert_eq!(super::removed_words(old, new), removed, "{old}");
        }
    }
}
