//! Loads the editor of `editor/` when a note is first opened, and gives it what it asks of the app. `editor/contract.ts` is
//! the other half of this contract.

use std::cell::Cell;

use domain::{
    Error, Limited, Lower, NoteId, NoteLink, NoteSummary, Problem, RequestKey, is_linkable, limits, replica::same_name,
};
use futures::FutureExt;
use js_sys::{JSON, Object, Promise, Reflect};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{File, FileList, HtmlElement};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError, session},
    sync::{drafts::NoteDraft, edits::Step},
    widgets::{
        app_state::AppState,
        new_note::create_titled,
        note_suggestions::{on_device, suggestions},
    },
};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Editor;

    #[wasm_bindgen(catch, js_namespace = sidelongEditor, js_name = mount)]
    fn mount_in(parent: &HtmlElement, host: &Object) -> Result<Editor, JsValue>;
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(editor: &Editor, text: &str);
    #[wasm_bindgen(method, js_name = setReadOnly)]
    pub fn set_read_only(editor: &Editor, read_only: bool);
    #[wasm_bindgen(method, js_name = setMissingLinks)]
    pub fn set_missing_links(editor: &Editor, targets: Vec<String>);
    #[wasm_bindgen(method)]
    pub fn focus(editor: &Editor, anchor: Option<u32>, head: Option<u32>);
    #[wasm_bindgen(method)]
    pub fn attach(editor: &Editor, files: &FileList);
    #[wasm_bindgen(method, js_name = pickFiles)]
    pub fn pick_files(editor: &Editor);
    #[wasm_bindgen(method)]
    pub fn destroy(editor: &Editor);
}

pub fn is_loaded() -> bool {
    Reflect::has(&window(), &"sidelongEditor".into()).unwrap_or_default()
}

/// `None` if its script could not be fetched.
pub async fn load() -> Option<()> {
    thread_local!(static FAILURES: Cell<u32> = const { Cell::new(0) });
    if is_loaded() {
        return Some(());
    }
    let style = browser::find("link[href$='/sidelong.css']")?.get_attribute("href")?;
    let script: HtmlElement = document().create_element("script").ok()?.unchecked_into();
    script.set_attribute("type", "module").ok()?;
    // A browser never fetches again a module that has failed once.
    script
        .set_attribute("src", &format!("{}?{}", style.replace("sidelong.css", "editor/main.js"), FAILURES.get()))
        .ok()?;
    let fetched = Promise::new(&mut |loaded, failed| {
        script.set_onload(Some(&loaded));
        script.set_onerror(Some(&failed));
    });
    document().head()?.append_child(&script).ok()?;
    JsFuture::from(fetched).await.inspect_err(|_| FAILURES.set(FAILURES.get() + 1)).ok().map(drop)
}

pub fn mount(parent: &HtmlElement, app: AppState, draft: NoteDraft) -> Option<Editor> {
    let (id, text) = (draft.id, JsValue::from_str(&draft.text.read_untracked().body));
    let (closed, is_following) = (draft.clone(), ArcStoredValue::new(false));
    // A second click, while the first is on its way, would create a missing note twice.
    let follow = move |target| {
        if !std::mem::replace(&mut *is_following.write_value(), true) {
            let is_following = is_following.clone();
            spawn_local(open_note(app, id, target).map(move |is_leaving| is_following.set_value(is_leaving)));
        }
    };
    let insert_late = move |without: String, with: String, markdown: String| {
        app.drafts.insert_late(closed.clone(), [&without, &with], &markdown);
    };
    let members = [
        ("text", text),
        ("changed", Closure::<dyn Fn(String)>::new(move |body| draft.edit(|text| text.body = body)).into_js_value()),
        ("selected", Closure::<dyn Fn(String)>::new(move |text| _ = app.screen.passage.try_set(text)).into_js_value()),
        (
            "findNotes",
            Closure::<dyn Fn(String) -> Promise>::new(move |words| future_to_promise(find_notes(app, id, words)))
                .into_js_value(),
        ),
        ("openNote", Closure::<dyn Fn(String)>::new(follow).into_js_value()),
        ("insertedLate", Closure::<dyn Fn(String, String, String)>::new(insert_late).into_js_value()),
        (
            "uploadAddress",
            Closure::<dyn Fn(File) -> Promise>::new(move |file| future_to_promise(upload_address(app, id, file)))
                .into_js_value(),
        ),
        (
            "uploadEnded",
            Closure::<dyn Fn(String, u16, String)>::new(move |name: String, status, body: String| {
                upload_ended(app, id, &name, status, &body)
            })
            .into_js_value(),
        ),
    ];
    let host = Object::new();
    members.iter().for_each(|(name, member)| _ = Reflect::set(&host, &(*name).into(), member));
    mount_in(parent, &host).ok()
}

