mod endpoint;
mod keywords;
mod meaning;
mod real_model;

use std::time::Duration;

use domain::{Marked, MeaningState, MeaningStatus};
use sidelong_search::{Query, Search};
use store::{Actor, NoteFilter, testing::Fixture};

/// The titles found, with "~" before those found by meaning, and the first one's snippet with its marks in brackets.
async fn find(search: &Search, it: &Fixture, actor: &Actor, query: &str) -> (String, String) {
    find_among(search, it, actor, query, &NoteFilter::default()).await
}

async fn find_among(
    search: &Search,
    it: &Fixture,
    actor: &Actor,
    query: &str,
    filter: &NoteFilter,
) -> (String, String) {
    let matches = search.matches(&it.store, actor, Query::typed(query, filter)).await.unwrap();
    let notes = matches.page(&it.store, actor, 0, 10).await.unwrap();
    let hits = matches.hits(&it.store, actor, &notes).await.unwrap();
    let titles: Vec<_> =
        hits.iter().map(|hit| format!("{}{}", if hit.by_meaning { "~" } else { "" }, hit.title)).collect();
    let Marked(runs) = hits.into_iter().next().unwrap_or_default().snippet;
    (
        titles.join(", "),
        runs.into_iter().map(|(text, marked)| if marked { format!("[{text}]") } else { text }).collect(),
    )
}

async fn until(search: &Search, it: &Fixture, is_reached: impl Fn(&MeaningStatus) -> bool) {
    for _ in 0..6_000 {
        if is_reached(&search.meaning_status(&it.store, &it.actor).await.unwrap()) {
            return;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("stuck at {:?}", search.meaning_status(&it.store, &it.actor).await);
}

async fn indexed(search: &Search, it: &Fixture) {
    until(search, it, |status| matches!(status, MeaningStatus { state: MeaningState::Ready(_), unindexed: 0 })).await;
}
