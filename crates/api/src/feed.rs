//! Works out each patch once for all the tabs of a workspace.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Duration,
};

use axum::body::Bytes;
use domain::{Error, Result, UserId, WorkspaceId};
use store::{Actor, Store};
use tokio::time::{Instant, sleep_until};

/// In a busy workspace, the changes of this long share a patch.
const PACE: Duration = Duration::from_millis(40);
/// For tabs that are a little behind the others.
const KEPT: usize = 8;

static FEEDS: Mutex<BTreeMap<WorkspaceId, Weak<Feed>>> = Mutex::new(BTreeMap::new());

#[derive(Default)]
pub struct Feed(tokio::sync::Mutex<VecDeque<Arc<SharedPatch>>>);

pub struct SharedPatch {
    from: i64,
    pub to: i64,
    made_at: Instant,
    /// Present whenever they may have changed.
    members: Option<Vec<UserId>>,
    pub json: Bytes,
}

impl Feed {
    /// It lasts while a tab of the workspace holds it.
    pub fn of(workspace: WorkspaceId) -> Arc<Self> {
        let mut feeds = FEEDS.lock().unwrap_or_else(PoisonError::into_inner);
        feeds.get(&workspace).and_then(Weak::upgrade).unwrap_or_else(|| {
            let feed = Arc::default();
            feeds.retain(|_, other| other.strong_count() > 0);
            feeds.insert(workspace, Arc::downgrade(&feed));
            feed
        })
    }

    /// A patch that takes a tab on from `since`. It may begin earlier, which does no harm.
    pub async fn after(&self, store: &Store, actor: &Actor, since: i64) -> Result<Arc<SharedPatch>> {
        let mut recent = self.0.lock().await;
        let fitting = recent.iter().filter(|patch| (patch.from..patch.to).contains(&since));
        if let Some(patch) = fitting.max_by_key(|patch| patch.from) {
            let is_member = patch.members.as_ref().is_none_or(|members| members.contains(&actor.user));
            return if is_member { Ok(patch.clone()) } else { Err(Error::NotFound) };
        }
        if let Some(last) = recent.back().filter(|last| last.to == since) {
            sleep_until(last.made_at + PACE).await;
        }
        let patch = store.patch(actor, since).await?;
        let shared = Arc::new(SharedPatch {
            from: patch.from,
            to: patch.to,
            made_at: Instant::now(),
            members: patch.catalog.as_ref().map(|it| it.members.iter().map(|member| member.person.id).collect()),
            json: serde_json::to_vec(&patch).map_err(|_| Error::Internal)?.into(),
        });
        // One that catches a tab up from long ago would send the others far more than they need.
        if recent.back().is_none_or(|last| since >= last.from) {
            if recent.len() == KEPT {
                recent.pop_front();
            }
            recent.push_back(shared.clone());
        }
        Ok(shared)
    }
}
