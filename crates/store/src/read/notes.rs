//! Single notes, and sorted pages of them.

use domain::{Error, Limited, Note, NoteId, NotePage, NoteSummary, PropertyId, Result, SortKey, limits, text};
use sqlx::{FromRow, PgConnection};

use super::{
    filter::NoteFilter,
    summary::{Query, SummaryRow, complete, push_visible, select},
};
use crate::{change::Actor, db::Store};

const MAX_NAMESAKES: i64 = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Page {
    pub sort: Sort,
    pub descending: bool,
    pub pinned_first: bool,
    pub offset: usize,
    pub limit: usize,
}

/// Notes that have nothing to sort by come last, in either direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Updated,
    Created,
    Moved,
    Trashed,
    Title,
    /// In the order of the board.
    Column,
    /// Options sort in the order in which they are defined.
    Property(PropertyId),
}

impl Page {
    /// The notes that were updated last.
    pub fn latest(limit: usize) -> Self {
        Self { sort: Sort::Updated, descending: true, pinned_first: false, offset: 0, limit }
    }

    pub(crate) fn push_order(self, query: &mut Query) {
        let direction = if self.descending { " desc" } else { "" };
        query.push(if self.pinned_first { " order by n.pinned desc, " } else { " order by " });
        match self.sort {
            Sort::Updated => query.push("n.updated_at").push(direction),
            Sort::Created => query.push("n.created_at").push(direction),
            Sort::Title => query.push("coalesce(n.title_order, n.folded_title)").push(direction),
            Sort::Moved => query.push("n.moved_at").push(direction).push(" nulls last"),
            Sort::Trashed => query.push("n.trashed_at").push(direction).push(", n.trashed_along"),
            Sort::Column => query
                .push("(select (coalesce(board_note_id, ''), position) from columns where id = n.column_id)")
                .push(direction)
                .push(" nulls last, n.position"),
            Sort::Property(id) => query
                .push("(select (number, coalesce(at, date), checked, array_position(options, coalesce(text, choices[1])),")
                .push(" (select min(lower(name)) from users where kind = 'person' and id = any(choices)),")
                .push(" (select natural_order(folded_title) from notes where kind = 'relation' and id = choices[1]),")
                .push(" natural_order(folded[1]), folded)")
                .push(" from property_values join properties p on p.id = property_id where note_id = n.id and p.id = ")
                .push_bind(id)
                .push(")")
                .push(direction)
                .push(" nulls last"),
        }
        .push(", n.id");
    }
}

#[derive(FromRow)]
pub(crate) struct NoteRow {
    #[sqlx(flatten)]
    summary: SummaryRow,
    body: String,
    version: i64,
}

pub(crate) async fn with_bodies(db: &mut PgConnection, rows: Vec<NoteRow>) -> Result<Vec<Note>> {
    let (summaries, texts): (Vec<_>, Vec<_>) =
        rows.into_iter().map(|row| (row.summary, (row.body, row.version))).unzip();
    let notes = complete(db, summaries).await?.into_iter().zip(texts);
    Ok(notes.map(|(summary, (body, version))| Note { summary, body, version }).collect())
}

impl Store {
    /// Resolves a sort key. If it names a property that is gone, notes sort by their last update.
    pub async fn sort_for(&self, actor: &Actor, key: &SortKey) -> Result<Sort> {
        Ok(match key {
            SortKey::Updated => Sort::Updated,
            SortKey::Created => Sort::Created,
            SortKey::Title => Sort::Title,
            SortKey::Column => Sort::Column,
            SortKey::Property(name) => (self.properties(actor).await?.iter())
                .find(|property| text::name_key(&property.name) == text::name_key(name))
                .map_or(Sort::Updated, |property| Sort::Property(property.id)),
        })
    }

    pub async fn list_notes(&self, actor: &Actor, filter: &NoteFilter, page: Page) -> Result<NotePage> {
        let matching = |mut query: Query, start: &str| {
            push_visible(query.push(start), actor);
            filter.push(query.push(" where"), actor).map(|()| query)
        };
        // The page is cut first, so that only its notes have their properties gathered.
        let mut notes = matching(select(actor), " from (select n.* from")?;
        page.push_order(&mut notes);
        notes.push(" limit ").push_bind(page.limit as i64).push(" offset ").push_bind(page.offset as i64);
        page.push_order(notes.push(") n"));
        let mut all = matching(Query::new(""), "select count(*) from")?;
        let total = async { Ok(all.build_query_scalar::<i64>().fetch_one(&self.pool).await? as usize) };
        let (notes, total) = futures::try_join!(self.fetch_summaries(notes), total)?;
        Ok(NotePage { total: total.max(notes.len()), notes })
    }

    /// A note with its body, in the trash or not.
    pub async fn note(&self, actor: &Actor, id: NoteId) -> Result<Note> {
        let (mut query, mut db) = (select(actor), self.pool.acquire().await?);
        push_visible(query.push(", n.body, n.version from"), actor);
        let rows = query.push(" where n.id = ").push_bind(id).build_query_as().fetch_all(&mut *db).await?;
        with_bodies(&mut db, rows).await?.pop().ok_or(Error::NotFound)
    }

    /// The notes with these ids, in the order given. Those that the actor may not see are left out.
    pub async fn summaries(&self, actor: &Actor, ids: &[NoteId]) -> Result<Vec<NoteSummary>> {
        Limited::Items.check(ids.len(), limits::BULK)?;
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut query = select(actor);
        push_visible(query.push(" from"), actor);
        query.push(" where n.id = any((select ").push_bind(ids.to_vec());
        query.push(")::text[]) order by array_position(").push_bind(ids.to_vec()).push(", n.id)");
        self.fetch_summaries(query).await
    }

    /// The notes outside the trash that have this title, in any case.
    pub async fn notes_titled(&self, actor: &Actor, title: &str) -> Result<Vec<NoteSummary>> {
        self.titled(actor, title, false).await
    }

    pub async fn trashed_notes_titled(&self, actor: &Actor, title: &str) -> Result<Vec<NoteSummary>> {
        self.titled(actor, title, true).await
    }

    async fn titled(&self, actor: &Actor, title: &str, trashed: bool) -> Result<Vec<NoteSummary>> {
        let mut query = select(actor);
        push_visible(query.push(" from"), actor);
        query.push(" where n.title_key = ").push_bind(text::name_key(title));
        query.push(if trashed { " and n.trashed_at is not null" } else { " and n.trashed_at is null" });
        query.push(" order by n.updated_at desc, n.id limit ").push_bind(MAX_NAMESAKES);
        self.fetch_summaries(query).await
    }
}
