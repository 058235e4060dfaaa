//! Mentions, comments, assignments and reminders, from all of a person's workspaces.

use domain::{NoteId, Notice, NoticeKind};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{error::AppError, names::notice_words, session},
    ui::{Each, Empty, Icon, Item, Today},
    widgets::{app_state::AppState, loading::loaded, page_header::PageHeader, people::avatar, schedule::soon},
};

#[component]
pub fn InboxPage() -> impl IntoView {
    let app = AppState::get();
    let listing = move |notices: RwSignal<Vec<Notice>>| {
        view! {
            <ul class="rows inbox" aria-label=text!(inbox.title)>
                <Each each=move || notices.get() key=Clone::clone children=row />
            </ul>
            {move || {
                notices
                    .read()
                    .is_empty()
                    .then(|| {
                        view! {
                            <Empty icon=Icon::Inbox title=text!(inbox.empty)>
                                <p>{text!(inbox.empty_hint)}</p>
                            </Empty>
                        }
                    })
            }}
        }
        .into_any()
    };
    view! {
        <PageHeader title=text!(inbox.title)>
            <button
                class="button shrinks"
                hidden=move || app.rows.personal.read().unread.is_empty()
                on:click=move |_| drop(app.live.write(|_| mark_read(None)))
            >
                {Icon::Check.draw()}
                <span>{text!(inbox.mark_read)}</span>
            </button>
        </PageHeader>
        <div class="page">{loaded(|| (), |()| load_inbox(), listing)}</div>
    }
}

/// Marks a note's notices as read when the note is opened.
pub fn read_on_opening() {
    let app = AppState::get();
    let unread =
        Memo::new(move |_| app.url_state.note.get().filter(|open| app.rows.personal.read().unread.contains(open)));
    Effect::new(move || {
        if let Some(note) = unread.get() {
            spawn_local(async move { _ = mark_read(Some(note)).await.map(|()| app.live.refresh()) });
        }
    });
}

fn row(
    Notice { kind, workspace: (workspace, place), note, author, excerpt, created_at, is_read, is_late, .. }: Notice,
) -> impl IntoView {
    let (today, is_here) = (Today::get(), session::is_current(workspace));
    let (app, words) = (AppState::get(), notice_words(kind, author.as_ref().map(|it| it.name.as_str()), &note.title));
    let excerpt = if is_late { text!(remind.late) } else { excerpt };
    let snooze = (kind == NoticeKind::Reminder).then(|| {
        let open = move |event: leptos::ev::MouseEvent| {
            let item = |(label, until)| Item::new(label, move || drop(app.live.write(move |_| snooze(note.id, until))));
            app.overlay.at(&event).menu(text!(remind.snooze), soon().map(item));
        };
        view! {
            <button class="button" aria-haspopup="menu" on:click=open>
                {text!(remind.snooze)}
            </button>
        }
    });
    view! {
        <li class:unread=!is_read>
            {author.as_ref().map(avatar)}
            <a href=format!("/inbox?note={}", note.id) rel=(!is_here).then_some("external")>
                <b>{words}</b>
                {(!is_read).then(|| view! { <span class="unseen">{text!(inbox.unread)}</span> })}
                <span class="excerpt" hidden=excerpt.is_empty()>
                    {excerpt.clone()}
                </span>
                <small>
                    <time>{move || today.label_time(created_at)}</time>
                    {(!is_here).then(|| format!(" · {place}"))}
                </small>
            </a> {snooze}
        </li>
    }
}

#[server(input = Json)]
async fn load_inbox() -> Result<Vec<Notice>, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.inbox(&actor, false).await?)
}

#[server(input = Json)]
async fn mark_read(note: Option<NoteId>) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.mark_read(&actor, note).await?)
}

#[server(input = Json)]
async fn snooze(note: NoteId, until: chrono::DateTime<chrono::Utc>) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.snooze(&actor, note, until).await?)
}
