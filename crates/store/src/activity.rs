//! Reads the change log as what happened, with names for ids, and without what the reader may not see.

use domain::{
    Activity, BoardLink, BoardRef, Effect, Effects, Event, Interval, NoteId, PropertyValue, Result, Thing, Through,
    text,
};
use serde::Deserialize;
use serde_json::Value;
use sqlx::{PgConnection, PgExecutor, query, query_as, query_scalar};

use crate::{Actor, Leftover, Store, change::WHOLE_ROW, comments, hidden};

const LONGEST_NAME: usize = 120;

/// A change must pass every part.
#[derive(Clone, Debug, Default)]
pub struct ActivityFilter {
    pub note: Option<NoteId>,
    /// An email address.
    pub author: Option<String>,
    pub through: Option<Vec<Through>>,
    pub when: Option<Interval>,
}

impl Store {
    /// The latest changes numbered below `before`, each with up to `effects` of what it did.
    pub async fn activity(
        &self,
        actor: &Actor,
        filter: &ActivityFilter,
        before: Option<i64>,
        (limit, effects): (usize, usize),
    ) -> Result<Vec<Activity>> {
        let mut db = self.pool.acquire().await?;
        let changes = query!(
            r#"select number, action, email as "author?", surface, made_at, undone
               from changes c left join users u on u.id = user_id
               where workspace_id = $1 and not superseded and number < $9
                 and exists (select from members where workspace_id = $1 and user_id = $2)
                 and ($5::text is null or email_key = $5) and ($6::text[] is null or surface = any($6))
                 and made_at <@ tstzrange($7, $8) and exists (
                     select from telling_entries($1, $2, $3)
                     where number = c.number and ($4::text is null or subject_id = $4) offset 0
                 )
               order by number desc limit $10"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
            filter.note as _,
            filter.author.as_deref().map(text::name_key),
            filter.labels() as _,
            filter.when.and_then(|when| when.from),
            filter.when.and_then(|when| when.to),
            before.unwrap_or(i64::MAX),
            limit as i64,
        )
        .fetch_all(&mut *db)
        .await?;
        let numbers: Vec<_> = changes.iter().map(|change| change.number).collect();
        let entries = entries(&mut *db, actor, &numbers, filter.note, effects).await?;
        let changes = changes.into_iter().map(|change| Activity {
            number: change.number,
            action: change.action,
            author: change.author,
            through: Through::from_label(&change.surface),
            made_at: change.made_at,
            undone: change.undone,
            effects: gather(&entries, change.number, effects),
        });
        Ok(changes.collect())
    }

    pub async fn count_activity(&self, actor: &Actor, filter: &ActivityFilter) -> Result<usize> {
        let count = query_scalar!(
            r#"select count(*) as "count!" from changes c left join users u on u.id = user_id
               where workspace_id = $1 and not superseded
                 and exists (select from members where workspace_id = $1 and user_id = $2)
                 and ($5::text is null or email_key = $5) and ($6::text[] is null or surface = any($6))
                 and made_at <@ tstzrange($7, $8) and exists (
                     select from telling_entries($1, $2, $3)
                     where number = c.number and ($4::text is null or subject_id = $4) offset 0
                 )"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
            filter.note as _,
            filter.author.as_deref().map(text::name_key),
            filter.labels() as _,
            filter.when.and_then(|when| when.from),
            filter.when.and_then(|when| when.to),
        );
        Ok(count.fetch_one(&self.pool).await? as usize)
    }

    /// The names of the MCP clients that have changed something.
    pub async fn clients_in_log(&self, actor: &Actor) -> Result<Vec<String>> {
        let names = query_scalar!(
            r#"select distinct substr(surface, 5) as "name!" from changes
               where workspace_id = $1 and not superseded and surface like 'mcp:%'
                 and exists (select from members where workspace_id = $1 and user_id = $2) order by 1"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
        );
        Ok(names.fetch_all(&self.pool).await?)
    }

    /// What a leftover of an undo is called.
    pub async fn name_of(&self, actor: &Actor, left: &Leftover) -> Result<Option<String>> {
        let name = query_scalar!(
            "select log_name($1, $2, $3, $4, $5) where exists (
                 select from change_entries join members using (workspace_id)
                 where workspace_id = $1 and user_id = $2 and subject_id = $5
             )",
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
            left.subject,
            left.id,
        );
        Ok(name.fetch_optional(&self.pool).await?.flatten().map(|name| short(Some(&name))))
    }

    /// Up to `most` of what one change did.
    pub async fn effects(&self, actor: &Actor, number: i64, most: usize) -> Result<Effects> {
        effects(&mut *self.pool.acquire().await?, actor, number, most).await
    }
}

impl ActivityFilter {
    fn labels(&self) -> Option<Vec<String>> {
        self.through.as_ref().map(|through| through.iter().map(Through::label).collect())
    }
}

pub(crate) async fn effects(db: &mut PgConnection, actor: &Actor, number: i64, most: usize) -> Result<Effects> {
    let effects = gather(&entries(&mut *db, actor, &[number], None, most).await?, number, most);
    crate::read::describe_creations(db, actor, effects).await
}

