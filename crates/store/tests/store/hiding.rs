use domain::{BoardRef, Hidden, NoteId, Slot};
use sidelong_store::{Surface, testing::Fixture};
use sqlx::PgPool;

use crate::MAIN;

async fn is_seen(it: &Fixture, id: NoteId) -> bool {
    it.store.note(&it.actor.through(Surface::Mcp("Editor".into())), id).await.is_ok()
}

/// A hidden note with a board, and a card on that.
async fn hidden_board(it: &Fixture) -> (NoteId, NoteId) {
    let (owner, board) = it.project("Health").await;
    let card = it.card(board, "To Do", "Results").await;
    it.store.hide_notes(&it.actor, &[owner], true).await.unwrap();
    (owner, card)
}

#[sqlx::test(migrations = false)]
async fn a_card_stays_hidden_however_it_loses_the_board_that_hid_it(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (store, me) = (&it.store, &it.actor);

    let (owner, card) = hidden_board(&it).await;
    store.create_board(me, card, &[]).await.unwrap();
    let inner = it.card(BoardRef::Note(card), "Done", "Scan").await;
    let deleted = store.delete_board(me, owner).await.unwrap();
    assert_eq!([is_seen(&it, card).await, is_seen(&it, inner).await], [false; 2]);
    assert_eq!(store.undo(me, &[deleted.change]).await.unwrap().value, []);
    assert_eq!(store.note(me, card).await.unwrap().summary.hidden, Some(Hidden::Along));

    let deleted = store.delete_board(me, owner).await.unwrap();
    store.trash_notes(me, &[owner]).await.unwrap();
    store.undo(me, &[deleted.change]).await.unwrap();
    assert!(!is_seen(&it, card).await, "after an undo that could not put it back");

    let (_, card) = hidden_board(&it).await;
    store.move_cards(me, &[card], Some(Slot { column: it.column(MAIN, "Done").await, before: None })).await.unwrap();
    assert!(!is_seen(&it, card).await, "moved out");

    for deletes_owner in [false, true] {
        let (owner, card) = hidden_board(&it).await;
        store.trash_notes(me, &[card]).await.unwrap();
        store.trash_notes(me, &[owner]).await.unwrap();
        if deletes_owner {
            store.delete_notes(me, &[owner]).await.unwrap();
        }
        store.restore_notes(me, &[card]).await.unwrap();
        assert!(!is_seen(&it, card).await, "restored without its board");
    }
}

#[sqlx::test(migrations = false)]
async fn a_note_stays_hidden_when_its_hidden_tag_is_deleted_or_merged(pool: PgPool) {
    let it = Fixture::new(pool).await;
    it.note("Open", "", &["misc"]).await;
    for merge_into in [None, Some("misc")] {
        let note = it.note("Salary", "", &["private"]).await;
        it.store.hide_tag(&it.actor, "private", true).await.unwrap();
        let deleted = it.store.delete_tag(&it.actor, "private", merge_into).await.unwrap();
        assert!(!is_seen(&it, note).await);
        let undone = it.store.undo(&it.actor, &[deleted.change]).await.unwrap();
        it.store.undo(&it.actor, &[undone.change]).await.unwrap();
        assert!(!is_seen(&it, note).await);
    }
}

#[sqlx::test(migrations = false)]
async fn showing_a_note_on_purpose_or_undoing_what_hid_it_shows_it(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (store, me, private) = (&it.store, &it.actor, ["private".to_owned()]);
    let ((owner, card), moved) = (hidden_board(&it).await, it.id("Fix login bug").await);
    let slot = Slot { column: it.column(BoardRef::Note(owner), "Done").await, before: None };
    let moved_in = store.move_cards(me, &[moved], Some(slot)).await.unwrap();
    store.undo(me, &[moved_in.change]).await.unwrap();
    store.hide_notes(me, &[owner], false).await.unwrap();
    assert_eq!([is_seen(&it, moved).await, is_seen(&it, card).await], [true; 2]);

    let other = it.note("Salary", "", &["private"]).await;
    store.hide_tag(me, "private", true).await.unwrap();
    let tagged = store.tag_notes(me, &[moved], &private, &[]).await.unwrap();
    store.tag_notes(me, &[owner], &private, &[]).await.unwrap();
    store.undo(me, &[tagged.change]).await.unwrap();
    store.tag_notes(me, &[owner], &[], &private).await.unwrap();
    store.hide_tag(me, "private", false).await.unwrap();
    assert_eq!([is_seen(&it, moved).await, is_seen(&it, card).await, is_seen(&it, other).await], [true; 3]);
}

#[sqlx::test(migrations = false)]
async fn a_hidden_notes_new_title_is_not_written_into_a_note_that_ai_sees(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (hidden, source) = (it.note("Doctor", "", &[]).await, it.note("Week", "[[Doctor]]", &[]).await);
    it.store.hide_notes(&it.actor, &[hidden], true).await.unwrap();
    it.write(hidden, "Biopsy results", "").await;
    assert_eq!(it.store.note(&it.actor, source).await.unwrap().body, "[[Doctor]]");
    assert_eq!(it.store.link_target(&it.actor, source, "Doctor").await, Ok(Some(hidden)));
}

#[sqlx::test(migrations = false)]
async fn undoing_a_change_from_before_a_board_was_hidden_shows_none_of_its_cards(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (store, me, (owner, board)) = (&it.store, &it.actor, it.project("Health").await);
    let (card, moved) = (it.card(board, "To Do", "Results").await, it.id("Fix login bug").await);
    let slot = Slot { column: it.column(board, "Done").await, before: None };
    let moved_in = store.move_cards(me, &[moved], Some(slot)).await.unwrap();
    let undone = store.undo(me, &[store.delete_board(me, owner).await.unwrap().change]).await.unwrap();
    store.hide_notes(me, &[owner], true).await.unwrap();
    store.undo(me, &[moved_in.change, undone.change]).await.unwrap();
    assert_eq!([is_seen(&it, moved).await, is_seen(&it, card).await], [false; 2]);
}
