//! The frame around every signed-in page, and the state that outlives navigation.

mod looks;
mod sidebar;

use leptos::prelude::*;
use leptos_meta::Title;
use leptos_router::components::Outlet;

use crate::{
    address::{self, Address},
    browser,
    catalog::Catalog,
    chat::{Chat, Lit},
    commands,
    edits::Edits,
    here,
    import::DropZone,
    live::Live,
    notes::Creation,
    preferences,
    side_panel::{Drafts, SidePanel},
    team,
    ui::{Icon, IconButton, Overlay, OverlayHost, Toast, ToastList, Toasts, Today},
    view_context::Screen,
};

#[derive(Clone, Copy)]
pub struct Layout {
    /// On narrow screens, where the sidebar is a drawer.
    menu_open: RwSignal<bool>,
    /// `None` leaves it to the style sheet: open on a wide screen, closed on a narrow one.
    pub chat_open: RwSignal<Option<bool>>,
}

impl Layout {
    pub fn open_chat(self) {
        self.chat_open.set(Some(true));
        request_animation_frame(|| browser::focus(".message-box textarea"));
    }
}

#[component]
pub fn Shell() -> impl IntoView {
    let (address, toasts) = (Address::provide(), Toasts::provide());
    Effect::new(preferences::tell_time_zone);
    Effect::new(|| _ = browser::adopt_unplaced());
    here::keep_remembering();
    if !address::parameter("left").is_empty() {
        Effect::new(move || {
            toasts.show(Toast { text: text!(team.left), ..Toast::default() });
            address.replace("/board".into());
        });
    }
    let live = Live::provide(toasts);
    Catalog::provide();
    Overlay::provide();
    Edits::provide(live, toasts);
    Creation::resume(live, toasts);
    Drafts::provide(live, address, toasts);
    Screen::provide();
    Lit::provide();
    Today::provide();
    looks::keep_reporting();
    team::read_on_opening();
    let layout = Layout { menu_open: RwSignal::new(false), chat_open: RwSignal::new(None) };
    provide_context(layout);
    commands::listen_for_keys(layout);
    Effect::new(move || {
        address.path.track();
        address.view.track();
        layout.menu_open.set(false);
    });
    Effect::new(move || {
        address.path.track();
        toasts.clear_errors();
    });

    // Until the WASM runs, the controls are disabled: whatever was typed into them would be lost.
    let hydrated = RwSignal::new(false);
    Effect::new(move || hydrated.set(true));
    let signed_out = move || {
        let next: String = form_urlencoded::byte_serialize(address.with_note(address.note.get()).as_bytes()).collect();
        view! {
            <p class="banner" role="alert">
                {text!(error.signed_out)} <a href=format!("/login?next={next}") rel="external">{text!(login.sign_in)}</a>
            </p>
        }
    };
    view! {
        <fieldset
            class="shell"
            role="presentation"
            disabled=move || !hydrated.get()
            class:menu-open=layout.menu_open
            class:chat-open=move || layout.chat_open.get() == Some(true)
            class:chat-closed=move || layout.chat_open.get() == Some(false)
        >
            <sidebar::Sidebar layout />
            <div class="scrim" on:click=move |_| layout.menu_open.set(false)></div>
            <div class="stage">
                {move || live.signed_out.get().then(signed_out)}
                {move || live.stalled.get().then(|| view! { <p class="banner" role="alert">{text!(error.stalled)}</p> })}
                <div class="views">
                    <main class:covered=address.full><Outlet /></main>
                    <SidePanel />
                </div>
                <ToastList />
            </div>
            <Chat />
            <DropZone />
            <OverlayHost />
        </fieldset>
    }
}

/// `lead` goes before the title, and `children` after it.
#[component]
pub fn PageHeader(
    #[prop(into)] title: Signal<String>,
    #[prop(optional)] lead: Option<AnyView>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let layout: Layout = expect_context();
    view! {
        <Title text=move || title.try_get().unwrap_or_default() />
        <header class="page-header">
            <span class="menu-opener">
                <IconButton icon=Icon::Menu label=text!(nav.menu) on:click=move |_| layout.menu_open.set(true) />
            </span>
            {lead}
            <h1>{title}</h1>
            {children.map(|children| children())}
            {(!here::may_write()).then(|| view! { <span class="badge">{text!(access.read)}</span> })}
            <ChatOpener />
        </header>
    }
}

#[component]
pub fn ChatOpener() -> impl IntoView {
    let layout: Layout = expect_context();
    view! {
        <button class="button chat-opener" on:click=move |_| layout.chat_open.set(Some(true))>
            {Icon::Eye.draw()} <span>{text!(chat.open)}</span>
        </button>
    }
}
