//! An open note, as the server sends it.

use domain::{Attachment, Comment, NoteId, NoteLink, NoteSummary, Property};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

use super::text::DraftText;
use crate::platform::error::AppError;
#[cfg(feature = "ssr")]
use crate::platform::request;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct NoteData {
    pub summary: NoteSummary,
    pub version: i64,
    /// Left out when the browser has it already.
    pub body: Option<String>,
    pub properties: Vec<Property>,
    pub attachments: Vec<Attachment>,
    pub backlinks: Vec<NoteLink>,
    pub missing_links: Vec<String>,
    /// Backlinks from this person's other workspaces, each with that one's name.
    pub elsewhere: Vec<(NoteLink, String)>,
    /// Each with its HTML.
    pub comments: Vec<(Comment, String)>,
}

impl NoteData {
    pub fn text(&self) -> Option<DraftText> {
        Some(DraftText::saved(self.summary.title.clone(), self.body.clone()?, self.version))
    }
}

/// The body comes only if its version is later than `known`.
#[server(input = Json)]
pub async fn load_note(id: NoteId, known: i64) -> Result<NoteData, AppError> {
    let (store, actor) = request::signed_in()?;
    let domain::Note { summary, body, version } = store.note(&actor, id).await?;
    let (properties, attachments, backlinks, missing_links) = futures::try_join!(
        store.properties(&actor),
        store.attachments(&actor, id),
        store.backlinks(&actor, &summary),
        store.missing_links(&actor, id),
    )?;
    let (elsewhere, comments) = futures::try_join!(store.backlinks_elsewhere(&actor, id), store.comments(&actor, id))?;
    Ok(NoteData {
        elsewhere,
        comments: with_html(&store, &actor, id, comments).await?,
        summary,
        version,
        body: (version > known).then_some(body),
        properties,
        attachments,
        backlinks,
        missing_links,
    })
}

#[cfg(feature = "ssr")]
async fn with_html(
    store: &store::Store,
    actor: &store::Actor,
    note: NoteId,
    comments: Vec<Comment>,
) -> domain::Result<Vec<(Comment, String)>> {
    if comments.is_empty() {
        return Ok(Vec::new());
    }
    let texts = comments.iter().map(|comment| &comment.text);
    let names: Vec<_> =
        texts.flat_map(|text| domain::body::links(text).into_iter().map(|range| &text[range])).collect();
    let (members, targets) = futures::try_join!(store.members(actor), store.link_targets(actor, note, &names))?;
    let render = move |comment: Comment| {
        let html = formats::markdown::comment_html(&comment.text, &members, &targets);
        (comment, html)
    };
    store::blocking(|| comments.into_iter().map(render).collect()).await
}
