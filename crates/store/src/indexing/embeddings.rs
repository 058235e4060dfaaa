//! The vectors of notes, kept apart for each model that has made any.

use domain::{NoteId, Result, WorkspaceId};
use sqlx::{query, query_as, query_scalar};

use crate::{change::Actor, db::Store};

/// A model's vectors are kept this long after its last use, so that switching back costs nothing.
const UNUSED_DAYS: i32 = 7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelId(pub(super) i64);

/// Each list has an entry for each passage.
#[derive(Default)]
pub struct NoteVectors {
    pub starts: Vec<i32>,
    pub hashes: Vec<i64>,
    pub vectors: Vec<u8>,
}

pub struct NewVectors {
    pub note: NoteId,
    pub stamp: i64,
    pub starts: Vec<i32>,
    pub vectors: Vec<u8>,
}

impl Store {
    /// Whether an admin has switched search by meaning on.
    pub async fn searches_by_meaning(&self) -> Result<bool> {
        Ok(query_scalar!(r#"select exists (select from search_by_meaning) as "on!""#).fetch_one(&self.pool).await?)
    }

    pub async fn search_by_meaning(&self, admin: &Actor, on: bool) -> Result<()> {
        self.must_be_admin(admin).await?;
        query!(
            "with off as (delete from search_by_meaning where not $1)
             insert into search_by_meaning select where $1 on conflict do nothing",
            on
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// Finds the model by its fingerprint and by its vector for a probe text, or registers a new one.
    pub async fn embedding_model(&self, fingerprint: &str, probe: &[f32], least_likeness: f32) -> Result<ModelId> {
        let mut transaction = self.pool.begin().await?;
        query!("lock table embedding_models in share row exclusive mode").execute(&mut *transaction).await?;
        let id = query_scalar!(
            r#"with known as (
                   update embedding_models set used_at = now()
                   where fingerprint = $1 and cardinality(probe) = cardinality($2::real[])
                     and (select sum(a * b) from unnest(probe, $2) pairs (a, b)) >= $3
                   returning id
               ), new as (
                   insert into embedding_models (fingerprint, probe) select $1, $2 where not exists (select from known) returning id
               )
               select min(id) as "id!" from (table known union all table new) either"#,
            fingerprint,
            probe,
            least_likeness,
        );
        let id = id.fetch_one(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(ModelId(id))
    }

    /// Marks one model as in use, and deletes the vectors of models that have long been unused.
    pub async fn forget_unused_models(&self, in_use: Option<ModelId>) -> Result<()> {
        query!(
            "with used as (update embedding_models set used_at = now() where id = $1)
             delete from embedding_models where id is distinct from $1 and used_at < now() - make_interval(days => $2)",
            in_use.map(|model| model.0),
            UNUSED_DAYS,
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// The vectors that were stored after `stamp`, in order.
    pub async fn vectors_after(
        &self,
        model: ModelId,
        workspace: WorkspaceId,
        stamp: i64,
        limit: i64,
    ) -> Result<Vec<NewVectors>> {
        let rows = query_as!(
            NewVectors,
            r#"select note_id as "note: NoteId", stamp, starts, vectors from note_vectors
               where set_id = (select id from vector_sets where model_id = $1 and workspace_id = $2) and stamp > $3
               order by stamp limit $4"#,
            model.0,
            workspace.as_str(),
            stamp,
            limit,
        );
        Ok(rows.fetch_all(&self.pool).await?)
    }

    /// The latest change's number, and the notes that were deleted for good after `known`.
    pub async fn deleted_after(&self, workspace: WorkspaceId, known: Option<i64>) -> Result<(i64, Vec<NoteId>)> {
        let row = query!(
            r#"select last_number, array(
                   select subject_id from change_entries where workspace_id = $1 and number > $2 and field = 'deleted'
               ) as "ids!: Vec<NoteId>" from change_counters where workspace_id = $1"#,
            workspace.as_str(),
            known,
        );
        let row = row.fetch_one(&self.pool).await?;
        Ok((row.last_number, row.ids))
    }
}
