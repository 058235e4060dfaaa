//! Changing a property's type, merging two, and relations.

use domain::{Conversion, Numerals, PropertyEdit, PropertyId, PropertyKind as Kind, PropertyValue as Value, Role};
use sidelong_store::{Actor, Comparison, NewNote, NoteFilter, Page, PropertyTest, Sort, Surface, testing::Fixture};
use sqlx::PgPool;

/// A property, and a note titled by its number for each value.
async fn filled(it: &Fixture, name: &str, kind: Kind, values: Vec<Value>) -> PropertyId {
    let options: Vec<_> = values.iter().flat_map(Value::items).filter(|_| kind.has_options()).collect();
    let id = it.store.create_property(&it.actor, name, kind, &options).await.unwrap().value;
    for (number, value) in values.into_iter().enumerate() {
        match it.store.notes_titled(&it.actor, &number.to_string()).await.unwrap().pop() {
            Some(note) => _ = it.store.set_property(&it.actor, note.id, id, Some(value)).await.unwrap(),
            None => {
                _ = it
                    .create(NewNote { title: number.to_string(), values: vec![(id, value)], ..NewNote::default() })
                    .await
            }
        }
    }
    id
}

async fn values(it: &Fixture, actor: &Actor) -> Vec<String> {
    let page = Page { sort: Sort::Title, descending: false, ..Page::latest(50) };
    let notes = it.store.list_notes(actor, &NoteFilter::default(), page).await.unwrap().notes;
    let notes = notes.iter().filter(|note| !note.properties.is_empty());
    notes
        .map(|note| Vec::from_iter(note.properties.iter().map(|it| format!("{}={}", it.name, it.value))).join("; "))
        .collect()
}

fn texts(texts: &[&str]) -> Vec<Value> {
    texts.iter().map(|text| Value::Text((*text).to_owned())).collect()
}

fn to(property: PropertyId, kind: Kind) -> Conversion {
    Conversion { property, kind, merge_into: None, numerals: Numerals::Comma }
}

#[sqlx::test(migrations = false)]
async fn what_does_not_convert_is_previewed_and_kept_and_one_undo_takes_it_all_back(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let cost = filled(&it, "Cost", Kind::Text, texts(&["1,5", "about 3", "20"])).await;
    let before = values(&it, &it.actor).await;
    let preview = it.store.preview_conversion(&it.actor, to(cost, Kind::Number)).await.unwrap();
    assert_eq!((preview.converted, preview.left, &*preview.examples[0].1), (2, 1, "about 3"));
    assert_eq!(values(&it, &it.actor).await, before);

    let done = it.store.convert_property(&it.actor, to(cost, Kind::Number)).await.unwrap();
    assert_eq!(
        (done.value, values(&it, &it.actor).await.join("|")),
        (preview, "Cost=1.5|Cost (2)=about 3|Cost=20".into())
    );
    let undone = it.store.undo(&it.actor, &[done.change]).await.unwrap();
    assert_eq!((undone.value, values(&it, &it.actor).await), (vec![], before));
    assert_eq!(Vec::from_iter(it.store.properties(&it.actor).await.unwrap().iter().map(|it| it.kind)), [Kind::Text]);
    assert_eq!(it.store.undo(&it.actor, &[undone.change]).await.unwrap().value, []);
}

#[sqlx::test(migrations = false)]
async fn no_undo_leaves_a_value_of_another_type(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let cost = filled(&it, "Cost", Kind::Text, texts(&["1", "two"])).await;
    let cleared = it.store.set_property(&it.actor, it.id("1").await, cost, None).await.unwrap();
    let done = it.store.convert_property(&it.actor, to(cost, Kind::Number)).await.unwrap();
    assert_eq!(it.store.undo(&it.actor, &[cleared.change]).await.unwrap().value.len(), 1);
    it.store.set_property(&it.actor, it.id("1").await, cost, Some(Value::Number(2.0))).await.unwrap();
    assert_eq!(it.store.undo(&it.actor, &[done.change]).await.unwrap().value.len(), 1);
    assert_eq!(values(&it, &it.actor).await, ["Cost=1", "Cost=2"]);
}

