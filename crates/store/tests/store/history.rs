use domain::NoteId;
use sidelong_store::{Saving, testing::Fixture};
use sqlx::PgPool;

/// The oldest first.
async fn bodies(it: &Fixture, id: NoteId) -> Vec<String> {
    let mut bodies = Vec::new();
    for version in it.store.versions(&it.actor, id).await.unwrap() {
        bodies.insert(0, it.store.version_text(&it.actor, id, version.number).await.unwrap().1);
    }
    bodies
}

#[sqlx::test(migrations = false)]
async fn what_a_deletion_an_override_or_a_restore_replaces_stays_in_the_history(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (id, long) = (it.note("Essay", "", &[]).await, "word ".repeat(40));
    for body in ["wo", &long, "short", "", "again"] {
        it.write(id, "Essay", body).await;
    }
    it.store.save_text(&it.actor, id, 6, ("Essay", "another tab's"), Saving::NewVersion).await.unwrap();
    it.store.restore_version(&it.actor, id, 2).await.unwrap();
    assert_eq!(bodies(&it, id).await, ["", &long, "short", "again", "another tab's", &long]);
    assert_eq!(it.store.note(&it.actor, id).await.unwrap().body, long);
}
