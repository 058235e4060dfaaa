//! The secret addresses of calendar feeds. Each reads as the member who made it, for as long as they are one.

use domain::{Clock, Error, Feed, Limited, Result, Role, Tz, UserId, WorkspaceId, limits, parse_zone, text};
use sqlx::{query, query_as};

use crate::{
    auth::{passwords, rate_limit::Visitor},
    change::{Actor, Surface},
    db::Store,
};

pub struct OpenFeed {
    pub actor: Actor,
    pub clock: Clock,
    pub name: String,
    /// The address of a page. Without one, the feed has its person's cards.
    pub view: Option<String>,
}

impl Store {
    /// Returns its secret. A person has one feed for each view.
    pub async fn create_feed(&self, actor: &Actor, name: &str, view: Option<&str>) -> Result<String> {
        actor.must_be_person()?;
        Limited::Text.check(view.map_or(0, str::len), limits::PROPERTY_TEXT)?;
        Limited::Items.check(self.feeds(actor).await?.len() + 1, limits::FEEDS)?;
        let feed = query!(
            r#"with known as (select secret from feeds where workspace_id = $2 and user_id = $3 and view is not distinct from $5),
                    made as (insert into feeds select $1, $2, $3, $4, $5 where not exists (select from known) returning secret)
               select secret as "secret!" from known union all select secret from made"#,
            passwords::random_secret(),
            actor.workspace.as_str(),
            actor.user.as_str(),
            text::shorten(&text::one_line(name), limits::NAME),
            view.map(text::storable),
        );
        Ok(feed.fetch_one(&self.pool).await?.secret)
    }

    pub async fn feeds(&self, actor: &Actor) -> Result<Vec<Feed>> {
        actor.must_be_person()?;
        let feeds = query_as!(
            Feed,
            "select secret, name from feeds where workspace_id = $1 and user_id = $2 order by created_at",
            actor.workspace.as_str(),
            actor.user.as_str(),
        );
        Ok(feeds.fetch_all(&self.pool).await?)
    }

    pub async fn revoke_feed(&self, actor: &Actor, secret: &str) -> Result<()> {
        actor.must_be_person()?;
        let gone =
            query!("delete from feeds where secret = $1 and user_id = $2", text::storable(secret), actor.user.as_str());
        if gone.execute(&self.pool).await?.rows_affected() == 0 { Err(Error::NotFound) } else { Ok(()) }
    }

    pub async fn open_feed(&self, secret: &str, visitor: &Visitor) -> Result<OpenFeed> {
        let row = query!(
            r#"select user_id as "user: UserId", workspace_id as "workspace: WorkspaceId", f.name, view, time_zone
               from feeds f join users u on u.id = user_id where secret = $1"#,
            text::storable(secret),
        );
        let Some(row) = row.fetch_optional(&self.pool).await? else {
            return Err(self.wrong_secret(visitor, domain::Problem::BadLink).await);
        };
        let clock = Clock { now: chrono::Utc::now(), zone: parse_zone(&row.time_zone).unwrap_or(Tz::UTC) };
        Ok(OpenFeed {
            actor: Actor::new(row.user, row.workspace, Role::Viewer, Surface::App),
            clock,
            name: row.name,
            view: row.view,
        })
    }
}
