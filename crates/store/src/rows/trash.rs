//! Moves notes into and out of the trash, and deletes them. A note takes all that is inside it along.

use std::collections::{HashMap, HashSet};

use domain::{FileId, NoteId, Result};
use sqlx::{query, query_scalar};

use super::{
    cards::{self, Move},
    files, relations, tree,
};
use crate::change::{Change, Diff, NoteField};

/// Moves notes to the trash with all that is inside them, and returns how many of those the actor can see. The
/// caller has checked that the actor can reach the notes.
pub(crate) async fn trash(change: &mut Change<'_>, ids: &[NoteId]) -> Result<usize> {
    let cards = descendants(change, ids, false).await?;
    let gone = query!(
        r#"update notes set trashed_at = now(), trashed_along = along
           from (
               select id, bool_or(along) from (select unnest($1::text[]), false union all select unnest($2::text[]), true) going (id, along)
               group by id
           ) family (id, along)
           where notes.id = family.id and trashed_at is null returning notes.id as "id: NoteId", trashed_along, out_of_sight"#,
        ids as _,
        &cards as _,
    );
    let mut gone = gone.fetch_all(change.db()).await?;
    let places: HashMap<_, _> = ids.iter().zip(0..).collect();
    gone.sort_by_key(|note| (note.trashed_along, places.get(&note.id)));
    gone.iter().for_each(|note| change.record_note(note.id, NoteField::Trashed(Diff::switched(true))));
    Ok(gone.iter().filter(|note| !(note.out_of_sight && change.for_ai)).count())
}

/// Takes back a restore. Those that went to the trash with their parent or board are to come back with it.
pub(crate) async fn put_back(change: &mut Change<'_>, ids: &[NoteId]) -> Result<()> {
    trash(change, ids).await?;
    query!(
        "update notes n set trashed_along = true where id = any($1) and not trashed_along and exists (
             select from notes around
             join change_entries its on its.subject_id = around.id and its.field = 'trashed' and its.after = 'true'
             join change_entries own on own.subject_id = n.id and own.number = its.number and own.field = 'trashed'
             where around.id = coalesce(n.parent_id, (select board_note_id from columns where id = n.column_id))
               and around.trashed_at is not null
         )",
        ids as _,
    )
    .execute(change.db())
    .await?;
    Ok(())
}

/// Restores notes with those that went along with them. Call [`leave_trashed_boards`] once every note is back.
pub(crate) async fn restore(change: &mut Change<'_>, ids: &[NoteId]) -> Result<()> {
    let family = [ids, &descendants(change, ids, true).await?].concat();
    let back = query_scalar!(
        r#"update notes set trashed_at = null, trashed_along = false where id = any($1) and trashed_at is not null
           returning id as "id: NoteId""#,
        &family as _,
    );
    let mut back: HashSet<_> = back.fetch_all(change.db()).await?.into_iter().collect();
    for id in family.into_iter().filter(|id| back.remove(id)) {
        change.record_note(id, NoteField::Trashed(Diff::switched(false)));
    }
    Ok(())
}

/// Takes those of these notes that are out of the trash off any board, and from under any note, that is still in it.
pub(crate) async fn leave_trashed_boards(change: &mut Change<'_>, ids: &[NoteId]) -> Result<()> {
    let stranded = query_scalar!(
        r#"select id as "id: NoteId" from notes n where id = any($1) and trashed_at is null
             and (select trashed_at from notes
                  where id = coalesce(n.parent_id, (select board_note_id from columns where id = n.column_id))) is not null"#,
        ids as _,
    );
    let stranded = stranded.fetch_all(change.db()).await?;
    tree::set_parent(change, &stranded, None).await?;
    let moves = change.notes(&stranded).await?.values().map(|note| Move::of(note, None)).collect();
    cards::put(change, moves).await
}

pub async fn delete(change: &mut Change<'_>, mut doomed: Vec<NoteId>) -> Result<()> {
    doomed.sort();
    doomed.dedup();
    change.plan_for(doomed.len()).await?;
    // Notes that were trashed on their own outlive their board or their parent.
    let stranded = query_scalar!(
        r#"with gone as (select id from columns where board_note_id = any($1)),
              parts as (
                  select id from gone union all select id from views where board_note_id = any($1)
                  union all select subject_id from change_entries
                  where workspace_id = $2 and field = 'row' and after = 'null' and before#>>'{board,note}' = any($1)
              ),
              erased as (delete from change_entries where subject_id = any($1 || array(select id from parts)))
         update notes set column_id = null, position = null, moved_at = null, parent_id = null
           where id = any(array(select id from notes where column_id in (select id from gone)
                                union all select id from notes where parent_id = any($1)))
         returning id as "id: NoteId""#,
        &doomed as _,
        change.workspace()
    );
    let stranded = stranded.fetch_all(change.db()).await?;
    change.marked.extend(stranded);
    relations::forget(change, &doomed).await?;
    let attached = query_scalar!(
        r#"select file_id as "id!: FileId" from attachments where note_id = any($1)
           union select file_id from detached_files where note_id = any($1)"#,
        &doomed as _
    );
    let attached = attached.fetch_all(change.db()).await?;
    // Once a note is gone, nothing would tell a webhook that its events must be withheld.
    query!(
        "with hidden as (select id from notes where id = any($1) and out_of_sight), withheld as (
             delete from webhook_deliveries where exists (select from hidden)
               and webhook_id in (select id from webhooks where workspace_id = $2 and not settings @> '{\"sees_hidden\": true}')
               and payload::json#>>'{data,note,id}' in (select id from hidden)
         )
         delete from notes where id = any($1)",
        &doomed as _,
        change.workspace(),
    )
    .execute(change.db())
    .await?;
    files::delete_unattached(change, &attached).await?;
    doomed.into_iter().for_each(|id| change.record_note(id, NoteField::Deleted(Diff::added(true))));
    Ok(())
}

/// The notes under these and on their boards, at any depth. With `in_trash` those that were trashed along with them, and
/// otherwise those outside the trash.
pub(crate) async fn descendants(change: &mut Change<'_>, ids: &[NoteId], in_trash: bool) -> Result<Vec<NoteId>> {
    let cards = query_scalar!(
        r#"with recursive family (id, has_board, is_inside) as (
               select id, has_board, false from notes where id = any($1)
               union
               select below.id, below.has_board, true from family, lateral (
                   select id, has_board, trashed_at, trashed_along from notes where parent_id = family.id
                   union all
                   select n.id, n.has_board, trashed_at, trashed_along from columns c join notes n on n.column_id = c.id
                   where family.has_board and c.board_note_id = family.id
                   offset 0
               ) below
               where case when $2 then trashed_along else trashed_at is null end
           )
           select id as "id!: NoteId" from family where is_inside"#,
        ids as _,
        in_trash,
    );
    let cards = cards.fetch_all(change.db()).await?;
    change.plan_for(cards.len()).await.map(|()| cards)
}
