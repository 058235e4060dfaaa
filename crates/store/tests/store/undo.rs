use domain::{
    BoardRef, ColumnEdit, ColumnId, ColumnPlace, PropertyEdit, PropertyKind, PropertyValue, SavedView, Slot, ViewId,
};
use serde_json::{Value, json};
use sidelong_store::{NoteFilter, Page, Sort, testing::Fixture};
use sqlx::PgPool;

use crate::MAIN;

/// All that a person can see outside the trash, but for times.
async fn everything(it: &Fixture) -> Value {
    let mut boards = Vec::new();
    for board in it.store.boards(&it.actor).await.unwrap() {
        let columns = it.board(board.link.id).await.columns.into_iter();
        boards.extend(columns.map(|c| {
            json!([c.id, c.name, c.finished, c.wip_limit, c.cards.iter().map(|card| card.id).collect::<Vec<_>>()])
        }));
    }
    let notes = it
        .store
        .list_notes(&it.actor, &NoteFilter::default(), Page { sort: Sort::Title, ..Page::latest(99) })
        .await
        .unwrap();
    let notes: Vec<_> = notes
        .notes
        .iter()
        .map(|n| json!([n.title, n.excerpt, n.hidden, n.tags, n.properties, n.pinned, n.has_board]))
        .collect();
    let (tags, properties) = (it.store.tags(&it.actor).await.unwrap(), it.store.properties(&it.actor).await.unwrap());
    json!([
        it.store.instructions(&it.actor).await.unwrap(),
        boards,
        notes,
        tags,
        properties,
        it.store.views(&it.actor).await.unwrap()
    ])
}

#[sqlx::test(migrations = false)]
async fn each_change_is_taken_back_exactly_and_so_is_its_undoing(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (store, me) = (&it.store, &it.actor);
    let [fix, write, plan] =
        [it.id("Fix login bug").await, it.id("Write release notes").await, it.id("Plan Q4 roadmap").await];
    let [todo, done] = [it.column(MAIN, "To Do").await, it.column(MAIN, "Done").await];
    let view = SavedView { id: ViewId::random(), name: "Work".into(), board: Some(MAIN), query: "tag=job".into() };
    // Boxed, or an unoptimised build has room for every one of them on the stack.
    let state = || Box::pin(everything(&it));
    macro_rules! check {
        ($write:expr) => {{
            let before = state().await;
            let written = $write.await.unwrap();
            let after = state().await;
            assert_ne!(before, after, "{}", stringify!($write));
            let undone = store.undo(me, &[written.change]).await.unwrap();
            assert_eq!((undone.value, state().await), (vec![], before), "{}", stringify!($write));
            let redone = store.undo(me, &[undone.change]).await.unwrap();
            assert_eq!((redone.value, state().await), (vec![], after), "{}, redone", stringify!($write));
            written.value
        }};
    }
    check!(store.move_cards(me, &[write, fix], Some(Slot { column: done, before: Some(plan) })));
    check!(store.move_cards(me, &[plan], Some(Slot { column: done, before: Some(write) })));
    check!(store.hide_notes(me, &[fix], true));
    check!(store.save_text(me, plan, 1, ("Plan Q1", "Soon"), sidelong_store::Saving::Typing));
    check!(store.set_workspace_instructions(me, "Be brief."));
    check!(store.pin_notes(me, &[fix], true));
    check!(store.tag_notes(me, &[fix, write], &["job".into(), "work".into()], &[]));
    check!(store.tag_notes(me, &[fix], &[], &["work".into()]));
    check!(store.save_view(me, view.clone()));
    check!(store.hide_tag(me, "work", true));
    check!(store.update_tag(me, "work", Some("Work"), Some("lime")));
    check!(store.delete_tag(me, "job", Some("work")));
    check!(store.delete_view(me, view.id));
    let size = check!(store.create_property(me, "Size", PropertyKind::Select, &["S".into(), "L".into()]));
    check!(store.set_property(me, fix, size, Some(PropertyValue::Text("L".into()))));
    check!(store.update_property(
        me,
        size,
        PropertyEdit { rename_options: vec![("L".into(), "XL".into())], ..Default::default() }
    ));
    check!(store.delete_property(me, size));
    check!(store.create_column(me, ColumnId::random(), MAIN, domain::ColumnEdit::named("Later")));
    let edit = ColumnEdit {
        name: Some("Live".into()),
        finished: Some(true),
        wip_limit: Some(2),
        place: Some(ColumnPlace::Last),
    };
    check!(store.update_column(me, todo, edit.clone()));
    check!(store.delete_column(me, done, Some(todo)));
    check!(store.create_board(me, plan, &[]));
    it.card(BoardRef::Note(plan), "Done", "Step").await;
    let copy = check!(store.duplicate_note(me, plan, "Copy", true));
    check!(store.trash_notes(me, &[copy, fix]));
    check!(store.restore_notes(me, &[copy]));
    check!(store.delete_board(me, plan));
}

