use domain::{BoardRef, Error, ImportChoices, ImportProblem, ImportReport, PropertyKind, Result, Role, limits};
use sqlx::PgPool;
use store::{Saving, Surface, testing::Fixture};

use crate::{contents, import_text};

const CHORES: &str = "Title,Status,Tags,Due\nSweep,Next,home,2026-03-21\nSweep,Next,home,2026-03-21\nDust,Done,,\n";

async fn import(it: &Fixture, text: &str) -> Result<ImportReport> {
    import_text(&it.store, &it.actor, "Chores.csv", text, &ImportChoices::default()).await
}

#[sqlx::test(migrations = false)]
async fn an_import_is_one_change_or_nothing(pool: PgPool) {
    let it = Fixture::new(pool).await;
    it.store.create_property(&it.actor, "Due", PropertyKind::Text, &[]).await.unwrap();
    let before = contents(&it.store, &it.actor).await;
    // The workspace's properties run out after the notes have gone in.
    let wide = format!(
        "Title,Tags{}\nA,b{}",
        (2..limits::PROPERTIES).map(|n| format!(",P{n}")).collect::<String>(),
        ",c".repeat(498)
    );
    assert!(matches!(
        import(&it, &wide.replace("Tags", "P")).await,
        Err(Error::Invalid(domain::Problem::OverLimit { .. }))
    ));
    assert!(matches!(import(&it, "Title,Due\nA,03/04/2026").await, Err(Error::Invalid(_))));
    assert_eq!(contents(&it.store, &it.actor).await, before);

    let rows: String = (0..2_500).map(|n| format!("Card {n},{},,2026-03-21\n", ["Done", "Next"][n % 2])).collect();
    let report = import(&it, &format!("Title,Status,Tags,Due\n{rows}")).await.unwrap();
    let columns = it.board(BoardRef::of(report.board)).await.columns;
    let outline: Vec<_> = columns.iter().map(|column| (column.name.as_str(), column.finished, column.total)).collect();
    assert_eq!(outline, [("Done", true, 1_250), ("Next", false, 1_250)]);
    let last = &columns[1].cards[1_249];
    assert_eq!((last.title.as_str(), last.properties[0].name.as_str()), ("Card 2499", "Due (2)"));
    let changes = it.store.changes_after(&it.actor, 2, 9).await.unwrap();
    assert_eq!(changes.into_iter().map(|change| change.action).collect::<Vec<_>>(), ["import"]);

    assert_eq!(it.store.undo(&it.actor, &[report.change.unwrap()]).await.unwrap().value, []);
    assert_eq!(contents(&it.store, &it.actor).await, before);
}

#[sqlx::test(migrations = false)]
async fn a_second_import_brings_only_what_is_new(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (first, second) = tokio::join!(import(&it, CHORES), import(&it, CHORES));
    let (first, second) = (first.unwrap(), second.unwrap());
    assert_eq!((first.notes + second.notes, first.known + second.known, first.board), (4, 4, second.board));

    let more = import(&it, &format!("{CHORES}Mop,next,,\nIron,Later,,\n")).await.unwrap();
    let board = BoardRef::of(first.board);
    assert_eq!((more.cards, more.known), (2, 4));
    assert_eq!(
        [it.titles(board, "Next").await, it.titles(board, "Later").await],
        [vec!["Sweep", "Sweep", "Mop"], vec!["Iron"]]
    );
}

#[sqlx::test(migrations = false)]
async fn an_undo_leaves_what_somebody_else_has_worked_on_and_allows_another_import(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (file, editor) = ("Title\nKept\nGone\n", it.colleague("editor", Role::Editor).await.through(Surface::App));
    let report = import(&it, file).await.unwrap();
    assert_eq!(it.store.views(&it.actor).await.unwrap()[0].url(), report.path);
    it.store.save_text(&editor, it.id("Kept").await, 1, ("Kept", "Mine"), Saving::Typing).await.unwrap();
    assert!(!it.store.undo(&it.actor, &[report.change.unwrap()]).await.unwrap().value.is_empty());
    let again = import(&it, file).await.unwrap();
    assert_eq!((again.notes, again.known), (1, 1));
}

#[sqlx::test(migrations = false)]
async fn a_board_takes_the_place_of_an_empty_workspace_board_only(pool: PgPool) {
    let (it, choices) = (Fixture::new(pool).await, ImportChoices { as_workspace_board: true, ..Default::default() });
    let refused = import_text(&it.store, &it.actor, "Chores.csv", CHORES, &choices).await;
    assert_eq!(refused, Err(ImportProblem::CannotBeWorkspaceBoard.into()));

    let it = Fixture { actor: it.stranger().await, ..it };
    let before = contents(&it.store, &it.actor).await;
    let report = import_text(&it.store, &it.actor, "Chores.csv", CHORES, &choices).await.unwrap();
    let columns: Vec<_> =
        it.board(BoardRef::Workspace).await.columns.into_iter().map(|it| (it.name, it.total)).collect();
    assert_eq!(
        (report.path.as_str(), report.notes, columns),
        ("/board", 3, vec![("Next".into(), 2), ("Done".into(), 1)])
    );
    assert_eq!(import(&it, CHORES).await.unwrap().change, None);
    assert_eq!(it.store.undo(&it.actor, &[report.change.unwrap()]).await.unwrap().value, []);
    assert_eq!(contents(&it.store, &it.actor).await, before);
}

