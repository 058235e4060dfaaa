//! Interface text. The server picks the language from the settings or else the browser's preferences, and it holds
//! for the page's life.

use domain::Numerals;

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
        let wanted = Preference::Language.chosen().map_or_else(accepted, |chosen| vec![chosen]);
        let known = |tag: &String| Locale::get_all().iter().find(|locale| locale.as_str() == language_of(tag));
        wanted.iter().find_map(known).copied().unwrap_or_default()
    }
    #[cfg(not(feature = "ssr"))]
    {
        static PAGE: std::sync::OnceLock<Locale> = std::sync::OnceLock::new();
        *PAGE.get_or_init(|| of_page("lang").and_then(|language| language.parse().ok()).unwrap_or_default())
    }
}

/// How this person writes numbers: as the browser's first locale does, unless they have chosen another language.
pub fn numerals() -> Numerals {
    #[cfg(feature = "ssr")]
    {
        let chosen = Preference::Language.chosen();
        let own = accepted().into_iter().find(|tag| chosen.as_ref().is_none_or(|chosen| chosen == language_of(tag)));
        Numerals::of(&own.or(chosen).unwrap_or_default())
    }
    #[cfg(not(feature = "ssr"))]
    {
        static PAGE: std::sync::OnceLock<Numerals> = std::sync::OnceLock::new();
        let written = || serde_json::from_slice(of_page("data-numerals")?.as_bytes()).ok();
        *PAGE.get_or_init(|| written().unwrap_or_default())
    }
}

/// The browser's locales, the preferred first.
#[cfg(feature = "ssr")]
fn accepted() -> Vec<String> {
    let header =
        |request: &axum::http::request::Parts| Some(request.headers.get("accept-language")?.to_str().ok()?.to_owned());
    let header = leptos::prelude::with_context(header).flatten().unwrap_or_default();
    header.split(',').filter_map(|tag| Some(tag.split(';').next()?.trim().to_owned())).collect()
}

#[cfg(feature = "ssr")]
fn language_of(tag: &str) -> &str {
    tag.split('-').next().unwrap_or(tag)
}

#[cfg(not(feature = "ssr"))]
fn of_page(attribute: &str) -> Option<String> {
    leptos::prelude::document().document_element()?.get_attribute(attribute)
}
