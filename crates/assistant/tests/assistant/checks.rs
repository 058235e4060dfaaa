//! The receipt's checks of a model's prose.

use domain::{Checks, PropertyKind, PropertyValue, Turn};
use sqlx::PgPool;

use crate::{Chat, provider::Play::*};

fn checks(turn: &Turn) -> &Checks {
    &turn.receipt.as_ref().unwrap().checks
}

#[sqlx::test(migrations = false)]
async fn a_change_that_is_only_claimed_is_said_not_to_have_happened(pool: PgPool) {
    let moving = Call("move_cards", r#"{"ids": "Review PR 42", "column": "Done"}"#);
    let chat =
        Chat::new(pool, [Say("All set."), Say("I've moved it."), Say("Hello."), moving, Say("I've moved it.")]).await;
    for (message, unchanged) in
        [("Move the review to Done", true), ("The review is over", true), ("Hi", false), ("Move it", false)]
    {
        assert_eq!(checks(&chat.ask(message).await).unchanged, unchanged, "{message}");
    }
}

#[sqlx::test(migrations = false)]
async fn a_fact_is_linked_to_its_passage_or_marked(pool: PgPool) {
    let answer = "It leaves on April 14 at 9:20 from Oriente, seat 17, with Marisol on 2 May. That makes 2 notes.";
    let chat = Chat::new(pool, [Call("get_notes", r#"{"ids": "Trip"}"#), Say(answer), Say("At 09:20.")]).await;
    let trip = chat.it.note("Trip", "Packing.\nTrain on 14 April, 09:20, from Oriente.", &[]).await;
    let turn = chat.ask("When is the train?").await;
    let Checks { unsupported, sources, .. } = checks(&turn);
    assert_eq!(unsupported, &["2 May", "17", "Marisol"]);
    assert_eq!(
        (sources.len(), sources[0].note.id, sources[0].passage.as_str()),
        (1, trip, "Train on 14 April, 09:20, from Oriente.")
    );
    assert!(turn.answer.contains("<mark>17</mark>") && turn.answer.contains("Oriente.\">9:20</a>"), "{}", turn.answer);
    assert_eq!(checks(&chat.ask("When again?").await).unsupported, [""; 0], "an earlier turn's read counts");
}

#[sqlx::test(migrations = false)]
async fn denying_that_anything_is_late_is_answered_with_what_is(pool: PgPool) {
    let today = Call("list_notes", r#"{"properties": [{"name": "Deadline", "op": "is", "value": "today"}]}"#);
    let board = || Call("get_board", "");
    let chat = Chat::new(
        pool,
        [board(), Say("Nothing is late."), today, Say("Nothing."), board(), Say("Fix login bug is late.")],
    )
    .await;
    let (store, me, card) = (&chat.it.store, &chat.it.actor, chat.it.id("Fix login bug").await);
    let due = store.create_property(me, "Deadline", PropertyKind::Date, &[]).await.unwrap().value;
    store.set_property(me, card, due, Some(PropertyValue::Date("2020-01-01".parse().unwrap()))).await.unwrap();
    for expected in [Some((false, card)), Some((true, card)), None] {
        let turn = chat.ask("Is anything late?").await;
        assert_eq!(checks(&turn).dates.as_ref().map(|check| (check.wrong_filter, check.due[0].id)), expected);
    }
}
