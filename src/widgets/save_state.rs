//! The one indicator of whether the server has this person's changes.

use domain::{Edit, NoteId};
use leptos::prelude::*;

use super::{app_state::AppState, unsaved_sheet};
use crate::{platform::session, sync::typed_values::TypedValues, ui::Icon};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Saved,
    Saving,
    /// A field holds something that is sent when the field is left.
    Editing,
    Offline,
    Waiting(usize),
    Refused(usize),
}

#[component]
pub fn SaveState() -> impl IntoView {
    let (app, values) = (AppState::get(), TypedValues::get());
    let state = Memo::new(move |_| state(app, values));
    let open = move || lazily!(unsaved_sheet::open(app: AppState));
    let draw = move || {
        let (icon, words, count) = match state.try_get()? {
            State::Saved if !session::may_write() => return None,
            State::Saved => (Some(Icon::Check), text!(editor.saved), None),
            State::Saving => (None, text!(editor.saving), None),
            State::Editing => (None, text!(editor.editing), None),
            State::Offline => (Some(Icon::Offline), text!(sync.offline), Some(0)),
            State::Waiting(number) => (Some(Icon::Offline), text!(sync.waiting, number), Some(number)),
            State::Refused(count) => (Some(Icon::Alert), text!(sync.refused, count), Some(count)),
        };
        let label = view! {
            {icon.map(|icon| icon.draw())}
            <span>{words}</span>
        };
        Some(match count {
            None => label.into_any(),
            Some(count) => view! {
                <button aria-haspopup="dialog" data-count=(count > 0).then_some(count) on:click=move |_| open()>
                    {label}
                </button>
            }
            .into_any(),
        })
    };
    view! {
        <span class="save-state" role="status" class:failed=move || matches!(state.try_get(), Some(State::Refused(_)))>
            {draw}
        </span>
    }
}

fn state(AppState { live, drafts, rows, .. }: AppState, values: TypedValues) -> State {
    let (entries, unsaved) = (rows.outbox.entries.read(), drafts.unsaved.read());
    let has_draft = |id: NoteId| unsaved.iter().any(|(other, _)| *other == id);
    // A draft deals with the refusal of its own save.
    let refused = entries
        .iter()
        .filter(|it| it.refusal().is_some() && !matches!(&it.edit, Edit::SaveText(save) if has_draft(save.note)));
    let refused = refused.count() + unsaved.iter().filter(|(_, has_trouble)| *has_trouble).count();
    let (waiting, is_held_up) = (live.waiting.get(), live.stalled.get() || live.signed_out.get());
    match () {
        () if refused > 0 => State::Refused(refused),
        () if waiting > 0 && is_held_up => State::Waiting(waiting),
        () if values.any() => State::Editing,
        () if waiting > 0 || !unsaved.is_empty() || !drafts.uploading.read().is_empty() => State::Saving,
        () if live.offline.get() => State::Offline,
        () => State::Saved,
    }
}
