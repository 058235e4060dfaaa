//! The columns of a note summary, and the summaries that their rows make.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use domain::{
    BoardLink, BoardRef, Checklist, ColumnId, Hidden, NamedValue, NoteId, NoteLink, NoteSummary, Placement,
    PropertyValue, Result, Tag, TagId,
};
use sqlx::{FromRow, PgConnection, Postgres, QueryBuilder, Row, postgres::PgRow, query, types::Json};

use crate::{change::Actor, db::Store};

pub type Query = QueryBuilder<Postgres>;

/// Begins a query for [`SummaryRow`]s of the notes named `n`.
pub fn select(actor: &Actor) -> Query {
    let mut query = Query::new(
        "select n.id, n.title, n.excerpt, n.tag_ids, n.column_id, n.checked_items, n.check_items, n.has_board, n.pinned,
             n.trashed_at is not null, case when n.out_of_sight then n.hidden_from_ai end,
             n.created_at, n.updated_at, n.moved_at,
             case when exists (select from properties where workspace_id = ",
    );
    query.push_bind(actor.workspace).push(
        ") then (
             select json_agg(json_build_object('name', p.name, 'due', p.due, 'value', json_strip_nulls(json_build_object(
                 'text', v.text, 'number', v.number, 'date', case when v.at is null then v.date end, 'at', v.at, 'checked', v.checked,
                 'choices', case when p.kind not in ('person', 'relation') then v.choices end,
                 'people', case when p.kind = 'person' then coalesce((
                     select json_agg(json_build_object('id', u.id, 'name', u.name, 'email', u.email)
                         order by array_position(v.choices, u.id))
                     from users u where u.id = any(v.choices)
                 ), '[]') end,
                 'notes', case when p.kind = 'relation' then coalesce((
                     select json_agg(json_build_object('id', id, 'title', title) order by array_position(v.choices, id))
                     from notes where id = any(v.choices) and trashed_at is null and not (out_of_sight and ",
    );
    query.push(actor.is_ai()).push(
        ")
                 ), '[]') end
             ))) order by p.name_key)
             from property_values v join properties p on p.id = property_id where note_id = n.id
         ) end, n.archived, n.parent_id,
         case when n.parent_id is not null then (select title from notes where id = n.parent_id) end, n.schedule",
    );
    query
}

/// Appends the notes that the actor may see, named `n`.
pub fn push_visible(query: &mut Query, actor: &Actor) {
    query.push(" visible_notes(").push_bind(actor.workspace).push(", ").push_bind(actor.user);
    query.push(if actor.is_ai() { ", true) n" } else { ", false) n" });
}

/// A summary that still lacks its tags and its place.
pub struct SummaryRow {
    note: NoteSummary,
    tags: Vec<TagId>,
    column: Option<(ColumnId, DateTime<Utc>)>,
}

/// Reads columns by position, which is quicker than by name.
impl FromRow<'_, PgRow> for SummaryRow {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let mut properties = row.try_get::<Option<Json<Vec<NamedValue>>>, _>(14)?.unwrap_or_default().0;
        properties.retain(|named| named.value != PropertyValue::Notes(Vec::new()));
        let note = NoteSummary {
            parent: Option::zip(row.try_get(16)?, row.try_get(17)?).map(|(id, title)| NoteLink { id, title }),
            badges: Default::default(),
            schedule: row.try_get::<Option<_>, _>(18)?.unwrap_or_default(),
            id: row.try_get(0)?,
            title: row.try_get(1)?,
            excerpt: row.try_get(2)?,
            tags: Vec::new(),
            card: None,
            checklist: Checklist { done: row.try_get(5)?, total: row.try_get(6)? },
            has_board: row.try_get(7)?,
            pinned: row.try_get(8)?,
            trashed: row.try_get(9)?,
            archived: row.try_get(15)?,
            hidden: row.try_get::<Option<bool>, _>(10)?.map(|own| if own { Hidden::Itself } else { Hidden::Along }),
            created_at: row.try_get(11)?,
            updated_at: row.try_get(12)?,
            properties,
        };
        Ok(Self { note, tags: row.try_get(3)?, column: Option::zip(row.try_get(4)?, row.try_get(13)?) })
    }
}

impl Store {
    pub(crate) async fn fetch_summaries(&self, mut query: Query) -> Result<Vec<NoteSummary>> {
        let mut db = self.pool.acquire().await?;
        let rows = query.build_query_as().fetch_all(&mut *db).await?;
        complete(&mut db, rows).await
    }
}

/// Reads each tag and column once, however many of the notes share it.
pub async fn complete(db: &mut PgConnection, rows: Vec<SummaryRow>) -> Result<Vec<NoteSummary>> {
    let tag_ids = distinct(rows.iter().flat_map(|row| row.tags.iter().copied()));
    let column_ids = distinct(rows.iter().filter_map(|row| Some(row.column?.0)));
    let (mut tags, mut places) = (HashMap::new(), HashMap::new());
    if !(tag_ids.is_empty() && column_ids.is_empty()) {
        let named = query!(
            r#"select id as "id!", name as "name!", color, hidden_from_ai as "flag!", null as "owner: NoteId", name_key as "text!"
               from tags where id = any((select $1::text[])::text[])
               union all
               select id, name, null, finished, board_note_id, coalesce((select title from notes where id = board_note_id), '')
               from columns where id = any((select $2::text[])::text[])
               order by 6"#,
            &tag_ids as _,
            &column_ids as _,
        );
        for (rank, row) in named.fetch_all(db).await?.into_iter().enumerate() {
            if let Some(color) = row.color {
                tags.insert(row.id.parse::<TagId>()?, (rank, Tag { name: row.name, color, hidden: row.flag }));
            } else {
                let (column, board) = (row.id.parse()?, BoardLink { id: BoardRef::of(row.owner), title: row.text });
                let (column_name, finished, moved_at) = (row.name, row.flag, DateTime::UNIX_EPOCH);
                places.insert(column, Placement { board, column, column_name, finished, moved_at });
            }
        }
    }
    let summaries = rows.into_iter().map(|row| {
        let mut carried: Vec<_> = row.tags.iter().filter_map(|id| tags.get(id)).collect();
        carried.sort_unstable_by_key(|(rank, _)| rank);
        let card = row.column.and_then(|(id, moved_at)| Some(Placement { moved_at, ..places.get(&id)?.clone() }));
        NoteSummary { tags: carried.into_iter().map(|(_, tag)| tag.clone()).collect(), card, ..row.note }
    });
    Ok(summaries.collect())
}

fn distinct<T: Ord>(ids: impl Iterator<Item = T>) -> Vec<T> {
    let mut ids: Vec<_> = ids.collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}
