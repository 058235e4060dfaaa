//! What a table asks of the store: its groups and totals, and many cells as one change.

use domain::{Creation, Edit, Error, Field, NoteId, PropertyEdit, PropertyKind, PropertyValue, SavedView, ViewId};
use sidelong_store::{NoteFilter, Page, Sort, testing::Fixture};
use sqlx::PgPool;

use crate::MAIN;

#[sqlx::test(migrations = false)]
async fn a_batch_is_one_change_or_none_and_groups_add_up(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let size = it.store.create_property(&it.actor, "Size", PropertyKind::Select, &["S".into()]).await.unwrap().value;
    let cost = it.store.create_property(&it.actor, "Cost", PropertyKind::Number, &[]).await.unwrap().value;
    let (old, new) = (it.id("Fix login bug").await, [NoteId::random(), NoteId::random()]);
    let mut edits = vec![
        Edit::UpdateProperty(size, PropertyEdit { add_options: vec!["L".into()], ..PropertyEdit::default() }),
        Edit::Rename(old, "Renamed".into()),
    ];
    edits.extend(new.map(|id| Edit::Create(Creation::titled(id, "New".into()))));
    for (note, option, number) in [(old, "S", 5.0), (new[0], "L", 0.1), (new[1], "L", 0.2)] {
        edits.push(Edit::SetValue(note, size, Some(PropertyValue::Text(option.into()))));
        edits.push(Edit::SetValue(note, cost, Some(PropertyValue::Number(number))));
    }
    let page = Page { sort: Sort::Title, ..Page::latest(0) };
    let groups = async |by: &str| {
        let (ids, _) = it.store.table_ids(&it.actor, &NoteFilter::default(), page).await.unwrap();
        let groups = it.store.grouped(&it.actor, ids, Some(Field::parse(by))).await.unwrap().into_iter();
        Vec::from_iter(
            groups.map(|it| (it.key.join("+"), it.total, it.sums.iter().find(|it| it.0 == cost).map(|it| it.1))),
        )
    };
    let before = groups("Size").await;
    for (bad, error) in
        [(Edit::SetValue(NoteId::random(), cost, None), Error::NotFound), (Edit::EmptyTrash, Error::Forbidden)]
    {
        assert_eq!(it.store.apply_edit(&it.actor, Edit::Batch([&edits[..], &[bad]].concat())).await, Err(error));
    }
    assert_eq!(groups("Size").await, before);

    let done = it.store.apply_edit(&it.actor, Edit::Batch(edits)).await.unwrap();
    assert_eq!(
        groups("Size").await,
        [("S".into(), 1, Some(5.0)), ("L".into(), 2, Some(0.3)), (String::new(), 3, None)]
    );
    assert_eq!(Vec::from_iter(groups("column").await.iter().map(|it| it.1)), [2, 1, 1, 2]);
    assert_eq!(groups("Cost").await, [(String::new(), 6, Some(5.3))]);
    assert_eq!(it.store.undo(&it.actor, &[done.change.unwrap()]).await.unwrap().value, []);
    assert_eq!((groups("Size").await, it.id("Fix login bug").await), (before, old));
}

#[sqlx::test(migrations = false)]
async fn a_board_has_one_set_of_fields_which_follows_a_rename(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (_, other) = it.project("Other").await;
    let size = it.store.create_property(&it.actor, "Size", PropertyKind::Text, &[]).await.unwrap().value;
    for (board, query) in [(MAIN, "show=title"), (MAIN, "group=Size&show=Size&width.Size=90"), (other, "show=tags")] {
        let view = SavedView { id: ViewId::random(), name: String::new(), board: Some(board), query: query.into() };
        it.store.save_view(&it.actor, view).await.unwrap();
    }
    it.store
        .update_property(&it.actor, size, PropertyEdit { name: Some("tags".into()), ..PropertyEdit::default() })
        .await
        .unwrap();
    let catalog = it.store.catalog(&it.actor).await.unwrap();
    assert_eq!((catalog.views.len(), catalog.named_views().count()), (2, 0));
    assert_eq!(catalog.own_view(MAIN).unwrap().query, "group=property.tags&show=property.tags&width.property.tags=90");
}