#[sqlx::test(migrations = false)]
async fn a_role_that_must_have_its_references_checked_imports_and_restores_too(pool: PgPool) {
    let options = (*pool.connect_options()).clone();
    let role = format!("plain_{}", domain::NoteId::random());
    let grant = format!("create role {role}; grant all on schema public to {role}");
    sqlx::raw_sql(sqlx::AssertSqlSafe(grant)).execute(&pool).await.unwrap();
    let it = Fixture::new(PgPool::connect_lazy_with(options.options([("role", role)]))).await;
    assert_eq!(sqlx::query_scalar::<_, String>("show is_superuser").fetch_one(&it.pool).await.unwrap(), "off");
    assert_eq!(import(&it, CHORES).await.unwrap().cards, 3);
    crate::backup::comes_back(&it.pool, &it.pool).await;
}

async fn titles(it: &Fixture) -> Vec<String> {
    let page = store::Page { sort: store::Sort::Title, descending: false, ..store::Page::latest(99) };
    let notes = it.store.list_notes(&it.actor, &Default::default(), page).await.unwrap().notes.into_iter();
    notes.map(|note| note.title).filter(|title| !title.contains(' ')).collect()
}

#[sqlx::test(migrations = false)]
async fn undoing_an_import_or_its_redo_leaves_what_its_importer_has_worked_on_and_says_so(pool: PgPool) {
    let it = Fixture::new(pool).await;
    for is_redone in [false, true] {
        let report = import(&it, CHORES).await.unwrap();
        let (board, mut change) = (BoardRef::of(report.board), report.change.unwrap());
        for _ in 0..2 * usize::from(is_redone) {
            change = it.store.undo(&it.actor, &[change]).await.unwrap().change;
        }
        it.write(it.id("Dust").await, "Dust", "The top shelf too").await;
        it.card(board, "Next", "Mop").await;
        assert_ne!(it.store.undo(&it.actor, &[change]).await.unwrap().value, []);
        assert_eq!(titles(&it).await, ["Chores", "Dust", "Mop"]);
        it.store.trash_notes(&it.actor, &[report.board.unwrap()]).await.unwrap();
    }
}

#[sqlx::test(migrations = false)]
async fn a_redone_import_has_its_tags_and_values_again(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (change, imported) = (import(&it, CHORES).await.unwrap().change.unwrap(), contents(&it.store, &it.actor).await);
    let undone = it.store.undo(&it.actor, &[change]).await.unwrap();
    let trashed = it.store.trashed_notes_titled(&it.actor, "Sweep").await.unwrap();
    assert_eq!((&trashed[0].tags, it.store.tags(&it.actor).await.unwrap()), (&vec![], vec![]));
    it.store.undo(&it.actor, &[undone.change]).await.unwrap();
    assert_eq!(contents(&it.store, &it.actor).await, imported);
}

#[sqlx::test(migrations = false)]
async fn a_redo_does_not_double_what_was_imported_again(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let undone = it.store.undo(&it.actor, &[import(&it, CHORES).await.unwrap().change.unwrap()]).await.unwrap();
    import(&it, CHORES).await.unwrap();
    assert_ne!(it.store.undo(&it.actor, &[undone.change]).await.unwrap().value, []);
    assert_eq!(titles(&it).await, ["Chores", "Dust", "Sweep", "Sweep"]);
}

#[sqlx::test(migrations = false)]
async fn an_import_that_is_sent_again_with_its_key_gets_the_first_report(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let actor = it.actor.with_key(domain::RequestKey::random());
    let send = async || import_text(&it.store, &actor, "Chores.csv", CHORES, &ImportChoices::default()).await.unwrap();
    let first = send().await;
    assert_eq!((first.cards, send().await), (3, first));
}

#[sqlx::test(migrations = false)]
async fn unrelated_files_of_one_name_stay_apart(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let boards = async |rows: &str| {
        import_text(&it.store, &it.actor, "tasks.csv", &format!("Title,Status\n{rows}"), &Default::default())
            .await
            .unwrap();
        it.store.boards(&it.actor).await.unwrap().iter().skip(1).map(|board| board.pending_total()).collect::<Vec<_>>()
    };
    assert_eq!(boards("Sand,Open\nPrime,Open\n").await, [2]);
    assert_eq!(boards("Sand,Open\nPrime,Open\nPaint,Open\n").await, [3]);
    let mut both = boards("Call the bank,Open\n").await;
    both.sort_unstable();
    assert_eq!(both, [1, 3]);
}
