//! Turns log entries into effects: what a change did, with names for ids, and only what the reader may see.

use domain::{BoardLink, BoardRef, Effect, Effects, Event, PropertyValue, Result, Thing, text};
use serde::Deserialize;
use serde_json::Value;
use sqlx::{PgConnection, PgExecutor, query_as, query_scalar};

use super::creations;
use crate::{
    change::{
        Actor, Audience, ColumnField, Diff, Entry, MemberField, NoteField, PropertyField, StoredEntry, TagField,
        ViewField, WorkspaceField,
    },
    db::Store,
};

const MAX_NAME_LENGTH: usize = 120;

impl Store {
    /// The first `most` effects of one change.
    pub async fn effects(&self, actor: &Actor, number: i64, most: usize) -> Result<Effects> {
        read_effects(&mut *self.pool.acquire().await?, actor, number, most).await
    }

    /// The one effect that best names a change. For a deletion that is what was deleted, and not the notes that followed.
    pub async fn headline(&self, actor: &Actor, number: i64) -> Result<Effects> {
        let deleted = query_scalar!(
            "select subject_id from changes join change_entries using (workspace_id, number)
             where workspace_id = $1 and number = $2 and starts_with(action, 'delete_') and field in ('has_board', 'row')
             order by field, ordinal limit 1",
            actor.workspace.as_str(),
            number,
        );
        match deleted.fetch_optional(&self.pool).await? {
            Some(id) => Ok(effects_of(&effect_rows(&self.pool, actor, &[number], Some(&id), 1).await?, number, 1)),
            None => self.effects(actor, number, 1).await,
        }
    }
}

pub(crate) async fn read_effects(db: &mut PgConnection, actor: &Actor, number: i64, most: usize) -> Result<Effects> {
    let effects = effects_of(&effect_rows(&mut *db, actor, &[number], None, most).await?, number, most);
    creations::describe_creations(db, actor, effects).await
}

/// A log entry, with the names of what it refers to.
pub struct EffectRow {
    number: i64,
    subject: String,
    subject_id: String,
    field: String,
    before: Value,
    after: Value,
    name: Option<String>,
    /// The name of the column, tag, property or file that the entry refers to.
    other: Option<String>,
    /// For the value of a person property or a relation: the names.
    people: Option<String>,
    /// The id of the note that owns the effect's board, which is empty for the workspace's, and that note's title.
    board: Option<String>,
    board_title: Option<String>,
    /// For a save: how the stored version that holds it differs from the one before.
    run: Option<Value>,
}

#[derive(Deserialize)]
struct TypingRun {
    titles: (String, String),
    versions: (i64, i64),
    edited: bool,
}

