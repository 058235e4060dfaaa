use domain::{Error, Limited, Note, NoteId, NoteLink, NotePage, NoteSummary, Result, limits, text};
use sqlx::{FromRow, query_as};

use super::{
    NoteFilter,
    summary::{JOINS, Query, SELECT, SummaryRow, push_visible},
};
use crate::{Actor, Store};

const MAX_NAMESAKES: i64 = 20;
const MAX_BACKLINKS: i64 = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Page {
    pub sort: Sort,
    pub offset: usize,
    pub limit: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sort {
    #[default]
    LastUpdated,
    FirstUpdated,
    LastCreated,
    FirstCreated,
    LastMoved,
    LastTrashed,
    Title,
}

impl Sort {
    fn clause(self) -> &'static str {
        match self {
            Self::LastUpdated => " order by n.updated_at desc, n.id",
            Self::FirstUpdated => " order by n.updated_at, n.id",
            Self::LastCreated => " order by n.created_at desc, n.id",
            Self::FirstCreated => " order by n.created_at, n.id",
            Self::LastMoved => " order by n.moved_at desc nulls last, n.id",
            Self::LastTrashed => " order by n.trashed_at desc, n.trashed_along, n.id",
            Self::Title => " order by n.title_key, n.id",
        }
    }
}

#[derive(FromRow)]
struct NoteRow {
    #[sqlx(flatten)]
    summary: SummaryRow,
    body: String,
    version: i64,
}

impl Store {
    pub async fn list_notes(&self, actor: &Actor, filter: &NoteFilter, page: Page) -> Result<NotePage> {
        let matching = |start: &str| {
            let mut query = Query::new(start);
            push_visible(&mut query, actor);
            filter.push(query.push(" where")).map(|()| query)
        };
        // The page is cut first, so that only its notes have their tags and properties gathered.
        let mut notes = matching(&format!("{SELECT} from (select n.* from"))?;
        notes.push(page.sort.clause()).push(" limit ").push_bind(page.limit as i64);
        notes.push(" offset ").push_bind(page.offset as i64).push(") n").push(JOINS).push(page.sort.clause());
        let rows: Vec<SummaryRow> = notes.build_query_as().fetch_all(&self.pool).await?;
        let total = if page.offset == 0 && rows.len() < page.limit {
            rows.len()
        } else {
            matching("select count(*) from")?.build_query_scalar::<i64>().fetch_one(&self.pool).await? as usize
        };
        Ok(NotePage { notes: rows.into_iter().map(Into::into).collect(), total })
    }

    /// A note with its body, in the trash or not.
    pub async fn note(&self, actor: &Actor, id: NoteId) -> Result<Note> {
        let mut query = Query::new(format!("{SELECT}, n.body, n.version from"));
        push_visible(&mut query, actor);
        query.push(JOINS).push(" where n.id = ").push_bind(id);
        let row: NoteRow = query.build_query_as().fetch_optional(&self.pool).await?.ok_or(Error::NotFound)?;
        Ok(Note { summary: row.summary.into(), body: row.body, version: row.version })
    }

    /// In the order given, less those that the actor may not see.
    pub async fn summaries(&self, actor: &Actor, ids: &[NoteId]) -> Result<Vec<NoteSummary>> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut query = Query::new(format!("{SELECT} from"));
        push_visible(&mut query, actor);
        query.push(JOINS).push(" where n.id = any(").push_bind(ids.to_vec());
        query.push(") order by array_position(").push_bind(ids.to_vec()).push(", n.id)");
        self.fetch_summaries(query).await
    }

    /// The notes outside the trash that have this title, in any case.
    pub async fn notes_titled(&self, actor: &Actor, title: &str) -> Result<Vec<NoteSummary>> {
        let mut query = Query::new(format!("{SELECT} from"));
        push_visible(&mut query, actor);
        query.push(JOINS).push(" where n.trashed_at is null and n.title_key = ").push_bind(text::name_key(title));
        query.push(Sort::LastUpdated.clause()).push(" limit ").push_bind(MAX_NAMESAKES);
        self.fetch_summaries(query).await
    }

    /// The notes whose text links to this one as `[[Title]]` or `[[Title|label]]`.
    pub async fn backlinks(&self, actor: &Actor, note: &NoteSummary) -> Result<Vec<NoteLink>> {
        let links = query_as!(
            NoteLink,
            r#"select id as "id!: NoteId", title as "title!" from visible_notes($1, $2)
               where trashed_at is null and id <> $3
                 and (strpos(folded_text, $4 || ']]') > 0 or strpos(folded_text, $4 || '|') > 0)
               order by updated_at desc limit $5"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            note.id.as_str(),
            format!("[[{}", text::fold(&note.title)),
            MAX_BACKLINKS,
        );
        Ok(links.fetch_all(&self.pool).await?)
    }

    pub(super) async fn fetch_summaries(&self, mut query: Query) -> Result<Vec<NoteSummary>> {
        let rows: Vec<SummaryRow> = query.build_query_as().fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(Into::into).collect())
    }
}
