//! What the replica asks the server. A page's first HTML has the first answers, as its seed.

use chrono::{DateTime, Utc};
use domain::{
    ColumnId, Member, Membership, NoteId, UserId,
    replica::{Catalog, Found, LoadedNote, NoteText, Patch, Query},
};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

use crate::platform::error::AppError;
#[cfg(feature = "ssr")]
use crate::platform::request;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Seed {
    pub change: i64,
    pub catalog: Catalog,
    pub personal: Personal,
    /// The page's board or list.
    pub view: Option<(Query, Found)>,
    /// It has a script of its own, which only the panel's code can read.
    #[serde(skip)]
    pub note: Option<SeededNote>,
}

/// The note that the address names, which may not exist.
pub type SeededNote = (NoteId, Option<LoadedNote>);

/// What a page knows that no patch tells of.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Personal {
    pub user: Option<UserId>,
    /// All the workspaces that this person belongs to.
    pub workspaces: Vec<Membership>,
    /// The log does not tell of their names.
    pub members: Vec<Member>,
    pub collapsed: Vec<ColumnId>,
    /// The note of each unread notice.
    pub unread: Vec<NoteId>,
    pub has_model: bool,
    /// For an admin: why the local model is not running.
    pub local_problem: Option<String>,
    /// Which MCP client last looked at this person's screen in the past day, and when.
    pub last_look: Option<(String, DateTime<Utc>)>,
    /// Another number means that a backup was restored, and that change numbers start over.
    pub generation: i64,
    /// The fingerprint of the server's site.
    pub build: String,
}

#[cfg(not(feature = "ssr"))]
static SEED: std::sync::Mutex<Option<Seed>> = std::sync::Mutex::new(None);

impl Seed {
    /// The page's own. In the browser it is there once.
    pub fn take() -> Option<Self> {
        #[cfg(feature = "ssr")]
        return with_context(|request: &axum::http::request::Parts| {
            request.extensions.get::<std::sync::Arc<Self>>().map(|seed| Self::clone(seed))
        })?;
        #[cfg(not(feature = "ssr"))]
        SEED.lock().ok()?.take()
    }

    #[cfg(feature = "hydrate")]
    pub fn install(self) {
        _ = SEED.lock().map(|mut seed| seed.replace(self));
    }
}

#[server(input = Json)]
pub async fn load_patch(since: i64) -> Result<Patch, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.patch(&actor, since).await?)
}

#[server(input = Json)]
pub async fn run_query(query: Query, with_rows: bool) -> Result<Found, AppError> {
    let (api, actor) = (request::api(), request::caller()?.actor()?);
    let answer = server::answer(&api, &actor, request::clock(), &query, domain::limits::CARDS_SHOWN).await?;
    let rows = if with_rows { api.store.note_rows(&actor, &answer.ids).await? } else { Vec::new() };
    Ok(Found { answer, rows })
}

/// The text comes only if its version is later than `known`.
#[server(input = Json)]
pub async fn load_note(id: NoteId, known: i64) -> Result<LoadedNote, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(server::note(&store, &actor, id, known).await?)
}

#[server(input = Json)]
pub async fn load_texts(ids: Vec<NoteId>) -> Result<Vec<(NoteId, NoteText)>, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.note_texts(&actor, &ids).await?)
}

#[server(input = Json)]
pub async fn load_personal() -> Result<Personal, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(server::personal(&store, &request::assistant(), &actor, &expect_context()).await?)
}

#[cfg(feature = "ssr")]
pub mod server {
    use api::Api;
    use assistant::Assistant;
    use domain::{
        Clock, Comment, NoteId, NotePage, Order, Result, limits,
        replica::{Answer, Details, LoadedNote, NoteText, Query},
    };
    use store::{Actor, NoteFilter, Page, Sort, Store};

    use super::Personal;

    /// The fingerprint of the site that this server has.
    #[derive(Clone)]
    pub struct Build(pub String);

