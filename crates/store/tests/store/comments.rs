use domain::{Error, NoticeKind, Role};
use sidelong_store::{Actor, testing::Fixture};
use sqlx::PgPool;

async fn unread(it: &Fixture, person: &Actor) -> Vec<NoticeKind> {
    it.store.inbox(person, true).await.unwrap().into_iter().map(|notice| notice.kind).collect()
}

#[sqlx::test(migrations = false)]
async fn a_comment_tells_those_it_mentions_and_those_who_follow_the_note_once(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (store, card) = (&it.store, it.id("Review PR 42").await);
    let (day, night, stranger) =
        (it.colleague("day", Role::Editor).await, it.colleague("night", Role::Viewer).await, it.stranger().await);
    store.assign(&it.actor, &[card], (day.user, true), "Assignee").await.unwrap();
    let comment = store.add_comment(&it.actor, card, "@night and @stranger, look").await.unwrap().value;
    store.edit_comment(&it.actor, comment, "@night, @day and @owner, look").await.unwrap();
    assert_eq!(unread(&it, &day).await, [NoticeKind::Comment, NoticeKind::Assignment]);
    assert_eq!(unread(&it, &night).await, [NoticeKind::Mention]);
    assert_eq!((unread(&it, &it.actor).await, unread(&it, &stranger).await), (vec![], vec![]));
    store.mark_read(&day, Some(card)).await.unwrap();
    assert_eq!((unread(&it, &day).await.len(), unread(&it, &night).await.len()), (0, 1));
}

#[sqlx::test(migrations = false)]
async fn only_its_author_rewords_a_comment_and_an_owner_may_delete_it(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (store, card) = (&it.store, it.id("Review PR 42").await);
    let (day, night) = (it.colleague("day", Role::Editor).await, it.colleague("night", Role::Editor).await);
    let added = store.add_comment(&day, card, "Mine").await.unwrap();
    assert_eq!(store.edit_comment(&it.actor, added.value, "Not theirs").await, Err(Error::Forbidden));
    assert_eq!(store.delete_comment(&night, added.value).await, Err(Error::Forbidden));
    _ = store.undo(&night, &[added.change]).await;
    assert_eq!(store.comments(&day, card).await.unwrap().len(), 1);

    let deleted = store.delete_comment(&it.actor, added.value).await.unwrap();
    assert_eq!(store.comments(&day, card).await, Ok(vec![]));
    store.undo(&it.actor, &[deleted.change]).await.unwrap();
    assert_eq!(store.comments(&day, card).await.unwrap()[0].text, "Mine");
}

#[sqlx::test(migrations = false)]
async fn a_deleted_comment_comes_back_only_for_whoever_may_overrule_its_deletion(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (store, card, day) = (&it.store, it.id("Review PR 42").await, it.colleague("day", Role::Editor).await);
    let comment = store.add_comment(&day, card, "Rude").await.unwrap().value;
    let count_after = async |actor, change| {
        store.undo(actor, &[change]).await.unwrap();
        store.comments(actor, card).await.unwrap().len()
    };
    let by_owner = store.delete_comment(&it.actor, comment).await.unwrap().change;
    assert_eq!([count_after(&day, by_owner).await, count_after(&it.actor, by_owner).await], [0, 1]);
    let by_author = store.delete_comment(&day, comment).await.unwrap().change;
    assert_eq!([count_after(&it.actor, by_author).await, count_after(&day, by_author).await], [0, 1]);
}

#[sqlx::test(migrations = false)]
async fn a_name_in_code_notifies_nobody(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (card, night) = (it.id("Review PR 42").await, it.colleague("night", Role::Viewer).await);
    for text in ["Use `@night`", "``a ` @night``", "```\n@night\n```", "See\n\n    @night"] {
        it.store.add_comment(&it.actor, card, text).await.unwrap();
    }
    assert_eq!(unread(&it, &night).await, []);
    it.store.add_comment(&it.actor, card, "`code`, a stray ` and @night").await.unwrap();
    assert_eq!(unread(&it, &night).await, [NoticeKind::Mention]);
}
