//! The trash. A note takes the cards of its board along, at any depth, and brings them back.

use domain::{Error, Limited, NoteId, Problem, Result, limits};
use serde_json::{Value, json};
use sqlx::{query, query_scalar};

use crate::{
    Actor, Store, Written, cards,
    change::{Change, Subject, begin},
};

impl Store {
    /// Returns how many notes went, the cards of their boards included.
    pub async fn trash_notes(&self, actor: &Actor, ids: &[NoteId]) -> Result<Written<usize>> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        let mut change = begin!(self, actor, "trash_notes");
        let mut count = 0;
        for &id in ids {
            if change.note(id).await?.trashed {
                continue;
            }
            let family = family(&mut change, id, false).await?;
            count += family.len();
            query!(
                "update notes set trashed_at = now(), trashed_along = id <> $1 where id = any($2)",
                id.as_str(),
                &family as _
            )
            .execute(change.db())
            .await?;
            family.into_iter().for_each(|id| change.record(Subject::Note(id), "trashed", json!(false), json!(true)));
        }
        change.commit(count).await
    }

    /// A card returns to its place, unless its board is still in the trash: then it returns as a plain note.
    pub async fn restore_notes(&self, actor: &Actor, ids: &[NoteId]) -> Result<Written<()>> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        let mut change = begin!(self, actor, "restore_notes");
        for &id in ids {
            if !change.note(id).await?.trashed {
                continue;
            }
            let family = family(&mut change, id, true).await?;
            query!("update notes set trashed_at = null, trashed_along = false where id = any($1)", &family as _)
                .execute(change.db())
                .await?;
            family.into_iter().for_each(|id| change.record(Subject::Note(id), "trashed", json!(true), json!(false)));
        }
        for &id in ids {
            let note = change.note(id).await?;
            let Some(column) = note.column else { continue };
            match change.column(column).await {
                Err(Error::Invalid(Problem::InTrash)) => cards::place(&mut change, id, &note, None).await?,
                other => drop(other?),
            }
        }
        change.commit(()).await
    }

    /// Deletes notes that are in the trash, with their versions and all that the log says of them.
    pub async fn delete_notes(&self, actor: &Actor, ids: &[NoteId]) -> Result<Written<()>> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        let mut change = begin!(self, actor, "delete_notes");
        let mut doomed = Vec::new();
        for &id in ids {
            if !change.note(id).await?.trashed {
                return Err(Error::Conflict);
            }
            doomed.extend(family(&mut change, id, true).await?);
        }
        delete(&mut change, doomed).await?;
        change.commit(()).await
    }
}

async fn delete(change: &mut Change<'_>, mut doomed: Vec<NoteId>) -> Result<()> {
    doomed.sort();
    doomed.dedup();
    // Cards that were trashed on their own outlive their board, as plain notes.
    query!(
        "with gone as (select id from columns where board_note_id = any($1)),
              erased as (delete from change_entries where subject_id = any($1 || array(select id from gone)))
         update notes set column_id = null, position = null, moved_at = null where column_id in (select id from gone)",
        &doomed as _,
    )
    .execute(change.db())
    .await?;
    query!("delete from notes where id = any($1)", &doomed as _).execute(change.db()).await?;
    doomed.into_iter().for_each(|id| change.record(Subject::Note(id), "deleted", Value::Null, json!(true)));
    Ok(())
}

/// A note and the cards inside its board at any depth: those that went to the trash with it, or those outside it.
async fn family(change: &mut Change<'_>, id: NoteId, in_trash: bool) -> Result<Vec<NoteId>> {
    let family = query_scalar!(
        r#"with recursive family (id) as (
               select $1::text collate "C"
               union
               select n.id from family join columns c on c.board_note_id = family.id join notes n on n.column_id = c.id
               where case when $2 then n.trashed_along else n.trashed_at is null end
           )
           select id as "id!: NoteId" from family"#,
        id.as_str(),
        in_trash,
    );
    Ok(family.fetch_all(change.db()).await?)
}
