//! A page's header, and the state of the layout that its buttons change.

use leptos::prelude::*;
use leptos_meta::Title;

use super::save_state::SaveState;
use crate::{
    platform::{browser, session, url_state::UrlState},
    ui::{Icon, IconButton},
};

#[derive(Clone, Copy)]
pub struct Layout {
    /// On narrow screens, where the sidebar is a drawer.
    pub menu_open: RwSignal<bool>,
    /// `None` leaves it to the style sheet: open on a wide screen, closed on a narrow one.
    pub chat_open: RwSignal<Option<bool>>,
}

/// A cookie, so that the first HTML already follows it.
const CLOSED_COOKIE: &str = "sidelong_assistant_closed";

impl Layout {
    pub fn provide() -> Self {
        #[cfg(feature = "ssr")]
        let is_closed = crate::platform::request::cookie(CLOSED_COOKIE).as_deref() == Some("1");
        #[cfg(not(feature = "ssr"))]
        let is_closed = browser::has_cookie(CLOSED_COOKIE, "1");
        let layout = Self { menu_open: RwSignal::new(false), chat_open: RwSignal::new(is_closed.then_some(false)) };
        Effect::new(move || {
            _ = layout.chat_open.get().map(|open| browser::set_cookie(CLOSED_COOKIE, if open { "0" } else { "1" }))
        });
        provide_context(layout);
        layout
    }

    pub fn open_chat(self) {
        self.chat_open.set(Some(true));
        request_animation_frame(|| browser::focus(".message-box textarea"));
    }
}

/// `lead` goes before the title, and `children` after it.
#[component]
pub fn PageHeader(
    #[prop(into)] title: Signal<String>,
    #[prop(optional)] lead: Option<AnyView>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let (layout, url_state) = (expect_context::<Layout>(), UrlState::get());
    view! {
        <Title text=move || title.try_get().unwrap_or_default() />
        <header class="page-header">
            <span class="menu-opener">
                <IconButton icon=Icon::Menu label=text!(nav.menu) on:click=move |_| layout.menu_open.set(true) />
            </span>
            {lead}
            <h1>{title}</h1>
            // An open note has its own.
            <Show when=move || url_state.note.get().is_none()>
                <SaveState />
            </Show>
            {children.map(|children| children())}
            {(!session::may_write()).then(|| view! { <span class="badge">{text!(access.read)}</span> })}
            <ChatOpener />
        </header>
    }
}

#[component]
pub fn ChatOpener() -> impl IntoView {
    let layout: Layout = expect_context();
    view! {
        <button class="button chat-opener" on:click=move |_| layout.chat_open.set(Some(true))>
            {Icon::Eye.draw()}
            <span>{text!(chat.open)}</span>
        </button>
    }
}