#[sqlx::test(migrations = false)]
async fn every_type_converts_to_every_other_without_losing_a_value(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let choices = |items: &[&str]| Value::Choices(items.iter().map(ToString::to_string).collect());
    let day = Value::Date("2027-03-04".parse().unwrap());
    let card = it.id("Fix login bug").await;
    let samples = [
        Value::Text("owner, x".into()),
        Value::Number(1.0),
        day,
        Value::Checked(true),
        Value::Text("Fix login bug".into()),
        choices(&["owner@example.com", "3"]),
        Value::Text("https://example.com".into()),
        choices(&[it.actor.user.as_str()]),
        choices(&[card.as_str()]),
    ];
    for (kind, sample) in Kind::ALL.into_iter().zip(samples) {
        let id = filled(&it, "Field", kind, vec![sample]).await;
        let before = values(&it, &it.actor).await;
        for other in Kind::ALL.into_iter().filter(|other| *other != kind) {
            let done = it.store.convert_property(&it.actor, to(id, other)).await.unwrap();
            let (properties, rows) = (
                it.store.properties(&it.actor).await.unwrap(),
                it.store.note_rows(&it.actor, &[it.id("0").await]).await.unwrap(),
            );
            let fits = |(id, value): &(PropertyId, Value)| {
                properties.iter().any(|it| it.id == *id && it.kind.holds(value) && it.lacks(value).is_empty())
            };
            assert!(!rows[0].values.is_empty() && rows[0].values.iter().all(fits), "{kind:?} to {other:?}");
            assert_eq!(it.store.undo(&it.actor, &[done.change]).await.unwrap().value, [], "{kind:?} to {other:?}");
            assert_eq!(values(&it, &it.actor).await, before, "{kind:?} to {other:?}");
        }
        it.store.delete_property(&it.actor, id).await.unwrap();
    }
}

#[sqlx::test(migrations = false)]
async fn imported_addresses_merge_into_the_assignees_and_strangers_stay(pool: PgPool) {
    let it = Fixture::new(pool).await;
    it.colleague("night", Role::Editor).await;
    let people = filled(&it, "Assignee", Kind::Person, vec![Value::Choices(vec![it.actor.user.to_string()])]).await;
    let lists = [&["night@example.com"][..], &["OWNER@example.com", "gone@example.com"]];
    let lists = lists.map(|list| Value::Choices(list.iter().map(ToString::to_string).collect()));
    let imported = filled(&it, "to", Kind::MultiSelect, lists.into()).await;
    let merge = Conversion { merge_into: Some(people), ..to(imported, Kind::Text) };
    assert_eq!(it.store.convert_property(&it.actor, merge).await.unwrap().value.kept_in, "to");
    assert_eq!(values(&it, &it.actor).await, ["Assignee=owner, night", "Assignee=owner; to=gone@example.com"]);

    let (state, status) = (
        filled(&it, "State", Kind::Select, texts(&["Open"])).await,
        filled(&it, "Status", Kind::Text, texts(&["open", "New"])).await,
    );
    it.store
        .convert_property(&it.actor, Conversion { merge_into: Some(state), ..to(status, Kind::Text) })
        .await
        .unwrap();
    let properties = it.store.properties(&it.actor).await.unwrap();
    assert_eq!((properties.len(), &properties[1].options[..]), (3, &["Open".to_owned(), "New".to_owned()][..]));
}

#[sqlx::test(migrations = false)]
async fn an_option_keeps_its_colour_through_a_rename_and_a_new_order(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let size = filled(&it, "Size", Kind::MultiSelect, vec![Value::Choices(vec!["S".into(), "L".into()])]).await;
    let edits = [
        PropertyEdit { colors: vec![("s".into(), "pink".into())], ..PropertyEdit::default() },
        PropertyEdit {
            rename_options: vec![("S".into(), "Small".into())],
            order: vec!["L".into()],
            ..PropertyEdit::default()
        },
    ];
    for edit in edits {
        it.store.update_property(&it.actor, size, edit).await.unwrap();
    }
    assert_eq!(it.store.properties(&it.actor).await.unwrap()[0].color_of("Small"), "pink");
    assert_eq!(values(&it, &it.actor).await, ["Size=L, Small"]);
}

