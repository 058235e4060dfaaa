//! The activity feed: changes with their authors and effects.

use domain::{Activity, BoardRef, Interval, NoteId, Result, Through, text};
use sqlx::{query, query_scalar};

use super::undo::leftover::Leftover;
use crate::{
    change::Actor,
    db::Store,
    read::{effect_rows, effects_of, short_name},
};

/// A change must match every field that is set.
#[derive(Clone, Debug, Default)]
pub struct ActivityFilter {
    pub note: Option<NoteId>,
    /// An email address.
    pub author: Option<String>,
    pub through: Option<Vec<Through>>,
    pub when: Option<Interval>,
    /// Its columns, and the cards that are on it now.
    pub board: Option<BoardRef>,
}

impl Store {
    /// The latest changes numbered below `before`, each with up to `effects` of what it did.
    pub async fn activity(
        &self,
        actor: &Actor,
        filter: &ActivityFilter,
        before: Option<i64>,
        (limit, effects): (usize, usize),
    ) -> Result<Vec<Activity>> {
        let mut db = self.pool.acquire().await?;
        let changes = query!(
            r#"select number, action, email as "author?", surface, made_at, undone
               from changes c left join users u on u.id = user_id
               where workspace_id = $1 and not superseded and number < $9
                 and exists (select from members where workspace_id = $1 and user_id = $2)
                 and ($5::text is null or email_key = $5) and ($6::text[] is null or surface = any($6))
                 and made_at <@ tstzrange($7, $8) and exists (
                     select from telling_entries($1, $2, $3)
                     where number = c.number and ($4::text is null or subject_id = $4) and ($11::text is null or $11 = (
                           select coalesce(board_note_id, '') from columns
                           where id = coalesce((select column_id from notes where id = subject_id), subject_id)
                       )) offset 0
                 )
               order by number desc limit $10"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
            filter.note as _,
            filter.author.as_deref().map(text::name_key),
            filter.labels() as _,
            filter.when.and_then(|when| when.from),
            filter.when.and_then(|when| when.to),
            before.unwrap_or(i64::MAX),
            limit as i64,
            filter.board_owner(),
        )
        .fetch_all(&mut *db)
        .await?;
        let numbers: Vec<_> = changes.iter().map(|change| change.number).collect();
        let entries = effect_rows(&mut *db, actor, &numbers, filter.note.as_ref().map(NoteId::as_str), effects).await?;
        let changes = changes.into_iter().map(|change| Activity {
            number: change.number,
            action: change.action,
            author: change.author,
            through: Through::from_label(&change.surface),
            made_at: change.made_at,
            undone: change.undone,
            effects: effects_of(&entries, change.number, effects),
        });
        Ok(changes.collect())
    }

    pub async fn count_activity(&self, actor: &Actor, filter: &ActivityFilter) -> Result<usize> {
        let count = query_scalar!(
            r#"select count(*) as "count!" from changes c left join users u on u.id = user_id
               where workspace_id = $1 and not superseded
                 and exists (select from members where workspace_id = $1 and user_id = $2)
                 and ($5::text is null or email_key = $5) and ($6::text[] is null or surface = any($6))
                 and made_at <@ tstzrange($7, $8) and exists (
                     select from telling_entries($1, $2, $3)
                     where number = c.number and ($4::text is null or subject_id = $4) and ($9::text is null or $9 = (
                           select coalesce(board_note_id, '') from columns
                           where id = coalesce((select column_id from notes where id = subject_id), subject_id)
                       )) offset 0
                 )"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
            filter.note as _,
            filter.author.as_deref().map(text::name_key),
            filter.labels() as _,
            filter.when.and_then(|when| when.from),
            filter.when.and_then(|when| when.to),
            filter.board_owner(),
        );
        Ok(count.fetch_one(&self.pool).await? as usize)
    }

    /// The names of the MCP clients that have changed something.
    pub async fn clients_in_log(&self, actor: &Actor) -> Result<Vec<String>> {
        let names = query_scalar!(
            r#"select distinct substr(surface, 5) as "name!" from changes
               where workspace_id = $1 and not superseded and surface like 'mcp:%'
                 and exists (select from members where workspace_id = $1 and user_id = $2) order by 1"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
        );
        Ok(names.fetch_all(&self.pool).await?)
    }

    /// The name of the thing that an undo had to leave.
    pub async fn name_of(&self, actor: &Actor, left: &Leftover) -> Result<Option<String>> {
        let name = query_scalar!(
            "select log_name($1, $2, $3, $4, $5) where exists (
                 select from change_entries join members using (workspace_id)
                 where workspace_id = $1 and user_id = $2 and subject_id = $5
             )",
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
            left.subject,
            left.id,
        );
        Ok(name.fetch_optional(&self.pool).await?.flatten().map(|name| short_name(Some(&name))))
    }
}

impl ActivityFilter {
    /// Empty for the workspace board.
    fn board_owner(&self) -> Option<String> {
        self.board.map(|board| board.note().map(|id| id.to_string()).unwrap_or_default())
    }

    fn labels(&self) -> Option<Vec<String>> {
        self.through.as_ref().map(|through| through.iter().map(Through::label).collect())
    }
}
