use sidelong_store::{NoteFilter, Page, Store};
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

#[sqlx::test(migrations = false)]
async fn notes_keep_their_tags_when_those_are_copied_into_their_rows(pool: PgPool) {
    sqlx::migrate!("../../migrations").run_to(10, &pool).await.unwrap();
    let rows = "
        insert into users values ('aaaaaaaaaa', 'owner@example.com', 'owner@example.com', '', true);
        insert into workspaces (id, name) values ('bbbbbbbbbb', 'Personal');
        insert into members (workspace_id, user_id, role) values ('bbbbbbbbbb', 'aaaaaaaaaa', 'owner');
        insert into notes (id, workspace_id, title, body, title_key, excerpt, folded_text)
            values ('cccccccccc', 'bbbbbbbbbb', 'Shed', '', 'shed', '', 'shed');
        insert into tags (id, workspace_id, name, name_key, color) values ('dddddddddd', 'bbbbbbbbbb', 'Home', 'home', 'red');
        insert into note_tags values ('cccccccccc', 'dddddddddd');";
    sqlx::raw_sql(rows).execute(&pool).await.unwrap();

    let store = Store::open_with((*pool.connect_options()).clone()).await.unwrap();
    let actor = store.actor_for_email("owner@example.com").await.unwrap();
    let filter = NoteFilter { tags: vec!["home".into()], ..NoteFilter::default() };
    assert_eq!(store.list_notes(&actor, &filter, Page::latest(9)).await.unwrap().notes[0].tags[0].name, "Home");
}
