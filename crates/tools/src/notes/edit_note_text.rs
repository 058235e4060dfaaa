use domain::{Error, Note, NoteId, Problem, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::{Saving, Written};

use crate::{
    Access, Outcome, ToolContext, mistake, names,
    registry::Tool,
    results::{Changed, ChangedNotes, changed_notes},
};

/// Replacing a stretch of more characters than this is destructive.
const LARGE_STRETCH: usize = 500;
/// Somebody may be typing in the note.
const ATTEMPTS: usize = 5;

/// Change a note's Markdown text.
#[derive(Deserialize, JsonSchema)]
pub struct EditNoteText {
    /// daily:today is the user's daily note.
    id: String,
    mode: Mode,
    text: String,
    /// For replace_match: text that occurs exactly once.
    find: Option<String>,
    /// From get_notes. Needed for replace_all.
    expected_version: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Append,
    Prepend,
    ReplaceMatch,
    ReplaceAll,
}

#[derive(Serialize, JsonSchema)]
pub struct EditedText {
    #[serde(flatten)]
    changed: Changed<ChangedNotes>,
    /// The note's new version.
    version: i64,
}

impl Tool for EditNoteText {
    type Output = EditedText;
    const NAME: &str = "edit_note_text";
    const ACCESS: Access = Access::Alters;
    const IDEMPOTENT: bool = false;
    const CORE_ARGUMENTS: &[&str] = &["id", "mode", "text", "find", "expected_version"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        names::make_daily_notes(context, std::slice::from_ref(&self.id)).await?;
        let id = names::note(context, &self.id).await?.id;
        let mut saved = Err(Error::Conflict);
        for _ in 0..ATTEMPTS {
            if saved == Err(Error::Conflict) {
                saved = self.attempt(context, id).await;
            }
        }
        let saved = saved?;
        let outcome = changed_notes(context, saved.change, &[id]).await?;
        Ok(outcome.map(|changed| EditedText { changed, version: saved.value }))
    }
}

impl EditNoteText {
    async fn attempt(&self, context: &ToolContext, id: NoteId) -> Result<Written<i64>> {
        let note = context.store.note(&context.actor, id).await?;
        self.check(&note)?;
        let (body, removed) = self.apply(&note.body)?;
        let destructive = removed > LARGE_STRETCH || (self.mode == Mode::ReplaceAll && removed > 0);
        let (writer, text) = (context.writer(destructive), (note.summary.title.as_str(), body.as_str()));
        let mut saved = context.store.save_text(&writer, id, note.version, text, Saving::NewVersion).await;
        if let Err(Error::Invalid(Problem::NeedsApproval(proposal))) = &mut saved {
            proposal.differences = store::blocking(move || formats::diff::differences(&note.body, &body)).await?;
        }
        saved
    }

    fn check(&self, note: &Note) -> Result<()> {
        if note.summary.trashed {
            return Err(Problem::InTrash.into());
        }
        if self.find.is_some() && self.mode != Mode::ReplaceMatch {
            return Err(mistake("`find` goes only with the mode replace_match."));
        }
        // Neither message gives the version away: the point of asking for it is that the text has been read.
        match self.expected_version {
            None if self.mode == Mode::ReplaceAll => Err(mistake(
                "replace_all needs `expected_version`. Read the note with get_notes, which gives its version.",
            )),
            Some(expected) if expected != note.version => Err(mistake(format!(
                "The note is not at version {expected}. Read it again with get_notes, then redo the edit."
            ))),
            _ => Ok(()),
        }
    }

    /// The new body, and how many characters of the old one went.
    fn apply(&self, body: &str) -> Result<(String, usize)> {
        let text = self.text.as_str();
        match self.mode {
            Mode::Append | Mode::Prepend if text.is_empty() => {
                Err(mistake("`text` is empty, so there is nothing to add."))
            }
            Mode::Append => Ok((joined(body, text), 0)),
            Mode::Prepend => Ok((joined(text, body), 0)),
            Mode::ReplaceAll => Ok((text.to_owned(), body.trim().chars().count())),
            Mode::ReplaceMatch => {
                let find = self.find.as_deref().ok_or_else(|| mistake("replace_match needs `find`."))?;
                let find = if body.contains(find) { find.to_owned() } else { find.replace('\n', "\r\n") };
                // Occurrences that overlap count too.
                match body.matches(&find).count().max(if body.find(&find) == body.rfind(&find) { 0 } else { 2 }) {
                    0 => Err(mistake("`find` occurs 0 times in the text. Copy it exactly, as get_notes gives it.")),
                    1 => Ok((body.replacen(&find, text, 1), find.chars().count())),
                    count => Err(mistake(format!(
                        "`find` occurs {count} times in the text, so nothing was changed. Add the words around the one you mean."
                    ))),
                }
            }
        }
    }
}

/// As separate paragraphs, unless the second goes on with the first's list or table.
fn joined(first: &str, second: &str) -> String {
    let is_item = |line: Option<&str>| {
        let line = line.unwrap_or_default().trim_start();
        let numbered = line.split_once(". ").is_some_and(|(number, _)| number.parse::<u32>().is_ok());
        numbered || ["- ", "* ", "+ ", "|"].iter().any(|marker| line.starts_with(marker))
    };
    let wanted: usize = if is_item(first.lines().next_back()) && is_item(second.lines().next()) { 1 } else { 2 };
    let present =
        first.chars().rev().take_while(|c| *c == '\n').chain(second.chars().take_while(|c| *c == '\n')).count();
    let missing = if first.is_empty() || second.is_empty() { 0 } else { wanted.saturating_sub(present) };
    format!("{first}{}{second}", "\n".repeat(missing))
}