    pub async fn personal(store: &Store, assistant: &Assistant, actor: &Actor, build: &Build) -> Result<Personal> {
        let (workspaces, members, collapsed) =
            futures::try_join!(store.workspaces(actor), store.members(actor), store.collapsed_columns(actor))?;
        let (unread, last_look, generation) =
            futures::try_join!(store.inbox(actor, true), store.last_look(actor), store.generation())?;
        let local_problem = match assistant.models().local_problem() {
            Some(problem) if store.must_be_admin(actor).await.is_ok() => Some(problem.to_owned()),
            _ => None,
        };
        let unread = unread.iter().map(|notice| notice.note.id).collect();
        let (has_model, build) = (assistant.models().name().await?.is_some(), build.0.clone());
        Ok(Personal {
            user: Some(actor.user),
            workspaces,
            members,
            collapsed,
            unread,
            has_model,
            local_problem,
            last_look,
            generation,
            build,
        })
    }

    /// `most` is the number of cards of each column.
    pub async fn answer(
        Api { store, search, .. }: &Api,
        actor: &Actor,
        clock: Clock,
        query: &Query,
        most: usize,
    ) -> Result<Answer> {
        let (filters, order, trashed, page) = match query {
            Query::Board(id, filters) => return store.answer_board(actor, clock, *id, filters, most).await,
            Query::List { filters, order, trashed, page } => (filters, order, *trashed, *page),
        };
        let mut answer = Answer { change: store.latest_change(actor).await?, ..Answer::default() };
        let sort = if trashed { Sort::Trashed } else { store.sort_for(actor, &order.by).await? };
        let (limit, skipped) = (limits::NOTES_PER_PAGE, page.saturating_sub(1) as usize);
        let page = Page { sort, descending: order.descending, pinned_first: !trashed, offset: skipped * limit, limit };
        let (filter, broken) = store.view_filter(actor, clock, filters).await?;
        let filter = NoteFilter { trashed, contains: String::new(), ..filter };
        let NotePage { notes, total } = if filters.search.is_empty() {
            store.list_notes(actor, &filter, page).await?
        } else {
            let matches = search.matches(store, actor, search::Query::typed(&filters.search, &filter)).await?;
            let notes = match *order == Order::default() {
                true => matches.page(store, actor, page.offset, limit).await?,
                false => {
                    store.list_notes(actor, &NoteFilter { among: Some(matches.notes()), ..filter }, page).await?.notes
                }
            };
            answer.hits = notes.iter().map(|note| note.id).zip(matches.hits(store, actor, &notes).await?).collect();
            answer.meaning = search.meaning_status(store, actor).await?;
            NotePage { notes, total: matches.total() }
        };
        Ok(Answer { ids: notes.iter().map(|note| note.id).collect(), total, broken, ..answer })
    }

    pub async fn note(store: &Store, actor: &Actor, id: NoteId, known: i64) -> Result<LoadedNote> {
        let change = store.latest_change(actor).await?;
        // Before the text, which is then never older than the row says.
        let row = store.note_rows(actor, &[id]).await?.pop().ok_or(domain::Error::NotFound)?;
        let domain::Note { summary, body, version } = store.note(actor, id).await?;
        let (attachments, backlinks, missing_links) = futures::try_join!(
            store.attachments(actor, id),
            store.backlinks(actor, &summary),
            store.missing_links(actor, id),
        )?;
        let (elsewhere, comments) =
            futures::try_join!(store.backlinks_elsewhere(actor, id), store.comments(actor, id))?;
        let comments = with_html(store, actor, id, comments).await?;
        let text = (version > known).then_some(NoteText { title: summary.title, body, version });
        Ok(LoadedNote {
            row,
            text,
            details: Details { change, attachments, backlinks, missing_links, elsewhere, comments },
        })
    }

    async fn with_html(
        store: &Store,
        actor: &Actor,
        note: NoteId,
        comments: Vec<Comment>,
    ) -> Result<Vec<(Comment, String)>> {
        if comments.is_empty() {
            return Ok(Vec::new());
        }
        let texts = comments.iter().map(|comment| &comment.text);
        let names: Vec<_> =
            texts.flat_map(|text| domain::body::links(text).into_iter().map(|range| &text[range])).collect();
        let (members, targets) = futures::try_join!(store.members(actor), store.link_targets(actor, note, &names))?;
        let render = move |comment: Comment| {
            let html = formats::markdown::comment_html(&comment.text, &members, &targets);
            (comment, html)
        };
        store::blocking(|| comments.into_iter().map(render).collect()).await
    }
}
