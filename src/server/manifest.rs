//! What makes the app installable, with its shortcuts and its place among a phone's share targets.

use axum::http::request::Parts;
use serde_json::{Value, json};

use crate::platform::language;

/// `files` is the folder of the site's files. The names are in the language of the request.
pub fn manifest(files: &str, request: Parts) -> Value {
    let [new_note, board, notes] =
        language::answering(request, || [text!(note.new), text!(board.workspace), text!(nav.notes)]);
    let icon = |size: u32, purpose| json!({ "src": format!("{files}/icon-{size}.png"), "sizes": format!("{size}x{size}"), "type": "image/png", "purpose": purpose });
    let shortcut = |name, url| json!({ "name": name, "url": url, "icons": [icon(192, "any")] });
    json!({
        "id": "/",
        "name": "Sidelong",
        "start_url": "/board",
        "scope": "/",
        "display": "standalone",
        "background_color": "#ffffff",
        "icons": [icon(192, "any"), icon(512, "any"), icon(512, "maskable")],
        "shortcuts": [shortcut(new_note, "/notes?new=note"), shortcut(board, "/board"), shortcut(notes, "/notes")],
        "share_target": {
            "action": "/share",
            "method": "POST",
            "enctype": "multipart/form-data",
            "params": { "title": "title", "text": "text", "url": "url", "files": [{ "name": "files", "accept": ["image/*"] }] },
        },
    })
}
