//! What to paste into each client.

use leptos::prelude::*;
use serde_json::json;

use crate::ui::copyable;

#[derive(Clone, Copy, PartialEq)]
enum Client {
    ClaudeCode,
    Cursor,
    VsCode,
    Other,
}

impl Client {
    fn name(self) -> String {
        match self {
            Self::ClaudeCode => "Claude Code".to_owned(),
            Self::Cursor => "Cursor".to_owned(),
            Self::VsCode => "VS Code".to_owned(),
            Self::Other => text!(set_up.other),
        }
    }

    fn where_to_paste(self) -> String {
        match self {
            Self::ClaudeCode => text!(set_up.terminal),
            Self::Cursor => text!(set_up.file, name = "~/.cursor/mcp.json"),
            Self::VsCode => text!(set_up.vs_code),
            Self::Other => text!(set_up.address),
        }
    }

    fn text(self, url: &str, token: Option<&str>) -> String {
        let bearer = token.map(|token| format!("Bearer {token}"));
        let file = |root: &str, mut server: serde_json::Value| {
            _ = bearer.as_ref().map(|bearer| server["headers"] = json!({ "Authorization": bearer }));
            format!("{:#}", json!({ root: { "sidelong": server } }))
        };
        match (self, &bearer) {
            (Self::ClaudeCode, None) => format!("claude mcp add --transport http sidelong {url}"),
            (Self::ClaudeCode, Some(bearer)) => {
                format!("{} --header \"Authorization: {bearer}\"", self.text(url, None))
            }
            (Self::Cursor, _) => file("mcpServers", json!({ "url": url })),
            (Self::VsCode, _) => file("servers", json!({ "type": "http", "url": url })),
            (Self::Other, None) => url.to_owned(),
            (Self::Other, Some(bearer)) => format!("{url}\nAuthorization: {bearer}"),
        }
    }
}

/// Without a token, the client signs in.
pub fn client_setup(url: String, token: Option<String>) -> AnyView {
    let (chosen, signs_in) = (RwSignal::new(Client::ClaudeCode), token.is_none());
    let tabs = [Client::ClaudeCode, Client::Cursor, Client::VsCode, Client::Other].map(|client| {
        view! {
            <button
                type="button"
                aria-pressed=move || (chosen.get() == client).to_string()
                on:click=move |_| chosen.set(client)
            >
                {client.name()}
            </button>
        }
    });
    view! {
        <div class="set-up">
            <div class="tabs" role="group" aria-label=text!(set_up.client)>
                {tabs}
            </div>
            {copyable(text!(set_up.title), Signal::derive(move || chosen.get().text(&url, token.as_deref())))}
            <small>
                {move || {
                    [Some(chosen.get().where_to_paste()), signs_in.then(|| text!(set_up.then_sign_in))]
                        .into_iter()
                        .flatten()
                        .collect::<Vec<_>>()
                        .join(" ")
                }}
            </small>
        </div>
    }
    .into_any()
}