async fn find_notes(app: AppState, this: NoteId, words: String) -> Result<JsValue, JsValue> {
    let (notes, elsewhere) = futures::join!(suggestions(app.rows, words.clone()), suggest_elsewhere(words));
    let by_id = |id: &NoteId, title: &str| format!("{id}|{}", title.replace(['[', ']', '|'], ""));
    let choices = notes.iter().filter(|note| note.id != this).map(|NoteSummary { id, title, card, .. }| {
        let is_clear =
            is_linkable(title) && notes.iter().filter(|other| other.title.lower() == title.lower()).count() == 1;
        let link = if is_clear { title.clone() } else { by_id(id, title) };
        json!({ "title": title, "link": link, "detail": card.as_ref().map_or("", |card| &card.column_name) })
    });
    let far = |(NoteLink { id, title }, workspace)| json!({ "title": title, "link": by_id(&id, &title), "detail": workspace });
    JSON::parse(
        &choices.chain(elsewhere.unwrap_or_default().into_iter().map(far)).collect::<serde_json::Value>().to_string(),
    )
}

/// A link to a note that does not exist creates it. Returns whether this editor is about to close.
async fn open_note(app: AppState, source: NoteId, target: String) -> bool {
    // The note may be one that is still on its way.
    app.live.settle().await;
    match link_target(source, target.clone()).await {
        Ok(Some(Target::Here(id))) => app.url_state.open_note(Some(id)),
        Ok(Some(Target::Elsewhere(id))) => {
            app.drafts.flush().await;
            browser::navigate(&format!("/notes?note={id}"));
        }
        Ok(None) if target.parse::<NoteId>().is_ok() && target.contains(char::is_numeric) => {
            app.live.report(&Error::NotFound.into())
        }
        Ok(None) => {
            create_titled(app, target);
            return session::may_write();
        }
        Err(error) => {
            match on_device(app.rows, &|_, row| row.id.as_str() == target || same_name(&row.title, &target)).last() {
                Some(note) => app.url_state.open_note(Some(note.id)),
                None => app.live.report(&error),
            }
        }
    }
    false
}

async fn upload_address(app: AppState, note: NoteId, file: File) -> Result<JsValue, JsValue> {
    if let Err(error) = Limited::File.check(file.size() as usize, limits::FILE_BYTES) {
        app.toasts.error(text!(files.failed, name = file.name(), reason = AppError(error).message()));
        return Ok(JsValue::UNDEFINED);
    }
    let key = RequestKey::from_random(browser::random);
    app.drafts.uploading.write().push(note);
    // The note itself may still be on its way.
    app.live.settle().await;
    let name: String = form_urlencoded::byte_serialize(file.name().as_bytes()).collect();
    Ok(format!("{}/api/files?note={note}&name={name}&key={key}", session::api_prefix()).into())
}

fn upload_ended(app: AppState, note: NoteId, name: &str, status: u16, body: &str) {
    app.drafts.uploading.update(|notes| _ = notes.iter().position(|other| *other == note).map(|at| notes.remove(at)));
    let error = match status {
        200 => {
            let key = Reflect::get(&JSON::parse(body).unwrap_or_default(), &"key".into())
                .ok()
                .and_then(|key| key.as_string());
            _ = key.and_then(|key| key.parse().ok()).map(|key| app.edits.record(Step::Sent(key)));
            return app.live.refresh();
        }
        413 => Problem::Argument(text!(import.proxy_limit)).into(),
        _ => serde_json::from_slice(body.as_bytes()).unwrap_or(Error::Unavailable),
    };
    app.toasts.error(text!(files.failed, name, reason = AppError(error).message()));
}

#[derive(serde::Serialize, serde::Deserialize)]
pub enum Target {
    Here(NoteId),
    /// In another of this person's workspaces.
    Elsewhere(NoteId),
}

#[server(input = Json)]
async fn link_target(source: NoteId, name: String) -> Result<Option<Target>, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(match (store.link_target(&actor, source, &name).await?, name.parse()) {
        (None, Ok(id)) if store.is_elsewhere(&actor, id).await? => Some(Target::Elsewhere(id)),
        (here, _) => here.map(Target::Here),
    })
}

#[server(input = Json)]
async fn suggest_elsewhere(words: String) -> Result<Vec<(NoteLink, String)>, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.suggest_elsewhere(&actor, &words).await?)
}
