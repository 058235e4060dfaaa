//! Notes under notes.

use domain::{
    Creation, Edit, Hidden, Limited, NoteId, Problem, PropertyKind, PropertyValue, Role, SavedView, Slot, ViewId,
    limits,
};
use sidelong_store::{NewNote, NoteFilter, Page, Surface, testing::Fixture};
use sqlx::PgPool;

use crate::{MAIN, problem};

async fn child(it: &Fixture, title: &str, parent: NoteId) -> NoteId {
    it.create(NewNote { title: title.into(), parent: Some(parent), ..NewNote::default() }).await
}

/// "A/B/C" for each note outside the trash that is under another.
async fn paths(it: &Fixture) -> Vec<String> {
    let paths = "with recursive tree (id, path, depth) as (
                     select id, title, 0 from notes where parent_id is null and trashed_at is null
                     union all
                     select n.id, path || '/' || title, depth + 1 from tree join notes n on parent_id = tree.id and trashed_at is null
                 ) select path from tree where depth > 0 order by path collate \"C\"";
    sqlx::query_scalar(paths).fetch_all(&it.pool).await.unwrap()
}

#[sqlx::test(migrations = false)]
async fn a_cycle_is_refused_through_parents_and_boards_alike(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let top = it.note("Top", "", &[]).await;
    let middle = child(&it, "Middle", top).await;
    it.store.create_board(&it.actor, middle, &[]).await.unwrap();
    let card = it.card(domain::BoardRef::Note(middle), "To Do", "Card").await;
    let below = child(&it, "Below", card).await;
    for parent in [top, middle, card, below] {
        assert_eq!(problem(it.store.nest_notes(&it.actor, &[top], Some(parent)).await), Problem::TreeCycle);
    }
    let slot = Slot { column: it.column(domain::BoardRef::Note(middle), "Done").await, before: None };
    assert_eq!(problem(it.store.move_cards(&it.actor, &[top], Some(slot)).await), Problem::TreeCycle);

    // Nor can an undo close one.
    let freed = it.store.nest_notes(&it.actor, &[middle], None).await.unwrap();
    it.store.nest_notes(&it.actor, &[top], Some(below)).await.unwrap();
    assert_eq!(it.store.undo(&it.actor, &[freed.change]).await.unwrap().value.len(), 1);
    assert_eq!(paths(&it).await, ["Card/Below", "Card/Below/Top"]);
}

#[sqlx::test(migrations = false)]
async fn notes_nest_as_deep_as_the_limit_and_no_deeper(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let mut line = vec![it.note("0", "", &[]).await];
    for depth in 1..limits::TREE_DEPTH {
        line.push(child(&it, "", line[depth - 1]).await);
    }
    let too_deep = Problem::OverLimit { what: Limited::TreeDepth, limit: limits::TREE_DEPTH };
    let deeper = NewNote { parent: line.last().copied(), ..NewNote::default() };
    assert_eq!(problem(it.store.create_note(&it.actor, deeper).await), too_deep);
    let other = it.note("Other", "", &[]).await;
    assert_eq!(problem(it.store.nest_notes(&it.actor, &line[..1], Some(other)).await), too_deep);
    assert_eq!(it.store.trash_notes(&it.actor, &line[..1]).await.unwrap().value, limits::TREE_DEPTH);
}

#[sqlx::test(migrations = false)]
async fn a_card_has_no_other_parent_and_undo_gives_back_either_place(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (folder, card) = (it.note("Folder", "", &[]).await, it.id("Fix login bug").await);
    let before = it.titles(MAIN, "To Do").await;
    let nested = it.store.nest_notes(&it.actor, &[card], Some(folder)).await.unwrap();
    assert_eq!((paths(&it).await, it.titles(MAIN, "To Do").await.len()), (vec!["Folder/Fix login bug".into()], 1));
    let slot = Slot { column: it.column(MAIN, "Done").await, before: None };
    let moved = it.store.move_cards(&it.actor, &[card], Some(slot)).await.unwrap();
    assert!(paths(&it).await.is_empty());
    assert!(!it.store.undo(&it.actor, &[nested.change]).await.unwrap().value.is_empty());
    assert_eq!(it.store.undo(&it.actor, &[moved.change, nested.change]).await.unwrap().value, []);
    assert_eq!((paths(&it).await.len(), it.titles(MAIN, "To Do").await), (0, before));
}

