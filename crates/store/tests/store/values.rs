use domain::{ColumnEdit, PropertyKind, PropertyValue, Role, SavedView, ViewId};
use sidelong_store::{NoteFilter, Page, Sort, testing::Fixture};
use sqlx::PgPool;

use crate::MAIN;

#[sqlx::test(migrations = false)]
async fn two_people_who_add_to_a_value_at_once_both_count(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (store, card, night) = (&it.store, it.id("Review PR 42").await, it.colleague("night", Role::Editor).await);
    let people = store.create_property(&it.actor, "Assignee", PropertyKind::Person, &[]).await.unwrap().value;
    let options = ["S".to_owned(), "L".to_owned()];
    let sizes = store.create_property(&it.actor, "Sizes", PropertyKind::MultiSelect, &options).await.unwrap().value;
    tokio::try_join!(
        store.set_choice(&it.actor, card, people, it.actor.user.as_str(), true),
        store.set_choice(&night, card, people, night.user.as_str(), true),
        store.set_choice(&it.actor, card, sizes, "L", true),
        store.set_choice(&night, card, sizes, "S", true),
    )
    .unwrap();
    let values = async || {
        let values = store.note(&it.actor, card).await.unwrap().summary.properties;
        values.iter().map(|named| named.value.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(values().await, ["owner, night", "S, L"]);
    store.set_choice(&night, card, people, night.user.as_str(), false).await.unwrap();
    store.set_choice(&night, card, sizes, "S", false).await.unwrap();
    assert_eq!(values().await, ["owner", "L"]);
}

#[sqlx::test(migrations = false)]
async fn numbers_in_titles_and_values_sort_by_their_size_and_values_can_be_filtered_by(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let shelf = it.store.create_property(&it.actor, "Shelf", PropertyKind::Text, &[]).await.unwrap().value;
    let titles = ["Item", "Item 1", "item 02", "Item 2b", "Item 10", "Item 10.2", "Item 10.10", "Items"];
    for title in titles.iter().rev() {
        let (note, value) = (it.note(title, "", &[]).await, PropertyValue::Text(format!("Cellar {title}")));
        it.store.set_property(&it.actor, note, shelf, Some(value)).await.unwrap();
    }
    for sort in [Sort::Title, Sort::Property(shelf)] {
        let filter = NoteFilter { contains: "cellar".into(), ..NoteFilter::default() };
        let page = it.store.list_notes(&it.actor, &filter, Page { sort, descending: false, ..Page::latest(20) }).await;
        assert_eq!(page.unwrap().notes.iter().map(|note| &note.title).collect::<Vec<_>>(), titles);
    }
}

#[sqlx::test(migrations = false)]
async fn a_saved_view_follows_a_renamed_column(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let view = SavedView { id: ViewId::random(), name: "Next".into(), board: Some(MAIN), query: "column=To+Do".into() };
    it.store.save_view(&it.actor, view).await.unwrap();
    it.store.update_column(&it.actor, it.column(MAIN, "To Do").await, ColumnEdit::named("Soon")).await.unwrap();
    assert_eq!(it.store.views(&it.actor).await.unwrap()[0].query, "column=Soon");
}
