//! Takes one stored version out of a note's text, by merging its reverse with what has been written since.

use domain::{Error, NoteId, Result, merge};
use sqlx::query;

use crate::{
    change::Change,
    texts::{self, Saving, Text},
};

/// A run of typing is one stored version, so it goes as a whole. If only its title or only its body can be taken
/// back, that part is, and the result is still a conflict.
pub async fn revert(change: &mut Change<'_>, id: NoteId, version: i64) -> Result<()> {
    let now = change.note(id).await?;
    let run = query!(
        "select old.title as old_title, old.body as old_body, new.title, new.body
         from note_versions new join note_versions old on old.note_id = new.note_id and old.version = new.first_version - 1
         where new.note_id = $1 and $2 between new.first_version and new.version",
        id.as_str(),
        version,
    );
    let run = run.fetch_optional(change.db()).await?.ok_or(Error::NotFound)?;
    let body_now = change.body(id).await?;
    let body = merge(&run.body, &body_now, &run.old_body);
    let title = match run.title {
        title if title == run.old_title || now.title == run.old_title => Some(&now.title),
        title => Some(&run.old_title).filter(|_| title == now.title),
    };
    let text = Text::checked(title.unwrap_or(&now.title), body.as_ref().unwrap_or(&body_now))?;
    if (&text.title, &text.body) != (&now.title, &body_now) {
        texts::save(change, id, &now, &text, Saving::NewVersion).await?;
    }
    if title.is_some() && body.is_some() { Ok(()) } else { Err(Error::Conflict) }
}
