//! Plans, and the monthly counters that they limit.

use domain::{Amount, Error, Limited, Month, Plan, PlanId, Problem, Result, Usage, WorkspaceId, limits, text};
use sqlx::{query, query_as};

use crate::{
    change::Actor,
    db::{Store, on_constraint},
};

impl Store {
    pub async fn plans(&self, admin: &Actor) -> Result<Vec<Plan>> {
        self.must_be_admin(admin).await?;
        let plans =
            query_as!(Plan, r#"select id as "id: PlanId", name, messages, tokens, steps from plans order by name_key"#);
        Ok(plans.fetch_all(&self.pool).await?)
    }

    /// Creates a plan, or replaces the one with its id.
    pub async fn save_plan(&self, admin: &Actor, plan: &Plan) -> Result<()> {
        let others = self.plans(admin).await?.iter().filter(|other| other.id != plan.id).count();
        Limited::Items.check(others + 1, limits::PLANS)?;
        let name = text::checked_name(&plan.name)?;
        if [plan.messages, plan.tokens, plan.steps]
            .iter()
            .flatten()
            .any(|limit| !(0..=limits::PLAN_AMOUNT).contains(limit))
        {
            return Err(Problem::BadLimit.into());
        }
        query!(
            "insert into plans (id, name, name_key, messages, tokens, steps) values ($1, $2, $3, $4, $5, $6)
             on conflict (id) do update set name = $2, name_key = $3, messages = $4, tokens = $5, steps = $6",
            plan.id.as_str(),
            name,
            text::name_key(&name),
            plan.messages,
            plan.tokens,
            plan.steps,
        )
        .execute(&self.pool)
        .await
        .map_err(on_constraint("plan_name_is_unique", Problem::NameTaken(name.clone())))?;
        Ok(())
    }

    /// The workspaces that had the plan become unlimited.
    pub async fn delete_plan(&self, admin: &Actor, id: PlanId) -> Result<()> {
        self.must_be_admin(admin).await?;
        query!("delete from plans where id = $1", id.as_str()).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn assign_plan(&self, admin: &Actor, workspace: WorkspaceId, plan: Option<PlanId>) -> Result<()> {
        self.must_be_admin(admin).await?;
        let assigned = query!("update workspaces set plan_id = $2 where id = $1", workspace.as_str(), plan as _);
        let assigned = assigned.execute(&self.pool).await.map_err(on_constraint("plan_exists", Error::NotFound))?;
        if assigned.rows_affected() == 0 { Err(Error::NotFound) } else { Ok(()) }
    }

    /// What the actor's workspace has used in a month.
    pub async fn usage(&self, actor: &Actor, month: Month) -> Result<Usage> {
        self.read_usage(Some(actor.workspace), month).await?.pop().ok_or(Error::NotFound)
    }

    /// What each workspace on the server has used in a month.
    pub async fn all_usage(&self, admin: &Actor, month: Month) -> Result<Vec<Usage>> {
        self.must_be_admin(admin).await?;
        self.read_usage(None, month).await
    }

    async fn read_usage(&self, workspace: Option<WorkspaceId>, month: Month) -> Result<Vec<Usage>> {
        let rows = query!(
            r#"select w.id as "workspace: WorkspaceId", w.name, p.id as "plan?: PlanId", p.name as "plan_name?",
                   p.messages, p.tokens, p.steps, u.messages as "used_messages?", u.tokens as "used_tokens?",
                   (select email from members join users on users.id = user_id
                    where workspace_id = w.id and role = 'owner' order by joined_at limit 1) as owner,
                   (select count(*) from members where workspace_id = w.id) as "members!"
               from workspaces w left join plans p on p.id = plan_id
                   left join usage u on u.workspace_id = w.id and month = $2
               where w.id = $1 or ($1 is null and not is_scratch) order by w.created_at"#,
            workspace as _,
            month.first_day(),
        );
        let usage = rows.fetch_all(&self.pool).await?.into_iter().map(|row| Usage {
            workspace: row.workspace,
            name: row.name,
            owner: row.owner.unwrap_or_default(),
            members: row.members,
            plan: (row.plan.zip(row.plan_name)).map(|(id, name)| Plan {
                id,
                name,
                messages: row.messages,
                tokens: row.tokens,
                steps: row.steps,
            }),
            used: Amount {
                messages: row.used_messages.unwrap_or_default(),
                tokens: row.used_tokens.unwrap_or_default(),
            },
        });
        Ok(usage.collect())
    }

    /// Adds to a month's counters, unless that would take one past `plan`. An amount may be negative, which always
    /// works. Checking and adding are one statement, so parallel turns cannot both take the last of something.
    pub async fn spend(&self, actor: &Actor, month: Month, amount: Amount, plan: Option<&Plan>) -> Result<bool> {
        let limit = |added: i64, limit: Option<i64>| limit.filter(|_| added > 0);
        let spent = query!(
            "insert into usage as used (workspace_id, month, messages, tokens)
             select $1, $2, $3::bigint, $4::bigint where ($3 <= $5::bigint and $4 <= $6::bigint) is not false
             on conflict (workspace_id, month) do update set messages = used.messages + $3, tokens = used.tokens + $4
             where (used.messages + $3 <= $5 and used.tokens + $4 <= $6) is not false",
            actor.workspace.as_str(),
            month.first_day(),
            amount.messages,
            amount.tokens,
            limit(amount.messages, plan.and_then(|plan| plan.messages)),
            limit(amount.tokens, plan.and_then(|plan| plan.tokens)),
        );
        Ok(spent.execute(&self.pool).await?.rows_affected() == 1)
    }
}
