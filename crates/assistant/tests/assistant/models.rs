use std::time::Duration;

use domain::{
    Ending, Error, Failure, ModelChoice, ModelDraft, ModelSetUp, Problem, Provider, StoredKey, ToolMode, Verdict,
};
use sidelong_assistant::{Models, Secret};
use sqlx::PgPool;

use crate::{Chat, KEY, provider::Play::*};

impl Chat {
    /// Carries on with no model in the server's settings.
    fn unfix(&mut self, secret: &str) {
        let models = Models::new(self.it.store.clone(), None, Secret::Given(secret.into()), Duration::from_secs(60));
        self.assistant = crate::assistant(&self.it, models);
    }

    fn draft(&self, key: &str) -> ModelDraft {
        let (base_url, name) = (self.settings.base_url.clone(), "chosen".into());
        ModelDraft {
            choice: ModelChoice { provider: Provider::Compatible, base_url, name, tool_mode: ToolMode::Native },
            key: key.into(),
        }
    }
}

#[sqlx::test(migrations = false)]
async fn a_key_is_stored_encrypted_and_kept_only_for_its_own_server(pool: PgPool) {
    let mut chat = Chat::new(pool, [Say("Hello.")]).await;
    let me = chat.it.actor.clone();
    assert_eq!(chat.assistant.models().choose(&me, chat.draft(KEY)).await, Err(Error::Forbidden));
    chat.unfix("first");
    let key_state = async |chat: &Chat| match chat.assistant.models().set_up(&me).await.unwrap() {
        ModelSetUp::Chosen { key, .. } => key,
        other => panic!("{other:?}"),
    };
    for key in [KEY, ""] {
        chat.assistant.models().choose(&me, chat.draft(key)).await.unwrap();
        assert_eq!(key_state(&chat).await, StoredKey::Readable);
    }
    let sealed = chat.it.store.model().await.unwrap().unwrap().sealed_key.unwrap();
    assert!(!String::from_utf8_lossy(&sealed).contains(KEY));
    assert_eq!(chat.ask("Hi").await.ending, Some(Ending::Answered));

    chat.unfix("second");
    assert_eq!(chat.ask("Hi").await.ending, Some(Ending::Failed(Failure::KeyUnreadable)));
    assert_eq!(key_state(&chat).await, StoredKey::Unreadable);

    chat.unfix("first");
    let mut elsewhere = chat.draft("");
    elsewhere.choice.base_url = "https://models.example/v1".into();
    chat.assistant.models().choose(&me, elsewhere.clone()).await.unwrap();
    assert_eq!(key_state(&chat).await, StoredKey::None);
    elsewhere.choice.base_url += "?key=secret";
    assert_eq!(chat.assistant.models().choose(&me, elsewhere).await, Err(Problem::SecretInBaseUrl.into()));
}

#[sqlx::test(migrations = false)]
async fn only_an_admin_sees_chooses_or_tries_a_model(pool: PgPool) {
    let mut chat = Chat::new(pool, []).await;
    chat.unfix("secret");
    let (other, models) = (&chat.it.stranger().await, chat.assistant.models());
    let refusals = [
        models.set_up(other).await.map(drop),
        models.choose(other, chat.draft(KEY)).await,
        models.list(other, chat.draft(KEY)).await.map(drop),
        chat.assistant.trial(other, None).await.map(drop),
        chat.it.store.remove_model(other).await,
    ];
    assert!(refusals.iter().all(|refusal| *refusal == Err(Error::Forbidden)), "{refusals:?}");
}

#[sqlx::test(migrations = false)]
async fn a_trial_names_what_went_wrong_and_leaves_nothing_behind(pool: PgPool) {
    let no_tools = "tiny does not support tools";
    let clipped = "data: {\"choices\": [{\"delta\": {\"content\": \"Hm.\"}}], \"usage\": {\"prompt_tokens\": 1024}}\n\ndata: [DONE]\n\n";
    let cases = [
        (vec![Call("get_board", ""), Say("Fix login bug, Write release notes, Review PR 42")], Verdict::Works),
        (vec![Call("get_board", ""), Say("Fix login bug")], Verdict::SkippedCards),
        (vec![Raw(401, "")], Verdict::Failed(Failure::KeyRefused)),
        (
            vec![Raw(400, r#"{"error": {"message": "tiny does not support tools"}}"#)],
            Verdict::ToolsRefused(no_tools.into()),
        ),
        (vec![Say("Buy milk.")], Verdict::NoToolCall),
        (vec![Call("trash_notes", r#"{"ids": "Fix login bug"}"#)], Verdict::WrongTool("trash_notes".into())),
        (vec![Raw(400, r#"{"error": {"code": "context_length_exceeded"}}"#)], Verdict::ContextTooShort(None)),
    ];
    let (script, verdicts): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let mut chat = Chat::new(pool, script.into_iter().flatten().chain([Raw(200, clipped)])).await;
    chat.unfix("secret");
    chat.it.card(domain::BoardRef::Workspace, "To Do", "A real card").await;
    let trial =
        async || chat.assistant.trial(&chat.it.actor, Some(chat.draft(KEY))).await.unwrap().await.unwrap().verdict;
    for verdict in verdicts {
        assert_eq!(trial().await, verdict);
    }
    assert!(matches!(trial().await, Verdict::ContextTooShort(Some(clipped)) if clipped.read == 1024));

    assert!(!chat.provider.last_message(1).contains("A real card"));
    let left = sqlx::query_scalar::<_, i64>("select (select count(*) from workspaces) + (select count(*) from turns)");
    assert_eq!(
        (left.fetch_one(&chat.it.pool).await.unwrap(), chat.assistant.models().name().await.unwrap()),
        (1, None)
    );
}
