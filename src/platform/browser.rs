//! Small wrappers of the browser's API. Except for `listen`, call them only in effects and handlers, which never run
//! on the server.

use domain::Lower;
use js_sys::{Intl, Object, Reflect};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

pub const ZONE_COOKIE: &str = "sidelong_zone";

pub fn random() -> f64 {
    js_sys::Math::random()
}

/// In milliseconds since 1970.
pub fn now() -> f64 {
    js_sys::Date::now()
}

pub fn local_day(date: &js_sys::Date) -> Option<chrono::NaiveDate> {
    chrono::NaiveDate::from_ymd_opt(date.get_full_year() as i32, date.get_month() + 1, date.get_date())
}

pub fn today() -> chrono::NaiveDate {
    local_day(&js_sys::Date::new_0()).unwrap_or_default()
}

/// Whether 3/4 is in March.
pub fn puts_month_first() -> bool {
    window().navigator().language().is_some_and(|tag| tag.eq_ignore_ascii_case("en-us"))
}

pub fn time_zone() -> String {
    let options = Intl::DateTimeFormat::new(&js_sys::Array::new(), &Object::new()).resolved_options();
    Reflect::get(&options, &"timeZone".into()).ok().and_then(|zone| zone.as_string()).unwrap_or_default()
}

pub fn set_cookie(name: &str, value: &str) {
    let secure = if window().location().protocol().is_ok_and(|scheme| scheme == "https:") { "; secure" } else { "" };
    let cookie = format!("{name}={value}; path=/; max-age=31536000; samesite=lax{secure}");
    _ = document().unchecked_into::<web_sys::HtmlDocument>().set_cookie(&cookie);
}

#[cfg(not(feature = "ssr"))]
pub fn has_cookie(name: &str, value: &str) -> bool {
    document()
        .unchecked_into::<web_sys::HtmlDocument>()
        .cookie()
        .is_ok_and(|all| all.contains(&format!("{name}={value}")))
}

/// Leaves this page for a whole new one.
pub fn navigate(url: &str) {
    _ = window().location().set_href(url);
}

/// Listens on the window for as long as the calling component is mounted.
pub fn listen<E>(event: E, handler: impl Fn(E::EventType) + 'static)
where
    E: leptos::ev::EventDescriptor + 'static,
    E::EventType: JsCast,
{
    let listener = window_event_listener(event, handler);
    on_cleanup(move || listener.remove());
}

/// Calls `act` on a timer, for as long as the calling effect lasts.
pub fn repeat(every: std::time::Duration, act: impl Fn() + 'static) {
    let timer = set_interval_with_handle(act, every).ok();
    on_cleanup(move || _ = timer.map(|timer| timer.clear()));
}

/// Text without case or accents, by the browser's own Unicode tables.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    String::from(js_sys::JsString::from(text).normalize("NFD"))
        .lower()
        .replace(domain::is_optional_mark, "")
        .replace('œ', "oe")
        .replace('æ', "ae")
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()?.map(JsCast::unchecked_into)
}

pub fn focus(selector: &str) {
    _ = find(selector).map(|element| element.focus());
}

/// Focuses an element without scrolling to it.
pub fn focus_in_place(selector: &str) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    _ = find(selector).map(|element| element.focus_with_options(&options));
}

/// Scrolls just enough to show an element.
pub fn reveal(selector: &str) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    _ = find(selector).map(|element| element.scroll_into_view_with_scroll_into_view_options(&options));
}

pub fn has_focus(element: &Element) -> bool {
    document().active_element().as_ref() == Some(element)
}

pub fn nothing_has_focus() -> bool {
    document().active_element().is_none_or(|element| element.tag_name() == "BODY")
}

/// The clipboard's own interface is missing on a page that is not served over HTTPS.
pub fn copy(text: &str) -> Option<()> {
    let focused = document().active_element()?.unchecked_into::<HtmlElement>();
    let field = document().create_element("textarea").ok()?.unchecked_into::<web_sys::HtmlTextAreaElement>();
    field.set_value(text);
    field.set_read_only(true);
    focused.after_with_node_1(&field).ok()?;
    field.select();
    _ = document().unchecked_into::<web_sys::HtmlDocument>().exec_command("copy");
    field.remove();
    focused.focus().ok()
}

/// Tells the server the browser's time zone, in which it resolves filters such as "today".
pub fn report_time_zone() {
    set_cookie(ZONE_COOKIE, &time_zone());
}
