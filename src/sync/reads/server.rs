//! The server's answers to the replica.

use api::Api;
use assistant::Assistant;
use domain::{
    BoardRef, Clock, Comment, Error, Field, NoteId, NotePage, Order, Result, ViewFilters, limits,
    replica::{Answer, Details, Group, LoadedNote, NoteRow, NoteText, Query},
};
use store::{Actor, NoteFilter, Page, Sort, Store};

use super::Personal;

/// The fingerprint of the site that this server has.
#[derive(Clone)]
pub struct Build(pub String);

pub async fn personal(store: &Store, assistant: &Assistant, actor: &Actor, build: &Build) -> Result<Personal> {
    let (workspaces, members, collapsed, favourites) = futures::try_join!(
        store.workspaces(actor),
        store.members(actor),
        store.collapsed_columns(actor),
        store.favourites(actor)
    )?;
    let (unread, last_look, generation) =
        futures::try_join!(store.inbox(actor, true), store.last_look(actor), store.first_generation())?;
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
        favourites,
        unread,
        week_start: actor.week_start.num_days_from_monday() as u8,
        locale: store.locale(actor).await?,
        has_model,
        local_problem,
        last_look,
        generation,
        build,
    })
}

/// `most` is the number of cards of each column.
pub async fn answer(
    api @ Api { store, search, .. }: &Api,
    actor: &Actor,
    clock: Clock,
    query: &Query,
    most: usize,
) -> Result<Answer> {
    let (filters, order, trashed, page) = match query {
        Query::Board(id, filters) => return store.answer_board(actor, clock, *id, filters, most).await,
        Query::Table(board, filters, order, group) => {
            return table(api, actor, clock, *board, (filters, order), group.as_deref().map(Field::parse)).await;
        }
        Query::Agenda => {
            let change = store.latest_change(actor).await?;
            return Ok(Answer { change, ids: store.agenda(actor, clock).await?, ..Answer::default() });
        }
        Query::Calendar(board, filters, field, days) => {
            return calendar(store, actor, clock, (*board, filters), field.as_deref(), days).await;
        }
        Query::Tree(levels) => {
            let change = store.latest_change(actor).await?;
            return Ok(Answer { change, ..grouped(store.tree_levels(actor, levels).await?) });
        }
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
            false => store.list_notes(actor, &NoteFilter { among: Some(matches.notes()), ..filter }, page).await?.notes,
        };
        answer.hits = notes.iter().map(|note| note.id).zip(matches.hits(store, actor, &notes).await?).collect();
        answer.meaning = search.meaning_status(store, actor).await?;
        NotePage { notes, total: matches.total() }
    };
    Ok(Answer { ids: notes.iter().map(|note| note.id).collect(), total, broken, ..answer })
}

async fn table(
    Api { store, search, .. }: &Api,
    actor: &Actor,
    clock: Clock,
    board: Option<BoardRef>,
    (filters, order): (&ViewFilters, &Order),
    group: Option<Field>,
) -> Result<Answer> {
    let (change, sort) = (store.latest_change(actor).await?, store.sort_for(actor, &order.by).await?);
    let (mut filter, broken) = store.view_filter(actor, clock, filters).await?;
    let mut page = Page { sort, descending: order.descending, pinned_first: board.is_none(), ..Page::latest(0) };
    if let Some(board) = board {
        let boards = store.uncounted_boards(actor).await?;
        filter = filter.on_board(boards.iter().find(|it| it.link.id == board).ok_or(Error::NotFound)?);
        if *order == Order::default() {
            (page.sort, page.descending) = (Sort::Column, false);
        }
    } else if !std::mem::take(&mut filter.contains).is_empty() {
        filter.among =
            Some(search.matches(store, actor, search::Query::typed(&filters.search, &filter)).await?.notes());
    }
    let (ids, total) = store.table_ids(actor, &filter, page).await?;
    Ok(Answer { change, total, broken, ..grouped(store.grouped(actor, ids, group).await?) })
}

async fn calendar(
    store: &Store,
    actor: &Actor,
    clock: Clock,
    (board, filters): (Option<BoardRef>, &ViewFilters),
    field: Option<&str>,
    days: &str,
) -> Result<Answer> {
    const MOST_DAYS: usize = 100;
    let (change, catalog) = (store.latest_change(actor).await?, store.catalog(actor).await?);
    let (first, last) =
        clock.days(days, actor.week_start).and_then(|it| it.first.zip(it.last)).ok_or(Error::NotFound)?;
    domain::Limited::Days.check((last - first).num_days() as usize, MOST_DAYS)?;
    let (mut filter, broken) = store.view_filter(actor, clock, filters).await?;
    if let Some(board) = board {
        filter = filter.on_board(catalog.board(board).ok_or(Error::NotFound)?);
    }
    Ok(Answer {
        change,
        broken,
        ..store.answer_calendar(actor, &filter, catalog.calendar_property(field), (first, last)).await?
    })
}

/// The rows of its first screen come with it.
fn grouped(groups: Vec<Group>) -> Answer {
    const FIRST_ROWS: usize = 40;
    let ids = groups.iter().flat_map(|group| &group.ids).take(FIRST_ROWS).copied().collect();
    Answer { ids, groups, ..Answer::default() }
}

/// Those that an answer names, and those whose titles it shows.
pub async fn rows(store: &Store, actor: &Actor, query: &Query, answer: &Answer) -> Result<Vec<NoteRow>> {
    let ids: Vec<_> = answer.ids.iter().copied().chain(query.filters().notes()).collect();
    store.rows_and_references(actor, &ids).await
}

pub async fn note(store: &Store, actor: &Actor, id: NoteId, known: i64) -> Result<LoadedNote> {
    let change = store.latest_change(actor).await?;
    // Before the text, which is then never older than the row says.
    let row = store.note_rows(actor, &[id]).await?.pop().ok_or(Error::NotFound)?;
    let domain::Note { summary, body, version } = store.note(actor, id).await?;
    let (attachments, backlinks, missing_links) = futures::try_join!(
        store.attachments(actor, id),
        store.backlinks(actor, &summary),
        store.missing_links(actor, id),
    )?;
    let (elsewhere, comments, family) =
        futures::try_join!(store.backlinks_elsewhere(actor, id), store.comments(actor, id), store.family(actor, &row))?;
    let comments = with_html(store, actor, id, comments).await?;
    let text = (version > known).then_some(NoteText { title: summary.title, body, version });
    Ok(LoadedNote {
        row,
        text,
        family,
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
