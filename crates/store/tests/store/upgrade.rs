use sidelong_store::Store;
use sqlx::PgPool;

#[sqlx::test(migrations = false)]
async fn conversations_from_before_the_history_get_titles_and_can_be_searched(pool: PgPool) {
    sqlx::migrate!("../../migrations").run_to(10, &pool).await.unwrap();
    let rows = r#"
        insert into users values ('aaaaaaaaaa', 'owner@example.com', 'owner@example.com', '', true);
        insert into workspaces (id, name) values ('bbbbbbbbbb', 'Personal');
        insert into members (workspace_id, user_id, role) values ('bbbbbbbbbb', 'aaaaaaaaaa', 'owner');
        insert into conversations (id, workspace_id, user_id) values ('cccccccccc', 'bbbbbbbbbb', 'aaaaaaaaaa');
        insert into turns (id, conversation_id, opening, lease_until, ending)
            values ('dddddddddd', 'cccccccccc', '{"question": "My tasks?"}', now(), '"answered"');
        insert into turn_records values ('dddddddddd', 1, '{"text": "Paint\u0000 the do"}'), ('dddddddddd', 2, '{"text": "or"}');"#;
    sqlx::raw_sql(rows).execute(&pool).await.unwrap();

    let store = Store::open_with((*pool.connect_options()).clone()).await.unwrap();
    let actor = store.actor_for_email("owner@example.com").await.unwrap();
    let found = store.conversations(&actor, "paint door").await.unwrap().remove(0);
    assert_eq!((found.title.as_str(), store.open_conversation(&actor).await.unwrap()), ("My tasks?", Some(found.id)));
}
