use domain::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use store::NoteEdit;

use super::targets::{self, BulkChange, Targets};
use crate::{
    Access, Outcome, ToolContext, mistake, names,
    read::{Archive, ListNotes},
    registry::Tool,
    timing::{self, RepeatFrom},
    values::{self, NamedText},
};

/// Rename, tag, pin, archive or comment on notes, or set their properties.
///
/// What is left out stays.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateNotes {
    #[serde(default)]
    ids: Vec<String>,
    #[serde(rename = "where")]
    #[schemars(with = "Option<Map<String, Value>>")]
    filters: Option<ListNotes>,
    title: Option<String>,
    #[serde(default)]
    add_tags: Vec<String>,
    #[serde(default)]
    remove_tags: Vec<String>,
    #[serde(default)]
    set_properties: Vec<NamedText>,
    #[serde(default)]
    clear_properties: Vec<String>,
    pinned: Option<bool>,
    /// Put cards away, or back in their place.
    archived: Option<bool>,
    /// The note to put them under, or "none". A card leaves its board.
    parent: Option<String>,
    /// An RRULE such as FREQ=WEEKLY;BYDAY=MO, or "never". Finishing the card makes the next.
    repeat: Option<String>,
    repeat_from: Option<RepeatFrom>,
    /// When to notify: YYYY-MM-DDTHH:MM, or "never".
    remind: Option<String>,
    is_template: Option<bool>,
    /// Adds a comment. @name mentions a member.
    comment: Option<String>,
    /// IANA zone. Over MCP, dates are UTC without it.
    time_zone: Option<String>,
}

impl Tool for UpdateNotes {
    type Output = BulkChange;
    const NAME: &str = "update_notes";
    const ACCESS: Access = Access::Alters;
    /// Each call adds its comment.
    const IDEMPOTENT: bool = false;
    const CORE_ARGUMENTS: &[&str] =
        &["ids", "title", "add_tags", "remove_tags", "set_properties", "clear_properties", "pinned"];

    async fn run(mut self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let context = &targets::in_zone(context, self.time_zone.as_deref(), self.filters.as_ref())?;
        let archive = if self.archived == Some(false) { Archive::Included } else { Archive::LeftOut };
        names::make_daily_notes(context, &self.ids).await?;
        let targets = Targets::find(context, &self.ids, self.filters.take(), archive).await?;
        let ToolContext { store, actor, .. } = context;
        let ids = targets.ids();
        if self.title.is_some() && ids.len() > 1 {
            return Err(mistake("`title` would give all these notes the same title. Rename them one call at a time."));
        }
        let (properties, members) = (store.properties(actor).await?, store.members(actor).await?);
        let set = values::parse_all(context, (&properties, &members), &self.set_properties).await?;
        let mut values: Vec<_> = set.into_iter().map(|(id, value)| (id, Some(value))).collect();
        for name in &self.clear_properties {
            let id = names::property(&properties, name)?.id;
            if values.iter().any(|(other, value)| *other == id && value.is_some()) {
                return Err(mistake("A property cannot be both set and cleared."));
            }
            values.push((id, None));
        }
        let mut schedule = timing::edits(context, self.repeat.as_deref(), self.repeat_from, self.remind.as_deref())?;
        schedule.extend(self.is_template.map(domain::ScheduleEdit::Template));
        let edit = NoteEdit {
            schedule,
            title: self.title,
            add_tags: names::new_tags(&self.add_tags),
            remove_tags: names::tags(store, actor, &self.remove_tags).await?,
            values,
            pinned: self.pinned,
            archived: self.archived,
            parent: match &self.parent {
                Some(parent) => Some(names::parent(context, parent).await?),
                None => None,
            },
            comment: self.comment.filter(|comment| !comment.trim().is_empty()),
        };
        if edit == NoteEdit::default() {
            return Err(names::nothing_to_change(
                "title, add_tags, remove_tags, set_properties, clear_properties, pinned, archived, parent, repeat, remind, is_template or comment",
            ));
        }
        if ids.is_empty() {
            return Ok(targets.no_match());
        }
        let updated = store.update_notes(&targets.writer(context, false), &ids, &edit).await?;
        targets.changed(context, updated.change).await
    }
}
