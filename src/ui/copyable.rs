//! Text that is there to be copied.

use leptos::{html::Textarea, prelude::*};
use wasm_bindgen::JsCast;

use super::{fields::escaped, icon::Icon, overlay::Overlay};

impl Overlay {
    /// For a link that is shown only once.
    pub fn show_link(self, title: String, hint: String, url: String) {
        self.sheet(title.clone(), move || {
            view! {
                <div>
                    <p>{hint.clone()}</p>
                    {copyable(title.clone(), url.clone().into())}
                </div>
            }
            .into_any()
        });
    }
}

pub fn copyable(label: String, text: Signal<String>) -> AnyView {
    let (field, copied) = (NodeRef::<Textarea>::new(), RwSignal::new(None));
    // The clipboard API is missing over plain http. This works everywhere.
    let copy = move |_| {
        _ = field.get().map(|field| field.select());
        if document().unchecked_into::<web_sys::HtmlDocument>().exec_command("copy") == Ok(true) {
            copied.set(Some(text.get()));
        }
    };
    let is_copied = move || copied.get() == Some(text.get());
    view! {
        <div class="copyable">
            <textarea
                readonly
                spellcheck="false"
                node_ref=field
                aria-label=label
                rows=move || text.read().lines().count()
                prop:value=text
                inner_html=escaped(&text.get_untracked())
            ></textarea>
            <button type="button" class="button" data-first on:click=copy>
                {move || if is_copied() { Icon::Check.draw() } else { Icon::Copy.draw() }}
                {move || if is_copied() { text!(set_up.copied) } else { text!(set_up.copy) }}
            </button>
        </div>
    }
    .into_any()
}
