//! Reads notes, texts and the catalog in the form that a replica holds.

use std::collections::BTreeSet;

use domain::{
    Badges, BoardRef, Checklist, ColumnId, Error, FileId, Hidden, Limited, NoteId, PropertyId, PropertyValue, Result,
    limits,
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

    /// As [`Store::note_rows`], followed by their parents and the notes that they relate to, whose titles they show.
    pub async fn rows_and_references(&self, actor: &Actor, ids: &[NoteId]) -> Result<Vec<NoteRow>> {
        let mut rows = self.note_rows(actor, ids).await?;
        let mut more: BTreeSet<_> = rows.iter().flat_map(NoteRow::references).collect();
        rows.iter().for_each(|row| _ = more.remove(&row.id));
        rows.extend(self.note_rows(actor, &Vec::from_iter(more.into_iter().take(limits::PATCH_NOTES))).await?);
        Ok(rows)
    }

    /// The notes above one, and the first of those that are under it or that a relation joins it to.
    pub async fn family(&self, actor: &Actor, note: &NoteRow) -> Result<Vec<NoteRow>> {
        let ids = query_scalar!(
            r#"with recursive above (id) as (
                   select $3::text collate "C" union select (select parent_id from notes where id = above.id) from above where id is not null
               )
               select id as "id!: NoteId" from above where id is not null
               union (
                   select id from notes where parent_id = $2 and trashed_at is null order by coalesce(title_order, folded_title) limit $4
               )
               union (
                   select note_id from property_values
                   where property_id = any(array(select id from properties where workspace_id = $1 and kind = 'relation'))
                     and $2 = any(choices) limit $4
               )"#,
            actor.workspace.as_str(),
            note.id.as_str(),
            note.parent as _,
            limits::FAMILY_SHOWN as i64 + 1,
        );
        let ids: BTreeSet<_> = ids.fetch_all(&self.pool).await?.into_iter().chain(note.references()).collect();
        self.note_rows(actor, &Vec::from_iter(ids)).await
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
                           property_id, stored_value(v)
                       ) order by property_id) from property_values v where note_id = n.id
                   ) end as "values: Json<Vec<(PropertyId, PropertyValue)>>",
                   schedule as "schedule: domain::Schedule", parent_id as "parent: NoteId", files.count as "files!", cover as "cover: FileId",
                      (select count(*) from comments where note_id = n.id and not deleted) as "comments!",
                      column_id as "column: ColumnId", position, moved_at, checked_items as "done!", check_items as "total!",
                   has_board as "has_board!", pinned as "pinned!", archived as "archived!", trashed_at is not null as "trashed!",
                   case when out_of_sight then hidden_from_ai end as hidden, created_at as "created_at!", updated_at as "updated_at!"
               from unnest((select $3::text[])) as wanted (id),
                   lateral (select * from visible_notes($1, $2, $4) where id = wanted.id collate "C" offset 0) n,
                    lateral (
                        select count(*), (array_agg(id order by created_at) filter (where image_type is not null))[1] as cover
                        from attachments, lateral (select * from files where id = file_id offset 0) f
                        where note_id = n.id and size is not null
                    ) files"#,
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
                parent: row.parent,
                schedule: row.schedule.unwrap_or_default(),
                badges: Badges(row.comments as i32, row.files as i32, row.cover),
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
