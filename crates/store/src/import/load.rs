//! The rows of an import that no other writer can see or touch yet.

use domain::position;
use std::{
    collections::{BTreeSet, HashMap, HashSet},
    os::unix::fs::FileExt,
};

use chrono::{DateTime, TimeDelta, Utc};
use domain::{ColumnId, CommentId, ImportProblem, ImportedFile, ImportedNote, Result, body, text};
use sqlx::{PgConnection, query, query_scalar};

use super::{copy::Rows, plan::Plan};
use crate::{
    db::check_references,
    rows::{files, links, texts::Text},
};

/// Keeps each statement within the statement timeout.
const NOTES_PER_STATEMENT: usize = 2_000;
/// The progress that this step reports at its end. The rest is for merging.
const LAST_PERCENT: usize = 90;

type Note<'a> = (usize, &'a ImportedNote);

struct Loader<'a> {
    plan: &'a Plan<'a>,
    now: DateTime<Utc>,
    owners: HashSet<usize>,
    places: HashMap<usize, (ColumnId, String)>,
}

pub async fn notes(db: &mut PgConnection, plan: &Plan<'_>, progress: &(dyn Fn(u8) + Sync)) -> Result<()> {
    let new_boards = || plan.boards.iter().filter(|board| board.is_new);
    let places = new_boards().flat_map(|board| &board.columns).flat_map(|column| {
        column.cards.iter().zip(position::sequence()).map(|(card, position)| (*card, (column.id, position)))
    });
    let (owners, places) = (new_boards().map(|board| board.source.owner).collect(), places.collect());
    // PostgreSQL's default compression takes longer than all the rest of storing a row.
    let now = query_scalar!(
        r#"select now() as "now!" from (
               select count(set_config(name, 'lz4', true)) from pg_settings
               where name = 'default_toast_compression' and 'lz4' = any(enumvals)
           ) chosen"#
    );
    let loader = Loader { plan, now: now.fetch_one(&mut *db).await?, owners, places };
    check_references(db, false).await?;
    query!("set constraints notes_parent_id_fkey deferred").execute(&mut *db).await?;

    // A card needs its column, and a column needs its board's note, which may be a card itself.
    let (owners, others): (Vec<_>, Vec<_>) = plan.new_notes().partition(|(index, _)| loader.owners.contains(index));
    loader.texts(db, &owners).await?;
    loader.columns(db).await?;
    loader.place_owners(db, &owners).await?;
    let files = plan.new_files();
    let (mut done, all) = (0, others.len() + files.len());
    let mut advance = |more| {
        done += more;
        progress((done * LAST_PERCENT / all) as u8);
    };
    for batch in others.chunks(NOTES_PER_STATEMENT) {
        loader.texts(db, batch).await?;
        advance(batch.len());
    }
    for file in files {
        loader.file(db, &plan.imported.files[file]).await?;
        advance(1);
    }
    loader.attachments_and_comments(db).await?;
    // A link may point at an older note, which somebody could be deleting.
    check_references(db, true).await?;
    loader.links(db).await
}

