//! Interface text. The server picks the language from the settings or else the browser's preferences, and it holds
//! for the page's life.

use std::{
    fmt::{Display, Write},
    sync::OnceLock,
};

use domain::Numerals;

#[cfg(feature = "ssr")]
use super::preferences::Preference;

#[allow(clippy::all, unused, non_camel_case_types)]
pub mod keys {
    include!(concat!(env!("OUT_DIR"), "/keys.rs"));
}

/// Each language's texts, as `build.rs` writes them. A browser fetches only its own.
#[cfg(feature = "ssr")]
pub const LANGUAGES: [(&str, &str); 3] = [
    ("en", include_str!(concat!(env!("OUT_DIR"), "/en.txt"))),
    ("pt", include_str!(concat!(env!("OUT_DIR"), "/pt.txt"))),
    ("fr", include_str!(concat!(env!("OUT_DIR"), "/fr.txt"))),
];

#[cfg(not(feature = "ssr"))]
static PAGE: OnceLock<(String, Vec<&str>)> = OnceLock::new();

/// A key of `locales/en.json` in the page's language, as a `String`. A value that the text has and the call lacks does
/// not compile.
macro_rules! text {
    ($section:ident.$key:ident $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        ($crate::platform::language::keys::$section::$key { $($name: &text!(@value $name $(= $value)?)),* }).say()
    };
    (@value $name:ident) => { $name };
    (@value $name:ident = $value:expr) => { $value };
}

/// Takes the texts that the page has fetched.
#[cfg(feature = "hydrate")]
pub fn install(texts: String) {
    PAGE.get_or_init(|| (of_page("lang").unwrap_or_default(), texts.leak().split('\0').collect()));
}

#[cfg(feature = "ssr")]
thread_local! {
    static SPOKEN: std::cell::RefCell<Option<String>> = const { std::cell::RefCell::new(None) };
}

/// For texts that answer no request, such as mail.
#[cfg(feature = "ssr")]
pub fn speaking<T>(language: &str, say: impl FnOnce() -> T) -> T {
    SPOKEN.set(Some(language.to_owned()));
    let said = say();
    SPOKEN.set(None);
    said
}

/// For a request that Leptos does not handle.
#[cfg(feature = "ssr")]
pub fn answering<T>(request: axum::http::request::Parts, say: impl FnOnce() -> T) -> T {
    leptos::prelude::Owner::new().with(|| {
        leptos::prelude::provide_context(request);
        say()
    })
}

pub fn current() -> &'static str {
    texts().0
}

fn texts() -> (&'static str, &'static [&'static str]) {
    #[cfg(feature = "ssr")]
    {
        static LISTS: OnceLock<[Vec<&str>; 3]> = OnceLock::new();
        let wanted = SPOKEN
            .with_borrow(Clone::clone)
            .or_else(|| Preference::Language.chosen())
            .map_or_else(accepted, |chosen| vec![chosen]);
        let known = |tag: &String| LANGUAGES.iter().position(|(language, _)| *language == language_of(tag));
        let index = wanted.iter().find_map(known).unwrap_or_default();
        (LANGUAGES[index].0, &LISTS.get_or_init(|| LANGUAGES.map(|(_, texts)| texts.split('\0').collect()))[index])
    }
    #[cfg(not(feature = "ssr"))]
    PAGE.get().map(|(language, texts)| (&**language, &**texts)).unwrap_or_default()
}

/// A plural has its two forms side by side, and its count as the first value.
#[inline(never)]
fn say(index: usize, is_plural: bool, values: &[&dyn Display]) -> String {
    let (language, texts) = texts();
    let is_many = is_plural && !is_singular(language, &values[0].to_string());
    let mut said = String::new();
    for letter in texts.get(index + usize::from(is_many)).copied().unwrap_or_default().chars() {
        match values.get((letter as usize).wrapping_sub(1)) {
            Some(value) => _ = write!(said, "{value}"),
            None => said.push(letter),
        }
    }
    said
}

/// By CLDR's rules for whole numbers.
fn is_singular(language: &str, count: &str) -> bool {
    count == "1" || (count == "0" && language != "en")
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
        static NUMERALS: OnceLock<Numerals> = OnceLock::new();
        let written = || serde_json::from_slice(of_page("data-numerals")?.as_bytes()).ok();
        *NUMERALS.get_or_init(|| written().unwrap_or_default())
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

#[cfg(test)]
mod tests {
    use super::is_singular;

    #[test]
    fn a_text_takes_its_values_as_they_are_and_the_form_for_its_count() {
        assert_eq!(text!(edit.moved, count = 1, name = "{{ count }}\u{1}"), "Moved 1 card to {{ count }}\u{1}.");
        assert_eq!(text!(edit.moved, name = "Done", count = 0), "Moved 0 cards to Done.");
        assert!(is_singular("fr", "0") && is_singular("pt", "1") && !is_singular("fr", "2"));
    }
}
