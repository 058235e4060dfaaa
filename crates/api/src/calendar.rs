//! Calendar feeds.

use axum::{
    Extension,
    extract::{Path, State},
    http::{HeaderMap, header},
    response::IntoResponse,
};
use chrono::NaiveDate;
use domain::{BoardRef, Error, Field, NoteSummary, PropertyValue, Result, View, due_among, limits};
use store::{Comparison, OpenFeed, Page, PropertyTest, Store, Visitor};

use crate::{Api, Refusal};

const LAST_DAY: NaiveDate = NaiveDate::from_ymd_opt(9999, 12, 31).expect("it is a day");

pub async fn feed(
    State(api): State<Api>,
    Extension(visitor): Extension<Visitor>,
    Path(file): Path<String>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Refusal> {
    let (store, feed) = (&api.store, api.store.open_feed(file.trim_end_matches(".ics"), &visitor).await?);
    let (notes, property) = match &feed.view {
        Some(address) => of_view(store, &feed, address).await?,
        None => {
            let mut cards = store
                .summaries(&feed.actor, &store.cards_due_by(&feed.actor, LAST_DAY, limits::CALENDAR).await?)
                .await?;
            cards.retain(|card| card.concerns(feed.actor.user));
            (cards, None)
        }
    };
    let name = if feed.name.is_empty() { store.workspace_name(&feed.actor).await? } else { feed.name };
    let dated = notes.iter().filter_map(|note| Some((note, date_of(note, property.as_deref())?)));
    let calendar = formats::export::calendar::write(&name, &api.site(&headers), feed.clock, dated);
    Ok(([(header::CONTENT_TYPE, "text/calendar; charset=utf-8"), (header::CACHE_CONTROL, "no-store")], calendar))
}

/// With the name of the date property that the view is a calendar of.
async fn of_view(store: &Store, feed: &OpenFeed, address: &str) -> Result<(Vec<NoteSummary>, Option<String>)> {
    let ((path, query), actor) = (address.split_once('?').unwrap_or((address, "")), &feed.actor);
    let (view, catalog) = (View::at(path, query), store.catalog(actor).await?);
    let board = (path != "/notes")
        .then(|| catalog.boards.iter().find(|board| BoardRef::path(board.link.id) == path).ok_or(Error::NotFound));
    let (mut filter, _) = store
        .view_filter(actor, feed.clock, &if board.is_some() { view.filters.clone() } else { view.filters.for_list() })
        .await?;
    if let Some(board) = board {
        filter = filter.on_board(board?);
    }
    let Some(property) = catalog.calendar_property(view.group.as_ref().map(Field::parameter).as_deref()) else {
        return Ok(Default::default());
    };
    filter.properties.push(PropertyTest { property: property.id, comparison: Comparison::IsSet, negated: false });
    let (mut ids, _) = store.table_ids(actor, &filter, Page::latest(0)).await?;
    ids.truncate(limits::CALENDAR);
    Ok((store.summaries(actor, &ids).await?, Some(property.name.clone())))
}

fn date_of<'a>(note: &'a NoteSummary, property: Option<&str>) -> Option<&'a PropertyValue> {
    let Some(name) = property else { return due_among(&note.properties) };
    note.properties.iter().find(|named| named.name == name).map(|named| &named.value)
}
