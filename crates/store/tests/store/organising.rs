use domain::{BoardRef, Problem, PropertyEdit, PropertyKind, PropertyValue, SavedView, ViewId};
use sidelong_store::{NoteFilter, Page, Sort, testing::Fixture};
use sqlx::PgPool;

use crate::{MAIN, problem};

async fn save_view(it: &Fixture, query: &str) {
    let view = SavedView { id: ViewId::random(), name: "View".into(), board: None, query: query.into() };
    it.store.save_view(&it.actor, view).await.unwrap();
}

#[sqlx::test(migrations = false)]
async fn tags_are_renamed_and_merged_in_notes_and_views(pool: PgPool) {
    let it = Fixture::new(pool).await;
    it.note("Both", "", &["job", "work"]).await;
    it.note("One", "", &["job", "Reise"]).await;
    save_view(&it, "tag=JOB&not_tag=reise").await;
    assert_eq!(
        problem(it.store.update_tag(&it.actor, "job", Some("WORK"), None).await),
        Problem::NameTaken("WORK".into())
    );
    it.store.update_tag(&it.actor, "REISE", Some("Travel"), Some("pink")).await.unwrap();
    it.store.delete_tag(&it.actor, "job", Some("work")).await.unwrap();
    let tags = it.store.tags(&it.actor).await.unwrap();
    assert_eq!(
        tags.iter().map(|(tag, count)| (tag.name.as_str(), *count)).collect::<Vec<_>>(),
        [("Travel", 1), ("work", 2)]
    );
    assert_eq!(tags[0].0.color, "pink");
    assert_eq!(it.store.views(&it.actor).await.unwrap()[0].query, "tag=work&not_tag=Travel");
}

#[sqlx::test(migrations = false)]
async fn notes_keep_a_renamed_option_and_lose_a_removed_one(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let options = ["a", "b", "c"].map(String::from);
    let size = it.store.create_property(&it.actor, "Size", PropertyKind::MultiSelect, &options).await.unwrap().value;
    let note = it.note("Note", "", &[]).await;
    it.store.set_property(&it.actor, note, size, Some(PropertyValue::Choices(options.to_vec()))).await.unwrap();
    save_view(&it, "is.size=a&sort=property.Size").await;
    let edit = PropertyEdit {
        name: Some("Sizes".into()),
        add_options: vec!["d".into()],
        rename_options: vec![("A".into(), "c".into()), ("c".into(), "z".into())],
        remove_options: vec!["B".into()],
        ..Default::default()
    };
    it.store.update_property(&it.actor, size, edit).await.unwrap();
    assert_eq!(it.store.note(&it.actor, note).await.unwrap().summary.properties[0].value.to_string(), "c, z");
    assert_eq!(it.store.views(&it.actor).await.unwrap()[0].query, "is.Sizes=c&sort=property.Sizes");
}

#[sqlx::test(migrations = false)]
async fn a_list_sorts_by_any_property_with_pinned_notes_first_and_empty_ones_last(pool: PgPool) {
    use PropertyValue::*;
    let it = Fixture::new(pool).await;
    let notes =
        [it.note("Élan", "x!", &[]).await, it.note("zebra", "x!", &[]).await, it.note("Apple", "x!", &[]).await];
    let titles = async |sort, descending| {
        let (filter, page) = (
            NoteFilter { contains: "x!".into(), ..Default::default() },
            Page { sort, descending, pinned_first: true, offset: 0, limit: 9 },
        );
        it.store
            .list_notes(&it.actor, &filter, page)
            .await
            .unwrap()
            .notes
            .into_iter()
            .map(|note| note.title)
            .collect::<Vec<_>>()
    };
    let day = |text: &str| Date(text.parse().unwrap());
    let cases = [
        (PropertyKind::Number, [Number(9.0), Number(10.0)], vec![]),
        (PropertyKind::Date, [day("2026-12-31"), day("2027-01-01")], vec![]),
        (PropertyKind::Text, [Text("apple".into()), Text("Banana".into())], vec![]),
        (PropertyKind::Select, [Text("Low".into()), Text("High".into())], vec!["Low".into(), "High".into()]),
    ];
    for (kind, values, options) in cases {
        let property = it.store.create_property(&it.actor, kind.describe(), kind, &options).await.unwrap().value;
        for (note, value) in notes.into_iter().zip(values) {
            it.store.set_property(&it.actor, note, property, Some(value)).await.unwrap();
        }
        assert_eq!(titles(Sort::Property(property), false).await, ["Élan", "zebra", "Apple"], "{kind:?}");
        assert_eq!(titles(Sort::Property(property), true).await, ["zebra", "Élan", "Apple"], "{kind:?}");
    }
    assert_eq!(titles(Sort::Title, false).await, ["Apple", "Élan", "zebra"]);
    it.store.pin_notes(&it.actor, &notes[1..2], true).await.unwrap();
    assert_eq!(titles(Sort::Title, false).await, ["zebra", "Apple", "Élan"]);
    let by_column =
        it.store.list_notes(&it.actor, &NoteFilter::default(), Page { sort: Sort::Column, ..Page::latest(1) }).await;
    assert_eq!(by_column.unwrap().notes[0].title, "Plan Q4 roadmap");
}

#[sqlx::test(migrations = false)]
async fn a_copy_sits_under_its_original_with_a_board_of_its_own(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let original = it.id("Fix login bug").await;
    it.store.tag_notes(&it.actor, &[original], &["work".into()], &[]).await.unwrap();
    it.store.create_board(&it.actor, original, &[]).await.unwrap();
    let step = it.card(BoardRef::Note(original), "Done", "Step").await;
    let copy = it.store.duplicate_note(&it.actor, original, "Copy", true).await.unwrap().value;
    it.store.trash_notes(&it.actor, &[step]).await.unwrap();
    assert_eq!(it.titles(MAIN, "To Do").await, ["Fix login bug", "Copy", "Write release notes"]);
    assert_eq!(it.titles(BoardRef::Note(copy), "Done").await, ["Step"]);
    assert_eq!(it.store.note(&it.actor, copy).await.unwrap().summary.tags[0].name, "work");
}
