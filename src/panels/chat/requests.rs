//! The server functions of a conversation.

use domain::{Ask, AssistantMode, ConversationId, Turn, TurnId, ViewContext};
#[cfg(feature = "ssr")]
use futures::StreamExt;
use leptos::{
    prelude::*,
    server_fn::codec::{ByteStream, Json, Streaming},
};
use serde::{Deserialize, Serialize};

use crate::platform::error::AppError;
#[cfg(feature = "ssr")]
use crate::platform::request;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    pub id: Option<ConversationId>,
    pub turns: Vec<Turn>,

    pub mode: AssistantMode,
}

#[server(input = Json)]
pub async fn load_conversation() -> Result<Stored, AppError> {
    let ((store, actor), assistant) = (request::signed_in()?, request::assistant());
    let id = store.open_conversation(&actor).await?;
    let turns = match id {
        Some(id) => assistant.conversation(&actor, id).await?,
        None => Vec::new(),
    };

    Ok(Stored { id, turns, mode: store.assistant_mode(&actor).await? })
}

#[server(input = Json)]
pub async fn switch_conversation(to: Option<ConversationId>) -> Result<Vec<Turn>, AppError> {
    let ((store, actor), assistant) = (request::signed_in()?, request::assistant());
    store.switch_conversation(&actor, to).await?;
    let Some(id) = to else { return Ok(Vec::new()) };
    Ok(assistant.conversation(&actor, id).await?)
}

/// Starts the tool loop and streams the turn. The turn carries on if the stream is dropped.
#[server(name = AskAssistant, input = Json, output = Streaming)]
pub async fn ask(request: Ask) -> Result<ByteStream<AppError>, AppError> {
    let ((_, actor), turn) = (request::signed_in()?, request.turn);
    request::assistant().ask(&actor, request).await?;
    follow_turn(turn).await
}

#[server(input = Json)]
pub async fn stop_turn(turn: TurnId) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.stop_turn(&actor, turn).await?)
}

#[server(input = Json)]
pub async fn read_ahead(context: ViewContext, time_zone: String) -> Result<(), AppError> {
    let (_, actor) = request::signed_in()?;
    Ok(request::assistant().read_ahead(&actor, &context, &time_zone).await?)
}

#[server(input = Json)]
pub async fn describe_screen(context: ViewContext, time_zone: String) -> Result<Vec<String>, AppError> {
    let (_, actor) = request::signed_in()?;
    Ok(request::assistant().sentences(&actor, &context, &time_zone).await?)
}

#[server(input = Json, output = Streaming)]
pub async fn follow_turn(turn: TurnId) -> Result<ByteStream<AppError>, AppError> {
    let (_, actor) = request::signed_in()?;
    let events = request::assistant().follow(&actor, turn).await?;
    request::stream_unbuffered();
    Ok(ByteStream::new(events.map(|event| Ok(format!("{}\n", serde_json::json!(event))))))
}