#[sqlx::test(migrations = false)]
async fn a_relation_shows_from_both_ends_and_never_gives_away_a_hidden_note(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (model, open, secret) = (
        it.actor.through(Surface::Mcp("Editor".into())),
        it.note("Open", "", &[]).await,
        it.note("Secret", "", &[]).await,
    );
    let ids = |ids: &[domain::NoteId]| Value::Choices(ids.iter().map(ToString::to_string).collect());
    let (see, note) = (filled(&it, "See", Kind::Relation, vec![ids(&[])]).await, it.id("0").await);
    let set = it.store.set_property(&it.actor, note, see, Some(ids(&[secret, open]))).await.unwrap();
    it.store.hide_notes(&it.actor, &[secret], true).await.unwrap();
    let row = it.store.note_rows(&it.actor, &[open]).await.unwrap().remove(0);
    assert_eq!(it.store.family(&it.actor, &row).await.unwrap()[0].id, note);

    assert_eq!(values(&it, &model).await, ["See=Open"]);
    let told = format!("{:?}", it.store.effects(&model, set.change, 5).await.unwrap());
    assert!(told.contains("Open") && !told.contains("Secret") && !told.contains(secret.as_str()), "{told}");
    assert!(it.store.set_property(&model, open, see, Some(ids(&[secret]))).await.is_err());
    it.store.set_property(&model, note, see, None).await.unwrap();
    it.store.convert_property(&it.actor, to(see, Kind::Text)).await.unwrap();
    assert_eq!((values(&it, &it.actor).await, values(&it, &model).await), (vec!["See (2)=Secret".into()], vec![]));

    it.store.trash_notes(&it.actor, &[secret]).await.unwrap();
    it.store.empty_trash(&it.actor).await.unwrap();
    assert_eq!(it.store.note_rows(&it.actor, &[note]).await.unwrap()[0].values, []);
}

#[sqlx::test(migrations = false)]
async fn the_text_of_a_hidden_note_becomes_no_option(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let state = filled(&it, "State", Kind::Text, texts(&["secret", "open", "open"])).await;
    for title in ["0", "1"] {
        let note = it.store.notes_titled(&it.actor, title).await.unwrap()[0].id;
        it.store.hide_notes(&it.actor, &[note], true).await.unwrap();
    }
    it.store.convert_property(&it.actor, to(state, Kind::Select)).await.unwrap();
    assert_eq!(values(&it, &it.actor).await, ["State (2)=secret", "State=open", "State=open"]);
}

#[sqlx::test(migrations = false)]
async fn a_relation_follows_a_copy_and_forgets_a_note_that_is_gone(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let needs = it.store.create_property(&it.actor, "Needs", Kind::Relation, &[]).await.unwrap().value;
    let plan = it.note("Plan", "", &[]).await;
    let part = it.create(NewNote { title: "Part".into(), parent: Some(plan), ..NewNote::default() }).await;
    it.store.set_property(&it.actor, part, needs, Some(Value::Choices(vec![plan.to_string()]))).await.unwrap();
    let copy = it.store.duplicate_note(&it.actor, plan, "Copy", true).await.unwrap().value;
    let mut both = values(&it, &it.actor).await;
    both.sort();
    assert_eq!(both, ["Needs=Copy", "Needs=Plan"]);

    it.store.set_property(&it.actor, part, needs, Some(Value::Choices(vec![copy.to_string()]))).await.unwrap();
    it.store.trash_notes(&it.actor, &[copy]).await.unwrap();
    let test = PropertyTest { property: needs, comparison: Comparison::IsRelated, negated: false };
    let filter = NoteFilter { properties: vec![test], ..NoteFilter::default() };
    assert_eq!(it.store.list_notes(&it.actor, &filter, Page::latest(0)).await.unwrap().total, 0);
    let cleared = it.store.set_property(&it.actor, part, needs, None).await.unwrap().change;
    it.store.delete_notes(&it.actor, &[copy]).await.unwrap();
    it.store.undo(&it.actor, &[cleared]).await.unwrap();
    it.store.set_choice(&it.actor, part, needs, plan.as_str(), true).await.unwrap();
    assert_eq!(values(&it, &it.actor).await, ["Needs=Plan"]);
}
