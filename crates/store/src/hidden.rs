//! Hiding notes and tags from AI. `visible_notes` and `visible_tags` enforce it.

use domain::{Error, Limited, NoteId, Result, Tag, limits};
use serde_json::json;
use sqlx::{query, query_scalar};

use crate::{
    Actor, Store, Written,
    change::{Change, Subject, WHOLE_ROW, begin},
    tags,
};

/// The field under which the log has it.
pub(crate) const FIELD: &str = "hidden";

impl Store {
    /// The cards of a hidden note's board are hidden with it.
    pub async fn hide_notes(&self, actor: &Actor, ids: &[NoteId], hidden: bool) -> Result<Written<()>> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        actor.must_be_person()?;
        let mut change = begin!(self, actor, "hide_notes");
        for &id in ids {
            change.note(id).await?;
            set(&mut change, id, hidden).await?;
        }
        change.commit(()).await
    }

    /// The notes that carry a hidden tag are hidden with it.
    pub async fn hide_tag(&self, actor: &Actor, tag: &str, hidden: bool) -> Result<Written<()>> {
        actor.must_be_person()?;
        let mut change = begin!(self, actor, "hide_tag");
        let (id, before) = tags::named(&mut change, tag).await?.ok_or(Error::NotFound)?;
        tags::put(&mut change, id, Some(&before), Some(&Tag { hidden, ..before.clone() })).await?;
        change.commit(()).await
    }

    pub async fn hides_anything(&self, actor: &Actor) -> Result<bool> {
        let found = query_scalar!(
            r#"select exists (select from visible_notes($1, $2, $3) where out_of_sight)
                   or exists (select from visible_tags($1, $2, $3) where hidden_from_ai) as "found!""#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
        );
        Ok(found.fetch_one(&self.pool).await?)
    }
}

pub(crate) async fn set(change: &mut Change<'_>, id: NoteId, hidden: bool) -> Result<()> {
    let changed =
        query!("update notes set hidden_from_ai = $2 where id = $1 and hidden_from_ai <> $2", id.as_str(), hidden);
    if changed.execute(change.db()).await?.rows_affected() > 0 {
        change.record(Subject::Note(id), FIELD, json!(!hidden), json!(hidden));
    }
    Ok(())
}

/// Whether a change to this field can put a note in or out of sight.
pub(crate) fn depends_on(field: &str, hides_anything: bool) -> bool {
    matches!(field, FIELD | WHOLE_ROW) || (hides_anything && matches!(field, "place" | "tag" | "deleted"))
}

/// Brings `out_of_sight` up to date, in time that grows with the hidden notes alone.
pub(crate) async fn derive(change: &mut Change<'_>) -> Result<()> {
    query!(
        "with recursive hidden (id) as (
             select id from notes where workspace_id = $1 and hidden_from_ai
             union select note_id from tags join note_tags on tag_id = id where workspace_id = $1 and hidden_from_ai
             union select unnest(array(
                 select n.id from columns c join notes n on n.column_id = c.id where c.board_note_id = hidden.id
             )) from hidden
         ), shown as (
             update notes set out_of_sight = false
             where workspace_id = $1 and out_of_sight and id not in (select id from hidden)
         )
         update notes set out_of_sight = true where id = any(array(select id from hidden)) and not out_of_sight",
        change.workspace(),
    )
    .execute(change.db())
    .await?;
    Ok(())
}
