//! Interface text. The server picks the language from the settings or else the browser's preferences, and it holds
//! for the page's life.

#[cfg(feature = "ssr")]
use super::preferences::Preference;

#[allow(clippy::all, unused, deprecated)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/locales.rs"));
}

pub use generated::i18n::Locale;

/// A key of `locales/en.json` in the page's language, as a `String`.
macro_rules! text {
    ($($key:tt)*) => {
        String::from(leptos_i18n::td_string!($crate::platform::language::current(), $($key)*))
    };
}

pub fn current() -> Locale {
    #[cfg(feature = "ssr")]
    {
        use leptos_i18n::Locale as _;
        let header = |request: &axum::http::request::Parts| {
            Some(request.headers.get("accept-language")?.to_str().ok()?.to_owned())
        };
        let wanted =
            Preference::Language.chosen().or_else(|| leptos::prelude::with_context(header)?).unwrap_or_default();
        let languages = wanted.split(',').filter_map(|tag| tag.trim().split(['-', ';']).next());
        let mut known =
            languages.filter_map(|language| Locale::get_all().iter().find(|locale| locale.as_str() == language));
        known.next().copied().unwrap_or_default()
    }
    #[cfg(not(feature = "ssr"))]
    {
        static PAGE: std::sync::OnceLock<Locale> = std::sync::OnceLock::new();
        let written = || leptos::prelude::document().document_element()?.get_attribute("lang")?.parse().ok();
        *PAGE.get_or_init(|| written().unwrap_or_default())
    }
}
