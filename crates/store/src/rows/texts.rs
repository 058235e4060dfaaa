//! Stores a note's title and body, with the columns and links that are derived from them.

use domain::{Checklist, Limited, NoteId, Result, UserId, body, limits, text};
use sqlx::query;

use super::{files, links, live_texts, notes::NoteState};
use crate::{
    change::{Change, Surface},
    db::blocking,
};

/// One person's autosaves share a stored version for this long.
pub(crate) const RUN_MINUTES: i32 = 10;
/// The columns of a longer body are derived on a thread of their own.
const QUICK_BYTES: usize = 32 * 1024;

/// Where a text goes in its note's history.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stored {
    Apart,
    /// As a version that later typing may join.
    StartingRun,
    /// In the last version, if that is the same person's recent typing.
    InRun,
    /// The same, whoever typed that, if people are writing it together.
    InSharedRun,
    /// The same as `InRun` for rewritten links, which do not count as an update of the note.
    Relinked,
}

/// Stores the text as the next version, without logging that. `authors` are given if it is the text of the note's Yjs document,
/// which otherwise has to follow.
pub(crate) async fn write(
    change: &mut Change<'_>,
    id: NoteId,
    before: &NoteState,
    text: &Text,
    (stored, authors): (Stored, Option<&[UserId]>),
) -> Result<()> {
    query!(
        "with saved as (
             update notes set title = $3, body = $4, title_key = $5, excerpt = $6, folded_text = $7, folded_title = $13,
                 checked_items = $14, check_items = $15, version = $2 + 1::bigint,
                 updated_at = case when $16 then updated_at else now() end
             where id = $1
         ), continued as (
             update note_versions set title = $3, body = $4, version = $2 + 1::bigint, saved_at = now(),
                 authors = case when $17 then array(select unnest(authors) union select unnest($18::text[])) end
             where $10 and $12 and note_id = $1 and version = $2 and typed and surface = $9
               and case when $17 then authors is not null else authors is null and user_id = $8 end
               and started_at > now() - make_interval(mins => $11)
             returning 1
         )
         insert into note_versions (note_id, first_version, version, title, body, user_id, surface, typed, authors)
         select $1, $2 + 1::bigint, $2 + 1::bigint, $3, $4, $8, $9, $10, case when $17 or cardinality($18) > 1 then $18 end
         where not exists (select from continued)",
        id.as_str(),
        before.version,
        text.title,
        text.body,
        text.title_key,
        text.excerpt,
        text.folded,
        change.user(),
        change.actor.surface.label(),
        stored != Stored::Apart && change.actor.surface == Surface::App,
        RUN_MINUTES,
        stored != Stored::StartingRun,
        text.folded_title,
        text.checklist.done,
        text.checklist.total,
        stored == Stored::Relinked,
        stored == Stored::InSharedRun,
        authors as _,
    )
    .execute(change.db())
    .await?;
    if authors.is_none() {
        live_texts::follow(change, id, &text.body).await?;
    }
    links::store(change.db(), id, &text.body, stored != Stored::Relinked).await?;
    files::attach_linked(change, id, &text.body).await
}

/// A title and body within their limits, with the columns derived from them.
pub(crate) struct Text {
    pub title: String,
    pub body: String,
    pub title_key: String,
    pub folded_title: String,
    pub excerpt: String,
    pub folded: String,
    pub checklist: Checklist,
}

impl Text {
    pub async fn checked(title: &str, body: &str) -> Result<Self> {
        Limited::Title.check(title.chars().count(), limits::TITLE)?;
        Limited::Body.check(body.len(), limits::BODY_BYTES)?;
        let (title, body) = (text::one_line(title), text::storable(body));
        if body.len() > QUICK_BYTES {
            blocking(|| Self::derive(title, body)).await
        } else {
            Ok(Self::derive(title, body))
        }
    }

    /// For a text that has been stored as typing already, and so is taken whatever its size.
    pub fn of(title: &str, body: &str) -> Self {
        Self::derive(text::one_line(title), body.to_owned())
    }

    fn derive(title: String, body: String) -> Self {
        Self {
            title_key: text::name_key(&title),
            folded_title: text::fold(&title),
            excerpt: body::excerpt(&body),
            folded: text::fold(&format!("{title}\n{body}")),
            checklist: body::checklist(&body),
            title,
            body,
        }
    }
}
