//! The title and the Markdown body, with an honest word on whether they are saved.

use leptos::{ev::KeyboardEvent, html::Textarea, prelude::*, server_fn::codec::Json, task::spawn_local};

use super::{
    PanelData,
    drafts::{Draft, Status, Text},
};
use crate::{
    browser,
    fault::Fault,
    live::Live,
    ui::{Icon, Prose},
};

/// `children` go between the title and the body.
#[component]
pub fn Editor(draft: Draft, data: RwSignal<PanelData>, trashed: Memo<bool>, children: Children) -> impl IntoView {
    let (text, status) = (RwSignal::from(draft.text.clone()), RwSignal::from(draft.status.clone()));
    let draft = StoredValue::new(draft);
    let (title, body) = (NodeRef::<Textarea>::new(), NodeRef::<Textarea>::new());
    let first = text.get_untracked();
    Effect::new(move || {
        status.track();
        draft.read_value().catch_up(&data.read().note);
    });
    Effect::new(move || {
        show(title, &text.read().title);
        show(body, &text.read().body);
    });
    Effect::new(move || {
        if let Some(title) =
            title.get().filter(|_| text.with_untracked(|text| text.title.is_empty() && text.body.is_empty()))
        {
            _ = title.focus();
        }
    });

    let (live, preview) = (Live::get(), RwSignal::new(None::<String>));
    let open_preview = move |_| {
        let markdown = text.read().body.clone();
        spawn_local(async move {
            _ = render_markdown(markdown)
                .await
                .map(|html| preview.try_set(Some(html)))
                .inspect_err(|fault| live.report(fault))
        });
    };
    let to_body = move |event: KeyboardEvent| {
        if browser::pressed(&event, "Enter") {
            event.prevent_default();
            _ = body.get().map(|body| body.focus());
        }
    };
    let previewing = move || preview.read().is_some();
    view! {
        {move || trouble(draft, status.get())}
        <textarea
            class="title"
            rows="1"
            node_ref=title
            aria-label=text!(editor.title)
            placeholder=text!(note.untitled)
            readonly=trashed
            inner_html=escaped(&first.title)
            on:keydown=to_body
            on:input=move |event| draft.read_value().edit(|text| text.title = event_target_value(&event))
        ></textarea>
        {children()}
        <div class="tabs">
            <button aria-pressed=move || (!previewing()).to_string() on:click=move |_| preview.set(None)>{text!(editor.write)}</button>
            <button aria-pressed=move || previewing().to_string() on:click=open_preview>{text!(editor.preview)}</button>
        </div>
        <textarea
            class="body"
            node_ref=body
            hidden=previewing
            aria-label=text!(editor.body)
            placeholder=text!(editor.body_hint)
            readonly=trashed
            inner_html=escaped(&first.body)
            on:input=move |event| draft.read_value().edit(|text| text.body = event_target_value(&event))
        ></textarea>
        {move || preview.get().map(|html| view! { <Prose html /> })}
    }
}

/// Puts in text that came from elsewhere, and leaves the cursor where it was.
fn show(field: NodeRef<Textarea>, value: &str) {
    if let Some(field) = field.get().filter(|field| field.value() != value) {
        let cursor = field.selection_start().ok().flatten().unwrap_or_default();
        field.set_value(value);
        _ = field.set_selection_range(cursor, cursor);
    }
}

/// The content of a text area in the first HTML.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

#[component]
pub fn SaveState(draft: Draft) -> impl IntoView {
    let status = RwSignal::from(draft.status);
    let failed = move || matches!(*status.read(), Status::Failed(_) | Status::Conflict(_));
    let words = move || match *status.read() {
        Status::Saved => (Some(Icon::Check.draw()), text!(editor.saved)),
        Status::Saving => (None, text!(editor.saving)),
        Status::Failed(_) | Status::Conflict(_) => (Some(Icon::Alert.draw()), text!(editor.not_saved)),
    };
    view! { <span class="save-state" class:failed=failed role="status">{words}</span> }
}

fn trouble(draft: StoredValue<Draft>, status: Status) -> AnyView {
    let choice = move |label: String, choose: fn(&mut Text, Text)| {
        view! { <button class="button" on:click=move |_| draft.read_value().resolve(choose)>{label}</button> }
    };
    match status {
        Status::Saved | Status::Saving => ().into_any(),
        Status::Failed(fault) => {
            view! { <p class="notice">{text!(editor.kept_here, reason = fault.message())}</p> }.into_any()
        }
        Status::Conflict(theirs) => view! {
            <div class="notice conflict" role="alert">
                <p>{text!(editor.conflict)}</p>
                <pre><strong>{theirs.title}</strong> {format!("\n{}", theirs.body)}</pre>
                {choice(text!(editor.keep_both), keep_both)}
                {choice(text!(editor.keep_mine), |_, _| {})}
                {choice(text!(editor.take_theirs), |mine, theirs| *mine = theirs)}
            </div>
        }
        .into_any(),
    }
}

fn keep_both(mine: &mut Text, theirs: Text) {
    let heading = if theirs.title == mine.title { String::new() } else { format!("# {}\n\n", theirs.title) };
    mine.body = format!("{}\n\n---\n\n{heading}{}", mine.body, theirs.body);
}

#[server(input = Json)]
async fn render_markdown(markdown: String) -> Result<String, Fault> {
    crate::server::signed_in()?;
    domain::Limited::Body.check(markdown.len(), domain::limits::BODY_BYTES)?;
    let rendered = tokio::task::spawn_blocking(move || formats::markdown::to_html(&markdown, |_| true));
    Ok(rendered.await.map_err(|_| domain::Error::Internal)?)
}
