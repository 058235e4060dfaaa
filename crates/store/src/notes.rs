//! Creating notes and saving their text.

use domain::{BoardRef, ColumnId, Error, Limited, NoteId, Problem, Result, Slot, limits, text};
use serde_json::{Value, json};
use sqlx::query;

use crate::{
    Actor, Store, Surface, Written, cards,
    change::{Change, Subject, begin},
    on_constraint, tags,
};

/// One person's autosaves share a stored version for this long.
const RUN_MINUTES: i32 = 10;
const EXCERPT_LENGTH: usize = 140;

#[derive(Clone, Debug, Default)]
pub struct NewNote {
    /// A browser chooses the id, to show the note before the server has answered.
    pub id: Option<NoteId>,
    pub title: String,
    pub body: String,
    pub tags: Vec<String>,
    pub slot: Option<Slot>,
}

impl NewNote {
    /// A card at the bottom of a column.
    pub fn card(title: &str, column: ColumnId) -> Self {
        Self { title: title.to_owned(), slot: Some(Slot { column, before: None }), ..Self::default() }
    }
}

impl Store {
    pub async fn create_note(&self, actor: &Actor, note: NewNote) -> Result<Written<NoteId>> {
        let mut change = begin!(self, actor, "create_note");
        let id = create(&mut change, note).await?;
        change.commit(id).await
    }

    /// Replaces the title and body of the version that the caller started from, and returns the new version. A note
    /// in the trash takes it too: somebody may have been typing when it went there.
    pub async fn save_text(
        &self,
        actor: &Actor,
        id: NoteId,
        version: i64,
        title: &str,
        body: &str,
    ) -> Result<Written<i64>> {
        let text = Text::checked(title, body)?;
        let mut change = begin!(self, actor, "save_text");
        let before = change.note(id).await?;
        if before.version != version {
            return Err(Error::Conflict);
        }
        query!(
            "with saved as (
                 update notes set title = $3, body = $4, title_key = $5, excerpt = $6, folded_text = $7,
                     version = $2 + 1::bigint, updated_at = now()
                 where id = $1
             ), continued as (
                 update note_versions set title = $3, body = $4, version = $2 + 1::bigint, saved_at = now()
                 where $10 and note_id = $1 and version = $2 and first_version > 1 and user_id = $8 and surface = $9
                   and started_at > now() - make_interval(mins => $11)
                 returning 1
             )
             insert into note_versions (note_id, first_version, version, title, body, user_id, surface)
             select $1, $2 + 1::bigint, $2 + 1::bigint, $3, $4, $8, $9 where not exists (select from continued)",
            id.as_str(),
            version,
            text.title,
            text.body,
            text.title_key,
            text.excerpt,
            text.folded,
            change.user(),
            actor.surface.label(),
            actor.surface == Surface::App,
            RUN_MINUTES,
        )
        .execute(change.db())
        .await?;
        change.record(Subject::Note(id), "title", json!(before.title), json!(text.title));
        change.record(Subject::Note(id), "version", json!(version), json!(version + 1));
        change.commit(version + 1).await
    }
}

pub(crate) async fn create(change: &mut Change<'_>, note: NewNote) -> Result<NoteId> {
    let id = note.id.unwrap_or_else(NoteId::random);
    let text = Text::checked(&note.title, &note.body)?;
    let position = match note.slot {
        Some(slot) => {
            change.column(slot.column).await?;
            Some(cards::free_position(change, slot).await?)
        }
        None => None,
    };
    let column = note.slot.map(|slot| slot.column);
    query!(
        "with note as (
             insert into notes (id, workspace_id, title, body, title_key, excerpt, folded_text, column_id, position, moved_at)
             values ($1, $2, $3, $4, $5, $6, $7, $8, $9, case when $8::text is not null then now() end)
         )
         insert into note_versions (note_id, first_version, version, title, body, user_id, surface)
         values ($1, 1, 1, $3, $4, $10, $11)",
        id.as_str(),
        change.workspace(),
        text.title,
        text.body,
        text.title_key,
        text.excerpt,
        text.folded,
        column as _,
        position,
        change.user(),
        change.actor.surface.label(),
    )
    .execute(change.db())
    .await
    .map_err(on_constraint("notes_pkey", Error::Conflict))?;
    change.record(Subject::Note(id), "version", Value::Null, json!(1));
    change.record(Subject::Note(id), "title", Value::Null, json!(text.title));
    change.record(Subject::Note(id), "place", Value::Null, cards::place_value(column, position.as_deref()));
    tags::add(change, id, &note.tags).await?;
    Ok(id)
}

/// A title and body within their limits, with the columns derived from them.
pub(crate) struct Text {
    pub title: String,
    pub body: String,
    pub title_key: String,
    pub excerpt: String,
    pub folded: String,
}

impl Text {
    pub fn checked(title: &str, body: &str) -> Result<Self> {
        Limited::Title.check(title.chars().count(), limits::TITLE)?;
        Limited::Body.check(body.len(), limits::BODY_BYTES)?;
        let (title, body) = (text::one_line(title), text::storable(body));
        let folded = text::fold(&format!("{title}\n{body}"));
        Ok(Self { title_key: text::name_key(&title), excerpt: excerpt(&body), folded, title, body })
    }
}

/// The first lines that are not headings, without their Markdown marks.
fn excerpt(body: &str) -> String {
    let is_mark = |word: &str| matches!(word, "[x]" | "[X]") || word.chars().all(|c| ">-*+|=`~[]:".contains(c));
    let plain = |line: &str| {
        let words = line.split_whitespace().filter(|word| !is_mark(word)).take(EXCERPT_LENGTH);
        let words = words.map(|word| word.split("](").next().unwrap_or(word).replace(['*', '`', '[', ']', '\\'], ""));
        words.collect::<Vec<_>>().join(" ")
    };
    let is_heading = |line: &str| line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let lines = body.lines().filter(|line| !is_heading(line)).map(plain).filter(|line| !line.is_empty());
    text::shorten(&lines.take(EXCERPT_LENGTH / 4).collect::<Vec<_>>().join(" · "), EXCERPT_LENGTH)
}

/// What a write needs to know of a note before changing it.
pub(crate) struct NoteState {
    pub title: String,
    pub version: i64,
    pub has_board: bool,
    pub column: Option<ColumnId>,
    pub position: Option<String>,
    pub trashed: bool,
}

impl Change<'_> {
    pub async fn note(&mut self, id: NoteId) -> Result<NoteState> {
        sqlx::query_as!(
            NoteState,
            r#"select title as "title!", version as "version!", has_board as "has_board!",
                      column_id as "column: ColumnId", position, trashed_at is not null as "trashed!"
               from visible_notes($1, $2) where id = $3"#,
            self.workspace(),
            self.user(),
            id.as_str(),
        )
        .fetch_optional(self.db())
        .await?
        .ok_or(Error::NotFound)
    }

    pub async fn live_note(&mut self, id: NoteId) -> Result<NoteState> {
        let note = self.note(id).await?;
        if note.trashed { Err(Problem::InTrash.into()) } else { Ok(note) }
    }

    /// Checks that a board exists and is not in the trash.
    pub async fn live_board(&mut self, board: BoardRef) -> Result<()> {
        match board {
            BoardRef::Note(id) if !self.live_note(id).await?.has_board => Err(Error::NotFound),
            _ => Ok(()),
        }
    }

    pub async fn touch(&mut self, id: NoteId) -> Result<()> {
        query!("update notes set updated_at = now() where id = $1", id.as_str()).execute(self.db()).await?;
        Ok(())
    }
}
