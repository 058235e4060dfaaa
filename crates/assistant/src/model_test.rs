//! "Test this model": the tasks question, asked on a scratch board and judged by its receipt.

use std::{sync::Arc, time::Instant};

use domain::{
    Ask, BoardRef, ConversationId, Ending, Error, Failure, ModelDraft, Read, Request, Result, Trial, Turn, TurnId,
    Verdict, ViewContext, ViewMode,
};
use futures::StreamExt;
use store::Actor;

use crate::{conversation::receipt, service::Assistant};

const QUESTION: &str = "what are my tasks today";

impl Assistant {
    /// Tries the draft, or without one the model in use. The trial ends and clears up even if nobody waits for it.
    pub async fn trial(
        &self,
        admin: &Actor,
        draft: Option<ModelDraft>,
    ) -> Result<impl Future<Output = Result<Trial>> + use<>> {
        let assistant = Self { models: Arc::new(self.models.narrowed(admin, draft).await?), ..self.clone() };
        let scratch = self.store.scratch_workspace(admin, true).await?;
        let task = tokio::spawn(async move {
            let started = Instant::now();
            let turn = assistant.ask_for_tasks(&scratch).await;
            assistant.store.discard_scratch(&scratch).await?;
            turn.map(|turn| Trial { verdict: judge(&turn), answer: turn.answer, seconds: started.elapsed().as_secs() })
        });
        Ok(async { task.await.map_err(|_| Error::Internal)? })
    }

    /// Until the turn ends, or asks to change something.
    async fn ask_for_tasks(&self, actor: &Actor) -> Result<Turn> {
        let id = TurnId::random();
        let ask = Ask {
            turn: id,
            conversation: ConversationId::random(),
            request: Request::Message(QUESTION.to_owned()),
            context: ViewContext {
                mode: Some(ViewMode::Board),
                board: Some(BoardRef::Workspace),
                ..Default::default()
            },
            time_zone: "UTC".to_owned(),
        };
        self.ask(actor, ask).await?;
        let (mut turn, mut events) = (Turn::new(id, None, Vec::new()), Box::pin(self.follow(actor, id).await?));
        while turn.steps.iter().all(|step| step.proposal.is_none())
            && let Some(event) = events.next().await
        {
            turn.apply(event);
        }
        Ok(turn)
    }
}

fn judge(turn: &Turn) -> Verdict {
    let mut reads = turn.receipt.iter().flat_map(|receipt| &receipt.reads);
    let board = reads.find_map(|read| if let Read::Board(board) = read { Some(board) } else { None });
    let is_about_tools =
        |reason: &str| ["tool", "function", "response_format"].iter().any(|word| reason.to_lowercase().contains(word));
    match (&turn.ending, board, turn.steps.first()) {
        _ if turn.clipped.is_some() => Verdict::ContextTooShort(turn.clipped),
        (Some(Ending::Failed(Failure::TooLong)), ..) => Verdict::ContextTooShort(None),
        (Some(Ending::Failed(Failure::Provider(reason))), ..) if is_about_tools(reason) => {
            Verdict::ToolsRefused(reason.clone())
        }
        (Some(Ending::Failed(failure)), ..) => Verdict::Failed(failure.clone()),
        (_, None, None) => Verdict::NoToolCall,
        (_, None, Some(step)) => Verdict::WrongTool(step.tool.clone()),
        (_, Some(board), _) if receipt::names_all_pending(board, &turn.markdown) => Verdict::Works,
        _ => Verdict::SkippedCards,
    }
}
