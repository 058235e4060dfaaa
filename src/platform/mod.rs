//! What everything else builds on: the browser, storage, language, session, URL and error messages.

#[macro_use]
pub mod language;
#[macro_use]
pub mod lazy;

pub mod browser;
#[cfg(feature = "hydrate")]
pub mod crash;
pub mod device;
pub mod effect_words;
pub mod error;
#[cfg(feature = "ssr")]
pub mod first_names;
#[cfg(test)]
pub mod fixtures;
pub mod import_error;
pub mod keyboard;
pub mod names;
pub mod preferences;
pub mod repeat_words;
#[cfg(feature = "ssr")]
pub mod request;
pub mod scripts;
pub mod session;
pub mod storage;
pub mod streamed;
pub mod toasts;
pub mod url_state;
pub mod view_context;
