//! What the installed app is launched for: a shortcut to a new note, or something that another app shares.

use domain::{Attachment, Creation, Edit, FileId, Limited, RequestKey, limits};
use js_sys::{Array, Reflect};
use leptos::{prelude::*, task::spawn_local};
use send_wrapper::SendWrapper;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::File;

use crate::{
    platform::{browser, device, error::AppError, session, url_state},
    ui::Icon,
    widgets::{
        app_state::AppState,
        new_note::{new_note, titled},
    },
};

/// As `browser/database.ts` stores it.
#[derive(Clone)]
struct Share {
    id: f64,
    title: String,
    text: String,
    files: SendWrapper<Vec<File>>,
}

pub fn take_launch() {
    let (app, is_new) = (AppState::get(), url_state::parameter("new") == "note");
    Effect::new(move || {
        if is_new {
            // So that going back or reloading makes no other.
            app.url_state.replace(untrack(|| app.url_state.with_note(None)));
            new_note(app);
        } else {
            offer_next(app);
        }
    });
}

/// A share waits on the device until it is saved or discarded, through a sign-in too.
fn offer_next(app: AppState) {
    spawn_local(async move {
        if let Some(share) = device::latest_share().await.ok().filter(|share| share.is_object() && session::may_write())
        {
            offer(app, share);
        }
    });
}

fn offer(app: AppState, stored: JsValue) {
    let get = |name: &str| Reflect::get(&stored, &name.into()).unwrap_or_default();
    let (title, text) = (get("title").as_string().unwrap_or_default(), get("text").as_string().unwrap_or_default());
    let files = SendWrapper::new(Array::from(&get("files")).into_iter().map(JsCast::unchecked_into).collect());
    let share = Share { id: get("id").as_f64().unwrap_or_default(), title, text, files };
    app.overlay.sheet(text!(sync.shared, name = app.catalog.read_untracked().name), move || {
        let files =
            share.files.iter().map(|file| view! { <small>{Icon::Clip.draw()} {file.name()}</small> }).collect_view();
        let (id, saved) = (share.id, share.clone());
        let discard = move |_| {
            app.overlay.close();
            spawn_local(async move { _ = device::remove_share(id).await.map(|()| offer_next(app)) });
        };
        let keep = move |_| {
            app.overlay.close();
            spawn_local(save(app, saved.clone()));
        };
        view! {
            <div class="unsaved">
                <b>{share.title.clone()}</b>
                <pre tabindex="0" hidden=share.text.is_empty()>
                    {share.text.clone()}
                </pre>
                {files}
                <footer>
                    <button class="button" on:click=discard>
                        {text!(sync.discard)}
                    </button>
                    <button class="button primary" data-first on:click=keep>
                        {text!(common.save)}
                    </button>
                </footer>
            </div>
        }
        .into_any()
    });
}

async fn save(app: AppState, Share { id, title, text, files }: Share) {
    // Every tab that opens is offered it.
    let _turn = device::lock("shares").await;
    if device::has_share(id).await == Ok(JsValue::FALSE) {
        return offer_next(app);
    }
    let (mut creation, mut uploads) = (Creation { body: text, ..titled(title) }, Vec::new());
    for file in files.take() {
        let (key, name) = (RequestKey::from_random(browser::random), file.name());
        if let Err(error) = Limited::File.check(file.size() as usize, limits::FILE_BYTES) {
            app.toasts.error(text!(files.failed, name, reason = AppError(error).message()));
            continue;
        }
        if device::keep_file(key.as_str(), &file).await.is_err() {
            return app.toasts.error(text!(sync.no_room, name));
        }
        let image_type =
            Some(file.type_()).filter(|kind| ["png", "jpeg", "gif", "webp"].iter().any(|shown| kind.ends_with(shown)));
        let attachment = Attachment { id: FileId::from_random(browser::random), name, size: 0, image_type };
        creation.body = format!("{}\n\n{}", creation.body, attachment.markdown()).trim_start().to_owned();
        uploads.push((key, Edit::Attach(creation.id, attachment.id, attachment.name)));
    }
    let note = creation.id;
    app.edits.make(Edit::Create(creation));
    for (key, upload) in uploads {
        app.edits.follow_up(key, upload);
        app.rows.outbox.kept(key).await;
    }
    _ = device::remove_share(id).await;
    app.url_state.open_note(Some(note));
    offer_next(app);
}
