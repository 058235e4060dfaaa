//! A workspace's tags.

use domain::{Board, Result, Tag, limits};
use sqlx::{query, query_scalar};

use crate::{change::Actor, db::Store};

impl Store {
    pub async fn hides_anything(&self, actor: &Actor) -> Result<bool> {
        let found = query_scalar!(
            r#"select exists (select from visible_notes($1, $2, $3) where out_of_sight)
                   or exists (select from visible_tags($1, $2, $3) where hidden_from_ai) as "found!""#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
        );
        Ok(found.fetch_one(&self.pool).await?)
    }
    /// Every tag, by name, with the number of notes outside the trash that carry it.
    pub async fn tags(&self, actor: &Actor) -> Result<Vec<(Tag, usize)>> {
        // Subtracting the few trashed and hidden notes is quicker than reading all the others.
        let rows = query!(
            r#"select name as "name!", color as "color!", hidden_from_ai as "hidden!",
                   (select count(*) from note_tags where tag_id = tags.id) - coalesce(withheld.notes, 0) as "notes!"
               from visible_tags($1, $2, $3) tags left join (
                   select id, count(*) as notes from (
                       select unnest(tag_ids) as id from notes
                       where workspace_id = $1 and (trashed_at is not null or (out_of_sight and $3))
                   ) carried group by id
               ) withheld using (id) order by name_key"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
        )
        .fetch_all(&self.pool)
        .await?;
        Ok(rows
            .into_iter()
            .map(|row| (Tag { name: row.name, color: row.color, hidden: row.hidden }, row.notes as usize))
            .collect())
    }

    /// As [`Store::tags`], without the counting.
    pub async fn tag_names(&self, actor: &Actor) -> Result<Vec<String>> {
        let names = query_scalar!(
            r#"select name as "name!" from visible_tags($1, $2, $3) order by name_key"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
        );
        Ok(names.fetch_all(&self.pool).await?)
    }

    /// The names of the tags of the cards that a board would show without its filters.
    pub async fn board_tags(&self, actor: &Actor, board: &Board) -> Result<Vec<String>> {
        let tags = query_scalar!(
            r#"select name from tags where id = any(array(
                   select distinct unnest(tag_ids) from unnest($3::text[]) shown (id), lateral (
                       select tag_ids from visible_notes($1, $2, $4) where column_id = shown.id collate "C" and trashed_at is null
                       order by position limit $5
                   ) cards
               )) order by name_key"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            &board.columns.iter().map(|column| column.id).collect::<Vec<_>>() as _,
            actor.is_ai(),
            limits::CARDS_SHOWN as i64,
        );
        Ok(tags.fetch_all(&self.pool).await?)
    }
}
