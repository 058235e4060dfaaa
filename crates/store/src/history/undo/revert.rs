//! Reverts one log entry, or fails with the reason. A value that is already back to what it was counts as reverted.

use domain::{BoardRef, ColumnId, Error, NoteId, Problem, PropertyId, Result, TagId};
use sqlx::query_scalar;

use super::text;
use crate::{
    change::{Change, ColumnField, Diff, Entry, MemberField, NoteField, PropertyField, TagField, WorkspaceField},
    rows::{
        boards, cards, columns, comments, files, instructions, note_tags, notes, properties, property_values, repeats,
        schedules, tags, views,
    },
};

pub async fn revert_entry(change: &mut Change<'_>, entry: &Entry) -> Result<()> {
    match entry {
        Entry::Note(id, field) => revert_note(change, *id, field).await,
        Entry::Value(..) => unreachable!("reverted in batches"),
        Entry::Column(id, field) => revert_column(change, *id, field).await,
        Entry::Tag(id, field) => revert_tag(change, *id, field).await,
        Entry::Property(id, field) => revert_property(change, *id, field).await,
        Entry::View(id, field) => {
            let now = views::find(change, *id).await?;
            views::put(change, *id, now.as_ref(), field.reverted(now.as_ref())?.as_ref()).await
        }
        Entry::Workspace(_, WorkspaceField::Instructions(Diff { before, after })) => {
            require(*after == instructions::current(change).await?)?;
            instructions::put(change, before).await
        }
        Entry::Workspace(_, WorkspaceField::Name(_)) | Entry::Member(_, MemberField::Role(_)) => Err(Error::Forbidden),
    }
}

async fn revert_tag(change: &mut Change<'_>, id: TagId, field: &TagField) -> Result<()> {
    let now = tags::find(change, id).await?;
    let then = field.reverted(now.as_ref())?;
    if then.is_none() {
        let carriers = note_tags::notes_with(change, id).await?;
        require(!now.as_ref().is_some_and(|tag| tag.hidden) && are_trashed(change, &carriers).await?)?;
        note_tags::record_loss(change, &carriers, id);
    }
    change.released.tags.extend(matches!(field, TagField::Hidden(_)).then_some(id));
    tags::put(change, id, now.as_ref(), then.as_ref()).await
}

async fn revert_property(change: &mut Change<'_>, id: PropertyId, field: &PropertyField) -> Result<()> {
    let now = properties::find(change, id).await?;
    let then = field.reverted(now.as_ref())?;
    if then.is_none() {
        let values = property_values::all(change, id).await?;
        require(are_trashed(change, &values.iter().map(|(note, _)| *note).collect::<Vec<_>>()).await?)?;
        property_values::record_loss(change, id, values);
    }
    properties::put(change, id, now.as_ref(), then.as_ref()).await
}

/// Whether all these notes are in the trash. Undo puts new notes there, and those must not keep a new tag or property
/// from being removed.
async fn are_trashed(change: &mut Change<'_>, notes: &[NoteId]) -> Result<bool> {
    let all = query_scalar!(
        r#"select not exists (select from notes where id = any($1) and trashed_at is null) as "all!""#,
        notes as _
    );
    Ok(all.fetch_one(change.db()).await?)
}

async fn revert_column(change: &mut Change<'_>, id: ColumnId, field: &ColumnField) -> Result<()> {
    let now = columns::find(change, id).await?;
    if let Some(then) = field.reverted(now.as_ref())? {
        change.live_board(then.board).await?;
        return columns::put(change, id, now.as_ref(), Some(&then)).await;
    }
    let Some(column) = now else { return Ok(()) };
    let is_last = columns::of_board(change, column.board).await?.len() == 1;
    require(!is_last || column.board != BoardRef::Workspace)?;
    if columns::has_cards(change, id, false).await? {
        return Err(Problem::ColumnNotEmpty.into());
    }
    cards::move_all(change, id, None).await?;
    columns::put(change, id, Some(&column), None).await?;
    match column.board {
        BoardRef::Note(owner) if is_last => boards::set_has_board(change, owner, false).await,
        _ => Ok(()),
    }
}

async fn revert_note(change: &mut Change<'_>, id: NoteId, field: &NoteField) -> Result<()> {
    let note = change.note(id).await?;
    match field {
        // The version holds the title too, and reverting a title rewrites the links to it.
        NoteField::Title(_) | NoteField::Relinked(_) => Ok(()),
        NoteField::Version(version) => text::revert(change, id, version.after.ok_or(Error::Conflict)?).await,
        NoteField::Place(_)
        | NoteField::Parent(_)
        | NoteField::Archived(_)
        | NoteField::Hidden(_)
        | NoteField::Trashed(_)
        | NoteField::Tag(_) => {
            unreachable!("reverted in batches")
        }
        NoteField::Schedule(Diff { before, after }) => {
            require([before, after].contains(&&note.schedule))?;
            if before.repeat.is_some() && after.repeat.is_none() {
                repeats::take_back(change, id).await?;
            }
            schedules::put(change, id, note.schedule, before.clone()).await
        }
        NoteField::Pinned(flag) => notes::set_pinned(change, id, flag.before).await,
        NoteField::HasBoard(flag) if note.has_board == flag.before => Ok(()),
        // Its columns cannot come back while it is in the trash, and a board needs some.
        NoteField::HasBoard(_) if note.trashed => Err(Problem::InTrash.into()),
        NoteField::HasBoard(flag) if flag.before => boards::give_board(change, id).await,
        NoteField::Attachment(file) => match membership(file)? {
            (file, true) => files::attach(change, id, file).await,
            (file, false) => files::detach(change, id, file).await,
        },
        NoteField::Comment(comment) => {
            let (comment, was_there) = membership(comment)?;
            comments::set_deleted(change, comment, !was_there).await
        }
        // A new board goes with its last column, so one that is still here has gained columns or cards.
        NoteField::HasBoard(_) => Err(Error::Conflict),
        NoteField::CommentText(_) | NoteField::Deleted(_) => Err(Error::Conflict),
    }
}

/// The id that was added or removed, and whether the note had it before.
fn membership<Id: Copy>(Diff { before, after }: &Diff<Option<Id>>) -> Result<(Id, bool)> {
    Ok((before.or(*after).ok_or(Error::Conflict)?, before.is_some()))
}

fn require(unchanged: bool) -> Result<()> {
    if unchanged { Ok(()) } else { Err(Error::Conflict) }
}
