use domain::{BoardRef, ColumnEdit, ColumnId, Limited, NoteId, Problem, Slot, limits};
use sidelong_store::{CardLimits, NewNote, NoteFilter, Saving, testing::Fixture};
use sqlx::PgPool;

use crate::{MAIN, problem};

async fn drag(it: &Fixture, id: NoteId, column: &str, before: Option<NoteId>) {
    let slot = Slot { column: it.column(MAIN, column).await, before };
    it.store.move_cards(&it.actor, &[id], Some(slot)).await.unwrap();
}

#[sqlx::test(migrations = false)]
async fn order_survives_a_drag_an_addition_and_an_edit(pool: PgPool) {
    let it = Fixture::new(pool).await;
    it.store.create_column(&it.actor, ColumnId::random(), MAIN, domain::ColumnEdit::named("Next")).await.unwrap();
    let (a, _, c) =
        (it.card(MAIN, "Next", "A").await, it.card(MAIN, "Next", "B").await, it.card(MAIN, "Next", "C").await);
    drag(&it, c, "Next", Some(a)).await;
    it.card(MAIN, "Next", "D").await;
    it.store.save_text(&it.actor, a, 1, ("A", "edited"), Saving::Typing).await.unwrap();
    assert_eq!(it.titles(MAIN, "Next").await, ["C", "A", "B", "D"]);
}

#[sqlx::test(migrations = false)]
async fn hundreds_of_drops_into_one_gap_keep_their_order(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let column = it.column(MAIN, "To Do").await;
    let mut second = it.id("Write release notes").await;
    // Enough to outgrow the longest key, and so to have the column renumbered.
    for number in 0..400 {
        second = it
            .create(NewNote {
                slot: Some(Slot { column, before: Some(second) }),
                ..NewNote::card(&number.to_string(), column)
            })
            .await;
    }
    let titles = it.titles(MAIN, "To Do").await;
    assert_eq!(titles[1..401], (0..400).rev().map(|number| number.to_string()).collect::<Vec<_>>());
    assert_eq!((titles[0].as_str(), titles[401].as_str()), ("Fix login bug", "Write release notes"));
    let longest: i32 = sqlx::query_scalar("select max(length(position)) from notes").fetch_one(&it.pool).await.unwrap();
    assert!(longest <= 64);
}

#[sqlx::test(migrations = false)]
async fn a_drag_under_a_filter_moves_that_card_alone(pool: PgPool) {
    let it = Fixture::new(pool).await;
    drag(&it, it.id("Review PR 42").await, "To Do", None).await;
    assert_eq!(it.titles(MAIN, "To Do").await, ["Fix login bug", "Write release notes", "Review PR 42"]);
    let filter = NoteFilter { contains: "review".into(), ..NoteFilter::default() };
    let board =
        it.store.board(&it.actor, MAIN, &filter, CardLimits { per_column: 9, latest_finished: None }).await.unwrap();
    let counts: Vec<_> = board.columns.iter().map(|column| (column.cards.len(), column.total, column.hidden)).collect();
    assert_eq!(counts, [(1, 1, 2), (0, 0, 0), (0, 0, 1)]);
}

#[sqlx::test(migrations = false)]
async fn a_note_never_ends_up_inside_its_own_board(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let ((a, a_board), (b, b_board)) = (it.project("A").await, it.project("B").await);
    let (in_a, in_b) = (it.column(a_board, "Done").await, it.column(b_board, "Done").await);
    let put = async |id, column| it.store.move_cards(&it.actor, &[id], Some(Slot { column, before: None })).await;
    assert_eq!(problem(put(a, in_a).await), Problem::BoardCycle);
    let (first, second) = tokio::join!(put(a, in_b), put(b, in_a));
    assert_eq!(problem(first.and(second)), Problem::BoardCycle);
    assert_eq!(it.titles(a_board, "Done").await.len() + it.titles(b_board, "Done").await.len(), 1);
}

#[sqlx::test(migrations = false)]
async fn boards_nest_only_so_deep(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let mut board = MAIN;
    for _ in 0..limits::BOARD_DEPTH {
        let card = it.card(board, "To Do", "Level").await;
        it.store.create_board(&it.actor, card, &[]).await.unwrap();
        board = BoardRef::Note(card);
    }
    let too_deep = Problem::OverLimit { what: Limited::Depth, limit: limits::BOARD_DEPTH };
    assert_eq!(problem(it.store.create_board(&it.actor, it.card(board, "To Do", "Leaf").await, &[]).await), too_deep);
}

#[sqlx::test(migrations = false)]
async fn a_flag_set_by_hand_outlasts_renames(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let column = it.column(MAIN, "To Do").await;
    let steps = [
        (Some("Concluído"), None, true),
        (Some("Live"), None, false),
        (None, Some(true), true),
        (Some("Later"), None, true),
    ];
    for (name, finished, expected) in steps {
        it.store
            .update_column(
                &it.actor,
                column,
                ColumnEdit { name: name.map(str::to_owned), finished, ..Default::default() },
            )
            .await
            .unwrap();
        assert_eq!(it.board(MAIN).await.columns[0].finished, expected, "{name:?}");
    }
    assert_eq!(
        problem(it.store.create_column(&it.actor, ColumnId::random(), MAIN, domain::ColumnEdit::named("done")).await),
        Problem::NameTaken("done".into())
    );
}
