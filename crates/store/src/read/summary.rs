//! The columns of a note summary, and the row they make.

use chrono::{DateTime, Utc};
use domain::{BoardLink, BoardRef, Checklist, ColumnId, Hidden, NamedValue, NoteId, NoteSummary, Placement, Tag};
use sqlx::{FromRow, Postgres, QueryBuilder, types::Json};

use crate::Actor;

pub type Query = QueryBuilder<Postgres>;

/// Selects a [`SummaryRow`] for the notes named `n`. [`JOINS`] must follow them.
pub const SELECT: &str = "select n.id, n.title, n.excerpt, n.has_board, n.pinned, n.checked_items, n.check_items,
    n.trashed_at is not null as trashed, n.hidden_from_ai, n.out_of_sight,
    n.created_at, n.updated_at, n.moved_at, n.column_id, c.name as column_name, c.finished, c.board_note_id,
    owner.title as board_title,
    (select json_agg(json_build_object('name', t.name, 'color', t.color, 'hidden', t.hidden_from_ai) order by t.name_key)
     from note_tags join tags t on t.id = tag_id where note_id = n.id) as tags,
    (select json_agg(json_build_object('name', p.name, 'value', json_strip_nulls(json_build_object(
         'text', v.text, 'number', v.number, 'date', v.date, 'checked', v.checked,
         'choices', case when p.kind <> 'person' then v.choices end,
         'people', case when p.kind = 'person' then coalesce((
             select json_agg(json_build_object('id', u.id, 'name', u.name, 'email', u.email) order by array_position(v.choices, u.id))
             from users u where u.id = any(v.choices)
         ), '[]') end
     ))) order by p.name_key)
     from property_values v join properties p on p.id = property_id where note_id = n.id) as properties";

pub const JOINS: &str =
    " left join columns c on c.id = n.column_id left join notes owner on owner.id = c.board_note_id";

/// Appends the notes that the actor may see, named `n`.
pub fn push_visible(query: &mut Query, actor: &Actor) {
    query.push(" visible_notes(").push_bind(actor.workspace).push(", ").push_bind(actor.user);
    query.push(if actor.is_ai() { ", true) n" } else { ", false) n" });
}

#[derive(FromRow)]
pub struct SummaryRow {
    id: NoteId,
    title: String,
    excerpt: String,
    has_board: bool,
    pinned: bool,
    checked_items: i32,
    check_items: i32,
    trashed: bool,
    hidden_from_ai: bool,
    out_of_sight: bool,
    created_at: DateTime<Utc>,
    updated_at: DateTime<Utc>,
    moved_at: Option<DateTime<Utc>>,
    column_id: Option<ColumnId>,
    column_name: Option<String>,
    finished: Option<bool>,
    board_note_id: Option<NoteId>,
    board_title: Option<String>,
    tags: Option<Json<Vec<Tag>>>,
    properties: Option<Json<Vec<NamedValue>>>,
}

impl From<SummaryRow> for NoteSummary {
    fn from(row: SummaryRow) -> Self {
        let card = row.column_id.zip(row.moved_at).map(|(column, moved_at)| Placement {
            board: BoardLink { id: BoardRef::of(row.board_note_id), title: row.board_title.unwrap_or_default() },
            column,
            column_name: row.column_name.unwrap_or_default(),
            finished: row.finished.unwrap_or_default(),
            moved_at,
        });
        Self {
            id: row.id,
            title: row.title,
            excerpt: row.excerpt,
            tags: row.tags.unwrap_or_default().0,
            properties: row.properties.unwrap_or_default().0,
            card,
            checklist: Checklist { done: row.checked_items, total: row.check_items },
            has_board: row.has_board,
            pinned: row.pinned,
            trashed: row.trashed,
            hidden: row.out_of_sight.then_some(if row.hidden_from_ai { Hidden::Itself } else { Hidden::Along }),
            created_at: row.created_at,
            updated_at: row.updated_at,
        }
    }
}
