//! The toast that follows an edit.

use super::edit::{Applied, Edit};
use crate::sync::catalog::Catalog;

/// Nothing for an edit that is plain to see and as easy to reverse. `catalog` is from before the edit.
pub fn message(edit: &Edit, Applied { count, change, .. }: Applied, catalog: &Catalog) -> Option<String> {
    let column_name = |id| catalog.column(id).map(|(_, column)| column.name.as_str()).unwrap_or_default();
    Some(match edit {
        Edit::Move(ids, Some(slot)) => text!(edit.moved, count = ids.len(), name = column_name(slot.column)),
        Edit::Move(_, None) => text!(edit.off_board),
        Edit::AddTags(ids, names) if ids.len() > 1 => text!(edit.tagged, name = names.join(", ")),
        Edit::RemoveTag(_, name) => text!(edit.untagged, name),
        Edit::SetValue(.., None) => text!(edit.cleared),
        Edit::DeleteComment(_) => text!(comments.deleted),
        Edit::Duplicate(_, name) => text!(edit.created, name),
        Edit::RestoreVersion(..) => text!(edit.version_restored),
        Edit::Hide(_, true) => text!(hidden.note_hidden),
        Edit::HideTag(name, true) => text!(hidden.tag_hidden, name),
        Edit::RemoveFile(..) => text!(files.removed),
        Edit::Trash(_) => text!(trash.moved, count),
        Edit::Restore(_) => text!(edit.restored),
        Edit::Delete(_) => text!(edit.deleted),
        Edit::EmptyTrash => text!(edit.emptied, count),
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
        Edit::SaveView(view) => text!(edit.view_saved, name = &view.name),
        Edit::DeleteView(id) => text!(edit.removed, name = &catalog.views.iter().find(|view| view.id == *id)?.name),
        Edit::Undo(_) | Edit::Redo(_) if count > 0 && change.is_none() => text!(edit.not_undone),
        Edit::Undo(_) | Edit::Redo(_) if count > 0 => text!(edit.partly_undone),
        Edit::Undo(_) => text!(edit.undone),
        Edit::Redo(_) => text!(edit.redone),
        _ => return None,
    })
}
