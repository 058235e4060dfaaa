//! Edits in words: the toast that follows one, and its name in the outbox.

use std::collections::HashSet;

use domain::{
    Applied, Creation, Edit, NoteId,
    replica::{Catalog, Workspace},
};

use crate::platform::{effect_words::summary, names::note_title};

/// Nothing for an edit that is plain to see and as easy to reverse. `catalog` is from before the edit.
pub fn message(edit: &Edit, applied: &Applied, catalog: &Catalog) -> Option<String> {
    let (count, what) = (applied.count, || summary(&applied.effects).unwrap_or_else(|| text!(edit.last_step)));
    let column_name = |id| catalog.column(id).map(|(_, column)| column.name.as_str()).unwrap_or_default();
    Some(match edit {
        Edit::Move(ids, Some(slot)) => text!(edit.moved, count = ids.len(), name = column_name(slot.column)),
        Edit::Move(_, None) => text!(edit.off_board),
        Edit::Nest(ids, _) => text!(tree.moved, count = ids.len()),
        // The details of a card from quick add, which is plain to see.
        Edit::Batch(edits)
            if notes_in(edits).len() < 2
                && edits
                    .iter()
                    .all(|it| matches!(it, Edit::SetField(..) | Edit::Assign { .. } | Edit::Schedule(..))) =>
        {
            return None;
        }
        // The cards of a checklist, which only the editor's undo takes back with their lines.
        Edit::Batch(edits) if edits.iter().any(|it| matches!(it, Edit::Create(note) if !note.body.is_empty())) => {
            return None;
        }
        Edit::Batch(edits) => text!(table.changed, count = notes_in(edits).len()),
        Edit::ConvertProperty(conversion) => match (&catalog.property(conversion.property)?.name, count) {
            (name, 0) => text!(edit.changed, name),
            (name, count) => text!(convert.partly, name, count),
        },
        Edit::FoldersToTree(_) => text!(tree.moved, count),
        Edit::AddTags(ids, names) if ids.len() > 1 => text!(edit.tagged, name = names.join(", ")),
        Edit::RemoveTag(_, name) => text!(edit.untagged, name),
        Edit::Archive(_, true) | Edit::ArchiveColumn(_) => text!(archive.done, count),
        Edit::Archive(_, false) => text!(archive.restored, count),
        Edit::SetField(ids, property, _) if ids.len() > 1 => text!(edit.changed, name = &property.name),
        Edit::SetValue(.., None) | Edit::SetField(.., None) => text!(edit.cleared),
        Edit::DeleteComment(_) => text!(comments.deleted),
        Edit::Duplicate(_, name) => text!(edit.created, name),
        Edit::RestoreVersion(..) => text!(edit.version_restored),
        Edit::Hide(_, true) => text!(hidden.note_hidden),
        Edit::HideTag(name, true) => text!(hidden.tag_hidden, name),
        Edit::RemoveFile(..) => text!(files.removed),
        Edit::Trash(_) => text!(trash.moved, count),
        Edit::Restore(_) => text!(edit.restored),
        Edit::Delete(_) => text!(edit.deleted),
        Edit::Create(note) if count > 0 => text!(sync.column_gone, name = note_title(&note.title)),
        Edit::EmptyTrashAsOf(_) => text!(edit.emptied, count),
        Edit::DeleteBoard(_) => text!(edit.board_deleted),
        Edit::UpdateColumn(id, _) => text!(edit.changed, name = column_name(*id)),
        Edit::DeleteColumn { id, .. } => text!(edit.removed, name = column_name(*id)),
        Edit::UpdateTag { tag, .. } => text!(edit.changed, name = tag),
        Edit::DeleteTag { tag, merge_into: Some(target) } => text!(edit.merged, name = tag, target),
        Edit::DeleteTag { tag, merge_into: None } => text!(edit.removed, name = tag),
        Edit::UpdateProperty(_, edit) if !edit.add_options.is_empty() => return None,
        Edit::UpdateProperty(id, _) | Edit::DeleteProperty(id) => {
            let name = &catalog.properties.iter().find(|property| property.id == *id)?.name;
            if matches!(edit, Edit::DeleteProperty(_)) { text!(edit.removed, name) } else { text!(edit.changed, name) }
        }
        Edit::SaveView(view) if view.name.is_empty() => return None,
        Edit::SaveView(view) => text!(edit.view_saved, name = &view.name),
        Edit::DeleteView(id) => text!(edit.removed, name = &catalog.views.iter().find(|view| view.id == *id)?.name),
        Edit::Undo(_) | Edit::UndoSent(_) => match (applied.change, count) {
            (None, 0) => text!(edit.undone_already, what = what()),
            (None, _) => text!(edit.not_undone, what = what()),
            (Some(_), 0) => text!(edit.undone, what = what()),
            (Some(_), count) => text!(edit.partly_undone, what = what(), count),
        },
        Edit::Redo(_) => match (applied.change, count) {
            (None, _) => text!(edit.not_redone, what = what()),
            (Some(_), 0) => text!(edit.redone, what = what()),
            (Some(_), count) => text!(edit.partly_redone, what = what(), count),
        },
        _ => return None,
    })
}

