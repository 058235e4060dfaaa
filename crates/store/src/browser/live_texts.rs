//! What an open editor reads and writes. Its updates are stored outside the workspace's counter.

use crdt::SharedText;
use domain::{Error, NoteId, RequestKey, Result, UserId};
use sqlx::{query, query_scalar};

use crate::{
    change::Actor,
    db::{Store, Topic, blocking},
    rows::live_texts,
};

pub struct LiveText {
    pub epoch: String,
    pub last_update: i64,
    pub shared: SharedText,
}

impl Store {
    /// Checks that the actor may read the note, and gives it a document if it has none.
    pub async fn seed_text(&self, actor: &Actor, note: NoteId) -> Result<()> {
        actor.must_be_person()?;
        let known = query_scalar!(
            r#"with note as (select id from visible_notes($1, $2, false) where id = $3),
                    used as (update live_texts set used_at = now() from note
                             where note_id = id and used_at < now() - interval '1 hour' and typed_since is null)
               select exists (select from live_texts where note_id = id) as "known!" from note"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            note.as_str(),
        );
        if known.fetch_optional(&self.pool).await?.ok_or(Error::NotFound)? {
            return Ok(());
        }
        // The lock makes a save either come first or find the document.
        let mut transaction = self.pool.begin().await?;
        let body = query_scalar!("select body from notes where id = $1 for share", note.as_str());
        let body = body.fetch_optional(&mut *transaction).await?.ok_or(Error::NotFound)?;
        query!(
            "insert into live_texts (note_id, workspace_id, epoch, state) values ($1, $2, $3, $4) on conflict do nothing",
            note.as_str(),
            actor.workspace.as_str(),
            RequestKey::random() as _,
            blocking(move || SharedText::default().set(&body)).await?,
        )
        .execute(&mut *transaction)
        .await?;
        Ok(transaction.commit().await?)
    }

    /// This and the next are for a room, whose members have each been through `seed_text`.
    pub async fn live_text(&self, note: NoteId) -> Result<LiveText> {
        let stored = live_texts::load(&self.pool, note).await?.ok_or(Error::Conflict)?;
        blocking(move || {
            Ok(LiveText { shared: stored.shared()?, epoch: stored.epoch, last_update: stored.last_update })
        })
        .await?
    }

    /// Those after a number, each with whether it was typed. `None` if some of them have been folded away.
    pub async fn text_updates(&self, note: NoteId, epoch: &str, after: i64) -> Result<Option<Vec<(bool, Vec<u8>)>>> {
        let row = query!(
            r#"select last_update,
                      array(select user_id is not null from text_updates where note_id = $1 and number > $3 order by number) as "typed!",
                      array(select bytes from text_updates where note_id = $1 and number > $3 order by number) as "updates!"
               from live_texts where note_id = $1 and epoch || tableoid = $2"#,
            note.as_str(),
            epoch,
            after,
        );
        let row = row.fetch_optional(&self.pool).await?.ok_or(Error::Conflict)?;
        let is_whole = after + row.updates.len() as i64 == row.last_update;
        Ok(is_whole.then(|| row.typed.into_iter().zip(row.updates).collect()))
    }

    /// Stores them all, or none if one of their people may not write. Returns the last one's number.
    pub async fn append_updates(
        &self,
        note: NoteId,
        epoch: &str,
        users: &[UserId],
        updates: &[Vec<u8>],
    ) -> Result<i64> {
        let last = query_scalar!(
            "with counted as (
                 update live_texts t
                 set last_update = last_update + cardinality($3::text[]), typed_since = coalesce(typed_since, now()), used_at = now()
                 where note_id = $1 and epoch || tableoid = $2
                   and $3 <@ array(select user_id::text from members where workspace_id = t.workspace_id and role <> 'viewer')
                 returning last_update
             ), added as (
                 insert into text_updates select $1, last_update - cardinality($3) + place, user_id, bytes
                 from counted, unnest($3, $4::bytea[]) with ordinality as given (user_id, bytes, place)
             )
             select last_update from counted",
            note.as_str(),
            epoch,
            users as _,
            updates,
        );
        let last = last.fetch_optional(&self.pool).await?.ok_or(Error::Conflict)?;
        self.notify(Topic::Text(note), last).await;
        Ok(last)
    }

    /// Tells the other processes of cursors, which are not stored.
    pub async fn relay_cursors(&self, note: NoteId, cursors: Vec<String>) {
        self.notifier.relay(&self.pool, note, cursors).await;
    }
}
