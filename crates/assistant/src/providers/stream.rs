//! One request in any of the formats, from sending it to the whole reply.

use domain::Failure;
use eventsource_stream::{EventStreamError, Eventsource};
use futures::StreamExt;
use reqwest::header::CONTENT_TYPE;
use serde_json::Value;
use tokio::sync::mpsc::UnboundedSender;

use super::{Tally, http::Endpoint, sense};
use crate::record::Reply;

/// On the wire, where each word comes wrapped in a few hundred bytes.
const MAX_RESPONSE_BYTES: usize = 32 * 1024 * 1024;

/// Puts a reply together from the events of one format.
pub trait Assemble: Default + Send {
    fn add(&mut self, event: &Value);

    /// The words for the user so far. It only ever grows at its end.
    fn text(&self) -> &str;

    /// All that the model has written, with what is not for the user.
    fn written(&self) -> &str {
        self.text()
    }

    /// `closed` says that the server marked the end of the stream. Calls are never run from a reply that was cut.
    fn finish(self, closed: bool) -> Result<Reply, Failure>;
}

/// `body` needs only what is particular to this request. `listener` gets the text as it arrives.
pub async fn complete<A: Assemble>(
    endpoint: &Endpoint,
    tally: &Tally,
    mut body: Value,
    listener: Option<&UnboundedSender<String>>,
) -> Result<Reply, Failure> {
    body["model"] = endpoint.settings.model.as_str().into();
    body["stream"] = true.into();
    tally.sending(&body);
    let response = endpoint.post(&mut body).await?;
    tally.accepted(&body);
    let unstreamed =
        response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"));
    let mut received = 0;
    let mut bytes = response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|_| Failure::Cut)?;
        received += chunk.len();
        if received > MAX_RESPONSE_BYTES { Err(Failure::Nonsense) } else { Ok(chunk) }
    });

    let mut assembler = A::default();
    let mut take = |data: &[u8]| {
        let chunk: Value = serde_json::from_slice(data).map_err(|_| Failure::Nonsense)?;
        if let Some(failed) =
            [&chunk, &chunk["response"]].into_iter().find(|it| !it["error"].is_null() || it["type"] == "error")
        {
            return Err(endpoint.explain(failed));
        }
        let known = assembler.text().len();
        assembler.add(&chunk);
        tally.heard(&chunk, assembler.written().len());
        let words = &assembler.text()[known..];
        if let Some(listener) = listener.filter(|_| !words.is_empty()) {
            _ = listener.send(words.to_owned());
        }
        if sense::is_running_away(assembler.written()) { Err(Failure::Nonsense) } else { Ok(()) }
    };

    // Some servers ignore `stream` and send the reply whole.
    if unstreamed {
        let mut whole = Vec::new();
        while let Some(chunk) = endpoint.in_time(bytes.next()).await? {
            whole.extend(chunk?);
        }
        take(&whole)?;
        return assembler.finish(true);
    }
    let mut events = bytes.eventsource();
    while let Some(event) = endpoint.in_time(events.next()).await? {
        match event {
            Ok(event) if event.data.trim() == "[DONE]" => return assembler.finish(true),
            Ok(event) if event.data.trim().is_empty() => {}
            Ok(event) => take(event.data.as_bytes())?,
            Err(EventStreamError::Transport(failure)) => return Err(failure),
            Err(_) => return Err(Failure::Nonsense),
        }
    }
    assembler.finish(false)
}
