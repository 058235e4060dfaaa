//! Loads a note for a write, which checks that the actor can reach it, and sets its flags.

use std::collections::{HashMap, HashSet};

use chrono::{DateTime, Utc};
use domain::{BoardRef, ColumnId, Error, NoteId, Problem, Result, Schedule};
use sqlx::{query, query_scalar};

use crate::change::{Change, Diff, Entry, NoteField};

pub(crate) async fn set_hidden(change: &mut Change<'_>, ids: &[NoteId], hidden: bool) -> Result<()> {
    let changed = query_scalar!(
        r#"update notes set hidden_from_ai = $2 where id = any($1) and hidden_from_ai <> $2 returning id as "id: NoteId""#,
        ids as _,
        hidden,
    );
    for id in changed.fetch_all(change.db()).await? {
        change.record_note(id, NoteField::Hidden(Diff::switched(hidden)));
    }
    Ok(())
}

/// Returns how many of them it changed.
pub(crate) async fn set_archived(change: &mut Change<'_>, ids: &[NoteId], archived: bool) -> Result<usize> {
    change.plan_for(ids.len()).await?;
    let changed = query_scalar!(
        r#"update notes set archived = $2 where id = any($1) and archived <> $2 returning id as "id: NoteId""#,
        ids as _,
        archived,
    );
    let changed = changed.fetch_all(change.db()).await?;
    changed.iter().for_each(|id| change.record_note(*id, NoteField::Archived(Diff::switched(archived))));
    Ok(changed.len())
}

pub(crate) async fn set_pinned(change: &mut Change<'_>, id: NoteId, pinned: bool) -> Result<()> {
    let changed = query!("update notes set pinned = $2 where id = $1 and pinned <> $2", id.as_str(), pinned);
    if changed.execute(change.db()).await?.rows_affected() > 0 {
        change.record_note(id, NoteField::Pinned(Diff::switched(pinned)));
    }
    Ok(())
}

/// What a write needs to know of a note before changing it.
pub(crate) struct NoteState {
    pub id: NoteId,
    pub title: String,
    pub version: i64,
    pub has_board: bool,
    pub column: Option<ColumnId>,
    pub parent: Option<NoteId>,
    pub has_children: bool,
    pub position: Option<String>,
    pub moved_at: Option<DateTime<Utc>>,
    pub trashed: bool,
    pub archived: bool,
    pub schedule: Schedule,
    /// Nobody has changed the note for 15 seconds.
    pub at_rest: bool,
}

impl Change<'_> {
    pub(crate) async fn note(&mut self, id: NoteId) -> Result<NoteState> {
        self.notes(&[id]).await?.remove(&id).ok_or(Error::NotFound)
    }

    /// Those of these notes that the actor can reach.
    pub(crate) async fn notes(&mut self, ids: &[NoteId]) -> Result<HashMap<NoteId, NoteState>> {
        let notes = sqlx::query_as!(
            NoteState,
            r#"select n.id as "id!: NoteId", title as "title!", version as "version!", has_board as "has_board!",
                      column_id as "column: ColumnId", parent_id as "parent: NoteId", position, moved_at, trashed_at is not null as "trashed!",
                      exists (select from notes where parent_id = n.id) as "has_children!",
                      coalesce(schedule, '{}') as "schedule!: Schedule", archived as "archived!", updated_at < now() - interval '15 seconds' as "at_rest!"
               from unnest((select $3::text[])) as wanted (id),
                   lateral (select * from visible_notes($1, $2, $4) where id = wanted.id offset 0) n"#,
            self.workspace(),
            self.user(),
            ids as _,
            self.for_ai,
        );
        Ok(notes.fetch_all(self.db()).await?.into_iter().map(|note| (note.id, note)).collect())
    }

    /// The same, for many notes whose state is not needed.
    pub(crate) async fn reachable(&mut self, ids: &[NoteId]) -> Result<HashSet<NoteId>> {
        let found = query_scalar!(
            r#"select array(select id from visible_notes($1, $2, $4) where id = any($3)) as "ids!: Vec<NoteId>""#,
            self.workspace(),
            self.user(),
            ids as _,
            self.for_ai,
        );
        Ok(found.fetch_one(self.db()).await?.into_iter().collect())
    }

    /// Fails unless the actor can reach all these notes.
    pub(crate) async fn must_reach(&mut self, ids: &[NoteId]) -> Result<HashMap<NoteId, NoteState>> {
        let found = self.notes(ids).await?;
        if ids.iter().all(|id| found.contains_key(id)) { Ok(found) } else { Err(Error::NotFound) }
    }

    pub(crate) async fn live_note(&mut self, id: NoteId) -> Result<NoteState> {
        let note = self.note(id).await?;
        if note.trashed { Err(Problem::InTrash.into()) } else { Ok(note) }
    }

    /// Fails unless the actor can reach all these notes, and none is in the trash.
    pub(crate) async fn live_notes(&mut self, ids: &[NoteId]) -> Result<HashMap<NoteId, NoteState>> {
        let found = self.must_reach(ids).await?;
        if found.values().any(|note| note.trashed) { Err(Problem::InTrash.into()) } else { Ok(found) }
    }

    /// A note's text. The caller has checked that the actor can reach the note.
    pub(crate) async fn body(&mut self, id: NoteId) -> Result<String> {
        Ok(query_scalar!("select body from notes where id = $1", id.as_str()).fetch_one(self.db()).await?)
    }

    /// Checks that a board exists and is not in the trash.
    pub(crate) async fn live_board(&mut self, board: BoardRef) -> Result<()> {
        match board {
            BoardRef::Note(id) if !self.live_note(id).await?.has_board => Err(Error::NotFound),
            _ => Ok(()),
        }
    }

    /// Sets when these notes were updated, if this change has altered their tags, values or files so far.
    pub(crate) async fn touch(&mut self, ids: &[NoteId]) -> Result<()> {
        let altered: HashSet<_> = self
            .entries()
            .filter_map(|entry| match entry {
                Entry::Note(id, NoteField::Tag(_) | NoteField::Attachment(_)) | Entry::Value(id, ..) => Some(*id),
                _ => None,
            })
            .collect();
        let ids: Vec<_> = ids.iter().copied().filter(|id| altered.contains(id)).collect();
        if !ids.is_empty() {
            query!("update notes set updated_at = now() where id = any((select $1::text[])::text[])", &ids as _)
                .execute(self.db())
                .await?;
        }
        Ok(())
    }
}
