//! What the panel shows of a note besides its text.

use domain::{
    Attachment, Comment, NoteId, NoteLink, NoteSummary, Property,
    replica::{Details, Workspace},
};

#[derive(Clone, PartialEq)]
pub struct NoteData {
    pub summary: NoteSummary,
    pub properties: Vec<Property>,
    pub attachments: Vec<Attachment>,
    pub backlinks: Vec<NoteLink>,
    pub missing_links: Vec<String>,
    /// Backlinks from this person's other workspaces, each with that one's name.
    pub elsewhere: Vec<(NoteLink, String)>,
    /// Each with its HTML, which is empty until the server has rendered it.
    pub comments: Vec<(Comment, String)>,
}

impl NoteData {
    pub fn of(workspace: &Workspace, id: NoteId) -> Option<Self> {
        let (summary, properties) =
            (workspace.summary(workspace.notes.get(&id)?), workspace.catalog.properties.clone());
        let Details { attachments, backlinks, missing_links, elsewhere, comments, .. } =
            workspace.details.get(&id).map(|details| Details::clone(details)).unwrap_or_default();
        Some(Self { summary, properties, attachments, backlinks, missing_links, elsewhere, comments })
    }
}
