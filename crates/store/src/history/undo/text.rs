//! Takes one stored version out of a note's text, by merging its reverse with what has been written since.

use domain::{Error, NoteId, Result, merge};
use sqlx::query;

use crate::{change::Change, db::blocking, rows::saves};

/// A run of typing is one stored version, so it goes as a whole. If only its title or only its body can be taken
/// back, that part is, and the result is still a conflict.
pub async fn revert(change: &mut Change<'_>, id: NoteId, version: i64) -> Result<()> {
    let now = change.note(id).await?;
    let run = query!(
        "select old.title as old_title, old.body as old_body, new.title, new.body, cardinality(new.authors) > 1 as is_shared
         from note_versions new join note_versions old on old.note_id = new.note_id and old.version = new.first_version - 1
         where new.note_id = $1 and $2 between new.first_version and new.version",
        id.as_str(),
        version,
    );
    let run = run.fetch_optional(change.db()).await?.ok_or(Error::NotFound)?;
    let (body_now, old, new) = (change.body(id).await?, run.old_body, run.body);
    // A version does not know whose each word is.
    let is_shared = run.is_shared == Some(true);
    let (body, body_now) =
        blocking(move || (without_edit(&old, &new, &body_now).filter(|_| !is_shared || old == new), body_now)).await?;
    let title = match run.title {
        title if title == run.old_title || now.title == run.old_title => Some(&now.title),
        title => Some(&run.old_title).filter(|_| title == now.title),
    };
    let text = (title.unwrap_or(&now.title), body.as_ref().unwrap_or(&body_now));
    if text != (&now.title, &body_now) {
        saves::save_earlier(change, id, &now, (text.0, text.1)).await?;
    }
    if title.is_some() && body.is_some() { Ok(()) } else { Err(Error::Conflict) }
}

/// `now`, less the edit that made `new` of `old`.
fn without_edit(old: &str, new: &str, now: &str) -> Option<String> {
    let text = merge(new, now, old).or_else(|| swap_lines(old, new, now))?;
    // Taking out the first paragraph leaves the blank line that came after it.
    let starts_blank = old.starts_with('\n') || now.starts_with('\n');
    Some(if starts_blank { text } else { text.trim_start_matches('\n').to_owned() })
}

/// A merge gives up on edits that merely touch, as when more was written right below. This finds the edited lines
/// whole, together with the lines on one side of them.
fn swap_lines(old: &str, new: &str, now: &str) -> Option<String> {
    const NEIGHBOURS: usize = 2;
    let [old, new, now] =
        [old, new, now].map(|text| if text.is_empty() { Vec::new() } else { text.split('\n').collect() });
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let tail = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let end = new.len() - tail;
    // A search of strings takes linear time, however alike the lines are.
    let only_place = |lines: &[&str], wanted: &[&str]| {
        let [text, wanted] = [lines, wanted].map(|lines| format!("\n{}\n", lines.join("\n")));
        let at = text.find(&wanted).filter(|at| !text[at + 1..].contains(&wanted))?;
        Some(text[..at].matches('\n').count())
    };
    let sides = [start.saturating_sub(NEIGHBOURS)..end, start..new.len().min(end + NEIGHBOURS)];
    let at = sides.into_iter().filter(|side| !side.is_empty()).find_map(|side| {
        only_place(&new, &new[side.clone()])?;
        Some(only_place(&now, &new[side.clone()])? + start - side.start)
    })?;
    Some([&now[..at], &old[start..old.len() - tail], &now[at + end - start..]].concat().join("\n"))
}

#[cfg(test)]
mod tests {
    use super::without_edit;

    #[test]
    fn an_edit_comes_out_from_among_later_ones_unless_its_own_words_changed() {
        let cases = [
            ("intro", "intro\n\nadded", "intro\n\nadded\n\nlater", Some("intro\n\nlater")),
            ("- a", "- a\n- b", "- a\n- b\n- c", Some("- a\n- c")),
            ("end", "added\n\nend", "later\n\nadded\n\nend", Some("later\n\nend")),
            ("", "first", "first\n\nsecond", Some("second")),
            ("intro", "intro\n\nadded", "intro\n\nreworded", None),
            ("a\nTwo\nb", "a\n2\nb", "a\nZwei\nb\n2", None),
        ];
        for (old, new, now, expected) in cases {
            assert_eq!(without_edit(old, new, now).as_deref(), expected, "{now}");
        }
    }
}
