//! Stores an import, whole or not at all, as one change.
//!
//! The notes go in first, while other writers carry on. Tags, properties and the boards that exist already are shared
//! with those writers, so they wait until the counter is taken.

use domain::{Error, ImportChoices, ImportPreview, ImportProblem, ImportReport, Imported, Result, text};
use sqlx::query;

use super::{copy, load, merge, plan::Plan};
use crate::{
    change::{Actor, Change},
    db::Store,
};

const TITLES_PREVIEWED: usize = 8;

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
        let titles =
            plan.new_notes().take(TITLES_PREVIEWED).map(|(_, note)| text::shorten(&text::one_line(&note.title), 80));
        Ok(ImportPreview {
            report: plan.report(),
            titles: titles.collect(),
            mapping: imported.mapping.clone(),
            questions: imported.questions.clone(),
            may_be_workspace_board: plan.may_be_workspace_board,
        })
    }

    /// Notes that an earlier import brought are left as they are. `progress` gets a percentage.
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
        let plan = Plan::new(&mut transaction, actor, imported, choices).await?;
        let mut report = plan.report();
        if report.notes == 0 && report.columns == 0 {
            return Ok(report);
        }
        load::notes(&mut transaction, &plan, progress).await?;

        let mut change = Change::take_counter(self, transaction, actor, "import").await?;
        merge::tags(&mut change, &plan).await?;
        report.remarks.extend(merge::properties(&mut change, &plan).await?);
        merge::boards(&mut change, &plan).await?;
        report.path = merge::views(&mut change, &plan).await?.unwrap_or(report.path);
        change.record_import(plan.new_notes().map(|(_, note)| note.id).collect());
        copy::check_references(change.db(), false).await?;
        report.change = Some(change.commit(()).await?.change);
        Ok(report)
    }
}