/// Names an edit that the log cannot take back.
pub fn reversible(edit: &Edit, catalog: &Catalog) -> String {
    if let Edit::Favourite(_, is_favourite) = edit {
        return if *is_favourite { text!(tree.starred) } else { text!(tree.unstarred) };
    }
    let Edit::Collapse(id, collapsed) = *edit else { return text!(effect.reworded) };
    let name = catalog.column(id).map(|(_, column)| column.name.as_str()).unwrap_or_default();
    if collapsed { text!(edit.collapsed, name) } else { text!(edit.expanded, name) }
}

/// `workspace` is from before the edit.
pub fn label(edit: &Edit, workspace: &Workspace) -> String {
    let notes = |ids: &[NoteId]| match ids {
        [id] => text!(effect.note, name = note_title(workspace.notes.get(id).map_or("", |row| &row.title))),
        _ => text!(note.total, count = ids.len()),
    };
    let column = |id| workspace.catalog.column(id).map_or("", |(_, column)| &column.name);
    let property = |id| workspace.catalog.property(id).map_or("", |property| &property.name);
    match edit {
        Edit::Create(note) => text!(sync.new_note, name = note_title(&note.title)),
        Edit::Attach(_, _, name) => text!(sync.file, name),
        Edit::Move(ids, Some(slot)) => text!(sync.moving, what = notes(ids), name = column(slot.column)),
        Edit::AddTags(ids, names) => text!(sync.tagging, what = notes(ids), name = names.join(", ")),
        Edit::AddComment(id, ..) => text!(sync.comment, what = notes(&[*id])),
        Edit::SetValue(id, field, _) | Edit::SetChoice { note: id, property: field, .. } => {
            text!(sync.value, what = notes(&[*id]), name = property(*field))
        }
        Edit::SetField(ids, field, _) => text!(sync.value, what = notes(ids), name = field.name),
        Edit::Trash(ids) => text!(sync.trashing, what = notes(ids)),
        Edit::Move(ids, None)
        | Edit::RemoveTag(ids, _)
        | Edit::Nest(ids, _)
        | Edit::Pin(ids, _)
        | Edit::Schedule(ids, _)
        | Edit::Hide(ids, _)
        | Edit::Archive(ids, _)
        | Edit::Restore(ids)
        | Edit::Assign { notes: ids, .. } => text!(sync.change, what = notes(ids)),
        Edit::Duplicate(id, _)
        | Edit::Rename(id, _)
        | Edit::RestoreVersion(id, _)
        | Edit::RemoveFile(id, _)
        | Edit::Delete(id)
        | Edit::DiscardBlank(id)
        | Edit::AddBoard(id, _)
        | Edit::DeleteBoard(id) => {
            text!(sync.change, what = notes(&[*id]))
        }
        Edit::CreateColumn(_, _, name) => text!(effect.column, name),
        Edit::UpdateColumn(id, _) | Edit::DeleteColumn { id, .. } | Edit::Collapse(id, _) | Edit::ArchiveColumn(id) => {
            text!(effect.column, name = column(*id))
        }
        Edit::UpdateTag { tag: name, .. } | Edit::DeleteTag { tag: name, .. } | Edit::HideTag(name, _) => {
            text!(effect.tag, name)
        }
        Edit::AddProperty(new) => text!(effect.property, name = new.name),
        Edit::UpdateProperty(id, _) | Edit::DeleteProperty(id) => text!(effect.property, name = property(*id)),
        Edit::SaveView(view) if view.name.is_empty() => text!(fields.of_board),
        Edit::SaveView(view) => text!(effect.view, name = view.name),
        Edit::Undo(_) | Edit::UndoSent(_) => text!(common.undo),
        Edit::EmptyTrashAsOf(_) => text!(trash.delete_all),
        _ => text!(sync.other),
    }
}

/// The notes that a batch changes, each once.
fn notes_in(edits: &[Edit]) -> HashSet<&NoteId> {
    let notes = edits.iter().flat_map(|edit| match edit {
        Edit::Create(Creation { id, .. })
        | Edit::Rename(id, _)
        | Edit::SetValue(id, ..)
        | Edit::SetChoice { note: id, .. } => std::slice::from_ref(id),
        Edit::SetField(ids, ..) | Edit::Move(ids, _) | Edit::AddTags(ids, _) | Edit::RemoveTag(ids, _) => ids,
        _ => &[],
    });
    notes.collect()
}
