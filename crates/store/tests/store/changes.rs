use std::time::Duration;

use domain::{Error, RequestKey};
use futures::future::join_all;
use serde_json::json;
use sidelong_store::{NewNote, Saving, Store, testing::Fixture};
use sqlx::PgPool;

use crate::MAIN;

#[sqlx::test(migrations = false)]
async fn a_write_logs_each_field_but_no_body(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let id = it.note("Old", "first draft", &[]).await;
    let written = it.store.save_text(&it.actor, id, 1, ("New", "second draft"), Saving::Typing).await.unwrap();
    let log = it.store.changes_after(&it.actor, 0, 100).await.unwrap();
    let last = log.last().unwrap();
    assert_eq!((last.number, last.user, last.surface.as_str()), (written.change, Some(it.actor.user), "app"));
    let fields: Vec<_> = last.entries.iter().map(|entry| json!([entry.field, entry.before, entry.after])).collect();
    assert_eq!(fields, [json!(["title", "Old", "New"]), json!(["version", 1, 2])]);
    assert!(!format!("{log:?}").contains("draft"));
}

#[sqlx::test(migrations = false)]
async fn a_repeated_request_writes_nothing(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (actor, column) = (it.actor.with_key(RequestKey::random()), it.column(MAIN, "Done").await);
    let results = join_all((0..4).map(|_| it.store.create_note(&actor, NewNote::card("Once", column)))).await;
    let first = results[0].clone().unwrap();
    assert!(results.iter().all(|result| *result == Ok(first)));
    assert_eq!(it.titles(MAIN, "Done").await, ["Plan Q4 roadmap", "Once"]);
    assert_eq!(it.store.changes_after(&it.actor, first.change, 9).await, Ok(vec![]));
    assert_eq!(it.store.trash_notes(&actor, &[first.value]).await, Err(Error::Conflict));
}

#[sqlx::test(migrations = false)]
async fn a_reader_misses_nothing_under_eight_writers_in_two_processes(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let other = Store::open_with((*it.pool.connect_options()).clone()).await.unwrap();
    let column = it.column(MAIN, "Done").await;
    let writers = join_all([&it.store, &other].repeat(4).into_iter().map(async |store| {
        for _ in 0..20 {
            store.create_note(&it.actor, NewNote::card("Card", column)).await.unwrap();
        }
    }));
    let reader = async {
        let mut seen = vec![1];
        while seen.last() < Some(&161) {
            let news = it.store.changes_after(&it.actor, *seen.last().unwrap(), 500).await.unwrap();
            seen.extend(news.iter().map(|change| change.number));
        }
        seen
    };
    assert_eq!(tokio::join!(writers, reader).1, (1..=161).collect::<Vec<_>>());
}

#[sqlx::test(migrations = false)]
async fn a_blocked_workspace_leaves_connections_for_the_others(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let stranger = it.stranger().await;
    let mut blocker = it.pool.begin().await.unwrap();
    let lock = sqlx::query("select from change_counters where workspace_id = $1 for update").bind(it.actor.workspace);
    lock.execute(&mut *blocker).await.unwrap();
    let queued = join_all((0..30).map(|_| it.store.create_note(&it.actor, NewNote::default())));
    let elsewhere = async {
        it.store.create_note(&stranger, NewNote::default()).await.unwrap();
        blocker.rollback().await.unwrap();
    };
    assert!(tokio::join!(queued, elsewhere).0.iter().all(Result::is_ok));
}

#[sqlx::test(migrations = false)]
async fn the_feed_hears_of_a_change_even_when_its_hint_is_lost(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let notifications = it.store.notifications();
    let mut latest = notifications.changes(&it.actor).await.unwrap();
    assert_eq!(*latest.borrow(), 1);
    let mut hear = async |number| {
        tokio::time::timeout(Duration::from_secs(60), latest.wait_for(|heard| *heard == number))
            .await
            .unwrap()
            .unwrap();
    };
    it.note("Announced", "", &[]).await;
    hear(2).await;
    let cut = "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and application_name = 'sidelong'";
    sqlx::query(cut).execute(&it.pool).await.unwrap();
    sqlx::query("update change_counters set last_number = 3").execute(&it.pool).await.unwrap();
    hear(3).await;
}
