//! Keeps a note's Yjs document and its body the same. Only a change writes the state, under the workspace's counter.

use crdt::SharedText;
use domain::{Error, NoteId, Result, UserId};
use sqlx::{PgExecutor, query, query_scalar};

use crate::{
    change::Change,
    db::{Topic, blocking},
};

/// A document with all its updates.
pub(crate) struct Stored {
    /// It is another after a backup is restored, too.
    pub epoch: String,
    pub last_update: i64,
    pub state: Vec<u8>,
    pub updates: Vec<(Option<UserId>, Vec<u8>)>,
}

pub(crate) async fn load(db: impl PgExecutor<'_>, note: NoteId) -> Result<Option<Stored>> {
    let row = query!(
        r#"select epoch || tableoid as "epoch!", last_update, state,
                  array(select user_id from text_updates where note_id = $1 order by number) as "users!: Vec<Option<UserId>>",
                  array(select bytes from text_updates where note_id = $1 order by number) as "updates!"
           from live_texts where note_id = $1"#,
        note.as_str(),
    );
    Ok(row.fetch_optional(db).await?.map(|it| Stored {
        epoch: it.epoch,
        last_update: it.last_update,
        state: it.state,
        updates: it.users.into_iter().zip(it.updates).collect(),
    }))
}

impl Stored {
    pub fn shared(&self) -> Result<SharedText> {
        assemble([&self.state].into_iter().chain(self.updates.iter().map(|(_, bytes)| bytes)))
    }
}

fn assemble<'a>(updates: impl IntoIterator<Item = &'a Vec<u8>>) -> Result<SharedText> {
    let mut shared = SharedText::default();
    for update in updates {
        shared.apply(update).inspect_err(|error| tracing::error!("a stored text: {error}")).or(Err(Error::Internal))?;
    }
    Ok(shared)
}

/// Brings a body that was not typed into the document, as a diff. Typing that is not folded yet merges with it.
pub(crate) async fn follow(change: &mut Change<'_>, note: NoteId, body: &str) -> Result<()> {
    let state = query_scalar!("select state from live_texts where note_id = $1", note.as_str());
    let Some(state) = state.fetch_optional(change.db()).await? else { return Ok(()) };
    let body = crdt::with_line_feeds(body);
    let rewrite = move || {
        let mut shared = assemble([&state])?;
        Ok::<_, Error>((shared.text() != body).then(|| (shared.set(&body), shared.state())))
    };
    match blocking(rewrite).await?? {
        Some((update, state)) => store(change, note, &state, Some(&update), 0).await,
        None => Ok(()),
    }
}

/// `state` has the updates up to `folded`, and `news`, which the open editors are then sent.
pub(crate) async fn store(
    change: &mut Change<'_>,
    note: NoteId,
    state: &[u8],
    news: Option<&[u8]>,
    folded: i64,
) -> Result<()> {
    let last = query_scalar!(
        r#"with stored as (
               update live_texts set state = $2, last_update = last_update + ($3::bytea is not null)::int,
                   typed_since = case when $4 = 0::bigint then typed_since when last_update > $4 then now() end
               where note_id = $1 returning last_update
           ), folded as (
               delete from text_updates where note_id = $1 and number <= $4
           ), added as (
               insert into text_updates select $1, last_update, null, $3 from stored where $3 is not null
           )
           select last_update from stored"#,
        note.as_str(),
        state,
        news,
        folded,
    );
    if let Some(last) = last.fetch_optional(change.db()).await?.filter(|_| news.is_some()) {
        change.notify_on_commit(Topic::Text(note), last);
    }
    Ok(())
}
