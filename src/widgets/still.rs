//! A part of the page whose code comes after the page has woken. Until then the server's HTML stands in for it.

use leptos::{html::Div, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement};

use crate::{
    platform::{browser, lazy::Lazy},
    sync::live::Live,
};

/// Its links work from the start. A click on a button, and the focus, are handed on to what replaces them.
pub fn still(code: &'static Lazy<fn() -> AnyView>) -> AnyView {
    let (live, loaded, holder) = (Live::get(), RwSignal::new(None), NodeRef::<Div>::new());
    let control = move |index| holder.try_get_untracked()??.query_selector_all("a, button, summary").ok()?.get(index);
    let used = StoredValue::new(None);
    let note = move |event: &Event| {
        let target = event_target::<Element>(event).closest("a, button, summary").ok().flatten();
        if let Some(target) = target.filter(|_| loaded.read_untracked().is_none()) {
            let index = (0..).map_while(control).position(|it| it == *target);
            used.set_value(index.map(|index| (index as u32, event.type_() == "click" && target.tag_name() != "A")));
        }
    };
    Effect::new(move || {
        spawn_local(async move {
            loaded.try_set(Some(live.keep_trying(code).await));
            request_animation_frame(move || {
                let Some((index, was_clicked)) = used.try_get_value().flatten() else { return };
                let Some(control) = control(index).map(JsCast::unchecked_into::<HtmlElement>) else { return };
                if browser::nothing_has_focus() {
                    _ = control.focus();
                }
                if was_clicked {
                    control.click();
                }
            });
        });
    });
    let draw = move || match loaded.get() {
        Some(draw) => untrack(draw),
        None => view! { <div class="still" inner_html=untrack(|| html(code))></div> }.into_any(),
    };
    view! {
        <div class="still" node_ref=holder on:click=move |event| note(&event) on:focusin=move |event| note(&event)>
            {draw}
        </div>
    }
    .into_any()
}

/// Hydrating leaves the server's in place.
fn html(code: &Lazy<fn() -> AnyView>) -> String {
    if cfg!(feature = "ssr") { code.get().map(|draw| draw().to_html()).unwrap_or_default() } else { String::new() }
}