#[sqlx::test(migrations = false)]
async fn the_trash_goes_down_the_tree_and_gives_back_what_went_together(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let top = it.note("Top", "", &[]).await;
    let (middle, early) = (child(&it, "Middle", top).await, child(&it, "Early", top).await);
    child(&it, "Leaf", middle).await;
    it.store.trash_notes(&it.actor, &[early]).await.unwrap();
    assert_eq!(it.store.trash_notes(&it.actor, &[top]).await.unwrap().value, 3);
    it.store.restore_notes(&it.actor, &[top]).await.unwrap();
    assert_eq!(paths(&it).await, ["Top/Middle", "Top/Middle/Leaf"]);

    it.store.trash_notes(&it.actor, &[top]).await.unwrap();
    it.store.restore_notes(&it.actor, &[middle]).await.unwrap();
    it.store.delete_notes(&it.actor, &[top]).await.unwrap();
    it.store.restore_notes(&it.actor, &[early]).await.unwrap();
    assert_eq!((paths(&it).await, it.id("Early").await), (vec!["Middle/Leaf".into()], early));
}

#[sqlx::test(migrations = false)]
async fn hiding_goes_down_the_tree_and_moving_out_does_not_undo_it(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (model, diary) = (it.actor.through(Surface::Mcp("Editor".into())), it.note("Diary", "", &[]).await);
    it.store.hide_notes(&it.actor, &[diary], true).await.unwrap();
    let (year, loose) = (child(&it, "Year", diary).await, it.note("Loose", "", &[]).await);
    let day = child(&it, "Day", year).await;
    let nested = it.store.nest_notes(&it.actor, &[loose], Some(year)).await.unwrap();
    assert_eq!(it.store.summaries(&model, &[year, day, loose]).await.unwrap(), []);

    it.store.undo(&it.actor, &[nested.change]).await.unwrap();
    it.store.nest_notes(&it.actor, &[year], None).await.unwrap();
    let hidden = it.store.summaries(&it.actor, &[year, day, loose]).await.unwrap().into_iter().map(|note| note.hidden);
    assert_eq!(Vec::from_iter(hidden), [Some(Hidden::Itself), Some(Hidden::Along), None]);
}

#[sqlx::test(migrations = false)]
async fn a_copy_has_the_notes_under_it_and_a_note_outlives_a_parent_that_went_meanwhile(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let top = it.note("Top", "", &[]).await;
    let middle = child(&it, "Middle", top).await;
    child(&it, "Leaf", middle).await;
    it.store.duplicate_note(&it.actor, middle, "Copy", true).await.unwrap();
    assert_eq!(paths(&it).await, ["Top/Copy", "Top/Copy/Leaf", "Top/Middle", "Top/Middle/Leaf"]);
    let under = NoteFilter { under: vec![top], ..NoteFilter::default() };
    assert_eq!(it.store.list_notes(&it.actor, &under, Page::latest(9)).await.unwrap().total, 4);

    it.store.trash_notes(&it.actor, &[top]).await.unwrap();
    let late = Creation { parent: Some(top), ..Creation::titled(NoteId::random(), "Late".into()) };
    assert_eq!(it.store.apply_edit(&it.actor, Edit::Create(late.clone())).await.unwrap().count, 1);
    assert_eq!(it.id("Late").await, late.id);
}