struct Entry {
    number: i64,
    subject: String,
    subject_id: String,
    field: String,
    before: Value,
    after: Value,
    name: Option<String>,
    /// The name of the column, tag, property or file that the entry refers to.
    other: Option<String>,
    /// For the value of a person property: the names.
    people: Option<String>,
    /// The id of the note that owns the effect's board, which is empty for the workspace's, and that note's title.
    board: Option<String>,
    board_title: Option<String>,
    /// For a save: how the stored version that holds it differs from the one before.
    run: Option<Value>,
}

#[derive(Deserialize)]
struct Run {
    titles: (String, String),
    versions: (i64, i64),
    edited: bool,
}

/// One more than `most` for each change, to tell whether there are more.
async fn entries(
    db: impl PgExecutor<'_>,
    actor: &Actor,
    numbers: &[i64],
    note: Option<NoteId>,
    most: usize,
) -> Result<Vec<Entry>> {
    let entries = query_as!(
        Entry,
        r#"select e.number as "number!", subject as "subject!", subject_id as "subject_id!", field as "field!",
               before as "before!", after as "after!", log_name($1, $2, $3, subject, subject_id) as name,
               case
                   when field = 'place' then log_name($1, $2, $3, 'column', after->>'column')
                   when field = 'tag' then log_name($1, $2, $3, 'tag', coalesce(before#>>'{}', after#>>'{}'))
                   when field = 'attachment' then (select name from files where id = coalesce(before#>>'{}', after#>>'{}'))
                   when field like 'property:%' then log_name($1, $2, $3, 'property', substr(field, 10))
               end as other,
               case when field like 'property:%' then (
                   select string_agg(name, ', ') from users where id in (select jsonb_array_elements_text(after->'choices'))
                     and exists (select from properties where id = substr(field, 10) and kind = 'person')
               ) end as people,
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
        note as _,
        most as i64 + 1,
    );
    Ok(entries.fetch_all(db).await?)
}

fn gather(entries: &[Entry], number: i64, most: usize) -> Effects {
    let entries = entries.iter().filter(|entry| entry.number == number);
    Effects { more: entries.clone().count() > most, first: entries.take(most).flat_map(Entry::effects).collect() }
}

impl Entry {
    fn effects(&self) -> Vec<Effect> {
        let thing = match (self.subject.as_str(), self.subject_id.parse()) {
            ("note", Ok(id)) => Thing::Note(id),
            ("column", _) => Thing::Column,
            ("tag", _) => Thing::Tag,
            ("property", _) => Thing::Property,
            ("view", _) => Thing::View,
            ("member", _) => Thing::Member,
            _ if self.field == "name" => Thing::Workspace,
            _ => Thing::Instructions,
        };
        let name = short(self.name.as_deref());
        let events = self.run.as_ref().and_then(|run| Run::deserialize(run).ok()).map(Run::events);
        let events = events.unwrap_or_else(|| vec![self.event()]);
        let board = self.board.as_ref().filter(|owner| owner.is_empty() || self.board_title.is_some());
        let board = board
            .map(|owner| BoardLink { id: BoardRef::of(owner.parse().ok()), title: short(self.board_title.as_deref()) });
        events.into_iter().map(|event| Effect { thing, name: name.clone(), event, board: board.clone() }).collect()
    }

    fn event(&self) -> Event {
        let (other, is_set, is_there) = (short(self.other.as_deref()), self.after == true, !self.after.is_null());
        match self.field.as_str() {
            "version" | WHOLE_ROW if self.before.is_null() => Event::Created,
            "role" => Event::Role(Deserialize::deserialize(&self.after).ok()),
            comments::FIELD => Event::Commented(is_there),
            "deleted" | WHOLE_ROW => Event::Deleted,
            "name" => Event::Renamed { from: short(self.before.as_str()), to: short(self.after.as_str()) },
            "place" if self.before["column"] == self.after["column"] => Event::Reordered,
            "position" => Event::Reordered,
            "place" => Event::Moved(self.other.as_ref().map(|_| other)),
            "trashed" => Event::Trashed(is_set),
            "pinned" => Event::Pinned(is_set),
            "has_board" => Event::HasBoard(is_set),
            hidden::FIELD => Event::Hidden(is_set),
            "tag" => Event::Tagged(other, is_there),
            "attachment" => Event::Attached(other, is_there),
            field if field.starts_with("property:") => {
                let value =
                    self.people.clone().or(PropertyValue::deserialize(&self.after).ok().map(|value| value.to_string()));
                Event::Value { property: other, value: value.map(|value| short(Some(&value))) }
            }
            field => Event::Changed(field.to_owned()),
        }
    }
}

impl Run {
    fn events(self) -> Vec<Event> {
        let Self { titles: (old, new), versions: (from, to), edited } = self;
        let renamed = (old != new).then(|| Event::Renamed { from: short(Some(&old)), to: short(Some(&new)) });
        let edited = (edited || renamed.is_none()).then_some(Event::Edited { from, to });
        renamed.into_iter().chain(edited).collect()
    }
}

fn short(name: Option<&str>) -> String {
    text::shorten(name.unwrap_or_default(), LONGEST_NAME)
}
