//! The notes that wait for their vectors. Any number of processes may work through them.

use domain::{NoteId, Result, WorkspaceId};
use sqlx::{query, query_scalar};

use super::embeddings::{ModelId, NoteVectors};
use crate::{change::Actor, db::Store};

/// A note that is being typed waits for a pause this long.
const REST_SECONDS: f64 = 1.5;
const LEASE_SECONDS: f64 = 60.0;

/// Notes of one workspace that this process is to embed.
pub struct Claim {
    pub workspace: WorkspaceId,
    pub notes: Vec<Claimed>,
}

pub struct Claimed {
    pub id: NoteId,
    /// The vectors that were stored last time, which unchanged passages reuse.
    pub known: NoteVectors,
    set: i64,
    number: i64,
}

impl Store {
    /// Queues what the log has that is new, and every note of a workspace that the model has not seen.
    pub async fn queue_embeddings(&self, model: ModelId) -> Result<()> {
        query!(
            "insert into vector_sets (model_id, workspace_id) select $1, id from workspaces w
             where not is_scratch and not exists (select from vector_sets where model_id = $1 and workspace_id = w.id)
             on conflict do nothing",
            model.0,
        )
        .execute(&self.pool)
        .await?;
        query!(
            "with behind as (
                 select id, workspace_id, queued_through, last_number from vector_sets s join change_counters using (workspace_id)
                 where model_id = $1 and queued_through < last_number for no key update of s skip locked
             ), moved as (
                 update vector_sets s set queued_through = last_number from behind where s.id = behind.id
             )
             insert into embedding_queue
             select id, note, last_number, now() + make_interval(secs => case when queued_through < 0 then 0 else $2::float8 end)
             from behind, changed_texts(workspace_id, queued_through) note
             on conflict (set_id, note_id) do update set number = excluded.number, due_at = excluded.due_at",
            model.0,
            REST_SECONDS,
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// Claims queued notes, latest edits first. Those hidden from AI stay in the queue if `texts_leave` the server.
    pub async fn claim_embeddings(&self, model: ModelId, texts_leave: bool, limit: i64) -> Result<Option<Claim>> {
        let rows = query!(
            r#"with due as not materialized (
                   select * from embedding_queue
                   where due_at <= now() and not ($2 and exists (select from notes where id = note_id and out_of_sight))
               ), turn as (
                   select id, workspace_id from vector_sets s
                   where model_id = $1 and (select true from due where set_id = s.id limit 1) order by random() limit 1
               ), taken as (
                   update embedding_queue set due_at = now() + make_interval(secs => $4)
                   where set_id = (select id from turn) and due_at <= now() and note_id = any(array(
                       select note_id from due where set_id = (select id from turn) order by number desc limit $3
                   ))
                   returning *
               )
               select (select workspace_id from turn) as "workspace!: WorkspaceId", set_id as "set!", note_id as "id!: NoteId",
                   number, starts as "starts?", hashes as "hashes?", vectors as "vectors?"
               from taken left join note_vectors using (set_id, note_id)"#,
            model.0,
            texts_leave,
            limit,
            LEASE_SECONDS,
        );
        let rows = rows.fetch_all(&self.pool).await?;
        let Some(workspace) = rows.first().map(|row| row.workspace) else { return Ok(None) };
        let notes = rows.into_iter().map(|row| {
            let (starts, hashes) = (row.starts.unwrap_or_default(), row.hashes.unwrap_or_default());
            let known = NoteVectors { starts, hashes, vectors: row.vectors.unwrap_or_default() };
            Claimed { id: row.id, known, set: row.set, number: row.number }
        });
        Ok(Some(Claim { workspace, notes: notes.collect() }))
    }

    /// Does nothing if the note has been queued again since it was claimed.
    pub async fn store_vectors(&self, note: &Claimed, vectors: &NoteVectors) -> Result<()> {
        query!(
            "with stamped as (
                 update vector_sets set stamp = stamp + 1 where id = $1 returning stamp
             ), done as (
                 delete from embedding_queue using stamped where set_id = $1 and note_id = $2 and number = $3 returning stamp
             )
             insert into note_vectors select $1, id, stamp, $4, $5, $6 from done, notes where id = $2 for key share of notes
             on conflict (note_id, set_id) do update set stamp = excluded.stamp, starts = $4, hashes = $5, vectors = $6",
            note.set,
            note.id.as_str(),
            note.number,
            &vectors.starts,
            &vectors.hashes,
            vectors.vectors,
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// Gives back a note that could not be embedded, for whoever comes next.
    pub async fn release_embedding(&self, note: &Claimed) -> Result<()> {
        query!(
            "update embedding_queue set due_at = now() where set_id = $1 and note_id = $2",
            note.set,
            note.id.as_str()
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// How many of the actor's notes wait for their vectors, queued yet or not. Without a model, all do.
    pub async fn unembedded(&self, actor: &Actor, model: Option<ModelId>, texts_leave: bool) -> Result<usize> {
        let count = query_scalar!(
            r#"with own as (select id, queued_through from vector_sets where model_id = $4 and workspace_id = $1)
               select count(*) as "count!" from (
                   select note_id from embedding_queue where set_id = (select id from own)
                   union select * from changed_texts($1, coalesce((select queued_through from own), -1))
               ) waiting
               where (select trashed_at is null from visible_notes($1, $2, $3) where id = note_id)"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai() || texts_leave,
            model.map(|model| model.0),
        );
        Ok(count.fetch_one(&self.pool).await? as usize)
    }
}
