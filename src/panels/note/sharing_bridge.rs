//! The part of the editor's host that `Sharing` describes in `editor/contract.ts`.

use domain::UserId;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::host::{Arguments, Host};
use crate::{platform::session, sync::drafts::NoteDraft, widgets::app_state::AppState};

pub fn provide(host: &Host, app: AppState, draft: &NoteDraft, company: RwSignal<Vec<UserId>>) {
    let (id, me) = (draft.id, app.rows.reader.user);
    host.ask("roomAddress", move |_| {
        let is_stored = app.rows.confirmed.try_read_untracked()?.workspace.notes.contains_key(&id);
        (is_stored && !app.live.is_held_up()).then(|| format!("{}/api/text?note={id}&as={me}", session::api_prefix()))
    });
    host.tell("present", move |given| {
        let mut users = Vec::new();
        for user in given.texts(0).filter_map(|user| user.parse().ok()) {
            users.extend((user != me && !users.contains(&user)).then_some(user));
        }
        if company.try_with_untracked(|now| *now != users) == Some(true) {
            company.set(users);
        }
    });
    let ask = |name, answer: fn(&NoteDraft, Arguments) -> JsValue| {
        let draft = draft.clone();
        host.ask(name, move |given| answer(&draft, given));
    };
    ask("versionToJoin", |draft, _| draft.version_to_join().map(|it| it as f64).into());
    ask("join", |draft, given| draft.join(given.text(0)).into());
    ask("setConnected", |draft, given| draft.set_connected(given.flag(0)).into());
    ask("typed", |draft, given| draft.take_typing(given.text(0), given.text(1)).into());
    ask("othersTyped", |draft, given| draft.take_others_typing(given.text(0)).into());
    let (stored, leaving) = (draft.clone(), draft.clone());
    host.tell("allStored", move |given| stored.all_stored(given.flag(0)));
    host.tell("unlink", move |_| leaving.unlink());
}
