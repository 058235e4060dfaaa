//! What a person's tabs show, for the clients that may look.

use chrono::{DateTime, Utc};
use domain::{ConnectionId, Error, Limited, Result, TabId, ViewContext, WorkspaceId, limits, text};
use serde_json::json;
use sqlx::{query, query_scalar, types::Json};

use crate::{
    change::Actor,
    db::{Store, Topic},
};

/// Browsers wake a tab in the background once a minute. One that is silent for longer than this was closed.
const SILENT_SECONDS: f64 = 150.0;

pub struct ReportedScreen {
    pub workspace: WorkspaceId,
    pub context: ViewContext,
    pub time_zone: String,
    /// The time since the tab last reported.
    pub age_seconds: i64,
    /// The time since the tab last had the focus.
    pub focused_seconds_ago: i64,
}

impl Store {
    /// Stores what a tab shows. A tab without the focus is ignored, unless it had the focus last or the tab that did
    /// has closed.
    pub async fn report_screen(
        &self,
        actor: &Actor,
        tab: TabId,
        focused: bool,
        context: &ViewContext,
        time_zone: &str,
    ) -> Result<()> {
        let context = json!(context).to_string().replace("\\u0000", "\\ufffd");
        Limited::Text.check(context.len() + time_zone.len(), limits::SCREEN_BYTES)?;
        query!(
            "insert into screens as old (user_id, workspace_id, tab, context, time_zone) values ($1, $2, $3, $4::text::jsonb, $5)
             on conflict (user_id) do update
             set workspace_id = $2, tab = $3, context = excluded.context, time_zone = $5, reported_at = now(),
                 focused_at = case when $6 then now() else old.focused_at end
             where $6 or old.tab = $3 or old.reported_at < now() - make_interval(secs => $7)",
            actor.user.as_str(),
            actor.workspace.as_str(),
            tab.as_str(),
            context,
            text::storable(time_zone),
            focused,
            SILENT_SECONDS,
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// The name of the client that last looked in the past day, and when.
    pub async fn last_look(&self, actor: &Actor) -> Result<Option<(String, DateTime<Utc>)>> {
        let look = query!(
            r#"select name, looked_at as "at!" from connections where user_id = $1 and looked_at > now() - interval '1 day'
               order by looked_at desc limit 1"#,
            actor.user.as_str(),
        );
        Ok(look.fetch_optional(&self.pool).await?.map(|look| (look.name, look.at)))
    }

    /// Returns the person's screen, unless it is in a workspace that the connection cannot reach, and tells their tabs
    /// of the look.
    pub async fn look_at_screen(&self, actor: &Actor, connection: ConnectionId) -> Result<Option<ReportedScreen>> {
        let allowed = query_scalar!(
            "update connections set looked_at = now() where id = $1 and user_id = $2 and sees_screen returning id",
            connection.as_str(),
            actor.user.as_str(),
        );
        allowed.fetch_optional(&self.pool).await?.ok_or(Error::Forbidden)?;
        self.notify(Topic::Person(actor.user), 0).await;
        let screen = query!(
            r#"select workspace_id as "workspace: WorkspaceId", context as "context: Json<ViewContext>", time_zone,
                   floor(extract(epoch from now() - reported_at))::bigint as "age!",
                   floor(extract(epoch from now() - focused_at))::bigint as "focused!"
               from screens join connection_workspaces using (user_id, workspace_id) where connection_id = $1"#,
            connection.as_str(),
        );
        Ok(screen.fetch_optional(&self.pool).await?.map(|row| ReportedScreen {
            workspace: row.workspace,
            context: row.context.0,
            time_zone: row.time_zone,
            age_seconds: row.age,
            focused_seconds_ago: row.focused,
        }))
    }
}
