use domain::{Result, TAG_COLORS, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Access, Outcome, ToolContext, mistake, names,
    registry::Tool,
    results::{Changed, changed},
    summary::TagEntry,
};

/// Rename, recolour or merge a tag.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateTag {
    tag: String,
    name: Option<String>,
    #[schemars(extend("enum" = TAG_COLORS))]
    color: Option<String>,
    merge_into: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ChangedTag {
    /// As it is now, or the one that it was merged into. Null if it has gone since.
    tag: Option<TagEntry>,
}

impl Tool for UpdateTag {
    type Output = Changed<ChangedTag>;
    const NAME: &str = "update_tag";
    const ACCESS: Access = Access::Alters;
    const CORE_ARGUMENTS: &[&str] = &["tag", "name", "color", "merge_into"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let ToolContext { store, actor, .. } = context;
        let tags = store.tags(actor).await?;
        let tag = &names::tag(&tags, &self.tag)?.0.name;
        let (written, name) = match (&self.merge_into, self.name.is_some() || self.color.is_some()) {
            (None, false) => return Err(names::nothing_to_change("name, color or merge_into")),
            (Some(_), true) => return Err(mistake("`merge_into` goes without name and color.")),
            (Some(target), false) => {
                let target = &names::tag(&tags, target)?.0.name;
                if target == tag {
                    return Err(mistake("A tag cannot be merged into itself."));
                }
                (store.delete_tag(&context.writer(true), tag, Some(target)).await?, target)
            }
            (None, true) => {
                let updated =
                    store.update_tag(&context.writer(false), tag, self.name.as_deref(), self.color.as_deref()).await?;
                (updated, self.name.as_ref().unwrap_or(tag))
            }
        };
        let now =
            store.tags(actor).await?.into_iter().find(|(tag, _)| text::name_key(&tag.name) == text::name_key(name));
        Ok(changed(written.change, ChangedTag { tag: now.map(TagEntry::new) }))
    }
}

/// Delete a tag from every note.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteTag {
    tag: String,
}

#[derive(Serialize, JsonSchema)]
pub struct DeletedTag {
    removed_from_notes: usize,
}

impl Tool for DeleteTag {
    type Output = Changed<DeletedTag>;
    const NAME: &str = "delete_tag";
    const ACCESS: Access = Access::Alters;
    const CORE_ARGUMENTS: &[&str] = &["tag"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let tags = context.store.tags(&context.actor).await?;
        let (tag, count) = names::tag(&tags, &self.tag)?;
        let deleted = context.store.delete_tag(&context.writer(true), &tag.name, None).await?;
        Ok(changed(deleted.change, DeletedTag { removed_from_notes: *count }))
    }
}
