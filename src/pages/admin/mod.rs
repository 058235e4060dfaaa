//! The admin's page: who may sign up, the accounts, the plans, and the workspaces.

mod accounts;
mod data;
mod plan_form;
mod plans;

use leptos::prelude::*;

use self::data::load_overview;
use crate::widgets::{loading::loaded, page_header::PageHeader};

#[component]
pub fn AdminPage() -> impl IntoView {
    let sections = |data| (accounts::sign_up(data), accounts::list(data), plans::sections(data)).into_any();
    view! {
        <PageHeader title=text!(admin.title) />
        <div class="page">{loaded(|| (), |()| load_overview(), sections)}</div>
    }
}
