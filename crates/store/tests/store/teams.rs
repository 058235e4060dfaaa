use domain::{ConversationId, Error, Permissions, Problem, Role, Shared, TurnId, WorkspaceId};
use sidelong_store::{
    Actor, NewNote, NewTurn, Surface, TurnState, Visitor, WorkspaceHints,
    testing::{Fixture, PASSWORD},
};
use sqlx::PgPool;

use crate::{MAIN, problem};

async fn roles(it: &Fixture, asker: &Actor) -> Vec<Role> {
    it.store.members(asker).await.unwrap().into_iter().map(|member| member.role).collect()
}

#[sqlx::test(migrations = false)]
async fn the_last_owner_is_never_lost(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (store, first, second) = (&it.store, &it.actor, it.colleague("second", Role::Editor).await);
    let last = Problem::LastOwner("Personal".into());
    assert_eq!(problem(store.leave_workspace(first).await), last);
    assert_eq!(problem(store.set_role(first, first.user, Role::Editor).await), last);
    assert_eq!(problem(store.delete_own_account(first, PASSWORD).await), last);
    assert_eq!(store.set_role(&second, second.user, Role::Owner).await, Err(Error::Forbidden));

    store.transfer_ownership(first, second.user).await.unwrap();
    assert_eq!(roles(&it, first).await, [Role::Editor, Role::Owner]);
    store.set_role(&second, first.user, Role::Owner).await.unwrap();
    let (a, b) = tokio::join!(store.remove_member(first, second.user), store.remove_member(&second, first.user));
    assert_eq!(Vec::from_iter([a.clone(), b].into_iter().filter_map(Result::err)), [Error::Forbidden]);
    assert_eq!(roles(&it, if a.is_ok() { first } else { &second }).await, [Role::Owner]);
}

#[sqlx::test(migrations = false)]
async fn an_invitation_expires_and_goes_with_its_makers_rights(pool: PgPool) {
    let (it, here) = (Fixture::new(pool).await, Visitor::default());
    let (store, stranger, other) = (&it.store, it.stranger().await, it.colleague("other", Role::Editor).await);
    assert_eq!(store.invite(&other, Role::Viewer).await, Err(Error::Forbidden));
    let old = store.invite(&it.actor, Role::Editor).await.unwrap();
    sqlx::query("update invitations set expires_at = now()").execute(&it.pool).await.unwrap();
    store.set_role(&it.actor, other.user, Role::Owner).await.unwrap();
    let theirs = store.invite(&other, Role::Editor).await.unwrap();
    store.set_role(&it.actor, other.user, Role::Editor).await.unwrap();
    for code in [old, theirs] {
        assert_eq!(problem(store.accept_invitation(&stranger, &code, &here).await), Problem::BadLink);
    }
}

#[sqlx::test(migrations = false)]
async fn removing_somebody_ends_their_turns_tokens_links_and_assignments(pool: PgPool) {
    let (it, here) = (Fixture::new(pool).await, Visitor::default());
    let (store, card, editor) = (&it.store, it.id("Review PR 42").await, it.colleague("editor", Role::Editor).await);
    let token = store.create_token(&editor, "Editor", Permissions::default(), None).await.unwrap();
    let (link, turn) = (store.share(&editor, Shared::Board(MAIN)).await.unwrap(), TurnId::random());
    let asking =
        NewTurn { id: turn, conversation: ConversationId::random(), opening: "", question: "Hello", replaces: None };
    let lease = store.begin_turn(&editor, asking).await.unwrap().unwrap();
    store.assign(&it.actor, &[card], (editor.user, true), "Assignee").await.unwrap();

    store.remove_member(&it.actor, editor.user).await.unwrap();
    assert_eq!(store.bearer(&token, "").await.err(), Some(Error::SignedOut));
    assert_eq!(store.guest(&link, &here).await.err(), Some(Problem::BadLink.into()));
    assert!(!matches!(lease.append(&["more".into()]).await, Ok(TurnState::Running)));
    assert_eq!(
        store.create_note(&editor.through(Surface::Chat(turn)), NewNote::default()).await,
        Err(Error::Forbidden)
    );
    assert_eq!(
        (store.note(&editor, card).await, store.inbox(&editor, false).await),
        (Err(Error::NotFound), Ok(vec![]))
    );
    assert_eq!(store.note(&it.actor, card).await.unwrap().summary.properties, []);
}

