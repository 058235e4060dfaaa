//! What the admin's page loads, and the changes that it sends.

use domain::{Admissions, ListedAccount, Plan, PlanId, Usage, UserId, WorkspaceId};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{platform::error::AppError, widgets::app_state::AppState};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub admissions: Admissions,
    pub provider: Option<String>,
    pub accounts: Vec<ListedAccount>,
    pub plans: Vec<Plan>,
    pub workspaces: Vec<Usage>,
    pub mail: Option<domain::MailBacklog>,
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
    pub fn make(self, app: AppState) {
        drop(app.live.write(move |_| administer(self.clone())));
    }
}

#[server(input = Json)]
pub async fn load_overview() -> Result<Overview, AppError> {
    let ((store, actor), month) = (request::signed_in()?, request::assistant().month());
    let provider = request::provider();
    let (accounts, plans, workspaces, admissions) = futures::try_join!(
        store.accounts(&actor),
        store.plans(&actor),
        store.all_usage(&actor, month),
        store.admissions()
    )?;
    Ok(Overview { admissions, provider, mail: store.mail_backlog(&actor).await?, accounts, plans, workspaces })
}

#[server(input = Json)]
pub async fn administer(change: AdminChange) -> Result<(), AppError> {
    let (store, actor) = &request::signed_in()?;
    Ok(match change {
        AdminChange::Admit(admissions) => store.set_admissions(actor, admissions).await,
        AdminChange::SetAdmin(user, is_admin) => store.set_admin(actor, user, is_admin).await,
        AdminChange::DeleteAccount(user) => store.delete_account(actor, user).await,
        AdminChange::SavePlan(plan) => store.save_plan(actor, &plan).await,
        AdminChange::DeletePlan(id) => store.delete_plan(actor, id).await,
        AdminChange::AssignPlan(workspace, plan) => store.assign_plan(actor, workspace, plan).await,
    }?)
}
