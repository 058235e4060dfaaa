//! Texts for a search index, which is shared by everyone in a workspace. What a reader gets from it is decided later,
//! by [`Store::first_passing`].

use domain::{Error, NoteId, NoteSummary, Result};
use sqlx::{query, query_as};

use super::{
    NoteFilter,
    summary::{Query, push_visible},
};
use crate::{Actor, Store};

pub struct IndexedText {
    pub id: NoteId,
    pub title: String,
    pub body: String,
}

impl Store {
    /// The latest change's number, and the notes whose text came, changed or went after `known`. With `None`, all.
    pub async fn changed_texts(&self, actor: &Actor, known: Option<i64>) -> Result<(i64, Vec<NoteId>)> {
        let found = query!(
            r#"select last_number, case when $3::bigint is null then array(select id from notes where workspace_id = $1) else array(
                   select distinct subject_id from change_entries
                   where workspace_id = $1 and number > $3 and field in ('version', 'relinked', 'deleted')
               ) end as "ids!: Vec<NoteId>"
               from change_counters join members using (workspace_id) where workspace_id = $1 and user_id = $2"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            known,
        );
        found.fetch_optional(&self.pool).await?.map(|row| (row.last_number, row.ids)).ok_or(Error::NotFound)
    }

    /// Those that still exist, hidden from AI or not.
    pub async fn texts_to_index(&self, actor: &Actor, ids: &[NoteId]) -> Result<Vec<IndexedText>> {
        let texts = query_as!(
            IndexedText,
            r#"select id as "id!: NoteId", title as "title!", body as "body!" from visible_notes($1, $2, false) where id = any($3)"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            ids as _,
        );
        Ok(texts.fetch_all(&self.pool).await?)
    }

    /// The first `limit` of these notes that the actor may see and that pass the filter, and how many do in all.
    pub async fn first_passing(
        &self,
        actor: &Actor,
        ranked: &[NoteId],
        filter: &NoteFilter,
        limit: usize,
    ) -> Result<(Vec<NoteSummary>, usize)> {
        let mut query = Query::new("select n.id from unnest(");
        query.push_bind(ranked.to_vec()).push(") with ordinality as ranked (id, rank) join");
        push_visible(&mut query, actor);
        filter.push(query.push(" on n.id = ranked.id where"))?;
        let passing: Vec<NoteId> = query.push(" order by rank").build_query_scalar().fetch_all(&self.pool).await?;
        Ok((self.summaries(actor, &passing[..limit.min(passing.len())]).await?, passing.len()))
    }
}
