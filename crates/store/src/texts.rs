//! Saving a note's title and body, and all that is derived from them.

use domain::{Checklist, Error, Limited, NoteId, Result, body, limits, text};
use serde_json::json;
use sqlx::{PgConnection, query, query_scalar};

use crate::{
    Actor, Store, Surface, Written,
    change::{Change, Subject, begin},
    files, links,
    notes::NoteState,
};

/// One person's autosaves share a stored version for this long.
const RUN_MINUTES: i32 = 10;
/// A save that shortens the text by this many bytes ends the run, so that history has what it removed.
const LARGE_DELETION: usize = 80;

/// What a save does to the note's history.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Saving {
    /// More of the same person's typing, which may share the version before it.
    Typing,
    /// The text before it stays in the history, whoever wrote it and when.
    NewVersion,
}

impl Store {
    /// Replaces the title and body of the version that the caller started from, and returns the new version. A note
    /// in the trash takes it too: somebody may have been typing when it went there.
    pub async fn save_text(
        &self,
        actor: &Actor,
        id: NoteId,
        version: i64,
        (title, body): (&str, &str),
        saving: Saving,
    ) -> Result<Written<i64>> {
        let text = Text::checked(title, body)?;
        let mut change = begin!(self, actor, "save_text");
        let before = change.note(id).await?;
        if before.version != version {
            return Err(Error::Conflict);
        }
        save(&mut change, id, &before, &text, saving).await?;
        change.commit(version + 1).await
    }

    /// Makes an earlier text the newest version.
    pub async fn restore_version(&self, actor: &Actor, id: NoteId, number: i64) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "restore_version");
        let before = change.live_note(id).await?;
        let old = query!(
            "select title, body from note_versions where note_id = $1 and first_version = $2",
            id.as_str(),
            number
        );
        let old = old.fetch_optional(change.db()).await?.ok_or(Error::NotFound)?;
        save(&mut change, id, &before, &Text::checked(&old.title, &old.body)?, Saving::NewVersion).await?;
        change.commit(()).await
    }
}

pub(crate) async fn save(
    change: &mut Change<'_>,
    id: NoteId,
    before: &NoteState,
    text: &Text,
    saving: Saving,
) -> Result<()> {
    let renamed = before.title != text.title;
    // A title that is being typed passes through other titles, and must not claim the links to those.
    if !renamed || before.at_rest {
        links::claim(change, id).await?;
    }
    write(change, id, before, text, saving, true).await?;
    change.record(Subject::Note(id), "title", json!(before.title), json!(text.title));
    change.record(Subject::Note(id), "version", json!(before.version), json!(before.version + 1));
    if saving == Saving::Typing {
        supersede_earlier_typing(change, id).await?;
    }
    if renamed {
        links::follow_rename(change, id, (&before.title, &text.title)).await?;
    }
    if renamed && saving == Saving::NewVersion {
        links::claim(change, id).await?;
    }
    Ok(())
}

/// The log's readers see a run of typing once, as its last save.
async fn supersede_earlier_typing(change: &mut Change<'_>, id: NoteId) -> Result<()> {
    query!(
        "update changes set superseded = true
         from (select number, after from change_entries where subject_id = $2 and field = 'version' order by number desc limit 1) last
         where workspace_id = $1 and changes.number = last.number
           and last.after::bigint >= (select max(first_version) from note_versions where note_id = $2)",
        change.workspace(),
        id.as_str(),
    )
    .execute(change.db())
    .await?;
    Ok(())
}

/// Stores the text as the next version, without logging that.
pub(crate) async fn write(
    change: &mut Change<'_>,
    id: NoteId,
    before: &NoteState,
    text: &Text,
    saving: Saving,
    counts_as_update: bool,
) -> Result<()> {
    query!(
        "with saved as (
             update notes set title = $3, body = $4, title_key = $5, excerpt = $6, folded_text = $7, folded_title = $13,
                 checked_items = $14, check_items = $15, version = $2 + 1::bigint,
                 updated_at = case when $16 then now() else updated_at end
             where id = $1
         ), continued as (
             update note_versions set title = $3, body = $4, version = $2 + 1::bigint, saved_at = now()
             where $10 and note_id = $1 and version = $2 and typed and user_id = $8 and surface = $9
               and started_at > now() - make_interval(mins => $11) and octet_length(body) < $12
               and (body = '' or $4 <> '')
             returning 1
         )
         insert into note_versions (note_id, first_version, version, title, body, user_id, surface, typed)
         select $1, $2 + 1::bigint, $2 + 1::bigint, $3, $4, $8, $9, $10 where not exists (select from continued)",
        id.as_str(),
        before.version,
        text.title,
        text.body,
        text.title_key,
        text.excerpt,
        text.folded,
        change.user(),
        change.actor.surface.label(),
        saving == Saving::Typing && change.actor.surface == Surface::App,
        RUN_MINUTES,
        (text.body.len() + LARGE_DELETION) as i32,
        text.folded_title,
        text.checklist.done,
        text.checklist.total,
        counts_as_update,
    )
    .execute(change.db())
    .await?;
    links::store(change.db(), id, &text.body).await?;
    files::adopt(change, id, &text.body).await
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
    pub fn checked(title: &str, body: &str) -> Result<Self> {
        Limited::Title.check(title.chars().count(), limits::TITLE)?;
        Limited::Body.check(body.len(), limits::BODY_BYTES)?;
        let (title, body) = (text::one_line(title), text::storable(body));
        Ok(Self {
            title_key: text::name_key(&title),
            folded_title: text::fold(&title),
            excerpt: body::excerpt(&body),
            folded: text::fold(&format!("{title}\n{body}")),
            checklist: body::checklist(&body),
            title,
            body,
        })
    }
}

/// Fills in what a migration left for the application to derive. Each note is locked meanwhile, as other processes may
/// already be serving.
pub(crate) async fn derive_missing(db: &mut PgConnection) -> sqlx::Result<()> {
    let waiting = query_scalar!(r#"select id as "id: NoteId" from notes where folded_title is null"#);
    for batch in waiting.fetch_all(&mut *db).await?.chunks(100) {
        let mut transaction = sqlx::Connection::begin(&mut *db).await?;
        let notes = query!(
            r#"select id as "id: NoteId", title, body from notes where id = any($1) and folded_title is null
               for no key update skip locked"#,
            batch as _,
        );
        for note in notes.fetch_all(&mut *transaction).await? {
            let checklist = body::checklist(&note.body);
            query!(
                "update notes set folded_title = $2, checked_items = $3, check_items = $4 where id = $1",
                note.id.as_str(),
                text::fold(&note.title),
                checklist.done,
                checklist.total,
            )
            .execute(&mut *transaction)
            .await?;
            links::store(&mut transaction, note.id, &note.body).await?;
        }
        transaction.commit().await?;
    }
    Ok(())
}