#[sqlx::test(migrations = false)]
async fn what_has_changed_since_is_left_and_counted(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let [fix, write] = [it.id("Fix login bug").await, it.id("Write release notes").await];
    let to = async |name| Some(Slot { column: it.column(MAIN, name).await, before: None });
    let both = it.store.move_cards(&it.actor, &[fix, write], to("Done").await).await.unwrap();
    it.store.move_cards(&it.actor, &[write], to("In Progress").await).await.unwrap();
    assert_eq!(it.store.undo(&it.stranger().await, &[both.change]).await, Err(domain::Error::NotFound));
    assert_eq!(it.titles(MAIN, "To Do").await, [""; 0]);
    assert_eq!(it.store.undo(&it.actor, &[both.change]).await.unwrap().value.len(), 1);
    assert_eq!(it.titles(MAIN, "To Do").await, ["Fix login bug"]);
    assert_eq!(it.titles(MAIN, "In Progress").await, ["Review PR 42", "Write release notes"]);
}

#[sqlx::test(migrations = false)]
async fn several_operations_in_one_change_commit_and_are_undone_together(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (card, before, later) = (it.id("Fix login bug").await, everything(&it).await, ColumnId::random());
    let plan = async |name: &str| {
        let mut change = it.store.begin_change(&it.actor, "plan").await?;
        change.create_column(later, MAIN, ColumnEdit::named("Later")).await?;
        change.move_cards(&[card], Some(Slot { column: later, before: None })).await?;
        change.save_text(card, 1, ("Fix the login bug", "On Safari")).await?;
        change.tag_notes(&[card], &["someday".into()], &[]).await?;
        change.create_note(sidelong_store::NewNote::card("Tidy up", later)).await?;
        change.create_column(ColumnId::random(), MAIN, ColumnEdit::named(name)).await?;
        change.commit(()).await
    };
    assert_eq!(crate::problem(plan("Done").await), domain::Problem::NameTaken("Done".into()));
    assert_eq!(everything(&it).await, before);

    let written = plan("Never").await.unwrap();
    assert_eq!(it.titles(MAIN, "Later").await, ["Fix the login bug", "Tidy up"]);
    assert_eq!(it.store.undo(&it.actor, &[written.change]).await.unwrap().value, []);
    assert_eq!(everything(&it).await, before);
}

