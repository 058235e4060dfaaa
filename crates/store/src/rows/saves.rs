//! Saves a note's text as a logged version.

use domain::{NoteId, Result};
use sqlx::query;

use super::{
    links,
    notes::NoteState,
    rename_links::rewrite_links,
    texts::{self, Saving, Text},
};
use crate::change::{Change, Diff, NoteField};

pub(crate) async fn save(
    change: &mut Change<'_>,
    id: NoteId,
    before: &NoteState,
    text: &Text,
    saving: Saving,
) -> Result<()> {
    let renamed = before.title != text.title;
    // A title that is being typed passes through other titles, and must not claim the links to those.
    if !renamed || before.at_rest {
        links::claim(change, id).await?;
    }
    texts::write(change, id, before, text, saving, true).await?;
    change.record_note(id, NoteField::Title(Diff::new(Some(before.title.clone()), Some(text.title.clone()))));
    change.record_note(id, NoteField::Version(Diff::new(Some(before.version), Some(before.version + 1))));
    if saving == Saving::Typing {
        supersede_earlier_typing(change, id).await?;
    }
    if renamed {
        rewrite_links(change, id, (&before.title, &text.title)).await?;
    }
    if renamed && saving == Saving::NewVersion {
        links::claim(change, id).await?;
    }
    Ok(())
}

/// The log's readers see a run of typing once, as its last save.
async fn supersede_earlier_typing(change: &mut Change<'_>, id: NoteId) -> Result<()> {
    query!(
        "update changes set superseded = true
         from (select number, after from change_entries where subject_id = $2 and field = 'version' order by number desc limit 1) last
         where workspace_id = $1 and changes.number = last.number
           and last.after::bigint >= (select max(first_version) from note_versions where note_id = $2)",
        change.workspace(),
        id.as_str(),
    )
    .execute(change.db())
    .await?;
    Ok(())
}