#[sqlx::test(migrations = false)]
async fn deleting_an_account_keeps_what_it_wrote_for_others(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (store, editor) = (&it.store, it.colleague("editor", Role::Editor).await);
    let note =
        store.create_note(&editor, NewNote { title: "Theirs".into(), ..NewNote::default() }).await.unwrap().value;
    store.add_comment(&editor, note, "A remark").await.unwrap();
    assert_eq!(problem(store.delete_account(&it.actor, it.actor.user).await), Problem::LastAdmin);
    store.delete_own_account(&editor, PASSWORD).await.unwrap();

    let comment = store.comments(&it.actor, note).await.unwrap().remove(0);
    assert_eq!((comment.author, comment.text.as_str()), (None, "A remark"));
    assert_eq!(store.versions(&it.actor, note).await.unwrap()[0].author, None);
    assert!(!store.activity(&it.actor, &Default::default(), None, (9, 9)).await.unwrap().is_empty());
    assert_eq!(sqlx::query_scalar::<_, i64>("select count(*) from workspaces").fetch_one(&it.pool).await.unwrap(), 1);
}

#[sqlx::test(migrations = false)]
async fn deleting_the_last_workspace_leaves_a_new_one(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (project, board) = it.project("Garden").await;
    it.card(board, "To Do", "Dig").await;
    it.write(project, "Garden", "[[Dig]]").await;
    let login = it.store.begin_login(it.actor.user, &Visitor::default()).await.unwrap();
    it.store.delete_workspace(&it.actor).await.unwrap();
    assert_ne!(it.store.login(&login, WorkspaceHints::default()).await.unwrap().actor.workspace, it.actor.workspace);
    assert_eq!(sqlx::query_scalar::<_, i64>("select count(*) from notes").fetch_one(&it.pool).await.unwrap(), 0);
}

#[sqlx::test(migrations = false)]
async fn a_link_between_workspaces_works_for_those_in_both(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (store, id, colleague) = (&it.store, WorkspaceId::random(), it.colleague("colleague", Role::Editor).await);
    store.create_workspace(&it.actor, id, "Private", &[]).await.unwrap();
    let private = Actor { workspace: id, ..it.actor.clone() };
    let far = store.create_note(&private, NewNote { title: "Diary".into(), ..NewNote::default() }).await.unwrap().value;
    let near = it.note("Plan", &format!("[[{far}|There]]"), &[]).await;

    assert_eq!(
        (store.is_elsewhere(&it.actor, far).await, store.is_elsewhere(&colleague, far).await),
        (Ok(true), Ok(false))
    );
    assert_eq!(store.missing_links(&it.actor, near).await.unwrap().len(), 0);
    assert_eq!(store.missing_links(&colleague, near).await.unwrap().len(), 1);
    assert_eq!(store.backlinks_elsewhere(&private, far).await.unwrap()[0].0.id, near);
    assert_eq!(store.suggest_elsewhere(&it.actor, "dia").await.unwrap()[0].1, "Private");
    assert_eq!(store.suggest_elsewhere(&colleague, "dia").await, Ok(vec![]));
}

#[sqlx::test(migrations = false)]
async fn a_public_link_shows_its_own_board_and_nothing_else(pool: PgPool) {
    let (it, here) = (Fixture::new(pool).await, Visitor::default());
    let (project, board) = it.project("Garden").await;
    let (card, trashed) = (it.card(board, "To Do", "Dig").await, it.card(board, "To Do", "Old").await);
    it.store.trash_notes(&it.actor, &[trashed]).await.unwrap();
    it.store.assign(&it.actor, &[card], (it.actor.user, true), "Assignee").await.unwrap();
    let secret = it.store.share(&it.actor, Shared::Board(board)).await.unwrap();

    let guest = it.store.guest(&secret, &here).await.unwrap();
    let shown = format!("{:?} {:?}", guest.board().await.unwrap(), guest.note(card).await.unwrap());
    assert!(shown.contains("Dig") && !shown.contains("Old") && !shown.contains("@example.com"), "{shown}");
    for other in [project, trashed, it.id("Review PR 42").await] {
        assert_eq!(guest.note(other).await, Err(Error::NotFound));
    }
    it.store.unshare(&it.actor, Shared::Board(board)).await.unwrap();
    assert_eq!(it.store.guest(&secret, &here).await.err(), Some(Problem::BadLink.into()));
}

