//! Moves a note, with all that is inside it, to another workspace.
//!
//! It is an export and an import, which match tags, properties and people by name. The originals go to the trash only
//! afterwards, and keep their history there, so a failure between the two loses nothing.

use std::path::Path;

use domain::{BoardRef, Error, ImportChoices, ImportedNote, NoteId, Problem, RequestKey, Result, Tz, WorkspaceId};
use formats::{
    import::Source,
    spool::{Slice, scratch_file},
};
use store::{Actor, Extent, Store};

use crate::export::{self, unwritten};

/// Returns how many notes went. It is safe to repeat with the same key.
pub async fn move_to_workspace(
    store: &Store,
    actor: &Actor,
    (note, workspace): (NoteId, WorkspaceId),
    key: RequestKey,
    scratch: Option<&Path>,
) -> Result<usize> {
    let others = store.workspaces(actor).await?;
    let target = others.iter().find(|it| it.id == workspace && it.id != actor.workspace).ok_or(Error::NotFound)?;
    let (source, target) = (actor.with_key(key), actor.within(target).with_key(key));
    if !source.may_write || !target.may_write {
        return Err(Error::Forbidden);
    }
    if store.change_under_key(&source).await?.is_none() {
        let top = store.summaries(actor, &[note]).await?.pop().ok_or(Error::NotFound)?;
        if top.trashed {
            return Err(Problem::InTrash.into());
        }
        let file = scratch_file(scratch).map_err(unwritten)?;
        export::vault(store, actor, Extent::Board(BoardRef::Note(note)), &file).await?;
        let upload = Source::Uploads(vec![("notes.zip".to_owned(), Slice::whole(file).map_err(unwritten)?)]);
        let mut imported = formats::import::read(upload, &ImportChoices::default(), Tz::UTC, scratch)?;
        for copy in &mut imported.notes {
            if copy.origin == ImportedNote::own_origin(note) {
                (copy.hidden, copy.archived) = (top.hidden.is_some(), false);
            }
            // An import passes over a note that came before, and this one may have changed since.
            copy.origin = format!("{}:{key}", copy.origin);
        }
        store.import(&target, &imported, &ImportChoices::default(), &|_| {}).await?;
    }
    Ok(store.trash_notes(&source, &[note]).await?.value)
}
