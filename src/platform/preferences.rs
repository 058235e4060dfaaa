//! Language and theme. They are cookies, so that the first HTML already follows them. The language is also kept with
//! the account, for other browsers.

use serde::{Deserialize, Serialize};

#[cfg(feature = "ssr")]
use super::request;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Preference {
    Language,
    Theme,
}

impl Preference {
    pub fn values(self) -> &'static [&'static str] {
        match self {
            Self::Language => &["en", "pt", "fr"],
            Self::Theme => &["light", "dark"],
        }
    }
}

#[cfg(feature = "ssr")]
impl Preference {
    pub fn chosen(self) -> Option<String> {
        let of_account = || request::caller().ok()?.login.ok()?.language.filter(|_| self == Self::Language);
        of_account().or_else(|| request::cookie(self.cookie())).filter(|value| self.values().contains(&value.as_str()))
    }

    pub fn cookie(self) -> &'static str {
        match self {
            Self::Language => "sidelong_language",
            Self::Theme => "sidelong_theme",
        }
    }
}
