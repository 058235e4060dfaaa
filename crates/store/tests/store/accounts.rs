use domain::{BoardRef, ColumnEdit, ColumnId, Error, Problem, Slot};
use sidelong_store::{
    Actor, CardLimits, NewNote, NoteFilter, Page, Role, Saving, Store,
    testing::{Fixture, PASSWORD},
};
use sqlx::PgPool;

use crate::{MAIN, problem};

#[sqlx::test(migrations = false)]
async fn the_setup_code_makes_one_admin_with_the_example_board(pool: PgPool) {
    let store = Store::open_with((*pool.connect_options()).clone()).await.unwrap();
    let code = store.issue_setup_code().await.unwrap().unwrap();
    let names = Default::default();
    assert_eq!(problem(store.set_up("guess", "a@example.com", PASSWORD, &names).await), Problem::BadSetupCode);
    assert_eq!(problem(store.set_up(&code, "a@example.com", "short", &names).await), Problem::ShortPassword);

    let (a, b) = tokio::join!(
        store.set_up(&code, "a@example.com", PASSWORD, &names),
        store.set_up(&code, "b@example.com", PASSWORD, &names)
    );
    assert_eq!(
        Vec::from_iter([a.clone(), b.clone()].into_iter().filter_map(Result::err)),
        [domain::Problem::BadSetupCode.into()]
    );
    let it = Fixture { actor: a.or(b).unwrap(), store, pool };
    assert!(it.store.account(&it.actor).await.unwrap().is_admin);
    assert_eq!(it.titles(MAIN, "To Do").await, ["Fix login bug", "Write release notes"]);
    assert_eq!(it.titles(MAIN, "In Progress").await, ["Review PR 42"]);
    assert_eq!(it.titles(MAIN, "Done").await, ["Plan Q4 roadmap"]);
    assert_eq!(it.store.issue_setup_code().await, Ok(None));

    let it = Fixture { actor: it.stranger().await, ..it };
    assert!(!it.store.account(&it.actor).await.unwrap().is_admin);
    let columns: Vec<_> = it.board(MAIN).await.columns.into_iter().map(|c| (c.name, c.finished, c.total)).collect();
    assert_eq!(columns, [("To Do".into(), false, 0), ("In Progress".into(), false, 0), ("Done".into(), true, 0)]);
}

/// Tries every write on the owner's things.
async fn writes(it: &Fixture, who: &Actor) -> Vec<Option<Error>> {
    let (store, card, column) = (&it.store, it.id("Review PR 42").await, it.column(MAIN, "Done").await);
    vec![
        store.create_note(who, NewNote::card("Mine", column)).await.err(),
        store.save_text(who, card, 1, ("Mine", ""), Saving::Typing).await.err(),
        store.move_cards(who, &[card], Some(Slot { column, before: None })).await.err(),
        store.tag_notes(who, &[card], &["mine".into()], &[]).await.err(),
        store.create_board(who, card, &[]).await.err(),
        store
            .create_column(who, ColumnId::random(), BoardRef::Note(card), domain::ColumnEdit::named("Mine"))
            .await
            .err(),
        store.update_column(who, column, ColumnEdit::default()).await.err(),
        store.trash_notes(who, &[card]).await.err(),
        store.restore_notes(who, &[card]).await.err(),
        store.delete_notes(who, &[card]).await.err(),
        store.pin_notes(who, &[card], true).await.err(),
        store.duplicate_note(who, card, "Mine", true).await.err(),
        store.restore_version(who, card, 1).await.err(),
        store.delete_board(who, card).await.err(),
        store.delete_column(who, column, None).await.err(),
        store.update_tag(who, "secret", Some("mine"), None).await.err(),
        store.delete_tag(who, "secret", None).await.err(),
    ]
}

#[sqlx::test(migrations = false)]
async fn a_stranger_finds_nothing(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (project, board) = it.project("Secret").await;
    it.note("Tagged", "", &["secret"]).await;
    let stranger = it.stranger().await;
    assert!(writes(&it, &stranger).await.iter().all(|error| *error == Some(Error::NotFound)));

    // Not even with an actor that names the workspace, as one made before a removal would.
    let outdated = Actor { workspace: it.actor.workspace, ..stranger.clone() };
    assert!(writes(&it, &outdated).await.iter().all(|error| *error == Some(Error::Forbidden)));
    for who in [&stranger, &outdated] {
        let (filter, limits) = (NoteFilter::default(), CardLimits { per_column: 9, latest_finished: None });
        assert_eq!(it.store.note(who, project).await, Err(Error::NotFound));
        assert_eq!(it.store.board(who, board, &filter, limits).await, Err(Error::NotFound));
        assert_eq!(it.store.summaries(who, &[project]).await, Ok(vec![]));
        assert_eq!(it.store.tags(who).await, Ok(vec![]));
        assert_eq!(it.store.versions(who, project).await, Ok(vec![]));
        assert_eq!(it.store.version_text(who, project, 1).await, Err(Error::NotFound));
        assert_eq!(it.store.suggest_notes(who, "secret", 9).await, Ok(vec![]));
        assert_eq!(it.store.link_target(who, project, project.as_str()).await, Ok(None));
        assert_eq!(it.store.list_notes(who, &filter, Page::latest(9)).await.unwrap().total, 0);
    }
    assert_eq!(it.store.changes_after(&outdated, 0, 9).await, Ok(vec![]));
}

#[sqlx::test(migrations = false)]
async fn a_viewer_reads_but_cannot_write(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let guest = it.stranger().await;
    it.admit(&guest, Role::Viewer).await;
    let viewer = Actor { workspace: it.actor.workspace, ..guest };
    assert!(it.store.note(&viewer, it.id("Review PR 42").await).await.is_ok());
    for who in [viewer, Actor { may_write: false, ..it.actor.clone() }] {
        assert!(writes(&it, &who).await.iter().all(|error| *error == Some(Error::Forbidden)));
    }
}

#[sqlx::test(migrations = false)]
async fn no_column_stores_a_time_without_its_zone(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let zoneless: Vec<String> = sqlx::query_scalar(
        "select table_name || '.' || column_name from information_schema.columns
         where table_schema = 'public' and udt_name like '%time%' and udt_name <> 'timestamptz'",
    )
    .fetch_all(&it.pool)
    .await
    .unwrap();
    assert_eq!(zoneless, ["property_values.at"], "only a date's time of day is on the wall clock");
}
