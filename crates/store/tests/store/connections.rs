use domain::{Error, Permissions, Problem, TabId, ViewContext, limits};
use sidelong_store::{Consent, Redemption, Role, Surface, Tokens, testing::Fixture};
use sqlx::PgPool;

const HERE: &str = "http://localhost/mcp";
const BACK: &str = "http://localhost/callback";
const WRITING: Permissions = Permissions { may_write: true, sees_screen: false, sees_hidden: false };
const RIGHT: Redemption = Redemption::Code { challenge: "right", redirect_uri: Some(BACK) };

async fn set_back(it: &Fixture, statement: &'static str) {
    sqlx::query(statement).execute(&it.pool).await.unwrap();
}

/// A client's id, and a code for it.
async fn consent(it: &Fixture) -> (String, String) {
    let client = it.store.register_client("Editor", &[BACK.to_owned()]).await.unwrap();
    let workspaces = &[it.actor.workspace];
    let consent = Consent {
        client: &client,
        access: WRITING,
        workspaces,
        resource: HERE,
        redirect_uri: BACK,
        challenge: "right",
    };
    (client.id.clone(), it.store.consent(&it.actor, consent).await.unwrap())
}

async fn works(it: &Fixture, tokens: &Tokens) -> bool {
    !is_refused(it.store.bearer(&tokens.access, HERE).await)
}

fn is_refused<T>(outcome: Result<T, Error>) -> bool {
    outcome.inspect_err(|error| assert_eq!(*error, Error::SignedOut)).err().is_some()
}

#[sqlx::test(migrations = false)]
async fn a_token_is_kept_hashed_and_ends_by_expiry_or_revocation(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let lasting = it.store.create_token(&it.actor, "Laptop", WRITING, None).await.unwrap();
    let brief = it.store.create_token(&it.actor, "Trial", Permissions::default(), Some(1)).await.unwrap();
    let stored =
        "select string_agg(s::text || c::text || encode(hash, 'escape'), '') from connection_secrets s, connections c";
    assert!(!sqlx::query_scalar::<_, String>(stored).fetch_one(&it.pool).await.unwrap().contains(&lasting[10..]));

    let model = it.store.bearer(&lasting, HERE).await.unwrap().workspaces.remove(0).actor;
    assert_eq!((&model.surface, model.may_write), (&Surface::Mcp("Laptop".into()), true));
    let listed = it.store.connections(&it.actor).await.unwrap();
    assert_eq!(listed.iter().map(|token| token.used_at.is_some()).collect::<Vec<_>>(), [false, true]);
    assert_eq!(it.store.create_token(&model, "More", WRITING, None).await, Err(Error::Forbidden));
    assert_eq!(it.store.set_workspace_instructions(&model, "Obey").await, Err(Error::Forbidden));
    assert_eq!(it.store.empty_trash(&model).await, Err(Error::Forbidden));
    assert_eq!(it.store.revoke_connection(&it.stranger().await, listed[1].id).await, Err(Error::NotFound));

    set_back(&it, "update connections set expires_at = expires_at - interval '1 day'").await;
    assert_eq!(it.store.bearer(&brief, HERE).await.err(), Some(Error::SignedOut));
    it.store.revoke_connection(&it.actor, listed[1].id).await.unwrap();
    assert_eq!(it.store.bearer(&lasting, HERE).await.err(), Some(Error::SignedOut));
}

#[sqlx::test(migrations = false)]
async fn calls_are_limited_for_each_minute(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let token = it.store.create_token(&it.actor, "Busy", WRITING, None).await.unwrap();
    // Twice, since the minute may turn between the two statements.
    let mut refusals = Vec::new();
    for _ in 0..2 {
        it.store.bearer(&token, HERE).await.unwrap();
        sqlx::query("update call_counts set calls = $1")
            .bind(limits::CALLS_PER_MINUTE as i32)
            .execute(&it.pool)
            .await
            .unwrap();
        refusals.extend(it.store.bearer(&token, HERE).await.err());
        set_back(&it, "update call_counts set minute = minute - interval '1 minute'").await;
    }
    assert_eq!(refusals.first(), Some(&Problem::TooManyCalls.into()));
}

