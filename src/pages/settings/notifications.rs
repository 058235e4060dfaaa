//! How notices reach a person besides the inbox, and their calendar feeds.

use domain::{Channels, Feed, PushTarget};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use serde::{Deserialize, Serialize};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{device, error::AppError, toasts::Toast},
    ui::Each,
    widgets::{app_state::AppState, feeds::show_feed, loading::loaded},
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Notifications {
    channels: Channels,
    zone: String,
    has_mail: bool,
    /// This browser has subscribed.
    has_push: bool,
    push_key: String,
    feeds: Vec<Feed>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum NotificationChange {
    Channels(Channels),
    Push(Option<PushTarget>),
    Test,
    RevokeFeed(String),
}

pub fn section() -> AnyView {
    loaded(|| (), |()| load_notifications(), |data| (channels(data), feeds(data)).into_any())
}

fn make(app: AppState, change: NotificationChange) -> impl Future<Output = Option<()>> {
    app.live.write(move |_| change_notifications(change.clone()))
}

fn channels(data: RwSignal<Notifications>) -> AnyView {
    let app = AppState::get();
    let switch = move |name: String,
                       is_on: fn(&Notifications) -> bool,
                       is_usable: bool,
                       set: fn(AppState, Notifications, bool)| {
        let flip = move |event: leptos::ev::MouseEvent| {
            event.prevent_default();
            set(app, data.get(), !is_on(&data.read()));
        };
        view! {
            <label class="tick">
                <input type="checkbox" disabled=!is_usable prop:checked=move || is_on(&data.read()) on:click=flip />
                {name}
            </label>
        }
    };
    let test = move |_| {
        let sent = make(app, NotificationChange::Test);
        spawn_local(async move {
            _ = sent.await.map(|()| app.toasts.show(Toast { text: text!(notify.test_sent), ..Toast::default() }))
        });
    };
    let has_mail = data.read_untracked().has_mail;
    let is_reachable = move || data.with(|it| it.has_push || (it.has_mail && it.channels.mail));
    view! {
        <section class="setting" id="notifications">
            <h2>{text!(notify.title)}</h2>
            <p>{text!(notify.hint)}</p>
            {switch(text!(notify.push), |it| it.has_push, true, set_push)}
            {switch(
                if has_mail { text!(notify.mail) } else { text!(notify.no_mail) },
                |it| it.has_mail && it.channels.mail,
                has_mail,
                |app, it, mail| drop(make(app, NotificationChange::Channels(Channels { mail, ..it.channels }))),
            )}
            {switch(
                text!(notify.digest, zone = &data.read_untracked().zone),
                |it| it.channels.digest,
                true,
                |app, it, digest| drop(make(app, NotificationChange::Channels(Channels { digest, ..it.channels }))),
            )}
            <button class="button" disabled=move || !is_reachable() on:click=test>
                {text!(notify.test)}
            </button>
        </section>
    }
    .into_any()
}

fn set_push(app: AppState, data: Notifications, is_on: bool) {
    spawn_local(async move {
        let subscribed = async {
            serde_json::from_slice(device::subscribe(&data.push_key).await.ok()?.as_string()?.as_bytes()).ok()
        };
        match if is_on { subscribed.await } else { None } {
            None if is_on => app.toasts.error(text!(notify.no_push)),
            target => drop(make(app, NotificationChange::Push(target))),
        }
    });
}

fn feeds(data: RwSignal<Notifications>) -> AnyView {
    let app = AppState::get();
    let row = move |Feed { secret, name }: Feed| {
        let revoke = move |_| {
            let change = NotificationChange::RevokeFeed(secret.clone());
            app.overlay.confirm(text!(feed.confirm), text!(feed.revoke), move || drop(make(app, change.clone())));
        };
        view! {
            <li>
                <b>{if name.is_empty() { text!(team.my_cards) } else { name }}</b>
                <button class="button" on:click=revoke>
                    {text!(feed.revoke)}
                </button>
            </li>
        }
    };
    view! {
        <section class="setting">
            <h2>{text!(feed.title)}</h2>
            <p>{text!(feed.about)}</p>
            <ul class="rows feeds">
                <Each each=move || data.read().feeds.clone() key=Feed::clone children=row />
            </ul>
            <button class="button" on:click=move |_| show_feed(app, String::new(), None)>
                {text!(feed.mine)}
            </button>
        </section>
    }
    .into_any()
}

#[server(input = Json)]
async fn load_notifications() -> Result<Notifications, AppError> {
    let ((store, actor), api, token) = (request::signed_in()?, request::api(), request::caller()?.token);
    let ((channels, zone), has_push, pusher, feeds) =
        futures::try_join!(store.channels(&actor), store.has_push(&token), api.pusher(), store.feeds(&actor))?;
    let has_mail = api.hosting.mailer.is_some();
    Ok(Notifications {
        channels,
        zone: zone.name().to_owned(),
        has_mail,
        has_push,
        push_key: pusher.public_key(),
        feeds,
    })
}

#[server(input = Json)]
async fn change_notifications(change: NotificationChange) -> Result<(), AppError> {
    let ((store, actor), api, token) = (request::signed_in()?, request::api(), request::caller()?.token);
    Ok(match change {
        NotificationChange::Channels(channels) => store.set_channels(&actor, channels).await,
        NotificationChange::Push(Some(target)) if api.pusher().await?.check(&target).await.is_err() => {
            Err(domain::Problem::BadPushTarget.into())
        }
        NotificationChange::Push(target) => store.set_push(&token, target.as_ref()).await,
        NotificationChange::Test => store.queue_test(&actor).await,
        NotificationChange::RevokeFeed(secret) => store.revoke_feed(&actor, &secret).await,
    }?)
}
