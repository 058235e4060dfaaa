//! Shows the secret address at which a calendar app reads due dates.

use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use super::app_state::AppState;
use crate::platform::error::AppError;

/// `view` is the address of a page. Without one, the feed has the person's own cards.
pub fn show_feed(app: AppState, name: String, view: Option<String>) {
    let made = app.live.write(move |_| create_feed(name.clone(), view.clone()));
    spawn_local(async move {
        _ = made.await.map(|address| app.overlay.show_link(text!(feed.address), text!(feed.hint), address));
    });
}

#[server(input = Json)]
async fn create_feed(name: String, view: Option<String>) -> Result<String, AppError> {
    use crate::platform::request;
    let (store, actor) = request::signed_in()?;
    Ok(format!("{}/feeds/{}.ics", request::site(), store.create_feed(&actor, &name, view.as_deref()).await?))
}
