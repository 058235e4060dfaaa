//! Stores an import, whole or not at all, as one change.
//!
//! The notes go in first, while other writers carry on. Tags, properties and the boards that exist already are shared
//! with those writers, so they wait until the counter is taken.

use domain::{Error, ImportChoices, ImportPreview, ImportProblem, ImportReport, Imported, Result, text};
use sqlx::{query, raw_sql, types::Json};

use super::{load, merge, plan::Plan};
use crate::{
    change::{Actor, Change},
    db::Store,
};

const TITLES_PREVIEWED: usize = 8;
/// After this many new notes, the planner's statistics would be wrong until autovacuum comes by.
const ANALYSED_FROM: usize = 1_000;
/// Of the wide tables, only the columns that queries select by.
const ANALYSE: &str = "analyze (skip_locked)
    notes (id, workspace_id, column_id, parent_id, has_board, pinned, trashed_at, hidden_from_ai, out_of_sight, tag_ids, created_at,
        updated_at, moved_at),
    note_versions (note_id), change_entries (workspace_id, number, subject_id, field), columns, note_tags, note_links,
    property_values (note_id, property_id)";

impl Store {
    /// What [`Store::import`] would do.
    pub async fn preview_import(
        &self,
        actor: &Actor,
        imported: &Imported,
        choices: &ImportChoices,
    ) -> Result<ImportPreview> {
        if !actor.may_write {
            return Err(Error::Forbidden);
        }
        let plan = Plan::new(&mut *self.pool.acquire().await?, actor, imported, choices).await?;
        let titles = plan
            .new_notes()
            .filter(|(_, note)| !note.is_folder)
            .take(TITLES_PREVIEWED)
            .map(|(_, note)| text::shorten(&text::one_line(&note.title), 80));
        Ok(ImportPreview {
            report: plan.report(),
            titles: titles.collect(),
            mapping: imported.mapping.clone(),
            people: plan.people.mapping(),
            questions: imported.questions.clone(),
            may_be_workspace_board: plan.may_be_workspace_board,
        })
    }

    /// Notes that an earlier import brought are left as they are. A repeat with the same idempotency key returns
    /// the first report. `progress` gets a percentage.
    pub async fn import(
        &self,
        actor: &Actor,
        imported: &Imported,
        choices: &ImportChoices,
        progress: &(dyn Fn(u8) + Sync),
    ) -> Result<ImportReport> {
        if let Some(question) = imported.questions.first() {
            return Err(ImportProblem::Ambiguous(question.clone()).into());
        }
        let _slot = self.queue_to_write(actor).await?;
        let mut transaction = self.pool.begin().await?;
        // Two imports of one file at once would not see each other's notes.
        query!("select from pg_advisory_xact_lock(hashtextextended($1, 0))", actor.workspace.as_str())
            .execute(&mut *transaction)
            .await?;
        let first = query!(
            r#"select number, result as "result: Json<ImportReport>" from changes
               where workspace_id = $1 and user_id = $2 and request_key = $3 and action = 'import'"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.request_key as _,
        );
        if let Some(first) = first.fetch_optional(&mut *transaction).await? {
            return Ok(ImportReport { change: Some(first.number), ..first.result.0 });
        }
        let plan = Plan::new(&mut transaction, actor, imported, choices).await?;
        let mut report = plan.report();
        if report.notes == 0 && report.columns == 0 {
            return Ok(report);
        }
        load::notes(&mut transaction, &plan, progress).await?;

        let mut change = Change::take_counter(self, transaction, actor, "import").await?;
        merge::tags(&mut change, &plan).await?;
        report.remarks.extend(merge::properties(&mut change, &plan).await?);
        merge::relations(&mut change, &plan).await?;
        let reminded = plan.new_notes().filter(|(_, note)| note.schedule.reminder.is_some()).map(|(_, note)| note.id);
        crate::change::reminders::plan(change.db(), &reminded.collect::<Vec<_>>()).await?;
        merge::boards(&mut change, &plan).await?;
        report.path = merge::views(&mut change, &plan, &mut report.remarks).await?.unwrap_or(report.path);
        change.record_import(plan.new_notes().map(|(_, note)| note.id).collect());
        report.change = Some(change.commit(actor.request_key.map(|_| &report)).await?.change);
        if report.notes >= ANALYSED_FROM {
            // The import is stored whether or not this works.
            _ = raw_sql(ANALYSE).execute(&self.pool).await.inspect_err(|error| tracing::warn!("analyze: {error}"));
        }
        Ok(report)
    }
}
