use domain::{MeaningState, TurnId};
use sqlx::PgPool;
use store::{NoteFilter, Surface, testing::Fixture};

use crate::{endpoint::Endpoint, find, find_among, indexed, until};

#[sqlx::test(migrations = false)]
async fn words_come_first_and_what_is_withheld_takes_no_place(pool: PgPool) {
    let (it, endpoint) = (Fixture::new(pool).await, Endpoint::start().await);
    let process = endpoint.process(&it);
    let (search, model) = (&process.0, it.actor.through(Surface::Chat(TurnId::random())));
    let mut crowd = Vec::new();
    for _ in 0..30 {
        crowd.push(it.note("Car", "car", &[]).await);
    }
    let garage = it.note("Garage", "Wash the car before the long trip", &["home"]).await;
    it.note("History", "The first automobile was slow, loud and dear", &[]).await;
    indexed(search, &it).await;
    assert!(find(search, &it, &it.actor, "automobile").await.0.starts_with("History, ~Car, ~Car"));
    assert_eq!(find(search, &it, &it.actor, "\"automobile\"").await.0, "History");
    assert_eq!(find(search, &it, &it.actor, "automobile -car").await.0, "History");
    let at_home = NoteFilter { tags: vec!["home".into()], ..Default::default() };
    assert_eq!(find_among(search, &it, &it.actor, "automobile", &at_home).await.0, "~Garage");

    it.store.hide_notes(&it.actor, &crowd[..10], true).await.unwrap();
    it.store.trash_notes(&it.actor, &crowd[10..]).await.unwrap();
    assert_eq!(find(search, &it, &model, "automobile").await.0, "History, ~Garage");
    it.store.empty_trash(&it.actor).await.unwrap();
    assert_eq!(find(search, &it, &model, "automobile").await.0, "History, ~Garage");

    let stranger = it.stranger().await;
    assert_eq!(find(search, &it, &stranger, "automobile").await.0, "");
    assert_eq!(search.related(&it.store, &stranger, garage).await.err(), Some(domain::Error::NotFound));
    let intruder = store::Actor { workspace: it.actor.workspace, ..stranger };
    assert_eq!(
        search.matches(&it.store, &intruder, sidelong_search::Query::typed("car", &NoteFilter::default())).await.err(),
        Some(domain::Error::NotFound)
    );
}

#[sqlx::test(migrations = false)]
async fn the_note_that_a_word_means_is_not_buried_under_notes_with_a_similar_word(pool: PgPool) {
    let (it, endpoint) = (Fixture::new(pool).await, Endpoint::start().await);
    let process = endpoint.process(&it);
    for _ in 0..5 {
        it.note("Canone", "A kind of song", &[]).await;
    }
    it.note("Kennel", "dog", &[]).await;
    indexed(&process.0, &it).await;
    let (found, _) = find(&process.0, &it, &it.actor, "canine").await;
    assert!(found.starts_with("Canone") && found.split(", ").take(3).any(|title| title == "~Kennel"), "{found}");
}

#[sqlx::test(migrations = false)]
async fn only_changed_passages_are_embedded_and_hidden_notes_never_leave(pool: PgPool) {
    let (it, endpoint) = (Fixture::new(pool).await, Endpoint::start().await);
    let body = |last: &str| format!("# One\n{}\n# Two\n{last}", "Unchanging words. ".repeat(30));
    let (note, diary) = (it.note("Long", &body("cat"), &[]).await, it.note("Diary", "secret car", &[]).await);
    it.store.hide_notes(&it.actor, &[diary], true).await.unwrap();
    let first = endpoint.process(&it);
    indexed(&first.0, &it).await;
    drop(first);

    it.write(note, "Long", &body("dog")).await;
    let processes = [endpoint.process(&it), endpoint.process(&it)];
    for process in &processes {
        indexed(&process.0, &it).await;
        assert_eq!(find(&process.0, &it, &it.actor, "canine").await, ("~Long".into(), "…Two dog".into()));
    }
    assert_eq!(["Unchanging", "dog", "secret"].map(|part| endpoint.saw(part)), [1, 1, 0]);
    it.store.hide_notes(&it.actor, &[diary], false).await.unwrap();
    indexed(&processes[0].0, &it).await;
    assert_eq!(find(&processes[0].0, &it, &it.actor, "automobile").await.0, "~Diary");
}

#[sqlx::test(migrations = false)]
async fn words_work_while_the_model_is_down_and_a_new_model_starts_afresh(pool: PgPool) {
    let (it, endpoint) = (Fixture::new(pool).await, Endpoint::start().await);
    let process = endpoint.process(&it);
    let search = &process.0;
    it.note("Garage", "car", &[]).await;
    indexed(search, &it).await;

    endpoint.script().is_down = true;
    it.note("Kennel", "dog", &[]).await;
    assert_eq!(find(search, &it, &it.actor, "dog").await.0, "Kennel");
    let status = search.meaning_status(&it.store, &it.actor).await.unwrap();
    assert!(
        matches!(&status.state, MeaningState::Failing(reason) if reason.contains("503")) && status.unindexed == 1,
        "{status:?}"
    );
    endpoint.script().is_down = false;
    indexed(search, &it).await;
    assert_eq!(find(search, &it, &it.actor, "canine").await.0, "~Kennel");
    assert_eq!(endpoint.saw("Garage"), 1);

    endpoint.script().model = 1;
    assert_eq!(find(search, &it, &it.actor, "automobile").await.0, "");
    indexed(search, &it).await;
    assert_eq!((find(search, &it, &it.actor, "automobile").await.0.as_str(), endpoint.saw("Garage")), ("~Garage", 2));
}

#[sqlx::test(migrations = false)]
async fn a_text_that_the_endpoint_refuses_holds_up_no_other(pool: PgPool) {
    let (it, endpoint) = (Fixture::new(pool).await, Endpoint::start().await);
    it.note("Bad", "POISON", &[]).await;
    it.note("Kennel", "dog", &[]).await;
    let process = endpoint.process(&it);
    until(&process.0, &it, |status| status.unindexed == 1).await;
    assert_eq!(find(&process.0, &it, &it.actor, "POISON").await.0, "Bad");
    assert_eq!(find(&process.0, &it, &it.actor, "canine").await.0, "~Kennel");
}

#[sqlx::test(migrations = false)]
async fn a_passage_that_is_too_long_for_the_endpoint_is_embedded_by_its_start(pool: PgPool) {
    let (it, endpoint) = (Fixture::new(pool).await, Endpoint::start().await);
    endpoint.script().most_bytes = Some(300);
    it.note("Garage", &"car ".repeat(200), &[]).await;
    it.note("Kennel", "dog", &[]).await;
    let process = endpoint.process(&it);
    indexed(&process.0, &it).await;
    assert_eq!(find(&process.0, &it, &it.actor, "automobile").await.0, "~Garage");
    assert_eq!(find(&process.0, &it, &it.actor, "canine").await.0, "~Kennel");
}
