//! A workspace as it stood at one instant, for an export.

use std::collections::HashSet;

use domain::{
    Attachment, BoardRef, Comment, Error, ExportedBoard, ExportedColumn, ExportedNote, FOLDER_PROPERTY, FileId, NoteId,
    NoteOutline, Property, Result, text,
};
use sqlx::{FromRow, PgTransaction, query, query_as, types::Json};

use super::{
    comments::note_comments,
    files::file_chunk,
    filter::NoteFilter,
    notes::{NoteRow, Page, with_bodies},
    properties::all_properties,
    summary::{Query, push_visible, select},
};
use crate::{change::Actor, db::Store};

pub struct Snapshot {
    actor: Actor,
    transaction: PgTransaction<'static>,
}

/// What an export covers. It never includes the trash.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Workspace,
    /// A note and all that is inside it, or all that is on the workspace board.
    Board(BoardRef),
}

#[derive(FromRow)]
struct WholeRow {
    #[sqlx(flatten)]
    note: NoteRow,
    #[sqlx(flatten)]
    extras: Extras,
}

#[derive(FromRow)]
struct Extras {
    links: Option<Json<Vec<(String, NoteId)>>>,
    files: Option<Json<Vec<Attachment>>>,
    has_comments: bool,
}

impl Store {
    pub async fn snapshot(&self, actor: &Actor) -> Result<Snapshot> {
        let transaction = self.pool.begin_with("begin isolation level repeatable read, read only").await?;
        Ok(Snapshot { actor: actor.clone(), transaction })
    }
}

impl Snapshot {
    /// The notes of the extent, oldest first.
    pub async fn outlines(&mut self, extent: Extent) -> Result<Vec<NoteOutline>> {
        let root = if let Extent::Board(board) = extent {
            Some(board.note().map_or(String::new(), |id| id.to_string()))
        } else {
            None
        };
        let outlines = query_as!(
            NoteOutline,
            r#"with recursive family (id) as (
                   select $4::text collate "C" where $4 is not null
                   union
                   select below.id from family, lateral (
                       select id, trashed_at from notes where parent_id = family.id
                       union all select n.id, trashed_at from columns c join notes n on n.column_id = c.id
                       where c.board_note_id = family.id or (family.id = '' and c.workspace_id = $1 and c.board_note_id is null)
                   ) below where trashed_at is null
               )
               select id as "id!: NoteId", title as "title!", parent_id as "parent: NoteId", coalesce((
                   select text from property_values join properties p on p.id = property_id where note_id = n.id and name_key = $5
               ), '') as "folder!"
               from visible_notes($1, $2, $3) n where trashed_at is null and ($4 is null or id in (select id from family))
               order by created_at, id"#,
            self.actor.workspace.as_str(),
            self.actor.user.as_str(),
            self.actor.is_ai(),
            root,
            text::name_key(FOLDER_PROPERTY),
        );
        let outlines = outlines.fetch_all(&mut *self.transaction).await?;
        if outlines.is_empty() && matches!(extent, Extent::Board(BoardRef::Note(_))) {
            Err(Error::NotFound)
        } else {
            Ok(outlines)
        }
    }

    /// Every note that passes, in the page's order.
    pub async fn passing(&mut self, filter: &NoteFilter, order: Page) -> Result<Vec<NoteId>> {
        let mut query = Query::new("select n.id from");
        push_visible(&mut query, &self.actor);
        filter.push(query.push(" where"), &self.actor)?;
        order.push_order(&mut query);
        Ok(query.build_query_scalar().fetch_all(&mut *self.transaction).await?)
    }

    /// These notes with their links, files and comments, in the order given.
    pub async fn notes(&mut self, ids: &[NoteId]) -> Result<Vec<ExportedNote>> {
        let mut query = select(&self.actor);
        query.push(
            ", n.body, n.version, exists (select from comments where note_id = n.id) as has_comments,
             (select json_agg(array[name_key, target_id]) from note_links where note_id = n.id and target_id is not null) as links,
             (select json_agg(json_build_object('id', id, 'name', name, 'size', size, 'image_type', image_type) order by created_at)
              from attachments join files on id = file_id where note_id = n.id and size is not null) as files from",
        );
        push_visible(&mut query, &self.actor);
        query.push(" where n.id = any(").push_bind(ids.to_vec());
        query.push(") order by array_position(").push_bind(ids.to_vec()).push(", n.id)");
        let mut notes = Vec::new();
        let rows = query.build_query_as::<WholeRow>().fetch_all(&mut *self.transaction).await?;
        let (texts, extras): (Vec<_>, Vec<_>) = rows.into_iter().map(|row| (row.note, row.extras)).unzip();
        for (note, row) in with_bodies(&mut self.transaction, texts).await?.into_iter().zip(extras) {
            let comments = if row.has_comments { self.comments(note.summary.id).await? } else { Vec::new() };
            notes.push(ExportedNote {
                note,
                links: row.links.unwrap_or_default().0,
                files: row.files.unwrap_or_default().0,
                comments,
            });
        }
        Ok(notes)
    }

    /// One chunk of a file that [`Snapshot::notes`] has named, or `None` after the last.
    pub async fn chunk(&mut self, file: FileId, ordinal: i32) -> Result<Option<Vec<u8>>> {
        file_chunk(&mut *self.transaction, file, ordinal).await
    }

    pub async fn properties(&mut self) -> Result<Vec<Property>> {
        all_properties(&mut *self.transaction, &self.actor).await
    }

    /// The names of the properties that any of these notes has a value for.
    pub async fn properties_of(&mut self, notes: &[NoteId]) -> Result<Vec<String>> {
        let names = sqlx::query_scalar!(
            "select name from properties where workspace_id = $1
               and id in (select property_id from property_values where note_id = any($2)) order by name_key",
            self.actor.workspace.as_str(),
            notes as _,
        );
        Ok(names.fetch_all(&mut *self.transaction).await?)
    }

    /// The boards that these notes own, after the workspace's own if that is wanted.
    pub async fn boards(&mut self, notes: &[NoteId], with_workspace: bool) -> Result<Vec<ExportedBoard>> {
        let columns = query!(
            r#"select board_note_id as "owner: NoteId", name, finished, finished_by_hand, wip_limit,
                   array(select id from notes where column_id = c.id order by position) as "cards!: Vec<NoteId>"
               from columns c where workspace_id = $1 and (board_note_id = any($2) or (board_note_id is null and $3))
               order by board_note_id nulls first, position"#,
            self.actor.workspace.as_str(),
            notes as _,
            with_workspace,
        );
        let (wanted, mut boards): (HashSet<_>, Vec<ExportedBoard>) = (notes.iter().collect(), Vec::new());
        for row in columns.fetch_all(&mut *self.transaction).await? {
            let column = ExportedColumn {
                name: row.name,
                finished: row.finished_by_hand.then_some(row.finished),
                wip_limit: row.wip_limit.map(|limit| limit as u32),
                cards: row.cards.into_iter().filter(|card| wanted.contains(card)).collect(),
            };
            match boards.last_mut().filter(|board| board.owner == row.owner) {
                Some(board) => board.columns.push(column),
                None => boards.push(ExportedBoard { owner: row.owner, columns: vec![column] }),
            }
        }
        Ok(boards)
    }

    async fn comments(&mut self, note: NoteId) -> Result<Vec<Comment>> {
        note_comments(&mut *self.transaction, &self.actor, note).await
    }
}
