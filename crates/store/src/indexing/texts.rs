//! Texts for a search index, which is shared by everyone in a workspace. What a reader gets from it is decided later,
//! by [`Store::scope`].

use chrono::{DateTime, Utc};
use domain::{Error, FileId, NoteId, Result, Role, UserId, WorkspaceId, limits, text};
use sqlx::{query, query_as, query_scalar};

use crate::{
    change::{Actor, Surface},
    db::Store,
    read::{
        Download, NoteFilter,
        summary::{Query, push_visible},
    },
};

const FILES_PER_NOTE: i64 = 20;
const BYTES_PER_FILE: usize = 512 * 1024;

pub struct IndexedText {
    pub id: NoteId,
    pub title: String,
    /// The note's text, followed by the name and text of each attached file.
    pub body: String,
    /// Its property values, except people and checkboxes.
    pub values: Vec<String>,
    /// The values of a property called "aliases", which Obsidian uses for a note's other titles.
    pub aliases: Vec<String>,
}

/// A position in a workspace's log. Its time tells it from the same number in a database that was restored since.
#[derive(Clone, Copy, PartialEq)]
pub struct Mark {
    pub number: i64,
    pub micros: i64,
}

pub struct ChangedTexts {
    pub latest: Mark,
    /// The mark that was given is not in this log, so `notes` has them all.
    pub from_nothing: bool,
    pub notes: Vec<NoteId>,
}

/// The notes that a search may return.
pub enum Scope {
    AllBut(Vec<NoteId>),
    Only(Vec<NoteId>),
}

impl Store {
    /// The notes whose text or values came, changed or went after `known`.
    pub async fn changed_texts(&self, actor: &Actor, known: Option<Mark>) -> Result<ChangedTexts> {
        let found = query!(
            r#"select last_number, known is null as "from_nothing!",
                   (select made_at from changes where workspace_id = $1 and number = last_number),
                   array(
                       select * from changed_texts($1, coalesce(known, -1))
                       union select subject_id from change_entries
                       where workspace_id = $1 and number > known and field like 'property:%'
                   ) as "notes!: Vec<NoteId>"
               from change_counters join members using (workspace_id),
                   (select (select number from changes where workspace_id = $1 and number = $3 and made_at = $4)) log (known)
               where workspace_id = $1 and user_id = $2"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            known.map(|mark| mark.number),
            known.and_then(|mark| DateTime::<Utc>::from_timestamp_micros(mark.micros)),
        );
        let row = found.fetch_optional(&self.pool).await?.ok_or(Error::NotFound)?;
        let latest = Mark { number: row.last_number, micros: row.made_at.unwrap_or_default().timestamp_micros() };
        Ok(ChangedTexts { latest, from_nothing: row.from_nothing, notes: row.notes })
    }

    /// For each workspace that has had one: an owner, and the number of its latest import.
    pub async fn latest_imports(&self) -> Result<Vec<(Actor, i64)>> {
        let imports = query!(
            r#"select distinct on (workspace_id) workspace_id as "workspace: WorkspaceId", number, m.user_id as "user: UserId"
               from changes join members m using (workspace_id) where action = 'import' and role = 'owner'
               order by workspace_id, number desc"#
        );
        let imports = imports.fetch_all(&self.pool).await?.into_iter();
        Ok(imports
            .map(|row| (Actor::new(row.user, row.workspace, Role::Owner, Surface::Command), row.number))
            .collect())
    }

    /// The texts of those notes that still exist. It does not check who may see them.
    pub async fn texts_to_index(&self, workspace: WorkspaceId, ids: &[NoteId]) -> Result<Vec<IndexedText>> {
        let texts = query_as!(
            IndexedText,
            r#"select id as "id: NoteId", title, body || array_to_string(array(
                   select E'\n\n' || name || E'\n' || text from attachments join files f on f.id = file_id
                   where note_id = n.id and text <> '' order by f.created_at limit $3
               ), '') as "body!", array(
                   select coalesce(array_to_string(choices, ', '), text, number::text, date::text)
                   from property_values join properties p on p.id = property_id
                   where note_id = n.id and kind not in ('person', 'relation', 'checkbox') order by name_key
               ) as "values!", array(
                   select unnest(coalesce(choices, string_to_array(text, ', ')))
                   from property_values join properties p on p.id = property_id
                   where note_id = n.id and kind not in ('person', 'relation') and name_key in ('alias', 'aliases')
               ) as "aliases!"
               from notes n where workspace_id = $1 and id = any($2)"#,
            workspace.as_str(),
            ids as _,
            FILES_PER_NOTE,
        );
        Ok(texts.fetch_all(&self.pool).await?)
    }

    /// The files of these notes that may have a text, and that no index has read.
    pub async fn unread_files(&self, workspace: WorkspaceId, notes: &[NoteId]) -> Result<Vec<(FileId, Download)>> {
        let ids = query_scalar!(
            r#"select distinct id as "id: FileId" from attachments join files on id = file_id
               where workspace_id = $1 and note_id = any($2) and text is null and image_type is null and size <= $3"#,
            workspace.as_str(),
            notes as _,
            limits::READ_FILE_BYTES as i64,
        );
        Ok(ids.fetch_all(&self.pool).await?.into_iter().map(|id| (id, Download::new(self, id))).collect())
    }

    pub async fn keep_file_text(&self, file: FileId, text: &str) -> Result<()> {
        let kept = text::storable(&text[..text.floor_char_boundary(BYTES_PER_FILE)]);
        query!("update files set text = $2 where id = $1", file.as_str(), kept).execute(&self.pool).await?;
        Ok(())
    }

    /// What the actor may see of the notes that pass the filter.
    pub async fn scope(&self, actor: &Actor, filter: &NoteFilter) -> Result<Scope> {
        if *filter != NoteFilter::default() {
            return Ok(Scope::Only(self.passing(actor, filter, "").await?));
        }
        let withheld = query_scalar!(
            r#"select array(
                   select id from notes where workspace_id = $1 and trashed_at is not null
                   union all select id from notes where workspace_id = $1 and out_of_sight and $3
               ) as "ids!: Vec<NoteId>" from members where workspace_id = $1 and user_id = $2"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
        );
        withheld.fetch_optional(&self.pool).await?.map(Scope::AllBut).ok_or(Error::NotFound)
    }

    /// Every note that passes the filter, the latest first.
    pub async fn latest_passing(&self, actor: &Actor, filter: &NoteFilter) -> Result<Vec<NoteId>> {
        self.passing(actor, filter, " order by n.updated_at desc, n.id").await
    }

    async fn passing(&self, actor: &Actor, filter: &NoteFilter, order: &str) -> Result<Vec<NoteId>> {
        let mut query = Query::new("select array(select n.id from");
        push_visible(&mut query, actor);
        filter.push(query.push(" where"), actor)?;
        Ok(query.push(order).push(")").build_query_scalar().fetch_one(&self.pool).await?)
    }

    pub async fn workspace_ids(&self) -> Result<Vec<WorkspaceId>> {
        Ok(query_scalar!(r#"select id as "id: WorkspaceId" from workspaces"#).fetch_all(&self.pool).await?)
    }
}
