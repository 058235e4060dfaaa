//! "Test this model", and what came of it.

use domain::{Clipped, Error, Failure, ModelDraft, Trial, Verdict};
use futures::StreamExt;
use leptos::{
    prelude::*,
    server_fn::codec::{ByteStream, Json, Streaming},
    task::spawn_local,
};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{platform::error::AppError, ui::Icon, widgets::model_failure::explain};

#[derive(Clone, Copy, Default)]
pub struct Tester {
    running: RwSignal<bool>,
    result: RwSignal<Option<Result<Trial, AppError>>>,
    /// Advances when the form changes, which makes the verdict of a running test worthless.
    round: StoredValue<u32>,
}

impl Tester {
    pub fn forget(self) {
        self.result.set(None);
        self.running.set(false);
        *self.round.write_value() += 1;
    }

    /// Without a draft, it tests the model in use.
    pub fn button(self, draft: impl Fn() -> Option<ModelDraft> + Send + 'static) -> AnyView {
        let test = move |event: leptos::ev::MouseEvent| {
            let form = event_target::<web_sys::HtmlButtonElement>(&event).form();
            if self.running.get() || form.is_some_and(|form| !form.report_validity()) {
                return;
            }
            self.forget();
            self.running.set(true);
            let (trial, round) = (run(draft()), self.round.get_value());
            spawn_local(async move {
                let result = trial.await;
                if self.round.try_get_value() == Some(round) {
                    self.result.set(Some(result));
                    self.running.set(false);
                }
            });
        };
        view! {
            <button type="button" class="button" on:click=test>
                {text!(trial.start)}
            </button>
        }
        .into_any()
    }

    pub fn outcome(self) -> AnyView {
        let outcome = move || match self.result.get() {
            None => self.running.get().then(|| view! { <p class="progress">{text!(trial.running)}</p> }).into_any(),
            Some(Ok(Trial { verdict, answer, seconds })) => {
                card(verdict == Verdict::Works, spell(verdict, seconds), answer)
            }
            Some(Err(error)) => card(false, error.message(), String::new()),
        };
        view! {
            <div class="trial" role="status">
                {outcome}
            </div>
        }
        .into_any()
    }
}

fn card(works: bool, words: String, answer: String) -> AnyView {
    view! {
        <div class="verdict" class:works=works>
            <p>{if works { Icon::Check } else { Icon::Alert }.draw()} <span>{words}</span></p>
            // Its links lead to notes that have gone with the scratch board.
            <div class="prose" inert inner_html=answer></div>
        </div>
    }
    .into_any()
}

fn spell(verdict: Verdict, seconds: u64) -> String {
    match verdict {
        Verdict::Works => text!(trial.works, seconds = seconds.max(1)),
        Verdict::ToolsRefused(reason) => text!(trial.tools_refused, reason),
        Verdict::NoToolCall => text!(trial.no_call),
        Verdict::WrongTool(name) => text!(trial.wrong_tool, name),
        Verdict::SkippedCards => text!(trial.skipped),
        Verdict::ContextTooShort(Some(Clipped { read, sent })) => text!(chat.clipped, read, sent),
        Verdict::ContextTooShort(None) => text!(trial.too_short),
        Verdict::Failed(Failure::Nonsense) => text!(trial.nonsense),
        Verdict::Failed(failure) => explain(failure),
    }
}

async fn run(draft: Option<ModelDraft>) -> Result<Trial, AppError> {
    let chunks: Vec<_> = try_model(draft).await?.into_inner().collect().await;
    let bytes: Vec<u8> = chunks.into_iter().flatten().flatten().collect();
    serde_json::from_slice(&bytes).unwrap_or(Err(Error::Unavailable)).map_err(AppError)
}

/// Blank lines until the result comes, so that a proxy does not give up on a slow model.
#[server(input = Json, output = Streaming)]
async fn try_model(draft: Option<ModelDraft>) -> Result<ByteStream<AppError>, AppError> {
    let ((_, actor), assistant) = (request::signed_in()?, request::assistant());
    let trial = Box::pin(assistant.trial(&actor, draft).await?);
    request::stream_unbuffered();
    Ok(ByteStream::new(futures::stream::unfold(Some(trial), async |trial| {
        let mut trial = trial?;
        Some(match tokio::time::timeout(std::time::Duration::from_secs(2), &mut trial).await {
            Ok(result) => (Ok(serde_json::json!(result).to_string()), None),
            Err(_) => (Ok("\n".to_owned()), Some(trial)),
        })
    })))
}
