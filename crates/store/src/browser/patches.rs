//! Reads the change log as a list of what is dirty, and sends the present state of that.

use std::collections::BTreeSet;

use domain::{ColumnId, NoteId, Result, limits, replica::Patch};
use sqlx::{query, query_as, query_scalar};

use crate::{change::Actor, db::Store};

/// More entries than this are not read, and reset the tabs.
const MOST_ENTRIES: usize = 10 * limits::PATCH_NOTES;

struct Dirty {
    subject: String,
    id: String,
    field: String,
    /// The column that a card left, or the tag that a note lost.
    left: Option<String>,
    is_creation: bool,
}

impl Store {
    /// It is the same for every member, so one patch serves all tabs. It goes backwards if the log has fewer changes than
    /// `since`, as after restoring a backup.
    pub async fn patch(&self, actor: &Actor, since: i64) -> Result<Patch> {
        let mut patch = Patch { from: since, to: self.latest_change(actor).await?, ..Patch::default() };
        if patch.to <= since {
            return Ok(patch);
        }
        let dirty = self.dirty(actor, since, patch.to).await?;
        let ids = notes_among(dirty.iter());
        patch.reset = dirty.len() > MOST_ENTRIES
            || ids.len() > limits::PATCH_NOTES
            || dirty.iter().any(|it| it.subject == "import");
        if !patch.reset {
            patch.notes = self.rows_and_references(actor, &ids).await?;
            let found: BTreeSet<_> = patch.notes.iter().map(|row| row.id).collect();
            patch.gone = ids.into_iter().filter(|id| !found.contains(id)).collect();
            patch.outdated = self.outdated(actor, &dirty).await?;
        }
        let owns_board = |id: &str| patch.notes.iter().any(|row| row.has_board && row.id.as_str() == id);
        let alters_catalog = |it: &Dirty| match (&*it.subject, &*it.field) {
            ("note", "title" | "place" | "trashed") => owns_board(&it.id),
            ("note", field) => {
                ["has_board", "hidden", "marked", "deleted"].contains(&field) || (it.is_creation && owns_board(&it.id))
            }
            _ => true,
        };
        if patch.reset || !patch.gone.is_empty() || dirty.iter().any(alters_catalog) {
            patch.catalog = Some(self.catalog(actor).await?);
        } else {
            self.recount(actor, &dirty, &mut patch).await?;
        }
        // Had the actor been removed meanwhile, every note would look deleted to all who get this patch.
        if patch.catalog.is_some() {
            self.latest_change(actor).await?;
        }
        Ok(patch)
    }

    async fn dirty(&self, actor: &Actor, since: i64, until: i64) -> Result<Vec<Dirty>> {
        let dirty = query_as!(
            Dirty,
            r#"with entries as materialized (
                   select subject, subject_id, field, field = 'version' and before = 'null' as is_creation,
                       case field when 'place' then before->>'column' when 'tag' then before#>>'{}' end as left_behind
                   from change_entries where workspace_id = $1 and number > $2 and number <= $3 limit $4
               ), logged as materialized (
                   select action, marked from changes where workspace_id = $1 and number > $2 and number <= $3 limit $4
               )
               select subject as "subject!", subject_id as "id!", field as "field!", left_behind as left, is_creation as "is_creation!"
               from entries
               union all select 'note', unnest(marked), 'marked', null, false from logged
               union all select 'import', '', '', null, false from logged where action = 'import'
               union all select 'note', note_id, 'marked', null, false from entries, lateral (
                   select note_id from note_tags where subject = 'tag' and field = 'name' and tag_id = subject_id limit $4
               ) renamed
               limit $4"#,
            actor.workspace.as_str(),
            since,
            until,
            MOST_ENTRIES as i64 + 1,
        );
        Ok(dirty.fetch_all(&self.pool).await?)
    }

    /// The notes whose text, files, comments or parents have changed, and those that links join them to.
    async fn outdated(&self, actor: &Actor, dirty: &[Dirty]) -> Result<Vec<NoteId>> {
        let with = |fields: &[&str]| notes_among(dirty.iter().filter(|it| fields.contains(&&*it.field)));
        let mut outdated = with(&["version", "relinked", "attachment", "comment", "comment_text", "parent"]);
        let linked = with(&["version", "trashed"]);
        if !linked.is_empty() {
            let neighbours = query_scalar!(
                r#"select n.id as "id!: NoteId" from (
                       select target_id from note_links where note_id = any($3)
                       union select target_id from former_links where note_id = any($3)
                       union select note_id from note_links where target_id = any($3)
                       union select note_id from note_links
                       where target_id is null and name_key = any(array(select title_key from notes where id = any($3)))
                   ) linked (id), lateral (select id from visible_notes($1, $2, $4) where id = linked.id offset 0) n"#,
                actor.workspace.as_str(),
                actor.user.as_str(),
                &linked as _,
                actor.is_ai(),
            );
            outdated.extend(neighbours.fetch_all(&self.pool).await?);
        }
        Ok(outdated)
    }

    /// Counts the columns and the tags that notes have come to or left.
    async fn recount(&self, actor: &Actor, dirty: &[Dirty], patch: &mut Patch) -> Result<()> {
        let of = |field: &'static str| {
            dirty.iter().filter(move |it| it.is_creation || ["trashed", "archived", field].contains(&&*it.field))
        };
        let left = |field| Vec::from_iter(of(field).filter_map(|it| it.left.clone()));
        if of("place").chain(of("tag")).next().is_none() {
            return Ok(());
        }
        let counts = query!(
            r#"select id as "id!", null as name, (select count(*) from notes where column_id = c.id and trashed_at is null) as "count!",
                   (select count(*) from notes where column_id = c.id and trashed_at is null and archived) as "archived!"
               from columns c where workspace_id = $1 and id = any($2::text[] || array(select column_id from notes where id = any($3)))
               union all
               select id, name, (select count(*) from note_tags where tag_id = t.id)
                   - (select count(*) from notes where workspace_id = $1 and trashed_at is not null and t.id = any(tag_ids)), 0
               from tags t where workspace_id = $1 and id = any($4::text[] || array(select unnest(tag_ids) from notes where id = any($5)))"#,
            actor.workspace.as_str(),
            &left("place"),
            &notes_among(of("place")) as _,
            &left("tag"),
            &notes_among(of("tag")) as _,
        );
        for row in counts.fetch_all(&self.pool).await? {
            match row.name {
                Some(name) => patch.tag_counts.push((name, row.count as usize)),
                None => patch.totals.push((
                    row.id.parse::<ColumnId>()?,
                    (row.count - row.archived) as usize,
                    row.archived as usize,
                )),
            }
        }
        Ok(())
    }
}

/// Each once.
fn notes_among<'a>(dirty: impl Iterator<Item = &'a Dirty>) -> Vec<NoteId> {
    let ids = dirty.filter(|it| it.subject == "note").filter_map(|it| it.id.parse().ok());
    BTreeSet::from_iter(ids).into_iter().collect()
}
