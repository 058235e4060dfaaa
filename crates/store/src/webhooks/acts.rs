//! Reads the change log as acts: all that one change did to one note.

use std::collections::{BTreeSet, HashMap, HashSet};

use chrono::{DateTime, Utc};
use domain::{ColumnId, CommentId, NoteId, Result, Through, UserId};
use sqlx::{query, query_scalar};

use crate::{
    change::{Actor, Diff, Entry, NoteField},
    db::Store,
    history::log::LoggedChange,
};

const CHANGES_AT_ONCE: usize = 200;
/// Typing is told of when it has rested for this long, or has gone on for that long.
const TYPING_SECONDS: (f64, f64) = (5.0, 60.0);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Act {
    pub is_creation: bool,
    pub is_trashing: bool,
    /// The column before and the column after. They are the same if the card was only reordered.
    pub columns: Option<(Option<ColumnId>, Option<ColumnId>)>,
    /// For an act that is no move, if the note has moved since: the column that it was in.
    pub former_column: Option<Option<ColumnId>>,
    pub comment: Option<CommentId>,
    /// What else changed.
    pub fields: BTreeSet<&'static str>,
}

pub struct ActsOfChange {
    pub number: i64,
    pub made_at: DateTime<Utc>,
    pub user: Option<UserId>,
    pub through: Through,
    pub acts: Vec<(NoteId, Act)>,
}

impl Store {
    /// Some of the changes that follow `after`, in order, and hidden notes' too. A run of typing in a note is one act,
    /// of its last change, and is left for later while it may still go on.
    pub async fn acts_after(&self, actor: &Actor, after: i64) -> Result<Vec<ActsOfChange>> {
        let mut changes = self.changes_after(actor, after, CHANGES_AT_ONCE as i64).await?;
        let typing = changes.iter().rposition(|change| !is_typing(change)).map_or(0, |last| last + 1);
        if changes.len() - typing < CHANGES_AT_ONCE && self.may_go_on(actor, &changes[typing..]).await? {
            changes.truncate(typing);
        }
        let runs = changes.chunk_by(|one, next| is_typing(one) && is_typing(next));
        let mut changes: Vec<_> = runs.flat_map(|run| coalesced(run.iter().map(acts_of).collect())).collect();
        self.add_former_columns(actor, after, &mut changes).await?;
        Ok(changes)
    }

    async fn add_former_columns(&self, actor: &Actor, after: i64, changes: &mut [ActsOfChange]) -> Result<()> {
        let unmoved = changes.iter().flat_map(|change| &change.acts).filter(|(_, act)| act.columns.is_none());
        let rows = query!(
            r#"select subject_id as "note: NoteId", number, before->>'column' as "column: ColumnId" from change_entries
               where workspace_id = $1 and number > $2 and field = 'place' and subject_id = any($3) order by number, ordinal"#,
            actor.workspace.as_str(),
            after,
            &unmoved.map(|(note, _)| *note).collect::<Vec<_>>() as _,
        );
        let mut moves = HashMap::<_, Vec<_>>::new();
        for row in rows.fetch_all(&self.pool).await? {
            moves.entry(row.note).or_default().push((row.number, row.column));
        }
        for ActsOfChange { number, acts, .. } in changes {
            for (note, act) in acts {
                let next = moves.get(note).into_iter().flatten().find(|(later, _)| later > number);
                act.former_column = next.map(|(_, column)| *column);
            }
        }
        Ok(())
    }

    async fn may_go_on(&self, actor: &Actor, run: &[LoggedChange]) -> Result<bool> {
        let (Some(first), Some(last)) = (run.first(), run.last()) else { return Ok(false) };
        let answer = query_scalar!(
            r#"select $2 > now() - make_interval(secs => $5) and (
                   $3 > now() - make_interval(secs => $4)
                   or exists (select from live_texts where workspace_id = $1 and typed_since is not null)
               ) as "may_go_on!""#,
            actor.workspace.as_str(),
            first.made_at,
            last.made_at,
            TYPING_SECONDS.0,
            TYPING_SECONDS.1,
        );
        Ok(answer.fetch_one(&self.pool).await?)
    }
}

fn is_typing(change: &LoggedChange) -> bool {
    change.action == "save_text" && Through::from_label(&change.surface) == Through::App
}

/// Keeps each note's last act, with the fields of them all.
fn coalesced(mut run: Vec<ActsOfChange>) -> Vec<ActsOfChange> {
    if run.len() > 1 {
        let (mut fields, mut told) = (HashMap::<_, BTreeSet<_>>::new(), HashSet::new());
        for (note, act) in run.iter().flat_map(|change| &change.acts) {
            fields.entry(*note).or_default().extend(&act.fields);
        }
        for change in run.iter_mut().rev() {
            change.acts.retain(|(note, _)| told.insert(*note));
            change.acts.iter_mut().for_each(|(note, act)| act.fields = fields.remove(note).unwrap_or_default());
        }
    }
    run
}

fn acts_of(change: &LoggedChange) -> ActsOfChange {
    let (mut acts, mut places) = (Vec::<(NoteId, Act)>::new(), HashMap::new());
    for entry in change.entries.iter().filter_map(|entry| entry.parse()) {
        let (Entry::Note(note, _) | Entry::Value(note, ..)) = entry else { continue };
        let place = *places.entry(note).or_insert(acts.len());
        if place == acts.len() {
            acts.push((note, Act::default()));
        }
        acts[place].1.add(entry, change.action == "undo");
    }
    acts.retain(|(_, act)| *act != Act::default());
    let through = Through::from_label(&change.surface);
    ActsOfChange { number: change.number, made_at: change.made_at, user: change.user, through, acts }
}

impl Act {
    fn add(&mut self, entry: Entry, is_undo: bool) {
        let Entry::Note(_, field) = entry else { return self.fields.extend(["properties"]) };
        match field {
            NoteField::Version(Diff { before: None, .. }) => self.is_creation = true,
            NoteField::Trashed(Diff { after: true, .. }) => self.is_trashing = true,
            NoteField::Comment(Diff { after: Some(id), .. }) if !is_undo => self.comment = Some(id),
            NoteField::Place(Diff { before, after }) => {
                let first = self.columns.map_or(before.map(|place| place.column), |(first, _)| first);
                self.columns = Some((first, after.map(|place| place.column)));
            }
            other => self.fields.extend(name_of(&other)),
        }
    }
}

fn name_of(field: &NoteField) -> Option<&'static str> {
    Some(match field {
        NoteField::Version(_) => "text",
        NoteField::Title(_) => "title",
        NoteField::Parent(_) => "parent",
        NoteField::Tag(_) => "tags",
        NoteField::Attachment(_) => "attachments",
        NoteField::Comment(_) | NoteField::CommentText(_) => "comments",
        NoteField::Trashed(_) => "trashed",
        NoteField::Pinned(_) => "pinned",
        NoteField::Archived(_) => "archived",
        NoteField::Schedule(_) => "schedule",
        NoteField::HasBoard(_) => "has_board",
        NoteField::Hidden(_) => "hidden",
        // Links that follow a rename are part of that act.
        NoteField::Relinked(_) | NoteField::Place(_) | NoteField::Deleted(_) => return None,
    })
}
