//! HTML that is too long to hold in memory. The page has a marker in its place, and it is rendered as the response is sent.

/// Give this to an element as its `inner_html`. Hydration leaves what the server has put there.
pub const MARKER: &str = "<!--streamed-->";

#[cfg(feature = "ssr")]
pub use server::{provide, splice};

#[cfg(feature = "ssr")]
mod server {
    use std::sync::{Arc, Mutex};

    use axum::{
        body::{Body, Bytes, to_bytes},
        extract::Request,
        http::{header, request::Parts},
        middleware::Next,
        response::Response,
    };
    use futures::{StreamExt, stream};
    use leptos::prelude::with_context;
    use tokio::sync::Semaphore;

    use super::MARKER;

    /// Bounds the memory that all visitors take together.
    static RENDERERS: Semaphore = Semaphore::const_new(2);

    type Pieces = Box<dyn Iterator<Item = String> + Send>;

    #[derive(Clone, Default)]
    struct Slot(Arc<Mutex<Option<Pieces>>>);

    /// Says what goes in place of the marker, in the page that is being drawn.
    pub fn provide(pieces: impl Iterator<Item = String> + Send + 'static) {
        if let Some(slot) = with_context(|request: &Parts| request.extensions.get::<Slot>().cloned()).flatten() {
            _ = slot.0.lock().map(|mut slot| *slot = Some(Box::new(pieces)));
        }
    }

    pub async fn splice(mut request: Request, next: Next) -> Response {
        let slot = Slot::default();
        request.extensions_mut().insert(slot.clone());
        let response = next.run(request).await;
        let Some(pieces) = slot.0.lock().ok().and_then(|mut slot| slot.take()) else { return response };
        let (mut parts, body) = response.into_parts();
        let mut before = to_bytes(body, usize::MAX).await.unwrap_or_default();
        let Some(at) = before.windows(MARKER.len()).position(|bytes| bytes == MARKER.as_bytes()) else {
            return Response::from_parts(parts, before.into());
        };
        let after = before.split_off(at).split_off(MARKER.len());
        let rendered = stream::try_unfold(pieces, async |mut pieces| {
            let turn = RENDERERS.acquire().await;
            store::blocking(move || (pieces.next().map(|html| (Bytes::from(html), pieces)), turn).0).await
        });
        parts.headers.remove(header::CONTENT_LENGTH);
        let whole = stream::iter([Ok(before)]).chain(rendered).chain(stream::iter([Ok(after)]));
        Response::from_parts(parts, Body::from_stream(whole))
    }
}
