//! One request in any of the formats, from sending it to the whole reply.

use domain::Failure;
use eventsource_stream::{EventStreamError, Eventsource};
use futures::StreamExt;
use reqwest::header::CONTENT_TYPE;
use serde_json::Value;

use super::{Listener, Reply, Usage, backoff, degenerate_output, errors, http::Endpoint};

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
    usage: &Usage,
    mut body: Value,
    listener: Option<&Listener>,
) -> Result<Reply, Failure> {
    body["model"] = endpoint.settings.model.as_str().into();
    body["stream"] = true.into();
    let mut pauses = backoff::pauses();
    loop {
        let mut may_pass = false;
        let outcome = complete_once::<A>(endpoint, usage, &mut body, listener, &mut may_pass).await;
        let Some(pause) = pauses.next().filter(|_| may_pass) else { return outcome };
        usage.refused();
        tokio::time::sleep(pause).await;
    }
}

/// Sets `may_pass` if the stream reported an overload or the like before any word had reached the user.
async fn complete_once<A: Assemble>(
    endpoint: &Endpoint,
    usage: &Usage,
    body: &mut Value,
    listener: Option<&Listener>,
    may_pass: &mut bool,
) -> Result<Reply, Failure> {
    usage.sending(body);
    let response = endpoint.post(body).await?;
    usage.accepted(body);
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
            let failure = endpoint.explain(failed);
            *may_pass = errors::may_pass(failed) && failure != Failure::TooLong && assembler.text().is_empty();
            return Err(failure);
        }
        let known = assembler.text().len();
        assembler.add(&chunk);
        usage.heard(&chunk, assembler.written().len());
        let words = &assembler.text()[known..];
        if let Some(listener) = listener.filter(|_| !words.is_empty()) {
            _ = listener.send(words.to_owned());
        }
        if degenerate_output::is_running_away(assembler.written()) { Err(Failure::Nonsense) } else { Ok(()) }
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
