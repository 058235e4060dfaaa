//! Offers the languages and themes, and saves the choice.

use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use super::app_state::AppState;
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::platform::{error::AppError, preferences::Preference};

impl Preference {
    pub fn label(self) -> String {
        match self {
            Self::Language => text!(settings.language),
            Self::Theme => text!(settings.theme),
        }
    }

    /// The empty value leaves it to the browser.
    pub fn choices(self) -> Vec<(&'static str, String)> {
        let labels = match self {
            Self::Language => ["English", "Português (Brasil)", "Français"].map(str::to_owned).to_vec(),
            Self::Theme => vec![text!(settings.light), text!(settings.dark)],
        };
        [("", text!(settings.automatic))].into_iter().chain(self.values().iter().copied().zip(labels)).collect()
    }

    pub fn choose(self, app: AppState, value: &'static str) {
        if let (Self::Theme, Some(root)) = (self, document().document_element()) {
            _ = root.set_attribute("data-theme", value);
        }
        let saved = app.live.write(move |_| set_preference(self, value.to_owned()));
        spawn_local(async move {
            if saved.await.is_some() && self == Self::Language {
                app.drafts.flush().await;
                app.live.leave(None).await;
            }
        });
    }
}

/// Set by the server, because some browsers keep a script's cookies for a week only.
#[server(input = Json)]
async fn set_preference(preference: Preference, value: String) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    let value = preference.values().iter().copied().find(|known| *known == value);
    if preference == Preference::Language {
        store.set_language(&actor, value).await?;
    }
    Ok(request::set_cookie(preference.cookie(), value)?)
}
