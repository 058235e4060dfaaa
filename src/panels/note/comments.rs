//! The comments under a note, and writing one.

use super::note_data::NoteData;
use domain::{Comment, CommentId, NoteId, Through};
use leptos::{ev::KeyboardEvent, prelude::*, task::spawn_local};

use crate::{
    platform::{browser, keyboard, session, storage},
    sync::edits::{Edit, Step},
    ui::{Choice, Each, Icon, Item, MenuButton, Picker, Today},
    widgets::{app_state::AppState, effects::through_name, people::avatar, prose::Prose},
};

const MOST_OFFERED: usize = 7;

#[component]
pub fn Comments(id: NoteId, data: Memo<NoteData>, read_only: Memo<bool>) -> impl IntoView {
    let typed = storage::persisted_text(format!("comment:{id}"));
    view! {
        <section
            class="related comments"
            aria-label=text!(comments.title)
            hidden=move || read_only.get() && data.read().comments.is_empty()
        >
            <h2>{text!(comments.title)}</h2>
            <ol>
                <Each
                    each=move || data.read().comments.clone()
                    key=|(comment, _)| (comment.id, comment.author.as_ref().map(|author| author.name.clone()))
                    children=move |first| entry(first, data, read_only)
                />
            </ol>
            <Show when=move || {
                !read_only.get()
            }>
                {composer(
                    typed,
                    text!(comments.send),
                    move |text| Edit::AddComment(id, CommentId::from_random(browser::random), text),
                    |_| {},
                )}
            </Show>
        </section>
    }
}

/// It stays while its text changes or its HTML arrives, because its menu or its field may be open.
fn entry(first: (Comment, String), data: Memo<NoteData>, read_only: Memo<bool>) -> AnyView {
    let Comment { id, author, through, .. } = first.0.clone();
    let (app, today, is_own) =
        (AppState::get(), Today::get(), author.as_ref().is_some_and(|author| session::is_me(author.id)));
    let latest = Memo::new(move |before| {
        data.read().comments.iter().find(|(comment, _)| comment.id == id).or(before).unwrap_or(&first).clone()
    });
    let typed = storage::persisted_text(format!("comment:{id}"));
    let text = move || latest.try_get_untracked().map(|(comment, _)| comment.text).unwrap_or_default();
    let editing = RwSignal::new(false);
    Effect::new(move || _ = (!typed.read().is_empty() && !editing.get_untracked()).then(|| editing.set(true)));
    let stop = move || {
        typed.try_set(String::new());
        editing.try_set(false);
    };
    let earlier = StoredValue::new(String::new());
    let reword = move |new| {
        earlier.set_value(text());
        Edit::Reword(id, new)
    };
    let reworded = move |new| {
        app.edits.record(Step::Reversible([Edit::Reword(id, earlier.get_value()), Edit::Reword(id, new)].into()));
        stop();
    };
    let menu = move || {
        let edit =
            is_own.then(|| Item::new(text!(comments.edit), move || _ = typed.try_set(text())).icon(Icon::Pencil));
        let delete = app.item(text!(common.delete), Edit::DeleteComment(id)).icon(Icon::Trash).danger();
        app.overlay.menu(text!(comments.options), edit.into_iter().chain([delete]));
    };
    let field = move || {
        view! {
            {composer(typed, text!(common.save), reword, reworded)}
            <button class="button quiet" on:click=move |_| stop()>
                {text!(common.cancel)}
            </button>
        }
    };
    let body = move || match (!editing.get()).then(|| latest.get()) {
        None => field().into_any(),
        Some((comment, html)) if html.is_empty() => view! { <p class="prose unsent">{comment.text}</p> }.into_any(),
        Some((_, html)) => view! { <Prose html /> }.into_any(),
    };
    let when = move || {
        let Comment { created_at, edited, .. } = latest.read().0;
        today.label_time(created_at) + &if edited { format!(" · {}", text!(comments.edited)) } else { String::new() }
    };
    view! {
        <li>
            <header>
                <span aria-hidden="true">{author.as_ref().map(avatar)}</span>
                <b>{author.map_or_else(|| text!(team.gone), |author| author.name)}</b>
                {(through != Through::App).then(|| view! { <span class="badge by-ai">{through_name(&through)}</span> })}
                <small>{when}</small>
                <Show when=move || !read_only.get() && (is_own || session::is_owner())>
                    <MenuButton label=text!(comments.options) open=menu />
                </Show>
            </header>
            {body}
        </li>
    }
    .into_any()
}

/// The text comes back if the server refuses it.
fn composer(
    typed: RwSignal<String>,
    action: String,
    edit: impl Fn(String) -> Edit + Copy + Send + 'static,
    sent: impl Fn(String) + Clone + Send + 'static,
) -> AnyView {
    let (app, picker) = (AppState::get(), member_picker(typed));
    let is_blocked = move || typed.read().trim().is_empty();
    let send = move || {
        if is_blocked() {
            return;
        }
        let text = std::mem::take(&mut *typed.write());
        let outcome = app.edits.outcome(edit(text.clone()));
        sent(text.clone());
        spawn_local(async move {
            if outcome.await.is_none() {
                typed.try_update(|typed| typed.insert_str(0, &text));
            }
        });
    };
    let press = send.clone();
    let key = move |event: KeyboardEvent| {
        if picker.take_key(&event) {
            event.prevent_default();
        } else if keyboard::pressed(&event, "Enter") && !event.shift_key() {
            event.prevent_default();
            send();
        }
    };
    view! {
        <div class="comment-box">
            {move || picker.list(text!(team.members))}
            <textarea
                class="field"
                rows="1"
                node_ref=picker.field
                aria-autocomplete="list"
                aria-controls=move || picker.pointed().map(|_| "mentions")
                aria-activedescendant=move || picker.pointed()
                aria-label=text!(comments.field)
                placeholder=text!(comments.hint)
                bind:value=typed
                on:keydown=key
                on:input=move |_| picker.look()
                on:blur=move |_| picker.close()
            ></textarea>
            <button
                class="button primary"
                hidden=move || typed.read().is_empty()
                disabled=is_blocked
                on:click=move |_| press()
            >
                {action}
            </button>
        </div>
    }
    .into_any()
}

/// Completes a mention. Members who share a name are offered by their email addresses.
fn member_picker(typed: RwSignal<String>) -> Picker {
    let (catalog, words) = (AppState::get().catalog, RwSignal::new(None::<String>));
    let choices = Memo::new(move |_| {
        let Some(words) = words.get().map(|words| browser::fold(&words)) else { return Vec::new() };
        let catalog = catalog.read();
        let people = || catalog.members.iter().map(|member| &member.person);
        let fitting = people().filter(|person| {
            !session::is_me(person.id) && browser::fold(&format!("{} {}", person.name, person.email)).contains(&words)
        });
        let choices = fitting.map(|person| {
            let (name, hint) = (person.name.clone(), person.email.clone());
            let is_clear = people().filter(|other| other.name == name).count() == 1;
            let (name, hint) = if is_clear { (name, hint) } else { (hint, name) };
            Choice { name, hint, icon: Icon::Person }
        });
        choices.take(MOST_OFFERED).collect()
    });
    Picker::new(typed, words, choices, Callback::new(|_| Some(())))
}
