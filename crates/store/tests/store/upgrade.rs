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

#[sqlx::test(migrations = false)]
async fn what_release_0_1_stored_wrongly_is_put_right(pool: PgPool) {
    sqlx::migrate!("../../migrations").run_to(16, &pool).await.unwrap();
    let rows = r#"
        insert into users (id, email, email_key, password_hash, is_admin, name)
            values ('aaaaaaaaaa', 'owner@example.com', 'owner@example.com', '', true, 'owner');
        insert into workspaces (id, name) values ('bbbbbbbbbb', 'Personal');
        insert into members (workspace_id, user_id, role) values ('bbbbbbbbbb', 'aaaaaaaaaa', 'owner');
        insert into change_counters values ('bbbbbbbbbb', 1);
        insert into notes (id, workspace_id, title, body, title_key, excerpt, folded_text, folded_title, has_board, version) values
            ('cccccccccc', 'bbbbbbbbbb', 'Cœur', 'مُحَمَّد أحمد', 'cœur', '', E'cœur\nمُحَمَّد أحمد', 'cœur', true, 1),
            ('dddddddddd', 'bbbbbbbbbb', 'Index', '[[Cœur]]', 'index', '', 'index', 'index', false, 2);
        insert into note_versions (note_id, first_version, version, title, body, surface)
            values ('dddddddddd', 1, 1, 'Index', '[[Heart]]', 'app');
        insert into changes (workspace_id, number, action, surface, result) values ('bbbbbbbbbb', 1, 'save_text', 'app', '2');
        insert into change_entries values ('bbbbbbbbbb', 1, 1, 'note', 'cccccccccc', 'title', '"Heart"', '"Cœur"'),
            ('bbbbbbbbbb', 1, 2, 'note', 'dddddddddd', 'relinked', '1', '2');
        insert into columns (id, workspace_id, name, position, finished) values
            ('eeeeeeeeee', 'bbbbbbbbbb', '50% Complete', 'i000000', true),
            ('ffffffffff', 'bbbbbbbbbb', '100% Complete', 'i000001', true);"#;
    sqlx::raw_sql(rows).execute(&pool).await.unwrap();

    let store = Store::open_with((*pool.connect_options()).clone()).await.unwrap();
    let (actor, index) = (store.actor_for_email("owner@example.com").await.unwrap(), "dddddddddd".parse().unwrap());
    let filter = NoteFilter { contains: "coeur محمد احمد".into(), ..NoteFilter::default() };
    assert!(!store.list_notes(&actor, &filter, Page::latest(9)).await.unwrap().notes[0].has_board);
    let columns = store.boards(&actor).await.unwrap().remove(0).columns;
    assert_eq!(columns.iter().map(|column| column.finished).collect::<Vec<_>>(), [false, true]);
    store.restore_version(&actor, index, 1).await.unwrap();
    assert_eq!(store.note(&actor, index).await.unwrap().body, "[[Cœur]]");
}
