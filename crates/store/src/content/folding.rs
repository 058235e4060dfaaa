//! Folds what people have typed in a note's Yjs document into its body.

use std::collections::BTreeSet;

use domain::{Error, Limited, NoteId, Result, Role, UserId, WorkspaceId, limits};
use sqlx::{query, query_scalar};

use crate::{
    change::{Actor, Change, Surface, Written, begin},
    db::{Store, blocking},
    rows::{
        live_texts, mentions,
        saves::{self, Saving},
        texts::Text,
    },
};

/// A browser's own latest typing, which its socket may not have brought.
pub struct Typed<'a> {
    pub epoch: &'a str,
    pub update: Vec<u8>,
    /// If it has changed that too.
    pub title: Option<&'a str>,
}

impl Store {
    /// Returns the new version, and whether its title and body are those that the browser has. An earlier epoch is a conflict.
    pub async fn save_typing(
        &self,
        actor: &Actor,
        id: NoteId,
        typed: Typed<'_>,
        (seen, saving): ((&str, &str), Saving),
    ) -> Result<Written<(i64, bool)>> {
        let mut change = begin!(self, actor, "save_text");
        let (version, text) = fold(&mut change, id, Some(typed), saving).await?.ok_or(Error::Conflict)?;
        change.commit((version, (&*text.title, &*text.body) == (&*domain::text::one_line(seen.0), seen.1))).await
    }

    /// Call it before reading text that must be the latest: of one note, or of the whole workspace.
    pub async fn fold_typing(&self, actor: &Actor, note: Option<NoteId>) -> Result<()> {
        let typed = query!(
            r#"select note_id as "note: NoteId" from live_texts
               where workspace_id = $1 and typed_since is not null and note_id = coalesce($2, note_id)"#,
            actor.workspace.as_str(),
            note as _,
        );
        for row in typed.fetch_all(&self.pool).await? {
            self.fold_as_author(row.note).await?;
        }
        Ok(())
    }

    /// As whoever typed last. If they may no longer write, an owner stands in.
    pub(crate) async fn fold_as_author(&self, note: NoteId) -> Result<()> {
        let author = query!(
            r#"select workspace_id as "workspace: WorkspaceId", m.user_id as "user: UserId", role as "role: Role"
               from live_texts t join members m using (workspace_id) left join text_updates u using (note_id, user_id)
               where t.note_id = $1 and role <> 'viewer' and (u.number is not null or role = 'owner')
               order by number desc nulls last limit 1"#,
            note.as_str(),
        );
        let Some(author) = author.fetch_optional(&self.pool).await? else { return Ok(()) };
        let actor = Actor::new(author.user, author.workspace, author.role, Surface::App);
        let mut change = self.begin_change(&actor, "save_text").await?;
        match fold(&mut change, note, None, Saving::Typing).await? {
            Some(_) => change.commit(()).await.map(drop),
            None => change.commit_unlogged().await,
        }
    }
}

/// Returns the version that it has saved. A browser's save always makes one, which its undo can name.
async fn fold(
    change: &mut Change<'_>,
    id: NoteId,
    typed: Option<Typed<'_>>,
    saving: Saving,
) -> Result<Option<(i64, Text)>> {
    let (before, old) = (change.note(id).await?, change.body(id).await?);
    let stored = live_texts::load(change.db(), id).await?;
    let Some(stored) = stored.filter(|it| typed.as_ref().is_none_or(|typed| typed.epoch == it.epoch)) else {
        return Ok(None);
    };
    let (is_asked, title) = (typed.is_some(), typed.as_ref().and_then(|it| it.title).unwrap_or(&before.title));
    Limited::Title.check(title.chars().count(), limits::TITLE)?;
    let mut authors = BTreeSet::from_iter(stored.updates.iter().filter_map(|(user, _)| *user));
    authors.extend(is_asked.then_some(change.actor.user));
    let (folded, title, update) = (stored.last_update, title.to_owned(), typed.map(|it| it.update).unwrap_or_default());
    let updates = stored.updates.iter().rev().map(|(user, bytes)| (*user, bytes));
    let updates = [(Some(change.actor.user), &update)].into_iter().chain(updates);
    let mut mentioning: Vec<_> = updates.filter_map(|(user, bytes)| user.filter(|_| bytes.contains(&b'@'))).collect();
    // The "@" may have been in an earlier fold.
    mentioning.extend(authors.iter().chain([&change.actor.user]));

    let work = move || {
        let mut shared = stored.shared()?;
        let news = if update.is_empty() { None } else { shared.apply(&update).or(Err(Error::Conflict))? };
        let shared = shared.reloaded().or(Err(Error::Conflict))?;
        let body = shared.text();
        Limited::Body.check(if news.is_some() { body.len() } else { 0 }, limits::BODY_BYTES)?;
        let is_same = body == crdt::with_line_feeds(&old);
        Ok::<_, Error>((shared.state(), news, is_same, Text::of(&title, if is_same { &old } else { &body }), old))
    };
    let (state, news, is_same, text, old) = blocking(work).await??;
    let is_saved = is_asked || !is_same;
    if is_saved {
        // Undoing a save takes back its run, which must have the typing that a reader had folded just before.
        let is_late = is_same && text.title == before.title && saving == Saving::NewTyping;
        let saving = if is_late && was_folded(change, id, before.version).await? { Saving::Typing } else { saving };
        saves::save_typed(change, id, &before, &text, saving, Vec::from_iter(authors)).await?;
        mentions::notify_from(change, &mentioning, id, &old, &text.body).await?;
    }
    live_texts::store(change, id, &state, news.as_deref(), folded).await?;
    Ok(is_saved.then_some((before.version + 1, text)))
}

/// Whether the server made this version, and no browser's save.
async fn was_folded(change: &mut Change<'_>, id: NoteId, version: i64) -> Result<bool> {
    let folded = query_scalar!(
        r#"select exists (
               select from change_entries join changes using (workspace_id, number)
               where subject_id = $1 and field = 'version' and after = to_jsonb($2::bigint) and action = 'save_text' and request_key is null
           ) as "folded!""#,
        id.as_str(),
        version,
    );
    Ok(folded.fetch_one(change.db()).await?)
}
