use domain::{Admissions, Error, Permissions, Problem, Role, SignUp};
use sidelong_store::{
    Actor, Applicant, Identity, Store, Visitor, WorkspaceHints,
    testing::{Fixture, PASSWORD},
};
use sqlx::PgPool;

use crate::problem;

const OWNER: &str = "owner@example.com";
const NEWCOMER: Applicant = Applicant { name: "Night shift", email: "night@example.com", password: PASSWORD };

fn from(address: &str) -> Visitor {
    Visitor { address: address.parse().unwrap(), agent: String::new() }
}

async fn who(store: &Store, token: &str) -> Result<Actor, Error> {
    store.login(token, WorkspaceHints::default()).await.map(|login| login.actor)
}

#[sqlx::test(migrations = false)]
async fn a_login_lasts_until_it_is_ended_or_expires(pool: PgPool) {
    let (Fixture { store, actor, pool }, here) = (Fixture::new(pool).await, Visitor::default());
    assert_eq!(problem(store.add_account("OWNER@example.com", PASSWORD).await), Problem::EmailTaken);
    let first = store.sign_in(" Owner@Example.com", PASSWORD, &here).await.unwrap();
    let (second, third) =
        (store.begin_login(actor.user, &here).await.unwrap(), store.begin_login(actor.user, &here).await.unwrap());
    store.sign_out(&first).await.unwrap();
    assert_eq!(who(&store, &first).await, Err(Error::SignedOut));

    assert_eq!(
        problem(store.set_password(&actor, ("a guess", "another one"), &second).await),
        Problem::WrongOwnPassword
    );
    assert_eq!(store.devices(&actor, &second).await.unwrap().len(), 2);
    store.set_password(&actor, (PASSWORD, "another one"), &second).await.unwrap();
    assert_eq!((who(&store, &second).await, who(&store, &third).await), (Ok(actor), Err(Error::SignedOut)));
    sqlx::query("update logins set expires_at = now()").execute(&pool).await.unwrap();
    assert_eq!(who(&store, &second).await, Err(Error::SignedOut));
}

#[sqlx::test(migrations = false)]
async fn guessing_is_cut_off_across_processes_whether_or_not_the_account_exists(pool: PgPool) {
    let Fixture { store, pool, .. } = Fixture::new(pool).await;
    let other_process = Store::open_with((*pool.connect_options()).clone()).await.unwrap();
    for email in [OWNER, "nobody@example.com"] {
        for attempt in 0..10 {
            let guesser = from(&format!("2001:db8::{attempt}"));
            assert_eq!(
                problem([&store, &other_process][attempt % 2].sign_in(email, "wrong", &guesser).await),
                Problem::WrongPassword
            );
        }
        assert_eq!(problem(store.sign_in(email, PASSWORD, &from("2001:db8::ff")).await), Problem::TooManyAttempts);
    }
    assert!(store.sign_in(OWNER, PASSWORD, &from("192.0.2.1")).await.is_ok());
    sqlx::query("update attempts set first_at = now() - interval '6 minutes'").execute(&pool).await.unwrap();
    assert!(store.sign_in(OWNER, PASSWORD, &from("2001:db8::1")).await.is_ok());

    let guesser = from("192.0.2.2");
    for _ in 0..60 {
        assert_eq!(store.guard(&guesser, store.bearer("guess", "").await).await.err(), Some(Error::SignedOut));
    }
    assert_eq!(problem(other_process.offer("guess", None, &guesser).await), Problem::TooManyAttempts);
}

