//! On a phone, Back closes the sidebar's drawer or the assistant's sheet before it leaves the page.

use js_sys::{Array, Function, Reflect};
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use wasm_bindgen::{JsCast, JsValue, closure::Closure};

use crate::widgets::page_header::Layout;

/// `$narrow` in the style sheet.
const NARROW: f64 = 800.0;

pub fn closes_sheets(layout: Layout) {
    let is_narrow = || window().inner_width().ok().and_then(|width| width.as_f64()).is_some_and(|it| it < NARROW);
    let is_chat_open = Memo::new(move |_| layout.chat_open.get() == Some(true));
    Effect::new(move || _ = layout.menu_open.get().then(|| watch(move || layout.menu_open.set(false))));
    Effect::new(move || {
        _ = (is_chat_open.get() && is_narrow()).then(|| watch(move || layout.chat_open.set(Some(false))))
    });
}

/// For as long as the calling effect lasts, in browsers that have a `CloseWatcher`.
fn watch(close: impl Fn() + 'static) -> Option<()> {
    let class: Function = Reflect::get(&window(), &"CloseWatcher".into()).ok()?.dyn_into().ok()?;
    let watcher = Reflect::construct(&class, &Array::new()).ok()?;
    let on_close = Closure::<dyn FnMut(JsValue)>::new(move |_| close()).into_js_value();
    Reflect::set(&watcher, &"onclose".into(), &on_close).ok()?;
    let destroy: Function = Reflect::get(&watcher, &"destroy".into()).ok()?.unchecked_into();
    let destroy = SendWrapper::new(destroy.bind0(&watcher));
    on_cleanup(move || _ = destroy.call0(&JsValue::NULL));
    Some(())
}
