//! What this browser has been told about language and theme, and what it says of its time zone. They are cookies, so
//! that the first HTML already follows them. The language is also kept with the account, for other browsers.

use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use serde::{Deserialize, Serialize};

use crate::{app_state::AppState, browser, fault::Fault};

pub const ZONE_COOKIE: &str = "sidelong_zone";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Preference {
    Language,
    Theme,
}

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

    fn values(self) -> &'static [&'static str] {
        match self {
            Self::Language => &["en", "pt", "fr"],
            Self::Theme => &["light", "dark"],
        }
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

#[cfg(feature = "ssr")]
impl Preference {
    pub fn chosen(self) -> Option<String> {
        let of_account = || crate::server::caller().ok()?.login.ok()?.language.filter(|_| self == Self::Language);
        of_account()
            .or_else(|| crate::server::cookie(self.cookie()))
            .filter(|value| self.values().contains(&value.as_str()))
    }

    fn cookie(self) -> &'static str {
        match self {
            Self::Language => "sidelong_language",
            Self::Theme => "sidelong_theme",
        }
    }
}

/// Filters such as "today" are resolved in this zone.
pub fn tell_time_zone() {
    browser::set_cookie(ZONE_COOKIE, &browser::time_zone());
}

/// Set by the server, because some browsers keep a script's cookies for a week only.
#[server(input = Json)]
async fn set_preference(preference: Preference, value: String) -> Result<(), Fault> {
    let (store, actor) = crate::server::signed_in()?;
    let value = preference.values().iter().copied().find(|known| *known == value);
    if preference == Preference::Language {
        store.set_language(&actor, value).await?;
    }
    Ok(crate::server::set_cookie(preference.cookie(), value)?)
}
