//! Saves a note's text as a logged version.

use domain::{NoteId, Result, UserId};
use sqlx::query;

use super::{
    links,
    notes::NoteState,
    rename_links,
    texts::{self, Stored, Text},
    typing,
};
use crate::change::{Change, Diff, NoteField};

/// What a save does to the note's history.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Saving {
    /// More of the same person's typing, which may share the version before it.
    Typing,
    /// Typing that follows some other step, and so is undone apart from the typing before it.
    NewTyping,
    /// The text before it stays in the history, whoever wrote it and when.
    NewVersion,
}

pub(crate) async fn save(
    change: &mut Change<'_>,
    id: NoteId,
    before: &NoteState,
    text: &Text,
    saving: Saving,
) -> Result<()> {
    save_by(change, id, before, text, saving, None).await
}

/// Saves the text of the note's Yjs document, which these people have typed in.
pub(crate) async fn save_typed(
    change: &mut Change<'_>,
    id: NoteId,
    before: &NoteState,
    text: &Text,
    saving: Saving,
    authors: Vec<UserId>,
) -> Result<()> {
    save_by(change, id, before, text, saving, Some(&authors)).await
}

async fn save_by(
    change: &mut Change<'_>,
    id: NoteId,
    before: &NoteState,
    text: &Text,
    saving: Saving,
    authors: Option<&[UserId]>,
) -> Result<()> {
    let renamed = before.title != text.title;
    // A title that is being typed passes through other titles, and must not claim the links to those.
    if !renamed || before.at_rest {
        links::claim(change, id).await?;
    }
    let stored = match saving {
        Saving::Typing => typing::place_for(change, id, before.version, text, authors).await?,
        Saving::NewTyping => Stored::StartingRun,
        Saving::NewVersion => Stored::Apart,
    };
    texts::write(change, id, before, text, (stored, authors)).await?;
    change.record_note(id, NoteField::Title(Diff::new(Some(before.title.clone()), Some(text.title.clone()))));
    change.record_note(id, NoteField::Version(Diff::new(Some(before.version), Some(before.version + 1))));
    if saving == Saving::Typing {
        supersede_earlier_typing(change, id).await?;
    }
    if renamed {
        rename_links::rewrite_links(change, id, (&before.title, &text.title)).await?;
    }
    if renamed && saving == Saving::NewVersion {
        links::claim(change, id).await?;
    }
    Ok(())
}

/// Saves a text from the note's history. Its links lead where they did then, and take their notes' present titles.
pub(crate) async fn save_earlier(
    change: &mut Change<'_>,
    id: NoteId,
    before: &NoteState,
    (title, body): (&str, &str),
) -> Result<()> {
    let body = rename_links::revive_links(change, id, body).await?;
    save(change, id, before, &Text::checked(title, &body).await?, Saving::NewVersion).await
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
