//! The edits, and the store operation that each stands for.

use domain::{
    BoardRef, ColumnEdit, ColumnId, CommentId, Effects, FileId, NoteId, PropertyEdit, PropertyId, PropertyKind,
    PropertyValue, RequestKey, SavedView, Slot, UserId, ViewId,
};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

use crate::platform::error::AppError;
#[cfg(feature = "ssr")]
use crate::platform::request;

/// A tab of an earlier build may still send these, so their JSON keeps its names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Edit {
    Move(Vec<NoteId>, Option<Slot>),
    AddTags(Vec<NoteId>, Vec<String>),
    RemoveTag(Vec<NoteId>, String),
    Pin(Vec<NoteId>, bool),
    Hide(Vec<NoteId>, bool),
    SetValue(NoteId, PropertyId, Option<PropertyValue>),
    /// Adds a member, by id, or an option to a note's value, or takes it out.
    SetChoice {
        note: NoteId,
        property: PropertyId,
        choice: String,
        chosen: bool,
    },
    /// `property` is made if the workspace has none for people.
    Assign {
        notes: Vec<NoteId>,
        user: UserId,
        assigned: bool,
        property: String,
    },
    /// With the copy's title.
    Duplicate(NoteId, String),
    RestoreVersion(NoteId, i64),
    RemoveFile(NoteId, FileId),

    Comment(NoteId, String),
    Reword(CommentId, String),
    DeleteComment(CommentId),

    Trash(Vec<NoteId>),
    Restore(Vec<NoteId>),
    Delete(NoteId),
    EmptyTrash,
    DiscardBlank(NoteId),

    /// With the names of its columns.
    CreateBoard(NoteId, Vec<String>),
    DeleteBoard(NoteId),
    CreateColumn(ColumnId, BoardRef, String),
    UpdateColumn(ColumnId, ColumnEdit),
    DeleteColumn {
        id: ColumnId,
        #[serde(rename = "heir")]
        move_to: Option<ColumnId>,
    },
    Collapse(ColumnId, bool),

    UpdateTag {
        tag: String,
        name: Option<String>,
        color: Option<String>,
    },
    DeleteTag {
        tag: String,
        #[serde(rename = "heir")]
        merge_into: Option<String>,
    },
    HideTag(String, bool),
    CreateProperty(String, PropertyKind),
    UpdateProperty(PropertyId, PropertyEdit),
    DeleteProperty(PropertyId),
    SaveView(SavedView),
    DeleteView(ViewId),

    Undo(Vec<i64>),
    /// With the idempotency keys of the writes to undo.
    UndoSent(Vec<RequestKey>),
    /// With the number of an undo.
    Redo(i64),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Applied {
    /// Its number in the log, if it is there.
    pub change: Option<i64>,
    /// Of the notes that were trashed or deleted, or of what an undo had to leave.
    pub count: usize,
    /// The note that it made.
    pub note: Option<NoteId>,
    /// What was undone or redone.
    #[serde(default)]
    pub effects: Effects,
}

impl Edit {
    pub fn can_be_undone(&self) -> bool {
        use Edit::*;
        !matches!(self, Delete(_) | EmptyTrash | DiscardBlank(_) | Reword(..))
    }
}

