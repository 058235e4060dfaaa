//! What each log entry means for hiding from AI. The SQL functions `visible_notes` and `visible_tags` do the hiding.

use domain::Result;
use sqlx::{PgConnection, query};

use super::{
    entry::{Entry, MemberField, NoteField, WorkspaceField},
    row_fields::{ColumnField, PropertyField, TagField, ViewField},
};

/// Whether an entry can change which notes are hidden from AI.
#[derive(Clone, Copy, PartialEq)]
pub enum Hiding {
    Unaffected,
    /// Only in a workspace that hides something already.
    MaySpread,
    MayChange,
}

/// Who is told of an entry, if they can see its subject. The SQL function `telling_entries` applies the same rule, so
/// that the activity feed can be paged.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    /// Another entry of the change says the same.
    Nobody,
    People,
    Everybody,
}

impl Entry {
    pub fn hiding(&self) -> Hiding {
        self.visibility().0
    }

    pub fn audience(&self) -> Audience {
        self.visibility().1
    }

    fn visibility(&self) -> (Hiding, Audience) {
        use Audience::*;
        use Hiding::*;
        match self {
            Self::Note(_, field) => match field {
                NoteField::Hidden(_) => (MayChange, People),
                NoteField::Deleted(_) => (MaySpread, People),
                NoteField::Place(_) | NoteField::Tag(_) => (MaySpread, Everybody),
                NoteField::Title(_) | NoteField::Relinked(_) => (Unaffected, Nobody),
                NoteField::Version(_)
                | NoteField::Attachment(_)
                | NoteField::Comment(_)
                | NoteField::CommentText(_)
                | NoteField::Trashed(_)
                | NoteField::Pinned(_)
                | NoteField::HasBoard(_) => (Unaffected, Everybody),
            },
            Self::Column(_, field) => match field {
                ColumnField::Row(_) | ColumnField::Board(_) => (MayChange, Everybody),
                ColumnField::FinishedByHand(_) => (Unaffected, Nobody),
                ColumnField::Name(_)
                | ColumnField::Position(_)
                | ColumnField::Finished(_)
                | ColumnField::WipLimit(_) => (Unaffected, Everybody),
            },
            Self::Tag(_, field) => match field {
                TagField::Row(_) => (MayChange, Everybody),
                TagField::Hidden(_) => (MayChange, People),
                TagField::Name(_) | TagField::Color(_) => (Unaffected, Everybody),
            },
            Self::Value(..)
            | Self::Property(
                _,
                PropertyField::Row(_)
                | PropertyField::Id(_)
                | PropertyField::Name(_)
                | PropertyField::Kind(_)
                | PropertyField::Options(_),
            )
            | Self::View(
                _,
                ViewField::Row(_) | ViewField::Id(_) | ViewField::Name(_) | ViewField::Board(_) | ViewField::Query(_),
            )
            | Self::Member(_, MemberField::Role(_))
            | Self::Workspace(_, WorkspaceField::Name(_) | WorkspaceField::Instructions(_)) => (Unaffected, Everybody),
        }
    }
}

/// Derives `notes.out_of_sight` again. Its time grows with the number of hidden notes, not of all notes.
pub async fn refresh(db: &mut PgConnection, workspace: &str) -> Result<()> {
    query!(
        "with recursive hidden (id) as (
             select id from notes where workspace_id = $1 and hidden_from_ai
             union select note_id from tags join note_tags on tag_id = id where workspace_id = $1 and hidden_from_ai
             union select unnest(array(
                 select n.id from columns c join notes n on n.column_id = c.id where c.board_note_id = hidden.id
             )) from hidden
         ), shown as (
             update notes set out_of_sight = false
             where workspace_id = $1 and out_of_sight and id not in (select id from hidden)
         )
         update notes set out_of_sight = true where id = any(array(select id from hidden)) and not out_of_sight",
        workspace,
    )
    .execute(db)
    .await?;
    Ok(())
}
