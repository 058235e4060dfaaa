//! What each log entry means for hiding from AI. The SQL functions `visible_notes` and `visible_tags` do the hiding.

use std::{
    collections::{HashMap, HashSet},
    iter::successors,
};

use domain::{NoteId, Result, TagId};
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
                NoteField::Place(_) | NoteField::Parent(_) | NoteField::Tag(_) => (MaySpread, Everybody),
                NoteField::Title(_) | NoteField::Relinked(_) => (Unaffected, Nobody),
                NoteField::Version(_)
                | NoteField::Attachment(_)
                | NoteField::Comment(_)
                | NoteField::CommentText(_)
                | NoteField::Trashed(_)
                | NoteField::Pinned(_)
                | NoteField::Archived(_)
                | NoteField::Schedule(_)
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
                | PropertyField::Options(_)
                | PropertyField::Colors(_)
                | PropertyField::Due(_),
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

/// What a change lets AI see on purpose.
#[derive(Default)]
pub struct Released {
    /// Each with all that is inside it.
    pub notes: Vec<NoteId>,
    /// The notes that carry these.
    pub tags: Vec<TagId>,
}

pub struct Refreshed {
    /// The notes that AI could see before, and no longer can.
    pub covered: Vec<NoteId>,
    /// The notes that it can see again.
    pub shown: Vec<NoteId>,
    /// The notes that were flagged to keep them hidden.
    pub kept: Vec<NoteId>,
}

/// Derives `notes.out_of_sight` again. Its time grows with the number of hidden notes, not of all notes.
///
/// Nothing becomes visible as a side effect. A note that has lost the parent, board or tag that hid it, and was not released,
/// is from now on hidden itself.
pub async fn refresh(db: &mut PgConnection, workspace: &str, released: &Released) -> Result<Refreshed> {
    let changed = query!(
        r#"with recursive hidden (id) as (
               select id from notes where workspace_id = $1 and hidden_from_ai
               union select note_id from tags join note_tags on tag_id = id where workspace_id = $1 and hidden_from_ai
               union select unnest(array(
                   select n.id from columns c join notes n on n.column_id = c.id where c.board_note_id = hidden.id
                   union all select id from notes where parent_id = hidden.id
               )) from hidden
           ), covered as (
               update notes set out_of_sight = true where id = any(array(select id from hidden)) and not out_of_sight
               returning id
           )
           select id as "id!: NoteId", false as "is_covered!", 
                  coalesce(parent_id, (select board_note_id from columns where id = column_id)) as "owner: NoteId",
               tag_ids && $2 as "by_tag!"
           from notes
           where id = any(array(select id from notes where workspace_id = $1 and out_of_sight except select id from hidden))
           union all select id, true, null, false from covered"#,
        workspace,
        &released.tags as _,
    );
    let (covered, uncovered): (Vec<_>, Vec<_>) =
        changed.fetch_all(&mut *db).await?.into_iter().partition(|note| note.is_covered);
    let covered = covered.into_iter().map(|note| note.id).collect();
    if uncovered.is_empty() {
        return Ok(Refreshed { covered, shown: Vec::new(), kept: Vec::new() });
    }
    let (notes, by_id): (HashSet<_>, HashMap<_, _>) =
        (released.notes.iter().collect(), uncovered.iter().map(|note| (note.id, note)).collect());
    let (mut shown, mut kept) = (Vec::new(), Vec::new());
    for note in &uncovered {
        // A note goes the way of the outermost one that was uncovered with it.
        let outermost = successors(Some(note), |note| by_id.get(&note.owner?).copied()).last().unwrap_or(note);
        if outermost.by_tag || notes.contains(&outermost.id) {
            shown.push(note.id);
        } else if outermost.id == note.id {
            kept.push(note.id);
        }
    }
    query!(
        "with shown as (update notes set out_of_sight = false where id = any($1))
         update notes set hidden_from_ai = true where id = any($2)",
        &shown as _,
        &kept as _,
    )
    .execute(db)
    .await?;
    Ok(Refreshed { covered, shown, kept })
}
