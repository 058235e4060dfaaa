//! Loads the editor of `editor/` when a note is first opened, and gives it what it asks of the app. `editor/contract.ts` is
//! the other half of this contract.

use domain::{
    Error, Limited, Lower, NoteId, NoteLink, NoteSummary, Problem, RequestKey, UserId, is_linkable, limits,
    replica::same_name,
};
use futures::FutureExt;
use js_sys::{JSON, Object, Promise, Reflect};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::{File, FileList, HtmlElement};

use super::{
    host::{Host, to_js},
    linked_cards, sharing_bridge,
};
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError, session},
    sync::{drafts::NoteDraft, edits::Step},
    widgets::{
        app_state::AppState,
        new_note::create_titled,
        note_suggestions::{on_device, suggestions},
        people,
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
    #[wasm_bindgen(method, js_name = setCards)]
    pub fn set_cards(editor: &Editor, cards: JsValue);
    #[wasm_bindgen(method)]
    pub fn print(editor: &Editor);
    #[wasm_bindgen(method)]
    pub fn focus(editor: &Editor, anchor: Option<u32>, head: Option<u32>);
    #[wasm_bindgen(method)]
    pub fn attach(editor: &Editor, files: &FileList);
    #[wasm_bindgen(method, js_name = pickFiles)]
    pub fn pick_files(editor: &Editor);
    #[wasm_bindgen(method)]
    pub fn destroy(editor: &Editor);
}

pub fn mount(parent: &HtmlElement, app: AppState, draft: NoteDraft, company: RwSignal<Vec<UserId>>) -> Option<Editor> {
    let (host, id, is_following) = (Host::default(), draft.id, ArcStoredValue::new(false));
    let (closed, named) = (draft.clone(), draft.clone());
    sharing_bridge::provide(&host, app, &draft, company);
    linked_cards::provide(&host, app, id);
    host.set("text", JsValue::from_str(&draft.text.read_untracked().body));
    host.ask("title", move |_| named.text.read_untracked().title.clone());
    host.tell("changed", move |given| draft.edit_body(|text| text.body = given.text(0)));
    host.tell("selected", move |given| _ = app.screen.passage.try_set(given.text(0)));
    host.ask("members", move |_| members(app));
    host.ask("findNotes", move |given| promise(find_notes(app, id, given.text(0))));
    host.ask("headings", move |given| {
        promise(linked_headings(id, given.text(0)).map(|it| Ok(to_js(&json!(it.unwrap_or_default())))))
    });
    host.ask("embed", move |given| promise(embed(id, given.text(0)).map(|html| Ok(html.ok().flatten().into()))));
    // A second click, while the first is on its way, would create a missing note twice.
    host.tell("openNote", move |given| {
        if !std::mem::replace(&mut *is_following.write_value(), true) {
            let is_following = is_following.clone();
            spawn_local(open_note(app, id, given.text(0)).map(move |is_leaving| is_following.set_value(is_leaving)));
        }
    });
    host.tell("insertedLate", move |given| {
        app.drafts.insert_late(closed.clone(), [&given.text(0), &given.text(1)], &given.text(2))
    });
    host.ask("uploadAddress", move |given| promise(upload_address(app, id, given.0[0].clone().unchecked_into())));
    host.tell("uploadEnded", move |given| {
        upload_ended(app, id, &given.text(0), given.0[1].as_f64().unwrap_or_default() as u16, &given.text(2))
    });
    mount_in(parent, &host.0).ok()
}

/// Boxed, because the code that polls a promise's future lands in the first load.
fn promise(work: impl Future<Output = Result<JsValue, JsValue>> + 'static) -> Promise {
    future_to_promise(work.boxed_local())
}

fn members(app: AppState) -> JsValue {
    let members = app.catalog.try_read_untracked().map(|catalog| catalog.members.clone()).unwrap_or_default();
    let people = members.into_iter().map(|member| member.person);
    to_js(
        &people
            .map(|it| json!({ "id": it.id, "name": it.name, "email": it.email, "color": people::color_of(it.id) }))
            .collect(),
    )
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
            create_titled(app, domain::titles::before_heading(&target).unwrap_or(&target).to_owned());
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

#[server(input = Json)]
async fn linked_headings(source: NoteId, name: String) -> Result<Vec<String>, AppError> {
    let (store, actor) = request::signed_in()?;
    let Some(id) = store.link_target(&actor, source, &name).await? else { return Ok(Vec::new()) };
    Ok(domain::body::headings(&store.note(&actor, id).await?.body)
        .take(limits::BULK)
        .map(|(.., title)| title)
        .collect())
}

#[server(input = Json)]
async fn embed(source: NoteId, name: String) -> Result<Option<String>, AppError> {
    use api::embeds::{Embedding, Reader};
    let (store, actor) = request::signed_in()?;
    Ok(Embedding::new(Reader::Member(&store, &actor, request::clock()), source).one(source, &name).await?)
}
