//! The cards that Today, the digest and a person's calendar feed are made from.

use chrono::{Days, NaiveDate};
use domain::{Clock, NoteId, PropertyId, Result, limits, names_work_under_way};
use sqlx::query_scalar;

use crate::{change::Actor, db::Store};

impl Store {
    /// The pending cards that are due by a day, the latest first. Those on the boards of templates are no tasks.
    pub async fn cards_due_by(&self, actor: &Actor, last: NaiveDate, most: usize) -> Result<Vec<NoteId>> {
        let properties = self.properties(actor).await?.into_iter();
        let due: Vec<PropertyId> = properties.filter(|it| it.is_due_date()).map(|it| it.id).collect();
        let cards = query_scalar!(
            r#"select n.id as "id!: NoteId" from property_values v join visible_notes($1, $2, $3) n on n.id = v.note_id
               join columns c on c.id = n.column_id
               where property_id = any($4) and date <= $5 and not finished and not archived and trashed_at is null
                 and not exists (select from notes where id = board_note_id and (schedule->>'template')::boolean)
               group by n.id order by max(date) desc, n.id limit $6"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
            &due as _,
            last,
            most as i64,
        );
        Ok(cards.fetch_all(&self.pool).await?)
    }

    /// The cards that are due within a week, under way, or finished in the past week, and the templates that own a board.
    pub async fn agenda(&self, actor: &Actor, clock: Clock) -> Result<Vec<NoteId>> {
        let mut ids = self.cards_due_by(actor, clock.today() + Days::new(7), limits::AGENDA).await?;
        let columns = self.uncounted_boards(actor).await?.into_iter().flat_map(|board| board.columns);
        let under_way: Vec<_> =
            columns.filter(|it| !it.finished && names_work_under_way(&it.name)).map(|it| it.id).collect();
        let others = query_scalar!(
            r#"(select id as "id!: NoteId" from visible_notes($1, $2, $3)
                where column_id = any($4) and not archived and trashed_at is null order by moved_at desc limit $5)
               union all
               (select id from visible_notes($1, $2, $3)
                where column_id = any(array(select id from columns where workspace_id = $1 and finished))
                  and moved_at > now() - interval '8 days' and trashed_at is null order by moved_at desc limit $5)
               union all
               select id from visible_notes($1, $2, $3) where (schedule->>'template')::boolean and has_board"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
            &under_way as _,
            limits::AGENDA as i64,
        );
        ids.extend(others.fetch_all(&self.pool).await?);
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }
}
