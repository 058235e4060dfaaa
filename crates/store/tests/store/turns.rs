use domain::{ConversationId, Ending, Error, Failure, Problem, TurnId};
use sidelong_store::{Actor, NewNote, NewTurn, Role, Surface, TurnState, testing::Fixture};
use sqlx::PgPool;

fn asking(conversation: ConversationId, id: TurnId) -> NewTurn<'static> {
    NewTurn { id, conversation, opening: "opening", question: "Où est le café ?", replaces: None }
}

#[sqlx::test(migrations = false)]
async fn a_turn_that_lost_its_lease_is_interrupted_and_writes_nothing(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (conversation, turn) = (ConversationId::random(), TurnId::random());
    let begin = async |turn| it.store.begin_turn(&it.actor, asking(conversation, turn)).await;
    let lease = begin(turn).await.unwrap().unwrap();
    assert!(begin(turn).await.unwrap().is_none());
    assert_eq!(begin(TurnId::random()).await.err(), Some(Problem::TurnRunning.into()));
    assert_eq!(lease.append(&["a".into(), "b".into()]).await, Ok(TurnState::Running));

    sqlx::query("update turns set lease_until = now()").execute(&it.pool).await.unwrap();
    assert_eq!(lease.append(&["c".into()]).await, Ok(TurnState::Lost));
    assert_eq!(
        it.store.create_note(&it.actor.through(Surface::Chat(turn)), NewNote::default()).await,
        Err(Error::Forbidden)
    );
    let stored = it.store.turn(&it.actor, turn, 1).await.unwrap();
    assert_eq!((stored.records, stored.ending), (vec!["b".into()], Some(Ending::Failed(Failure::Interrupted))));
    assert!(begin(TurnId::random()).await.unwrap().is_some());
}

#[sqlx::test(migrations = false)]
async fn only_its_author_reaches_a_conversation_and_stop_ends_its_writes(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (conversation, turn) = (ConversationId::random(), TurnId::random());
    let lease = it.store.begin_turn(&it.actor, asking(conversation, turn)).await.unwrap().unwrap();
    let colleague = Actor { workspace: it.actor.workspace, ..it.stranger().await };
    it.admit(&colleague, Role::Editor).await;
    assert_eq!(it.store.turns(&colleague, conversation).await, Ok(vec![]));
    assert_eq!(it.store.stop_turn(&colleague, turn).await, Err(Error::NotFound));
    assert_eq!(
        it.store.begin_turn(&colleague, asking(conversation, TurnId::random())).await.err(),
        Some(Error::NotFound)
    );

    let chat = it.actor.through(Surface::Chat(turn));
    assert!(it.store.create_note(&chat, NewNote::default()).await.is_ok());
    it.store.stop_turn(&it.actor, turn).await.unwrap();
    assert_eq!(lease.renew().await, Ok(TurnState::StopRequested));
    assert_eq!(it.store.create_note(&chat, NewNote::default()).await, Err(Error::Forbidden));
}
