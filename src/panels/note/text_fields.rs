//! The title and the body. Until the editor has loaded the body is a plain text area, so no key is lost to waiting.

use domain::UserId;
use gloo_timers::future::TimeoutFuture;
use leptos::{
    ev::{DragEvent, KeyboardEvent},
    html::{Div, Textarea},
    prelude::*,
    task::spawn_local,
};
use send_wrapper::SendWrapper;
use web_sys::HtmlTextAreaElement;

use super::{
    editor_bridge::{self, Editor},
    linked_cards,
};
use crate::{
    platform::{browser, keyboard, scripts},
    sync::drafts::NoteDraft,
    ui::escaped,
    widgets::app_state::AppState,
};

/// A text area takes seconds to lay out a long body, which therefore shows only its start until the editor is there.
const LONGEST_PLAIN: usize = 50_000;
const RETRY_MILLIS: u32 = 5_000;

#[derive(Clone, Copy)]
pub struct Writer {
    draft: StoredValue<NoteDraft>,
    read_only: Memo<bool>,
    editor: RwSignal<Option<SendWrapper<Editor>>>,
    plain: NodeRef<Textarea>,
    /// The other people who have the note open.
    pub company: RwSignal<Vec<UserId>>,
}

impl Writer {
    pub fn new(draft: StoredValue<NoteDraft>, read_only: Memo<bool>) -> Self {
        Self { draft, read_only, editor: RwSignal::new(None), plain: NodeRef::new(), company: RwSignal::default() }
    }

    pub fn print(self) {
        _ = self.editor().map(|editor| editor.print());
    }

    pub fn pick_files(self) {
        _ = self.editor().map(|editor| editor.pick_files());
    }

    /// Files dropped on the note but outside its text.
    pub fn take_drop(self, event: &DragEvent) {
        let files = event.data_transfer().and_then(|data| data.files()).filter(|files| files.length() > 0);
        if let (Some(files), Some(editor), false) =
            (files, self.editor(), event.default_prevented() || self.read_only.get())
        {
            editor.attach(&files);
        }
    }

    fn editor(self) -> Option<Editor> {
        self.editor.get().map(SendWrapper::take)
    }

    fn focus_body(self) {
        match self.editor() {
            Some(editor) => editor.focus(None, None),
            None => _ = self.plain.get().map(|plain| plain.focus()),
        }
    }
}

#[component]
pub fn Title(writer: Writer, title: Memo<String>) -> impl IntoView {
    let field = NodeRef::<Textarea>::new();
    Effect::new(move || _ = field.get().map(|field| show(&field, &title.read())));
    Effect::new(move || {
        let Some(field) = field.get() else { return };
        if writer.draft.read_value().text.with_untracked(|text| text.title.is_empty() && text.body.is_empty()) {
            _ = field.focus();
        }
    });
    let to_body = move |event: KeyboardEvent| {
        if keyboard::pressed(&event, "Enter") {
            event.prevent_default();
            writer.focus_body();
        }
    };
    view! {
        <textarea
            class="title"
            rows="1"
            node_ref=field
            aria-label=text!(editor.title)
            placeholder=text!(note.untitled)
            readonly=writer.read_only
            inner_html=escaped(&title.read_untracked())
            on:keydown=to_body
            on:input=move |event| writer.draft.read_value().edit(|text| text.title = event_target_value(&event))
        ></textarea>
    }
}

#[component]
pub fn Body(writer: Writer, missing: Memo<Vec<String>>) -> impl IntoView {
    let (app, parent) = (AppState::get(), NodeRef::<Div>::new());
    let Writer { draft, read_only, plain, .. } = writer;
    let (start, is_long) = draft.read_value().text.with_untracked(|text| {
        let is_long = text.body.len() > LONGEST_PLAIN;
        (escaped(&text.body[..if is_long { text.body.floor_char_boundary(2_000) } else { text.body.len() }]), is_long)
    });
    Effect::new(move || {
        if parent.get().is_some() {
            spawn_local(take_over(app, writer, parent));
        }
    });
    on_cleanup(move || _ = writer.editor.try_get_untracked().flatten().map(|editor| editor.destroy()));
    Effect::new(move || {
        let draft = draft.read_value();
        draft.replaced.track();
        match (writer.editor(), plain.get_untracked().filter(|_| !is_long)) {
            (Some(editor), _) => editor.set_text(&draft.text.read_untracked().body),
            (None, Some(plain)) => show(&plain, &draft.text.read_untracked().body),
            (None, None) => {}
        }
    });
    Effect::new(move || _ = writer.editor().map(|editor| editor.set_read_only(read_only.get())));
    Effect::new(move || _ = writer.editor().map(|editor| editor.set_missing_links(missing.get())));
    let cards = linked_cards::watch(app, draft.read_value().id);
    Effect::new(move || _ = writer.editor().map(|editor| editor.set_cards(super::host::to_js(&cards.read()))));
    view! {
        <textarea
            class="plain"
            node_ref=plain
            hidden=move || writer.editor.read().is_some()
            aria-label=text!(editor.body)
            readonly=move || is_long || read_only.get()
            inner_html=start
            on:input=move |event| draft.read_value().edit_body(|text| text.body = event_target_value(&event))
        ></textarea>
        <div class="writing" node_ref=parent></div>
    }
}

/// The editor takes the text area's place, and its cursor too.
async fn take_over(app: AppState, writer: Writer, parent: NodeRef<Div>) {
    while scripts::EDITOR.load().await.is_none() && !writer.editor.is_disposed() {
        TimeoutFuture::new(RETRY_MILLIS).await;
    }
    let (Some(Some(parent)), Some(draft)) = (parent.try_get_untracked(), writer.draft.try_get_value()) else { return };
    let Some(editor) = editor_bridge::mount(&parent, app, draft, writer.company) else { return };
    if let Some(plain) = writer.plain.get_untracked().filter(|plain| browser::has_focus(plain)) {
        editor.focus(plain.selection_start().ok().flatten(), plain.selection_end().ok().flatten());
    }
    writer.editor.set(Some(SendWrapper::new(editor)));
}

/// Puts in text that came from elsewhere, and keeps the selection on the characters that it was on.
fn show(field: &HtmlTextAreaElement, value: &str) {
    let old = field.value();
    if old != value {
        let [start, end] =
            [field.selection_start(), field.selection_end()].map(|at| at.ok().flatten().unwrap_or_default());
        let same = old.encode_utf16().zip(value.encode_utf16()).take_while(|(a, b)| a == b).count() as u32;
        let growth = value.encode_utf16().count() as i32 - old.encode_utf16().count() as i32;
        let moved = |at: u32| if at <= same { at } else { at.saturating_add_signed(growth).max(same) };
        field.set_value(value);
        if browser::has_focus(field) {
            _ = field.set_selection_range(moved(start), moved(end));
        }
    }
}
