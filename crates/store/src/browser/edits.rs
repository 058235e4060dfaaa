//! The operation that each edit stands for.

use base64::prelude::{BASE64_STANDARD, Engine};
use domain::{Applied, ColumnEdit, Edit, Effects, Error, Problem, Result, TextSave, limits};
use sqlx::query_scalar;

use crate::{
    change::{Actor, Written, begin},
    content::folding::Typed,
    db::Store,
    history::undo::leftover::Reason,
    rows::{new_notes::NewNote, saves::Saving},
};

impl Store {
    pub async fn apply_edit(&self, actor: &Actor, edit: Edit) -> Result<Applied> {
        fn done<T>(written: Written<T>) -> Applied {
            Applied { change: Some(written.change), ..Applied::default() }
        }
        let counted = |written: Written<usize>| Applied { count: written.value, ..done(written) };

        if matches!(
            edit,
            Edit::Duplicate(..) | Edit::RestoreVersion(..) | Edit::Undo(_) | Edit::UndoSent(_) | Edit::Redo(_)
        ) {
            self.fold_typing(actor, None).await?;
        }
        Ok(match edit {
            Edit::Create(creation) => {
                let (note, mut lost) = (NewNote::from(creation), 0);
                // The edits that are queued behind it need the note more than its values or its place.
                let without_values = NewNote { values: Vec::new(), template: None, ..note.clone() };
                let bare = NewNote { slot: None, parent: None, ..without_values.clone() };
                let mut created = self.create_note(actor, note.clone()).await;
                let may_help = |it: &Result<_>| {
                    matches!(
                        it,
                        Err(Error::NotFound
                            | Error::Invalid(Problem::InTrash | Problem::NoTemplate(_) | Problem::BadValue { .. }))
                    )
                };
                if may_help(&created) && (!note.values.is_empty() || note.template.is_some()) {
                    created = self.create_note(actor, without_values).await;
                }
                if may_help(&created) && (note.slot.is_some() || note.parent.is_some()) {
                    (created, lost) = (self.create_note(actor, bare).await, 1);
                }
                Applied { count: lost, ..done(created?) }
            }
            Edit::Batch(edits) => done(self.apply_batch(actor, edits).await?),
            Edit::Rename(..) => done(self.apply_batch(actor, vec![edit]).await?),
            Edit::Schedule(ids, edit) => done(self.schedule_notes(actor, &ids, &edit).await?),
            Edit::OpenDaily(_, day) => done(self.open_daily_note(actor, day).await?),
            Edit::Nest(ids, parent) => done(self.nest_notes(actor, &ids, parent).await?),
            Edit::Favourite(id, is_favourite) => {
                self.set_favourite(actor, id, is_favourite).await.map(|()| Applied::default())?
            }
            Edit::ConvertProperty(conversion) => {
                let converted = self.convert_property(actor, conversion).await?;
                Applied { count: converted.value.left, ..done(converted) }
            }
            Edit::FoldersToTree(id) => counted(self.folders_to_tree(actor, id).await?),
            Edit::SaveText(TextSave { note, version, title, body, overrides, begins_step, epoch, update, renames }) => {
                let saving = match (overrides, begins_step) {
                    (true, _) => Saving::NewVersion,
                    (false, true) => Saving::NewTyping,
                    (false, false) => Saving::Typing,
                };
                if !epoch.is_empty() {
                    let update = BASE64_STANDARD.decode(update).or(Err(Error::Conflict))?;
                    let typed = Typed { epoch: &epoch, update, title: renames.then_some(&title) };
                    let saved = self.save_typing(actor, note, typed, ((&title, &body), saving)).await?;
                    return Ok(Applied { version: saved.value.0, count: usize::from(!saved.value.1), ..done(saved) });
                }
                self.fold_typing(actor, Some(note)).await?;
                let saved = self.save_text(actor, note, version, (&title, &body), saving).await?;
                Applied { version: saved.value, ..done(saved) }
            }
            // It is sent as an upload.
            Edit::Attach(..) => return Err(Error::Forbidden),
            Edit::AddComment(note, id, text) => done(self.add_comment_as(actor, id, note, &text).await?),
            Edit::AddBoard(id, columns) => done(self.create_board_with(actor, id, &columns).await?),
            Edit::AddProperty(it) => done(self.create_property_as(actor, &it).await?),
            Edit::Move(ids, to) => done(self.move_cards(actor, &ids, to).await?),
            Edit::AddTags(ids, names) => done(self.tag_notes(actor, &ids, &names, &[]).await?),
            Edit::RemoveTag(ids, name) => done(self.tag_notes(actor, &ids, &[], &[name]).await?),
            Edit::Pin(ids, pinned) => done(self.pin_notes(actor, &ids, pinned).await?),
            Edit::Hide(ids, hidden) => done(self.hide_notes(actor, &ids, hidden).await?),
            Edit::Archive(ids, archived) => counted(self.archive_cards(actor, &ids, archived).await?),
            Edit::ArchiveColumn(id) => counted(self.archive_column(actor, id).await?),
            Edit::SetField(ids, property, value) => done(self.set_field(actor, &ids, &property, value).await?),
            Edit::HideTag(tag, hidden) => done(self.hide_tag(actor, &tag, hidden).await?),
            Edit::SetValue(id, property, value) => done(self.set_property(actor, id, property, value).await?),
            Edit::SetChoice { note, property, choice, chosen } => {
                done(self.set_choice(actor, note, property, &choice, chosen).await?)
            }
            Edit::Assign { notes, user, assigned, property } => {
                done(self.assign(actor, &notes, (user, assigned), &property).await?)
            }
            Edit::Comment(id, text) => done(self.add_comment(actor, id, &text).await?),
            Edit::Reword(id, text) => done(self.edit_comment(actor, id, &text).await?),
            Edit::DeleteComment(id) => done(self.delete_comment(actor, id).await?),
            Edit::Duplicate(id, title) => {
                let copy = self.duplicate_note(actor, id, &title, true).await?;
                Applied { note: Some(copy.value), ..done(copy) }
            }
            Edit::RestoreVersion(id, number) => done(self.restore_version(actor, id, number).await?),
            Edit::RemoveFile(id, file) => done(self.remove_attachment(actor, id, file).await?),
            Edit::Trash(ids) => counted(self.trash_notes(actor, &ids).await?),
            Edit::Restore(ids) => done(self.restore_notes(actor, &ids).await?),
            Edit::Delete(id) => done(self.delete_notes(actor, &[id]).await?),
            Edit::EmptyTrash => counted(self.empty_trash(actor).await?),
            Edit::EmptyTrashAsOf(seen) => counted(self.empty_trash_as_of(actor, seen).await?),
            Edit::DiscardBlank(id) => counted(self.discard_blank(actor, id).await?),
            Edit::CreateBoard(id, columns) => done(self.create_board(actor, id, &columns).await?),
            Edit::DeleteBoard(id) => done(self.delete_board(actor, id).await?),
            Edit::CreateColumn(id, board, name) => {
                done(self.create_column(actor, id, board, ColumnEdit::named(&name)).await?)
            }
            Edit::UpdateColumn(id, edit) => done(self.update_column(actor, id, edit).await?),
            Edit::DeleteColumn { id, move_to } => done(self.delete_column(actor, id, move_to).await?),
            Edit::Collapse(id, collapsed) => {
                self.collapse_column(actor, id, collapsed).await.map(|()| Applied::default())?
            }
            Edit::UpdateTag { tag, name, color } => {
                done(self.update_tag(actor, &tag, name.as_deref(), color.as_deref()).await?)
            }
            Edit::DeleteTag { tag, merge_into } => done(self.delete_tag(actor, &tag, merge_into.as_deref()).await?),
            Edit::CreateProperty(name, kind) => done(self.create_property(actor, &name, kind, &[]).await?),
            Edit::UpdateProperty(id, edit) => done(self.update_property(actor, id, edit).await?),
            Edit::DeleteProperty(id) => done(self.delete_property(actor, id).await?),
            Edit::SaveView(view) => done(self.save_view(actor, view).await?),
            Edit::DeleteView(id) => done(self.delete_view(actor, id).await?),
            Edit::Undo(changes) => self.undo_and_name(actor, &changes).await?,
            Edit::UndoSent(keys) => {
                let changes = self.changes_under_keys(actor, &keys).await?;
                self.undo_and_name(actor, &changes[changes.len().saturating_sub(limits::SELECTION)..]).await?
            }
            Edit::Redo(change) => self.undo_and_name(actor, &[change]).await?,
        })
    }