#[sqlx::test(migrations = false)]
async fn a_model_that_undoes_several_operations_puts_back_what_they_took_from_a_hidden_card(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (hidden, shown) = (it.id("Review PR 42").await, it.id("Fix login bug").await);
    it.store.tag_notes(&it.actor, &[hidden, shown], &["old".into()], &[]).await.unwrap();
    it.store.tag_notes(&it.actor, &[shown], &["new".into()], &[]).await.unwrap();
    let size = it.store.create_property(&it.actor, "Size", PropertyKind::Select, &["S".into()]).await.unwrap().value;
    it.store.set_property(&it.actor, hidden, size, Some(PropertyValue::Text("S".into()))).await.unwrap();
    it.store.hide_notes(&it.actor, &[hidden], true).await.unwrap();
    let (before, column) = (everything(&it).await, it.column(MAIN, "In Progress").await);
    let model = it.actor.through(sidelong_store::Surface::Mcp("Editor".into()));
    let mut change = it.store.begin_change(&model, "tidy").await.unwrap();
    change.pin_notes(&[shown], true).await.unwrap();
    change.delete_column(column, None).await.unwrap();
    change.delete_tag("old", Some("new")).await.unwrap();
    change
        .update_property(size, PropertyEdit { remove_options: vec!["S".into()], ..Default::default() })
        .await
        .unwrap();
    let written = change.commit(()).await.unwrap();
    assert_eq!(it.store.undo(&model, &[written.change]).await.unwrap().value, []);
    assert_eq!(everything(&it).await, before);
}

#[sqlx::test(migrations = false)]
async fn undoing_a_new_board_does_not_trash_the_older_card_that_was_moved_onto_it(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (card, before, column) = (it.id("Fix login bug").await, everything(&it).await, ColumnId::random());
    let mut change = it.store.begin_change(&it.actor, "start_project").await.unwrap();
    let project =
        change.create_note(sidelong_store::NewNote { title: "Launch".into(), ..Default::default() }).await.unwrap();
    change.create_board(project, &[]).await.unwrap();
    change.create_column(column, BoardRef::Note(project), ColumnEdit::named("First")).await.unwrap();
    change.move_cards(&[card], Some(Slot { column, before: None })).await.unwrap();
    let (written, after) = (change.commit(()).await.unwrap(), everything(&it).await);

    let undone = it.store.undo(&it.actor, &[written.change]).await.unwrap();
    assert_eq!((undone.value, everything(&it).await), (vec![], before));
    let redone = it.store.undo(&it.actor, &[undone.change]).await.unwrap();
    assert_eq!((redone.value, everything(&it).await), (vec![], after));
}

#[sqlx::test(migrations = false)]
async fn a_board_comes_back_whole_or_not_at_all(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (owner, board) = it.project("Launch").await;
    it.card(board, "To Do", "Invite").await;
    let deleted = it.store.delete_board(&it.actor, owner).await.unwrap();
    it.store.trash_notes(&it.actor, &[owner]).await.unwrap();
    assert_ne!(it.store.undo(&it.actor, &[deleted.change]).await.unwrap().value, []);
    it.store.restore_notes(&it.actor, &[owner]).await.unwrap();
    assert!(!it.store.note(&it.actor, owner).await.unwrap().summary.has_board);
    assert_eq!(it.store.undo(&it.actor, &[deleted.change]).await.unwrap().value, []);
    assert_eq!(it.titles(board, "To Do").await, ["Invite"]);
}

#[sqlx::test(migrations = false)]
async fn the_reversal_of_a_long_list_is_undone_under_a_later_line(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let lines = (0..20_000).map(|number| format!("- item {number}"));
    let (list, reversed) = (lines.clone().collect::<Vec<_>>().join("\n"), lines.rev().collect::<Vec<_>>().join("\n"));
    let id = it.note("List", &list, &[]).await;
    let save = async |version, body: &str| {
        it.store.save_text(&it.actor, id, version, ("List", body), sidelong_store::Saving::NewVersion).await.unwrap()
    };
    let reversal = save(1, &reversed).await;
    save(2, &format!("{reversed}\n- last")).await;
    assert_eq!(it.store.undo(&it.actor, &[reversal.change]).await.unwrap().value, []);
    assert!(it.store.note(&it.actor, id).await.unwrap().body == format!("{list}\n- last"));
}
