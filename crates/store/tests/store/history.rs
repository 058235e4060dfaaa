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

#[sqlx::test(migrations = false)]
async fn text_that_is_overwritten_by_as_much_other_text_stays_in_the_history(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let id = it.note("Gate", "", &[]).await;
    let (typed, pasted) = ("The key is under the blue pot.", "Bring two loaves and some jam.");
    for body in ["The kye", "The key is", typed, pasted, "4821", "9930"] {
        it.write(id, "Gate", body).await;
    }
    assert_eq!(bodies(&it, id).await, ["", typed, pasted, "4821", "9930"]);

    it.write(id, "Side gate of the allotment", "9930").await;
    it.write(id, "Shopping for the weekend", "9930").await;
    let earlier = it.store.versions(&it.actor, id).await.unwrap()[1].number;
    assert_eq!(it.store.version_text(&it.actor, id, earlier).await.unwrap().0, "Side gate of the allotment");
}
