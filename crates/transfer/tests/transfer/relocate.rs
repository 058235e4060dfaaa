use domain::{Error, Hidden, RequestKey, Role};
use sidelong_transfer::relocate::move_to_workspace;
use sqlx::PgPool;
use store::{NewNote, NoteFilter, Page, testing::Fixture};

use crate::export::fresh_workspace;

#[sqlx::test(migrations = false)]
async fn a_note_goes_to_another_workspace_with_all_that_is_inside_it_and_only_once(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (store, there) = (&it.store, fresh_workspace(&it.store, &it.actor).await);
    let (diary, (project, board)) = (it.note("Diary", "", &[]).await, it.project("Project").await);
    store.nest_notes(&it.actor, &[project], Some(diary)).await.unwrap();
    store.hide_notes(&it.actor, &[diary], true).await.unwrap();
    let card = it.card(board, "Done", "Card").await;
    it.create(NewNote {
        title: "Detail".into(),
        body: "Words".into(),
        tags: vec!["new".into()],
        parent: Some(card),
        ..NewNote::default()
    })
    .await;

    let viewer = it.colleague("night", Role::Viewer).await;
    let own = store.workspaces(&viewer).await.unwrap()[0].id;
    assert_eq!(
        move_to_workspace(store, &viewer, (project, own), RequestKey::random(), None).await,
        Err(Error::Forbidden)
    );
    assert_eq!(
        move_to_workspace(store, &it.actor, (project, own), RequestKey::random(), None).await,
        Err(Error::NotFound)
    );

    let key = RequestKey::random();
    for _ in 0..2 {
        assert_eq!(move_to_workspace(store, &it.actor, (project, there.workspace), key, None).await, Ok(3));
    }
    let mut notes = store.list_notes(&there, &NoteFilter::default(), Page::latest(9)).await.unwrap().notes;
    notes.sort_by(|a, b| a.title.cmp(&b.title));
    let [card, detail, moved] = &notes[..] else { panic!("{notes:?}") };
    assert_eq!((moved.hidden, moved.parent.clone()), (Some(Hidden::Itself), None));
    assert_eq!(card.card.as_ref().map(|it| (&*it.board.title, &*it.column_name)), Some(("Project", "Done")));
    assert_eq!(
        (detail.parent.as_ref().map(|it| it.id), &*detail.excerpt, &*detail.tags[0].name),
        (Some(card.id), "Words", "new")
    );
    assert!(store.note(&it.actor, project).await.unwrap().summary.trashed);
}
