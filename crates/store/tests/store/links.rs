use domain::{Checklist, NoteId};
use sidelong_store::{Saving, Store, testing::Fixture};
use sqlx::PgPool;

async fn body(it: &Fixture, id: NoteId) -> String {
    it.store.note(&it.actor, id).await.unwrap().body
}

async fn backlinks(it: &Fixture, id: NoteId) -> Vec<String> {
    let note = it.store.note(&it.actor, id).await.unwrap().summary;
    it.store.backlinks(&it.actor, &note).await.unwrap().into_iter().map(|link| link.title).collect()
}

#[sqlx::test(migrations = false)]
async fn a_link_follows_its_note_through_every_title_typed_on_the_way(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (trip, other) = (it.note("Trip", "", &[]).await, it.note("Plan", "", &[]).await);
    let source = it.note("Index", "[[trip]], [[Trip|there]], `[[Trip]]`, [[Plan]] and [[Pl]]", &[]).await;
    for title in ["", "Pl", "Plan", "Plan [B", "Plan B"] {
        it.write(trip, title, "").await;
        assert_eq!(backlinks(&it, trip).await, ["Index"], "{title}");
    }
    assert_eq!(body(&it, source).await, "[[Plan B]], [[Plan B|there]], `[[Trip]]`, [[Plan]] and [[Pl]]");
    assert_eq!(it.store.link_target(&it.actor, source, "Plan").await, Ok(Some(other)));
    assert_eq!(it.store.missing_links(&it.actor, source).await.unwrap(), ["Pl"]);

    // A title that cannot stand in a link goes by id.
    it.write(trip, "[Draft] Plan", "").await;
    assert!(body(&it, source).await.starts_with(&format!("[[{trip}|Draft Plan]], [[{trip}|there]]")));
    assert_eq!(it.store.link_target(&it.actor, source, trip.as_str()).await, Ok(Some(trip)));
}

#[sqlx::test(migrations = false)]
async fn a_link_written_first_finds_its_note_later(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let source = it.note("Index", "[[Created]] [[Typed]]", &[]).await;
    let (created, typed) = (it.note("Created", "", &[]).await, it.note("", "", &[]).await);
    it.write(typed, "Typed", "").await;
    assert_eq!(backlinks(&it, typed).await, ["Index"]);
    it.write(typed, "Typed", "Some words").await;
    it.write(typed, "B", "Some words").await;
    it.write(created, "A", "").await;
    assert_eq!(body(&it, source).await, "[[A]] [[B]]");
}

#[sqlx::test(migrations = false)]
async fn notes_stored_before_links_and_checklists_were_derived_get_them_on_starting(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let old = it.note("Été", "- [x] [[Fix login bug]]\n- [ ] rest", &[]).await;
    let as_before = "delete from note_links; update notes set folded_title = null, checked_items = 0, check_items = 0";
    sqlx::raw_sql(as_before).execute(&it.pool).await.unwrap();
    Store::open_with((*it.pool.connect_options()).clone()).await.unwrap();
    assert_eq!(backlinks(&it, it.id("Fix login bug").await).await, ["Été"]);
    let found = it.store.suggest_notes(&it.actor, "ete", 1).await.unwrap();
    assert_eq!((found[0].id, found[0].checklist), (old, Checklist { done: 1, total: 2 }));
}

#[sqlx::test(migrations = false)]
async fn a_link_to_a_heading_means_its_note_unless_a_title_has_the_hash(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (trip, sharp) = (it.note("Trip", "", &[]).await, it.note("Trip#2", "", &[]).await);
    let source = it.note("Index", "[[Trip#Day one|first]] [[Trip#2]] [[Trip #3]]", &[]).await;
    assert_eq!(it.store.link_target(&it.actor, source, "Trip#Not saved yet").await, Ok(Some(trip)));
    assert_eq!(it.store.missing_links(&it.actor, source).await.unwrap(), ["Trip #3"]);
    it.write(trip, "Tour", "").await;
    it.write(sharp, "Return", "").await;
    assert_eq!(body(&it, source).await, "[[Tour#Day one|first]] [[Return]] [[Trip #3]]");
    assert_eq!(backlinks(&it, trip).await, ["Index"]);
}

#[sqlx::test(migrations = false)]
async fn a_link_in_a_restored_version_leads_to_its_note_under_its_present_title(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (trip, budget) = (it.note("Trip", "", &[]).await, it.note("Budget", "", &[]).await);
    let source = it.note("Index", "[[Trip#Day one]] and [[Budget|costs]]", &[]).await;
    it.write(source, "Index", "[[Trip#Day one]] and").await;
    it.write(trip, "Tour", "").await;
    it.write(budget, "Costs", "").await;
    it.note("Trip", "Another note takes the old title", &[]).await;

    it.store.restore_version(&it.actor, source, 1).await.unwrap();
    assert_eq!(body(&it, source).await, "[[Tour#Day one]] and [[Costs|costs]]");
    assert_eq!(it.store.link_target(&it.actor, source, "Tour#Day one").await, Ok(Some(trip)));
    assert_eq!(backlinks(&it, budget).await, ["Index"]);

    let other = it.note("Other", "See [[Costs]]", &[]).await;
    let removal = it.store.save_text(&it.actor, other, 1, ("Other", "See"), Saving::Typing).await.unwrap();
    it.write(budget, "Money", "").await;
    it.store.undo(&it.actor, &[removal.change]).await.unwrap();
    assert_eq!(body(&it, other).await, "See [[Money]]");
}

#[sqlx::test(migrations = false)]
async fn no_half_typed_title_stays_in_a_link(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (note, _) = (it.note("Roadmap", "", &[]).await, it.note("Plan", "", &[]).await);
    let source = it.note("Index", "[[Roadmap]] [[Roadmap#Q3|next]] [[Plan]]", &[]).await;
    let cases = [
        (&["Road", "R", ""][..], "[[Roadmap]] [[Roadmap#Q3|next]]"),
        (&["[", "[W", "[WIP] Vision"], "[[ID|WIP Vision]] [[ID#Q3|next]]"),
        (&["[WIP", "[", "", "Pl", "Plan"], "[[ID|Plan]] [[ID#Q3|next]]"),
        (&["Plan B"], "[[Plan B]] [[Plan B#Q3|next]]"),
    ];
    for (titles, expected) in cases {
        for title in titles {
            it.write(note, title, "").await;
        }
        assert_eq!(body(&it, source).await, format!("{} [[Plan]]", expected.replace("ID", note.as_str())));
        assert_eq!(it.store.missing_links(&it.actor, source).await.unwrap(), [""; 0]);
    }
}