/// Reads up to `most + 1` entries of each change. The extra one shows that there are more.
pub async fn effect_rows(
    db: impl PgExecutor<'_>,
    actor: &Actor,
    numbers: &[i64],
    subject: Option<&str>,
    most: usize,
) -> Result<Vec<EffectRow>> {
    let entries = query_as!(
        EffectRow,
        r#"select e.number as "number!", subject as "subject!", subject_id as "subject_id!", field as "field!",
               before as "before!", after as "after!", log_name($1, $2, $3, subject, subject_id) as name,
               case
                   when field = 'place' then log_name($1, $2, $3, 'column', after->>'column')
                   when field = 'parent' then log_name($1, $2, $3, 'note', after#>>'{}')
                      when field = 'tag' then log_name($1, $2, $3, 'tag', coalesce(before#>>'{}', after#>>'{}'))
                   when field = 'attachment' then (select name from files where id = coalesce(before#>>'{}', after#>>'{}'))
                   when field like 'property:%' then log_name($1, $2, $3, 'property', substr(field, 10))
               end as other,
               case when field like 'property:%' then coalesce((
                      select coalesce(string_agg(title, ', '), '…') from visible_notes($1, $2, $3)
                      where id = any(array(select jsonb_array_elements_text(after->'choices')))
                      having after ? 'choices' and exists (select from properties where id = substr(field, 10) and kind = 'relation')
                  ), (
                      select string_agg(name, ', ') from users where id in (select jsonb_array_elements_text(after->'choices'))
                     and exists (select from properties where id = substr(field, 10) and kind = 'person')
               )) end as people,
               board, log_name($1, $2, $3, 'note', board) as board_title,
               case when field = 'version' then (
                   select jsonb_build_object(
                       'titles', array[old.title, new.title], 'versions', array[old.version, new.version],
                       'edited', old.body <> new.body
                   )
                   from note_versions new join note_versions old on old.note_id = new.note_id and old.version = new.first_version - 1
                   where new.note_id = subject_id and after::bigint between new.first_version and new.version
               ) end as run
           from unnest($4::bigint[]) as wanted (number) cross join lateral (
               select * from telling_entries($1, $2, $3)
               where number = wanted.number and ($5::text is null or subject_id = $5) order by ordinal limit $6
           ) e cross join lateral (
               select case
                   when subject = 'column' then log_board(subject_id)
                   when field = 'place' then nullif(log_board(after->>'column'), coalesce(log_board(before->>'column'), '-'))
               end as board
           ) b
           where exists (select from members where workspace_id = $1 and user_id = $2)
           order by e.number, ordinal"#,
        actor.workspace.as_str(),
        actor.user.as_str(),
        actor.is_ai(),
        numbers,
        subject,
        most as i64 + 1,
    );
    Ok(entries.fetch_all(db).await?)
}

pub fn effects_of(entries: &[EffectRow], number: i64, most: usize) -> Effects {
    let entries = entries.iter().filter(|entry| entry.number == number);
    Effects { more: entries.clone().count() > most, first: entries.take(most).flat_map(EffectRow::effects).collect() }
}

impl EffectRow {
    fn effects(&self) -> Vec<Effect> {
        let stored = StoredEntry {
            subject: self.subject.clone(),
            subject_id: self.subject_id.clone(),
            field: self.field.clone(),
            before: self.before.clone(),
            after: self.after.clone(),
        };
        let Some(entry) = stored.parse().filter(|entry| entry.audience() != Audience::Nobody) else {
            return Vec::new();
        };
        let thing = match entry {
            Entry::Note(id, _) | Entry::Value(id, ..) => Thing::Note(id),
            Entry::Column(..) => Thing::Column,
            Entry::Tag(..) => Thing::Tag,
            Entry::Property(..) => Thing::Property,
            Entry::View(..) => Thing::View,
            Entry::Member(..) => Thing::Member,
            Entry::Workspace(_, WorkspaceField::Name(_)) => Thing::Workspace,
            Entry::Workspace(_, WorkspaceField::Instructions(_)) => Thing::Instructions,
        };
        let name = short_name(self.name.as_deref());
        let events = self.run.as_ref().and_then(|run| TypingRun::deserialize(run).ok()).map(TypingRun::events);
        let events = events.unwrap_or_else(|| vec![self.event(entry)]);
        let board = self.board.as_ref().filter(|owner| owner.is_empty() || self.board_title.is_some());
        let board = board.map(|owner| BoardLink {
            id: BoardRef::of(owner.parse().ok()),
            title: short_name(self.board_title.as_deref()),
        });
        events.into_iter().map(|event| Effect { thing, name: name.clone(), event, board: board.clone() }).collect()
    }

    fn event(&self, entry: Entry) -> Event {
        let changed = Event::Changed(self.field.clone());
        match entry {
            _ if entry.is_creation() => Event::Created,
            Entry::Note(_, field) => self.note_event(field).unwrap_or(changed),
            Entry::Value(_, _, Diff { after, .. }) => {
                let is_number = matches!(after, Some(PropertyValue::Number(_)));
                let value = self.people.clone().or(after.map(|value| value.to_string()));
                Event::Value {
                    property: short_name(self.other.as_deref()),
                    value: value.map(|it| short_name(Some(&it))),
                    is_number,
                }
            }
            Entry::Column(_, ColumnField::Row(_))
            | Entry::Tag(_, TagField::Row(_))
            | Entry::Property(_, PropertyField::Row(_))
            | Entry::View(_, ViewField::Row(_)) => Event::Deleted,
            Entry::Column(_, ColumnField::Name(name))
            | Entry::Tag(_, TagField::Name(name))
            | Entry::Property(_, PropertyField::Name(name))
            | Entry::View(_, ViewField::Name(name))
            | Entry::Workspace(_, WorkspaceField::Name(name)) => {
                Event::Renamed { from: short_name(Some(&name.before)), to: short_name(Some(&name.after)) }
            }
            Entry::Column(_, ColumnField::Position(_)) => Event::Reordered,
            Entry::Tag(_, TagField::Hidden(hidden)) => Event::Hidden(hidden.after),
            Entry::Member(_, MemberField::Role(role)) => Event::Role(role.after),
            Entry::Column(
                _,
                ColumnField::Board(_)
                | ColumnField::Finished(_)
                | ColumnField::FinishedByHand(_)
                | ColumnField::WipLimit(_),
            )
            | Entry::Tag(_, TagField::Color(_))
            | Entry::Property(
                _,
                PropertyField::Id(_)
                | PropertyField::Kind(_)
                | PropertyField::Options(_)
                | PropertyField::Colors(_)
                | PropertyField::Due(_),
            )
            | Entry::View(_, ViewField::Id(_) | ViewField::Board(_) | ViewField::Query(_))
            | Entry::Workspace(_, WorkspaceField::Instructions(_)) => changed,
        }
    }

    /// `None` for a field that has no event of its own.
    fn note_event(&self, field: NoteField) -> Option<Event> {
        let other = short_name(self.other.as_deref());
        Some(match field {
            NoteField::Place(Diff { before: Some(from), after: Some(to) }) if from.column == to.column => {
                Event::Reordered
            }
            NoteField::Place(_) => Event::Moved(self.other.as_ref().map(|_| other)),
            NoteField::Parent(parent) => Event::Nested(parent.after.map(|_| other)),
            NoteField::Tag(tag) => Event::Tagged(other, tag.after.is_some()),
            NoteField::Attachment(file) => Event::Attached(other, file.after.is_some()),
            NoteField::Comment(comment) => Event::Commented(comment.after.is_some()),
            NoteField::Trashed(flag) => Event::Trashed(flag.after),
            NoteField::Archived(flag) => Event::Archived(flag.after),
            NoteField::Pinned(flag) => Event::Pinned(flag.after),
            NoteField::Schedule(Diff { before, after }) => Event::Scheduled(match () {
                () if before.repeat != after.repeat => domain::ScheduleEdit::Repeat(after.repeat),
                () if before.reminder != after.reminder => domain::ScheduleEdit::Remind(after.reminder),
                () if before.template != after.template => domain::ScheduleEdit::Template(after.template),
                () => return None,
            }),
            NoteField::HasBoard(flag) => Event::HasBoard(flag.after),
            NoteField::Hidden(flag) => Event::Hidden(flag.after),
            NoteField::Deleted(_) => Event::Deleted,
            NoteField::Version(_) | NoteField::Title(_) | NoteField::Relinked(_) | NoteField::CommentText(_) => {
                return None;
            }
        })
    }
}

impl TypingRun {
    fn events(self) -> Vec<Event> {
        let Self { titles: (old, new), versions: (from, to), edited } = self;
        let renamed = (old != new).then(|| Event::Renamed { from: short_name(Some(&old)), to: short_name(Some(&new)) });
        let edited = (edited || renamed.is_none()).then_some(Event::Edited { from, to });
        renamed.into_iter().chain(edited).collect()
    }
}

pub fn short_name(name: Option<&str>) -> String {
    text::shorten(name.unwrap_or_default(), MAX_NAME_LENGTH)
}