#[sqlx::test(migrations = false)]
async fn only_an_admins_invitation_or_open_sign_up_creates_an_account(pool: PgPool) {
    let (it, here) = (Fixture::new(pool).await, Visitor::default());
    let (store, stranger) = (&it.store, it.stranger().await);
    let theirs = store.invite(&stranger, Role::Editor).await.unwrap();
    for invitation in [None, Some(theirs.as_str())] {
        assert_eq!(
            problem(store.sign_up(NEWCOMER, invitation, &here, &Default::default()).await),
            Problem::SignUpClosed
        );
    }
    let code = store.invite(&it.actor, Role::Viewer).await.unwrap();
    let newcomer = store.sign_up(NEWCOMER, Some(&code), &here, &Default::default()).await.unwrap();
    assert_eq!((newcomer.workspace, newcomer.role), (it.actor.workspace, Role::Viewer));

    let second = Applicant { email: "day@example.com", ..NEWCOMER };
    assert_eq!(problem(store.sign_up(second, Some(&code), &here, &Default::default()).await), Problem::BadLink);
    store.set_admissions(&it.actor, Admissions { sign_up: SignUp::Open, plan: None }).await.unwrap();
    assert!(
        !store.account(&store.sign_up(second, None, &here, &Default::default()).await.unwrap()).await.unwrap().is_admin
    );
}

#[sqlx::test(migrations = false)]
async fn a_reset_works_once_and_shuts_every_other_way_in(pool: PgPool) {
    let (it, here) = (Fixture::new(pool).await, Visitor::default());
    let (store, person) = (&it.store, it.stranger().await);
    let login = store.begin_login(person.user, &here).await.unwrap();
    let token = store.create_token(&person, "Editor", Permissions::default(), None).await.unwrap();
    let (replaced, code) = (
        store.issue_reset(&it.actor, person.user).await.unwrap(),
        store.issue_reset(&it.actor, person.user).await.unwrap(),
    );
    assert_eq!(problem(store.reset_password(&code, "short", &here).await), Problem::ShortPassword);
    assert_eq!(store.reset_password(&code, "another one", &here).await, Ok(person.user));
    for spent in [replaced, code] {
        assert_eq!(problem(store.reset_password(&spent, "a third one", &here).await), Problem::BadLink);
    }
    assert_eq!(
        (who(store, &login).await.err(), store.bearer(&token, "").await.err()),
        (Some(Error::SignedOut), Some(Error::SignedOut))
    );
    assert!(store.sign_in("stranger@example.com", "another one", &here).await.is_ok());
}

#[sqlx::test(migrations = false)]
async fn a_mailed_reset_leaves_an_admins_link_working_and_an_admins_link_ends_the_mailed(pool: PgPool) {
    let (it, here) = (Fixture::new(pool).await, Visitor::default());
    let (store, user) = (&it.store, it.stranger().await.user);
    let works = async |code: &str| store.reset_is_for(code, &here).await.is_ok();
    let earlier = store.issue_reset_for_mail(user).await.unwrap();
    let given = store.issue_reset(&it.actor, user).await.unwrap();
    assert!(!works(&earlier).await);
    let mailed = store.issue_reset_for_mail(user).await.unwrap();
    assert!(works(&given).await && works(&mailed).await);
    assert_eq!(store.reset_password(&mailed, "another one", &here).await, Ok(user));
    assert!(!works(&given).await);
}

#[sqlx::test(migrations = false)]
async fn a_provider_reaches_an_account_by_its_address_only_if_both_vouch_for_it(pool: PgPool) {
    let (it, here) = (Fixture::new(pool).await, Visitor::default());
    let identity = |subject: &str, email: &str, email_is_verified| Identity {
        issuer: "https://id.example".into(),
        subject: subject.into(),
        email: email.into(),
        email_is_verified,
        name: String::new(),
    };
    let identify = async |identity| it.store.identify(&identity, None, &here, &Default::default()).await;
    it.store
        .sign_up(NEWCOMER, Some(&it.store.invite(&it.actor, Role::Editor).await.unwrap()), &here, &Default::default())
        .await
        .unwrap();
    assert_eq!(problem(identify(identity("a", NEWCOMER.email, true)).await), Problem::EmailTaken);
    assert_eq!(problem(identify(identity("b", OWNER, false)).await), Problem::EmailUnverified);
    assert_eq!(problem(identify(identity("c", "new@example.com", true)).await), Problem::SignUpClosed);
    assert_eq!(identify(identity("d", OWNER, true)).await, Ok(it.actor.user));
    assert_eq!(identify(identity("d", "renamed@example.com", false)).await, Ok(it.actor.user));
    assert_eq!(problem(identify(identity("e", OWNER, true)).await), Problem::EmailTaken);
}