    async fn empty_trash_as_of(&self, actor: &Actor, seen: i64) -> Result<Written<usize>> {
        let mut change = begin!(self, actor, "empty_trash");
        let has_grown = query_scalar!(
            r#"select exists (
                   select from change_entries where workspace_id = $1 and number > $2 and field = 'trashed' and after = 'true'
               ) as "grown!""#,
            change.workspace(),
            seen,
        );
        if has_grown.fetch_one(change.db()).await? {
            return Err(Error::Conflict);
        }
        let count = change.empty_trash().await?;
        change.commit(count).await
    }

    /// An undo that could do nothing has no change to redo.
    async fn undo_and_name(&self, actor: &Actor, changes: &[i64]) -> Result<Applied> {
        let mut effects = Effects::default();
        if let Some(&first) = changes.iter().min() {
            // An undo or a redo is named after the change that began it all.
            effects = self.headline(actor, self.original_of(actor, first).await?).await?;
        }
        let undone = self.undo(actor, changes).await?;
        let did_something = !self.effects(actor, undone.change, 1).await?.first.is_empty();
        let count = undone.value.iter().filter(|left| left.reason != Reason::AlreadyUndone).count();
        Ok(Applied { change: did_something.then_some(undone.change), count, effects, ..Applied::default() })
    }
}
