use domain::{Error, Limited, NamedValue, Problem, PropertyKind, PropertyValue, limits, parse_day};
use sidelong_store::{NoteFilter, Page, Saving, Surface, testing::Fixture};
use sqlx::PgPool;

use crate::problem;

async fn search(it: &Fixture, words: &str) -> Vec<String> {
    let filter = NoteFilter { contains: words.into(), ..NoteFilter::default() };
    let page = it.store.list_notes(&it.actor, &filter, Page::latest(9)).await.unwrap();
    page.notes.into_iter().map(|note| note.title).collect()
}

#[sqlx::test(migrations = false)]
async fn autosaves_share_a_stored_version_and_a_stale_save_is_refused(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let id = it.note("Draft", "one", &[]).await;
    for (version, body) in [(1, "f"), (2, "fou"), (3, "four")] {
        assert_eq!(
            it.store.save_text(&it.actor, id, version, ("Draft", body), Saving::Typing).await.unwrap().value,
            version + 1
        );
    }
    it.store
        .save_text(&it.actor.through(Surface::Mcp("editor".into())), id, 4, ("Draft", "five"), Saving::Typing)
        .await
        .unwrap();
    assert_eq!(it.store.save_text(&it.actor, id, 4, ("Draft", "stale"), Saving::Typing).await, Err(Error::Conflict));
    let stored =
        sqlx::query_as::<_, (i64, String)>("select version, body from note_versions where note_id = $1 order by 1");
    assert_eq!(
        stored.bind(id).fetch_all(&it.pool).await.unwrap(),
        [(1, "one".into()), (4, "four".into()), (5, "five".into())]
    );

    let huge = "x".repeat(limits::BODY_BYTES + 1);
    let over = Problem::OverLimit { what: Limited::Body, limit: limits::BODY_BYTES };
    assert_eq!(problem(it.store.save_text(&it.actor, id, 5, ("Draft", &huge), Saving::Typing).await), over);
}

#[sqlx::test(migrations = false)]
async fn search_finds_literal_text_in_any_script(pool: PgPool) {
    let it = Fixture::new(pool).await;
    it.note("Dessert", "Cre\u{300}me brûlée à Łódź", &[]).await;
    it.note("Поезд", "明天下午讨论预算问题 来週の会議は東京です", &[]).await;
    it.note("Code", "max_retry_count in C++ --dry-run 50% it's * \0 end", &[]).await;
    let cases = [("creme brûl lodz", "Dessert"), ("поезд", "Поезд"), ("预算", "Поезд"), ("会議", "Поезд")];
    let literal = ["max_retry_count", "C++", "--dry-run", "50%", "'", "*", "_"].map(|query| (query, "Code"));
    for (query, title) in cases.into_iter().chain(literal) {
        assert_eq!(search(&it, query).await, [title], "{query}");
    }
    assert_eq!(search(&it, "creme \0 absent").await, [""; 0]);
}

#[sqlx::test(migrations = false)]
async fn a_tag_is_one_tag_however_it_is_typed(pool: PgPool) {
    let it = Fixture::new(pool).await;
    it.note("A", "", &["Reise", "reise", "été", "旅行"]).await;
    let b = it.note("B", "", &["REISE", "e\u{301}te\u{301}", "🌱garden", "旅行"]).await;
    it.store.tag_notes(&it.actor, &[b], &[], &["旅行".into()]).await.unwrap();
    let tags: Vec<_> =
        it.store.tags(&it.actor).await.unwrap().into_iter().map(|(tag, count)| (tag.name, count)).collect();
    assert_eq!(tags, [("Reise".into(), 2), ("été".into(), 2), ("旅行".into(), 1), ("🌱garden".into(), 1)]);
}

#[sqlx::test(migrations = false)]
async fn a_property_takes_only_values_of_its_type(pool: PgPool) {
    use {PropertyKind as Kind, PropertyValue::*};
    let it = Fixture::new(pool).await;
    let id = it.note("Note", "", &[]).await;
    let cases = [
        (Kind::Text, Text("hi".into()), Number(1.0)),
        (Kind::Number, Number(2.5), Number(f64::NAN)),
        (Kind::Date, Date(parse_day("2026-07-01").unwrap()), Text("July".into())),
        (Kind::Checkbox, Checked(false), Number(0.0)),
        (Kind::Select, Text("High".into()), Text("Urgent".into())),
        (Kind::MultiSelect, Choices(vec!["Low".into(), "High".into()]), Choices(vec!["Urgent".into()])),
        (Kind::Url, Text("https://example.com".into()), Text("javascript:x".into())),
    ];
    for (kind, good, bad) in cases {
        let name = format!("{kind:?}");
        let options = if kind.has_options() { vec!["Low".into(), "High".into()] } else { Vec::new() };
        let property = it.store.create_property(&it.actor, &name, kind, &options).await.unwrap().value;
        it.store.set_property(&it.actor, id, property, Some(good.clone())).await.unwrap();
        let refused = it.store.set_property(&it.actor, id, property, Some(bad)).await;
        assert_eq!(problem(refused), Problem::BadValue { property: name.clone(), kind });
        assert_eq!(
            it.store.note(&it.actor, id).await.unwrap().summary.properties,
            [NamedValue { name, value: good, due: None }]
        );
        it.store.set_property(&it.actor, id, property, None).await.unwrap();
    }
}