#[sqlx::test(migrations = false)]
async fn an_invitation_raises_a_members_role_and_never_lowers_it(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let viewer = it.colleague("night", Role::Viewer).await;
    let permissions = Permissions { may_write: true, sees_screen: false, sees_hidden: false };
    it.store.create_token(&viewer, "Laptop", permissions, None).await.unwrap();
    let token_writes = async || it.store.connections(&viewer).await.unwrap()[0].may_write;
    assert!(!token_writes().await);
    for invited_as in [Role::Editor, Role::Viewer] {
        assert_eq!(it.admit(&viewer, invited_as).await.role, Role::Editor);
        assert_eq!(roles(&it, &it.actor).await, [Role::Owner, Role::Editor]);
    }
    assert!(token_writes().await);
}

#[sqlx::test(migrations = false)]
async fn a_public_link_is_listed_as_working_only_while_it_does(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (owner, board) = it.project("Launch").await;
    it.store.share(&it.actor, Shared::Note(owner)).await.unwrap();
    it.store.share(&it.actor, Shared::Board(board)).await.unwrap();
    let works = async || it.store.shares(&it.actor).await.unwrap().iter().map(|it| it.works).collect::<Vec<_>>();
    assert_eq!(works().await, [true, true]);
    it.store.delete_board(&it.actor, owner).await.unwrap();
    assert_eq!(works().await, [false, true]);
    it.store.trash_notes(&it.actor, &[owner]).await.unwrap();
    assert_eq!(works().await, [false, false]);
}

#[sqlx::test(migrations = false)]
async fn an_invitation_admits_as_many_as_it_was_made_for_and_each_only_once(pool: PgPool) {
    let (it, here) = (Fixture::new(pool).await, Visitor::default());
    let (store, code) = (&it.store, it.store.invite_several(&it.actor, Role::Editor, 2).await.unwrap());
    let account = async |name: &str| store.add_account(&format!("{name}@example.com"), PASSWORD).await.unwrap();
    let (first, second, third) = (account("first").await, account("second").await, account("third").await);
    for person in [&it.actor, &first] {
        store.accept_invitation(person, &code, &here).await.unwrap();
    }
    store.remove_member(&it.actor, first.user).await.unwrap();
    assert_eq!(problem(store.accept_invitation(&first, &code, &here).await), Problem::BadLink);
    assert_eq!(store.invitations(&it.actor).await.unwrap()[0].uses, 1);
    let (a, b) =
        tokio::join!(store.accept_invitation(&second, &code, &here), store.accept_invitation(&third, &code, &here));
    assert_eq!(Vec::from_iter([a.err(), b.err()].into_iter().flatten()), [Problem::BadLink.into()]);
    assert_eq!((roles(&it, &it.actor).await.len(), store.invitations(&it.actor).await.unwrap().len()), (2, 0));
}

#[sqlx::test(migrations = false)]
async fn of_two_workspaces_with_one_name_the_other_persons_says_whose_it_is(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let editor = it.colleague("editor", Role::Editor).await;
    let suffixes = async || Vec::from_iter(it.store.workspaces(&editor).await.unwrap().iter().map(|own| own.suffix()));
    assert_eq!(suffixes().await, ["", " (owner)"]);
    it.store.rename_workspace(&it.actor, "Bakery").await.unwrap();
    assert_eq!(suffixes().await, ["", ""]);
}

#[sqlx::test(migrations = false)]
async fn a_public_board_does_not_open_its_archived_cards(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (link, card) = (it.store.share(&it.actor, Shared::Board(MAIN)).await.unwrap(), it.id("Review PR 42").await);
    let guest = it.store.guest(&link, &Visitor::default()).await.unwrap();
    assert!(guest.note(card).await.is_ok());
    it.store.archive_cards(&it.actor, &[card], true).await.unwrap();
    assert_eq!(guest.note(card).await.err(), Some(Error::NotFound));
    assert_eq!(guest.board().await.unwrap().unwrap().locate(card), None);
}