impl Loader<'_> {
    async fn texts(&self, db: &mut PgConnection, notes: &[Note<'_>]) -> Result<()> {
        let table = "notes (id, workspace_id, origin, title, body, title_key, folded_title, excerpt, folded_text, checked_items,
            check_items, has_board, pinned, archived, hidden_from_ai, tag_ids, column_id, position, moved_at, parent_id, schedule, created_at,
            updated_at)";
        let (actor, mut rows) = (self.plan.actor, Rows::begin(db, table).await?);
        let mut versions = Vec::new();
        for (index, note) in notes {
            let (text, has_board) = (Text::checked(&note.title, &note.body).await?, self.owners.contains(index));
            let place = self.places.get(index).filter(|_| !has_board);
            let updated_at = note.updated_at.or(note.created_at).unwrap_or(self.now);
            rows.plain(note.id).plain(actor.workspace).text(&text::storable(&note.origin));
            rows.text(&text.title).text(&text.body).text(&text.title_key).text(&text.folded_title);
            rows.text(&text.excerpt).text(&text.folded).plain(text.checklist.done).plain(text.checklist.total);
            rows.plain(has_board).plain(note.pinned).plain(note.archived).plain(note.hidden);
            let tags: BTreeSet<_> = note.tags.iter().map(|tag| self.plan.tags[*tag].as_str()).collect();
            rows.plain(format_args!("{{{}}}", Vec::from_iter(tags).join(",")));
            rows.optional(place.map(|(column, _)| column)).optional(place.map(|(_, position)| position));
            rows.optional(place.map(|_| note.moved_at.unwrap_or(updated_at)));
            rows.optional(self.plan.parent_of(*index));
            // A daily note is known by its id, which this one has not kept. A reminder is the importer's.
            let reminder = note.schedule.reminder.clone().map(|it| domain::Reminder { by: actor.user, ..it });
            let template = note.schedule.template && place.is_none();
            match (domain::Schedule { reminder, template, daily: None, ..note.schedule.clone() }) {
                none if none == Default::default() => rows.optional(None::<&str>),
                schedule => rows.text(&serde_json::json!(schedule).to_string()),
            };
            // Sorted by when they were made, notes without a date of their own are in the order of their file.
            let arrived = self.now - TimeDelta::microseconds((self.plan.imported.notes.len() - index) as i64);
            rows.plain(note.created_at.unwrap_or(arrived).min(updated_at)).plain(updated_at).end_row().await?;
            versions.push((note.id, text.title, text.body));
        }
        rows.finish().await?;

        let mut rows =
            Rows::begin(db, "note_versions (note_id, first_version, version, title, body, user_id, surface)").await?;
        let surface = actor.surface.label();
        for (id, title, body) in versions {
            rows.plain(id)
                .plain(1)
                .plain(1)
                .text(&title)
                .text(&body)
                .plain(actor.user)
                .text(&surface)
                .end_row()
                .await?;
        }
        Ok(rows.finish().await?)
    }

    async fn columns(&self, db: &mut PgConnection) -> Result<()> {
        let table = "columns (id, workspace_id, board_note_id, name, position, finished, finished_by_hand, wip_limit)";
        let mut rows = Rows::begin(db, table).await?;
        for board in self.plan.boards.iter().filter(|board| board.is_new) {
            for column in &board.columns {
                let row = &column.row;
                rows.plain(column.id).plain(self.plan.actor.workspace).optional(row.board.note()).text(&row.name);
                rows.plain(&row.position).plain(row.finished).plain(row.finished_by_hand).optional(row.wip_limit);
                rows.end_row().await?;
            }
        }
        Ok(rows.finish().await?)
    }

    async fn place_owners(&self, db: &mut PgConnection, owners: &[Note<'_>]) -> Result<()> {
        for (index, note) in owners {
            if let Some((column, position)) = self.places.get(index) {
                place(db, *column, &[note], std::slice::from_ref(position)).await?;
            }
        }
        Ok(())
    }

    async fn file(
        &self,
        db: &mut PgConnection,
        ImportedFile { id, name, bytes: (spool, range) }: &ImportedFile,
    ) -> Result<()> {
        let chunk_at = |start: u64| {
            let mut chunk = vec![0; files::CHUNK_BYTES.min((range.end - start) as usize)];
            spool.read_exact_at(&mut chunk, start).map(|()| chunk).map_err(ImportProblem::from)
        };
        query!(
            "insert into files (id, workspace_id, name, image_type, size, created_at) values ($1, $2, $3, $4, $5, clock_timestamp())",
            id.as_str(),
            self.plan.actor.workspace.as_str(),
            text::checked_name(name)?,
            files::image_type(&chunk_at(range.start)?),
            (range.end - range.start) as i64,
        )
        .execute(&mut *db)
        .await?;
        for (ordinal, start) in (0..).zip(range.clone().step_by(files::CHUNK_BYTES)) {
            files::insert_chunk(&mut *db, *id, ordinal, &chunk_at(start)?).await?;
        }
        Ok(())
    }

    /// Stores the links. One whose target is not in the import stays unbound, and leads to whichever note has that
    /// title.
    async fn links(&self, db: &mut PgConnection) -> Result<()> {
        let mut titles = None;
        let mut rows = Rows::begin(db, "note_links (note_id, name, name_key, target_id)").await?;
        for (_, note) in self.plan.new_notes().filter(|(_, note)| note.body.contains("[[")) {
            let titles: &HashMap<_, _> = titles.get_or_insert_with(|| {
                self.plan
                    .imported
                    .notes
                    .iter()
                    .enumerate()
                    .rev()
                    .map(|(index, it)| (text::name_key(&it.title), index))
                    .collect()
            });
            let bound: HashMap<_, _> = note.links.iter().map(|(key, target)| (key, target)).collect();
            for (key, name) in links::names(&text::storable(&note.body)) {
                let titled = || titles.get(&key).or_else(|| titles.get(body::before_heading(&key)?));
                let target = bound.get(&key).copied().or_else(titled).and_then(|target| self.plan.id_of(*target));
                rows.plain(note.id).text(&name).text(&key).optional(target).end_row().await?;
            }
        }
        Ok(rows.finish().await?)
    }

    async fn attachments_and_comments(&self, db: &mut PgConnection) -> Result<()> {
        let (plan, mut rows) = (self.plan, Rows::begin(db, "attachments (note_id, file_id)").await?);
        for (_, note) in plan.new_notes() {
            for file in &note.files {
                rows.plain(note.id).plain(plan.imported.files[*file].id).end_row().await?;
            }
        }
        rows.finish().await?;
        let mut rows = Rows::begin(db, "comments (id, note_id, user_id, text, surface, created_at)").await?;
        for (_, note) in plan.new_notes() {
            for comment in &note.comments {
                let (author, text) = plan.people.signed(comment);
                rows.plain(CommentId::random()).plain(note.id).optional(author).text(&text::storable(&text));
                rows.text(&plan.actor.surface.label()).plain(comment.at).end_row().await?;
            }
        }
        Ok(rows.finish().await?)
    }
}

/// Puts imported notes, which were stored without a place, in a column.
pub async fn place(
    db: &mut PgConnection,
    column: ColumnId,
    cards: &[&ImportedNote],
    positions: &[String],
) -> Result<()> {
    let (ids, moved): (Vec<_>, Vec<_>) = cards.iter().map(|card| (card.id, card.moved_at)).unzip();
    query!(
        "update notes set column_id = $1, position = key, moved_at = coalesce(moved, updated_at)
         from unnest($2::text[], $3::text[], $4::timestamptz[]) as cards (id, key, moved) where notes.id = cards.id",
        column.as_str(),
        &ids as _,
        positions,
        &moved as _,
    )
    .execute(db)
    .await?;
    Ok(())
}