#[sqlx::test(migrations = false)]
async fn folders_become_the_tree_in_one_change_with_their_views(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let folder = it.store.create_property(&it.actor, "Folder", PropertyKind::Text, &[]).await.unwrap().value;
    for (title, path) in
        [("Kyoto", "Trips/2026"), ("Lima", "trips / 2026"), ("Packing", "Trips"), ("Soup", "Food"), ("Food", "")]
    {
        let values = Vec::from_iter((!path.is_empty()).then(|| (folder, PropertyValue::Text(path.into()))));
        it.create(NewNote { title: title.into(), values, ..NewNote::default() }).await;
    }
    let view = SavedView { id: ViewId::random(), name: "Food".into(), board: None, query: "is.Folder=Food".into() };
    it.store.save_view(&it.actor, view.clone()).await.unwrap();
    let mut change = it.store.folders_to_tree(&it.actor, folder).await.unwrap().change;
    for _ in 0..2 {
        let expected = ["Food/Soup", "Trips/2026", "Trips/2026/Kyoto", "Trips/2026/Lima", "Trips/Packing"];
        assert_eq!(
            (paths(&it).await, it.store.properties(&it.actor).await.unwrap()),
            (expected.map(String::from).into(), vec![])
        );
        assert_eq!(it.store.views(&it.actor).await.unwrap()[0].query, format!("under={}", it.id("Food").await));

        let undone = it.store.undo(&it.actor, &[change]).await.unwrap();
        assert_eq!((undone.value, paths(&it).await.len()), (vec![], 0));
        assert_eq!(it.store.views(&it.actor).await.unwrap(), std::slice::from_ref(&view));
        assert_eq!(it.store.note(&it.actor, it.id("Kyoto").await).await.unwrap().summary.properties.len(), 1);
        assert_eq!(it.store.notes_titled(&it.actor, "Trips").await.unwrap(), []);
        change = it.store.undo(&it.actor, &[undone.change]).await.unwrap().change;
    }
}

#[sqlx::test(migrations = false)]
async fn the_tree_comes_level_by_level_and_favourites_are_one_persons(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let top = it.note("Top", "", &[]).await;
    let notes = (0..=limits::TREE_LEVEL).map(|it| NewNote {
        title: format!("Day {it}"),
        parent: Some(top),
        ..NewNote::default()
    });
    for note in notes.rev() {
        it.create(note).await;
    }
    let sizes = async |levels: &[(Option<NoteId>, bool)]| {
        Vec::from_iter(it.store.tree_levels(&it.actor, levels).await.unwrap().iter().map(|it| (it.ids.len(), it.total)))
    };
    let (root, all) = ((None, false), limits::TREE_LEVEL + 1);
    assert_eq!(sizes(&[root]).await, [(1, 1), (0, all)]);
    assert_eq!(sizes(&[root, (Some(top), false)]).await, [(1, 1), (all - 1, all)]);
    let whole = it.store.tree_levels(&it.actor, &[(Some(top), true)]).await.unwrap().remove(0).ids;
    assert_eq!((whole.len(), whole[10]), (all, it.id("Day 10").await));

    let (viewer, stranger) = (it.colleague("night", Role::Viewer).await, it.stranger().await);
    for actor in [&viewer, &stranger] {
        it.store.set_favourite(actor, top, true).await.unwrap();
    }
    for (actor, expected) in [(&viewer, vec![top]), (&it.actor, vec![]), (&stranger, vec![])] {
        assert_eq!(it.store.favourites(actor).await.unwrap(), expected);
    }
    assert_eq!(it.store.tree_levels(&stranger, &[(Some(top), true)]).await.unwrap(), []);
}

#[sqlx::test(migrations = false)]
async fn an_undone_restore_comes_back_with_its_parent(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let top = it.note("A", "", &[]).await;
    let middle = child(&it, "B", top).await;
    child(&it, "C", middle).await;
    it.store.trash_notes(&it.actor, &[top]).await.unwrap();
    let restored = it.store.restore_notes(&it.actor, &[middle]).await.unwrap().change;
    it.store.undo(&it.actor, &[restored]).await.unwrap();
    it.store.restore_notes(&it.actor, &[top]).await.unwrap();
    assert_eq!(paths(&it).await, ["A/B", "A/B/C"]);
}

#[sqlx::test(migrations = false)]
async fn a_path_finds_the_folders_that_the_tree_has(pool: PgPool) {
    let it = Fixture::new(pool).await;
    child(&it, "2026", it.note("Trips", "", &[]).await).await;
    let folder = it.store.create_property(&it.actor, "Folder", PropertyKind::Text, &[]).await.unwrap().value;
    let values = vec![(folder, PropertyValue::Text("Trips/2026".into()))];
    it.create(NewNote { title: "Lima".into(), values, ..NewNote::default() }).await;
    it.store.folders_to_tree(&it.actor, folder).await.unwrap();
    assert_eq!(paths(&it).await, ["Trips/2026", "Trips/2026/Lima"]);
}