#[server(input = Json)]
pub async fn apply_edit(key: RequestKey, edit: Edit) -> Result<Applied, AppError> {
    use store::Written;
    fn done<T>(written: Written<T>) -> Applied {
        Applied { change: Some(written.change), ..Applied::default() }
    }
    let counted = |written: Written<usize>| Applied { count: written.value, ..done(written) };

    let (store, actor) = request::signed_in()?;
    let actor = &actor.with_key(key);
    Ok(match edit {
        Edit::Move(ids, to) => done(store.move_cards(actor, &ids, to).await?),
        Edit::AddTags(ids, names) => done(store.tag_notes(actor, &ids, &names, &[]).await?),
        Edit::RemoveTag(ids, name) => done(store.tag_notes(actor, &ids, &[], &[name]).await?),
        Edit::Pin(ids, pinned) => done(store.pin_notes(actor, &ids, pinned).await?),
        Edit::Hide(ids, hidden) => done(store.hide_notes(actor, &ids, hidden).await?),
        Edit::HideTag(tag, hidden) => done(store.hide_tag(actor, &tag, hidden).await?),
        Edit::SetValue(id, property, value) => done(store.set_property(actor, id, property, value).await?),
        Edit::SetChoice { note, property, choice, chosen } => {
            done(store.set_choice(actor, note, property, &choice, chosen).await?)
        }
        Edit::Assign { notes, user, assigned, property } => {
            done(store.assign(actor, &notes, (user, assigned), &property).await?)
        }
        Edit::Comment(id, text) => done(store.add_comment(actor, id, &text).await?),
        Edit::Reword(id, text) => done(store.edit_comment(actor, id, &text).await?),
        Edit::DeleteComment(id) => done(store.delete_comment(actor, id).await?),
        Edit::Duplicate(id, title) => {
            let copy = store.duplicate_note(actor, id, &title, true).await?;
            Applied { note: Some(copy.value), ..done(copy) }
        }
        Edit::RestoreVersion(id, number) => done(store.restore_version(actor, id, number).await?),
        Edit::RemoveFile(id, file) => done(store.remove_attachment(actor, id, file).await?),
        Edit::Trash(ids) => counted(store.trash_notes(actor, &ids).await?),
        Edit::Restore(ids) => done(store.restore_notes(actor, &ids).await?),
        Edit::Delete(id) => done(store.delete_notes(actor, &[id]).await?),
        Edit::EmptyTrash => counted(store.empty_trash(actor).await?),
        Edit::DiscardBlank(id) => counted(store.discard_blank(actor, id).await?),
        Edit::CreateBoard(id, columns) => done(store.create_board(actor, id, &columns).await?),
        Edit::DeleteBoard(id) => done(store.delete_board(actor, id).await?),
        Edit::CreateColumn(id, board, name) => {
            done(store.create_column(actor, id, board, domain::ColumnEdit::named(&name)).await?)
        }
        Edit::UpdateColumn(id, edit) => done(store.update_column(actor, id, edit).await?),
        Edit::DeleteColumn { id, move_to } => done(store.delete_column(actor, id, move_to).await?),
        Edit::Collapse(id, collapsed) => {
            store.collapse_column(actor, id, collapsed).await.map(|()| Applied::default())?
        }
        Edit::UpdateTag { tag, name, color } => {
            done(store.update_tag(actor, &tag, name.as_deref(), color.as_deref()).await?)
        }
        Edit::DeleteTag { tag, merge_into } => done(store.delete_tag(actor, &tag, merge_into.as_deref()).await?),
        Edit::CreateProperty(name, kind) => done(store.create_property(actor, &name, kind, &[]).await?),
        Edit::UpdateProperty(id, edit) => done(store.update_property(actor, id, edit).await?),
        Edit::DeleteProperty(id) => done(store.delete_property(actor, id).await?),
        Edit::SaveView(view) => done(store.save_view(actor, view).await?),
        Edit::DeleteView(id) => done(store.delete_view(actor, id).await?),
        Edit::Undo(changes) => undo(&store, actor, &changes).await?,
        Edit::UndoSent(keys) => {
            let changes = store.changes_under_keys(actor, &keys).await?;
            undo(&store, actor, &changes[changes.len().saturating_sub(domain::limits::SELECTION)..]).await?
        }
        Edit::Redo(change) => undo(&store, actor, &[change]).await?,
    })
}

/// An undo that could do nothing has no change to redo.
#[cfg(feature = "ssr")]
async fn undo(store: &store::Store, actor: &store::Actor, changes: &[i64]) -> domain::Result<Applied> {
    let mut effects = Effects::default();
    if let Some(&first) = changes.iter().min() {
        // An undo or a redo is named after the change that began it all.
        effects = store.headline(actor, store.original_of(actor, first).await?).await?;
    }
    let undone = store.undo(actor, changes).await?;
    let did_something = !store.effects(actor, undone.change, 1).await?.first.is_empty();
    let count = undone.value.iter().filter(|left| left.reason != store::Reason::AlreadyUndone).count();
    Ok(Applied { change: did_something.then_some(undone.change), count, note: None, effects })
}
