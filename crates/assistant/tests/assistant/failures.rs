use std::time::Duration;

use domain::{Ending, Failure, Request};
use sqlx::PgPool;

use crate::{Chat, QUESTION, provider::Play::*};

#[sqlx::test(migrations = false)]
async fn each_way_of_failing_has_its_own_plain_ending(pool: PgPool) {
    let cases = [
        (Raw(401, ""), Failure::KeyRefused),
        (
            Raw(404, r#"[{"error": {"message": "No model for key-for-tests"}}]"#),
            Failure::Provider("No model for …".into()),
        ),
        (Raw(400, r#"{"error": {"code": "context_length_exceeded"}}"#), Failure::TooLong),
        (Raw(429, r#"{"error": {"type": "insufficient_quota", "message": "Pay"}}"#), Failure::Provider("Pay".into())),
        (Raw(200, "<html>A login page</html>"), Failure::Nonsense),
        (Raw(200, "data: {\"error\": {\"message\": \"Overloaded\"}}\n\n"), Failure::Provider("Overloaded".into())),
        (Raw(200, "data: {\"choices\": [{\"delta\": {\"content\": \"You ha\"}}]}\n\n"), Failure::Cut),
        (Say(""), Failure::Nonsense),
        (Say("<tool_call>{\"name\": \"get_board\"}</tool_call>"), Failure::Nonsense),
    ];
    let (script, failures): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let chat = Chat::new(pool, script).await;
    for failure in failures {
        let turn = chat.ask(QUESTION).await;
        assert_eq!((turn.ending, turn.question.as_deref()), (Some(Ending::Failed(failure)), Some(QUESTION)));
    }
}

#[sqlx::test(migrations = false)]
async fn a_passing_fault_is_tried_again_without_running_a_tool_twice(pool: PgPool) {
    let chat = Chat::new(pool, [Call("get_board", "{}"), Raw(429, ""), Raw(503, ""), Say("Three.")]).await;
    let turn = chat.ask(QUESTION).await;
    assert_eq!((turn.ending, turn.steps.len()), (Some(Ending::Answered), 1));
}

#[sqlx::test(migrations = false)]
async fn retry_asks_the_same_question_about_the_same_screen(pool: PgPool) {
    let mut chat = Chat::new(pool, [Stall(""), Say("Three.")]).await;
    let working = chat.settings.clone();
    chat.restart(|settings| settings.timeout = Duration::from_secs(1));
    let slow = chat.ask(QUESTION).await;
    assert_eq!(slow.ending, Some(Ending::Failed(Failure::TooSlow)));

    // A port that is ours and that nothing listens on.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    chat.restart(|settings| settings.base_url = format!("http://{}", socket.local_addr().unwrap()));
    let down = chat.finish(chat.start(Request::Retry(slow.id)).await).await;
    assert_eq!(down.ending, Some(Ending::Failed(Failure::Unreachable)));

    chat.restart(|settings| *settings = working);
    chat.context = Default::default();
    let answered = chat.finish(chat.start(Request::Retry(down.id)).await).await;
    assert_eq!((&answered.question, &answered.chips), (&slow.question, &slow.chips));
    assert_eq!(chat.assistant.conversation(&chat.it.actor, chat.conversation).await.unwrap(), [answered]);
    assert_eq!(chat.provider.messages(1).len(), 2);
}
