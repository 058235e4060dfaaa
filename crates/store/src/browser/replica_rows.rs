//! Reads notes, texts and the catalog in the form that a replica holds.

use domain::{
    BoardRef, Checklist, ColumnId, Error, Hidden, Limited, NoteId, PropertyId, PropertyValue, Result, limits,
    replica::{CardPlace, Catalog, NoteRow, NoteText},
};
use sqlx::{query, query_scalar, types::Json};

use crate::{change::Actor, db::Store};

impl Store {
    /// The number of the workspace's latest change. Whatever is read after it is at least as new.
    pub async fn latest_change(&self, actor: &Actor) -> Result<i64> {
        let latest = query_scalar!(
            "select last_number from change_counters join members using (workspace_id) where workspace_id = $1 and user_id = $2",
            actor.workspace.as_str(),
            actor.user.as_str(),
        );
        latest.fetch_optional(&self.pool).await?.ok_or(Error::NotFound)
    }

    pub async fn catalog(&self, actor: &Actor) -> Result<Catalog> {
        let nesting = query!(
            r#"select n.id as "id!: NoteId", outer_column.board_note_id as "outer: NoteId"
               from visible_notes($1, $2, $3) n join columns outer_column on outer_column.id = n.column_id
               where n.id = any(array(select distinct board_note_id from columns where workspace_id = $1)) order by 1"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
        );
        let nesting = async { Ok(nesting.fetch_all(&self.pool).await?) };
        let (mut boards, tags, properties, views) =
            futures::try_join!(self.boards(actor), self.tags(actor), self.properties(actor), self.views(actor))?;
        let (name, members, hides_anything, nesting) =
            futures::try_join!(self.workspace_name(actor), self.members(actor), self.hides_anything(actor), nesting)?;
        boards.iter_mut().flat_map(|board| &mut board.columns).for_each(|column| column.collapsed = false);
        let nesting = nesting.into_iter().map(|row| (row.id, BoardRef::of(row.outer))).collect();
        Ok(Catalog { name, boards, nesting, tags, properties, views, members, hides_anything })
    }

    pub async fn collapsed_columns(&self, actor: &Actor) -> Result<Vec<ColumnId>> {
        let columns = query_scalar!(
            r#"select id as "id: ColumnId" from columns join collapsed_columns on column_id = id
               where workspace_id = $1 and user_id = $2"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
        );
        Ok(columns.fetch_all(&self.pool).await?)
    }

    /// In no order. Those that the actor may not see are left out.
    pub async fn note_rows(&self, actor: &Actor, ids: &[NoteId]) -> Result<Vec<NoteRow>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let rows = query!(
            r#"select n.id as "id!: NoteId", title as "title!", excerpt as "excerpt!", version as "version!",
                   array(select name from tags where id = any(tag_ids) order by name_key) as "tags!",
                   case when exists (select from properties where workspace_id = $1) then (
                       select jsonb_agg(jsonb_build_array(
                           property_id, jsonb_strip_nulls(to_jsonb(v)) - '{note_id,property_id,folded}'::text[]
                       ) order by property_id) from property_values v where note_id = n.id
                   ) end as "values: Json<Vec<(PropertyId, PropertyValue)>>",
                   column_id as "column: ColumnId", position, moved_at, checked_items as "done!", check_items as "total!",
                   has_board as "has_board!", pinned as "pinned!", archived as "archived!", trashed_at is not null as "trashed!",
                   case when out_of_sight then hidden_from_ai end as hidden, created_at as "created_at!", updated_at as "updated_at!"
               from unnest((select $3::text[])) as wanted (id),
                   lateral (select * from visible_notes($1, $2, $4) where id = wanted.id collate "C" offset 0) n"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            ids as _,
            actor.is_ai(),
        );
        let rows =
            rows.fetch_all(&self.pool).await?.into_iter().map(|row| NoteRow {
                id: row.id,
                title: row.title,
                excerpt: row.excerpt,
                version: row.version,
                tags: row.tags,
                values: row.values.unwrap_or_default().0,
                place: (row.column.zip(row.position).zip(row.moved_at))
                    .map(|((column, position), moved_at)| CardPlace { column, position, moved_at }),
                checklist: Checklist { done: row.done, total: row.total },
                has_board: row.has_board,
                pinned: row.pinned,
                trashed: row.trashed,
                archived: row.archived,
                hidden: row.hidden.map(|own| if own { Hidden::Itself } else { Hidden::Along }),
                created_at: row.created_at,
                updated_at: row.updated_at,
                read_at: 0,
                changed_at: 0,
            });
        Ok(rows.collect())
    }

    /// The texts of these notes, for a device to keep. It gives the shortest, as many as fit the limit together.
    pub async fn note_texts(&self, actor: &Actor, ids: &[NoteId]) -> Result<Vec<(NoteId, NoteText)>> {
        Limited::Items.check(ids.len(), limits::DEVICE_TEXTS)?;
        let rows = query!(
            r#"select id as "id!: NoteId", title as "title!", body as "body!", version as "version!" from (
                   select *, sum(octet_length(body)) over (order by octet_length(body), id) as bytes
                   from visible_notes($1, $2, $4) where id = any($3)
               ) n where bytes <= $5"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            ids as _,
            actor.is_ai(),
            limits::PREFETCHED_BYTES as i64,
        );
        let rows = rows.fetch_all(&self.pool).await?.into_iter();
        Ok(rows.map(|row| (row.id, NoteText { title: row.title, body: row.body, version: row.version })).collect())
    }
}
