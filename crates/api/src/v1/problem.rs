//! Errors as RFC 9457 words them.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use domain::Error;
use serde_json::{Value, json};

use crate::status_of;

pub const MEDIA_TYPE: &str = "application/problem+json";

pub struct Problem {
    status: StatusCode,
    detail: String,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        Self { status, detail: detail.into() }
    }

    pub fn schema() -> Value {
        let text = json!({ "type": "string" });
        json!({
            "type": "object",
            "properties": { "type": text, "title": text, "status": { "type": "integer" }, "detail": text },
            "required": ["type", "title", "status", "detail"],
        })
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::SignedOut => Self::new(status_of(&error), "This token is unknown, expired or revoked."),
            _ => Self::new(status_of(&error), error.to_string()),
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let Self { status, detail } = self;
        let body = json!({ "type": "about:blank", "title": status.canonical_reason(), "status": status.as_u16(), "detail": detail });
        let advice = match status {
            StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, "Bearer")]),
            StatusCode::TOO_MANY_REQUESTS => Some([(header::RETRY_AFTER, "60")]),
            _ => None,
        };
        (status, advice, [(header::CONTENT_TYPE, MEDIA_TYPE)], Json(body)).into_response()
    }
}

/// The router and the admission refuse in other words.
pub async fn for_any_failure(response: Response) -> Response {
    let status = response.status();
    if status.is_success()
        || response.headers().get(header::CONTENT_TYPE) == Some(&HeaderValue::from_static(MEDIA_TYPE))
    {
        return response;
    }
    let allow = response.headers().get(header::ALLOW).map(|methods| [(header::ALLOW, methods.clone())]);
    let problem = match status {
        StatusCode::SERVICE_UNAVAILABLE => Problem::from(Error::Unavailable),
        StatusCode::METHOD_NOT_ALLOWED => {
            Problem::new(status, "Call a tool with POST, and read openapi.json with GET.")
        }
        _ => Problem::new(status, "The request could not be read."),
    };
    (allow, problem).into_response()
}
