//! The admin's page: who may sign up, the accounts, the plans, and the workspaces.

mod accounts;
mod plan_form;
mod plans;

use domain::{Admissions, ListedAccount, Plan, PlanId, Usage, UserId, WorkspaceId};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

use crate::{app_state::AppState, fault::Fault, loading::loaded, shell::PageHeader};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    admissions: Admissions,
    provider: Option<String>,
    accounts: Vec<ListedAccount>,
    plans: Vec<Plan>,
    workspaces: Vec<Usage>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum AdminChange {
    Admit(Admissions),
    SetAdmin(UserId, bool),
    DeleteAccount(UserId),
    SavePlan(Plan),
    DeletePlan(PlanId),
    AssignPlan(WorkspaceId, Option<PlanId>),
}

impl AdminChange {
    fn make(self, app: AppState) {
        drop(app.live.write(move |_| administer(self.clone())));
    }
}

#[component]
pub fn AdminPage() -> impl IntoView {
    let sections = |data| (accounts::sign_up(data), accounts::list(data), plans::sections(data)).into_any();
    view! { <PageHeader title=text!(admin.title) /> <div class="page">{loaded(|| (), |()| load_overview(), sections)}</div> }
}

#[server(input = Json)]
async fn load_overview() -> Result<Overview, Fault> {
    let ((store, actor), month) = (crate::server::signed_in()?, crate::server::assistant().month());
    let (accounts, plans, workspaces, admissions) = futures::try_join!(
        store.accounts(&actor),
        store.plans(&actor),
        store.all_usage(&actor, month),
        store.admissions()
    )?;
    Ok(Overview { admissions, provider: crate::server::provider(), accounts, plans, workspaces })
}

#[server(input = Json)]
async fn administer(change: AdminChange) -> Result<(), Fault> {
    let (store, actor) = &crate::server::signed_in()?;
    Ok(match change {
        AdminChange::Admit(admissions) => store.set_admissions(actor, admissions).await,
        AdminChange::SetAdmin(user, is_admin) => store.set_admin(actor, user, is_admin).await,
        AdminChange::DeleteAccount(user) => store.delete_account(actor, user).await,
        AdminChange::SavePlan(plan) => store.save_plan(actor, &plan).await,
        AdminChange::DeletePlan(id) => store.delete_plan(actor, id).await,
        AdminChange::AssignPlan(workspace, plan) => store.assign_plan(actor, workspace, plan).await,
    }?)
}