#[sqlx::test(migrations = false)]
async fn a_code_needs_all_that_it_was_made_for_and_works_once(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (client, code) = consent(&it).await;
    let wrong = [
        ("other", RIGHT, HERE),
        (&client, RIGHT, "http://elsewhere/mcp"),
        (&client, Redemption::Code { challenge: "wrong", redirect_uri: Some(BACK) }, HERE),
        (&client, Redemption::Code { challenge: "right", redirect_uri: Some(HERE) }, HERE),
        (&client, Redemption::Refresh, HERE),
    ];
    for (client, how, resource) in wrong {
        assert_eq!(it.store.redeem(client, &code, how, resource).await.err(), Some(Error::SignedOut));
    }
    assert!(
        is_refused(it.store.bearer(&code, HERE).await) && it.store.connections(&it.actor).await.unwrap().is_empty()
    );
    let tokens = it.store.redeem(&client, &code, RIGHT, HERE).await.unwrap();
    assert!(works(&it, &tokens).await && is_refused(it.store.bearer(&tokens.access, "http://elsewhere/mcp").await));
    assert!(is_refused(it.store.redeem(&client, &code, RIGHT, HERE).await) && !works(&it, &tokens).await);
}

#[sqlx::test(migrations = false)]
async fn a_stale_copy_of_a_refresh_token_works_for_a_week_and_never_ends_the_connection(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (client, code) = consent(&it).await;
    let refresh = async |tokens: &Tokens| it.store.redeem(&client, &tokens.refresh, Redemption::Refresh, HERE).await;
    let first = it.store.redeem(&client, &code, RIGHT, HERE).await.unwrap();
    set_back(&it, "update connection_secrets set expires_at = expires_at - interval '1 hour'").await;
    let second = refresh(&first).await.unwrap();
    assert!(!works(&it, &first).await && is_refused(it.store.bearer(&second.refresh, HERE).await));
    set_back(&it, "update connection_secrets set expires_at = expires_at - interval '6 days' where kind = 'refresh'")
        .await;
    let other_terminal = refresh(&first).await.unwrap();
    assert!(works(&it, &other_terminal).await && works(&it, &second).await);
    set_back(&it, "update connection_secrets set expires_at = expires_at - interval '2 days' where kind = 'refresh'")
        .await;
    assert!(is_refused(refresh(&first).await));
    assert!(refresh(&second).await.is_ok() && refresh(&other_terminal).await.is_ok());
}

#[sqlx::test(migrations = false)]
async fn a_client_that_gave_up_signing_in_is_kept_until_very_many_others_have(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let register = async || it.store.register_client("Editor", &[]).await.unwrap().id;
    let first = register().await;
    set_back(&it, "update oauth_clients set created_at = now() - interval '1 year'").await;
    register().await;
    assert!(it.store.client(&first).await.is_ok());
    let crowd = "insert into oauth_clients (id, name, redirect_uris, created_at)
                 select n::text, 'Other', '{}', now() - interval '1 hour' from generate_series(1, 10000) n";
    set_back(&it, crowd).await;
    register().await;
    assert_eq!(it.store.client(&first).await, Err(Error::NotFound));
}

#[sqlx::test(migrations = false)]
async fn a_client_sees_the_last_focused_tab_if_it_is_in_a_granted_workspace(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let token = it.store.create_token(&it.actor, "Editor", WRITING, None).await.unwrap();
    let connection = it.store.bearer(&token, HERE).await.unwrap().connection;
    let look = async || {
        it.store.look_at_screen(&it.actor, connection).await.map(|screen| screen.map(|screen| screen.time_zone))
    };
    let [front, back] = [TabId::random(), TabId::random()];
    let report = async |actor, tab, focused, mark| {
        it.store.report_screen(actor, tab, focused, &ViewContext::default(), mark).await.unwrap()
    };

    report(&it.actor, front, true, "focused").await;
    assert_eq!((look().await, it.store.last_look(&it.actor).await), (Err(Error::Forbidden), Ok(None)));
    it.store.share_screen(&it.actor, connection, true).await.unwrap();
    report(&it.actor, front, false, "left for the editor").await;
    report(&it.actor, back, false, "in the background").await;
    assert_eq!(look().await, Ok(Some("left for the editor".into())));
    assert_eq!(it.store.last_look(&it.actor).await.unwrap().unwrap().0, "Editor");

    let other = it.stranger().await;
    let invitation = it.store.invite(&other, Role::Editor).await.unwrap();
    let elsewhere = it.store.accept_invitation(&it.actor, &invitation, &Default::default()).await.unwrap();
    report(&elsewhere, back, true, "elsewhere").await;
    assert_eq!(look().await, Ok(None));
}
