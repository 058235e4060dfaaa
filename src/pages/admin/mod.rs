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
    let sections =
        |data| (mail_problem(data), accounts::sign_up(data), accounts::list(data), plans::sections(data)).into_any();
    view! {
        <PageHeader title=text!(admin.title) />
        <div class="page">{loaded(|| (), |()| load_overview(), sections)}</div>
    }
}

fn mail_problem(data: RwSignal<data::Overview>) -> AnyView {
    let today = crate::ui::Today::get();
    let line = move |it: domain::MailBacklog| {
        view! {
            <section class="setting">
                <p class="problem" role="alert">
                    {text!(
                        notify.backlog, count = it.waiting, since = today.label_time(it.since), problem = it.problem
                    )}
                </p>
            </section>
        }
    };
    (move || data.read().mail.clone().map(line)).into_any()
}
