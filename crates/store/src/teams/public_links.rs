//! Links that show one note or one board to anybody, to read.

use domain::{
    Attachment, Board, BoardRef, Error, FileId, Note, NoteId, NoteSummary, Problem, PropertyValue, Result, Role, Share,
    Shared, UserId, WorkspaceId, limits,
};
use sqlx::{query, query_scalar};

use crate::{
    auth::{
        passwords,
        rate_limit::{Attempt, Visitor},
    },
    change::{Actor, Surface},
    db::Store,
    read::{CardLimits, Download, NoteFilter},
};

/// Somebody who holds a public link. They read as the link's maker, but only the note or board that it is for.
pub struct Guest<'a> {
    pub what: Shared,
    store: &'a Store,
    host: Actor,
}

impl Store {
    /// Returns the secret. A note or board has one link, so asking again returns the same.
    pub async fn share(&self, actor: &Actor, what: Shared) -> Result<String> {
        actor.must_be_person()?;
        let mut change = self.begin_change(actor, "share").await?;
        match what {
            Shared::Note(id) => drop(change.live_note(id).await?),
            Shared::Board(board) => change.live_board(board).await?,
        }
        let secret = query_scalar!(
            "insert into shares as old (secret, workspace_id, user_id, is_board, note_id) values ($1, $2, $3, $4, $5)
             on conflict (workspace_id, is_board, note_id) do update set secret = old.secret returning secret",
            passwords::random_secret(),
            change.workspace(),
            change.user(),
            matches!(what, Shared::Board(_)),
            what.note() as _,
        );
        let secret = secret.fetch_one(change.db()).await?;
        change.commit_unlogged().await.map(|()| secret)
    }

    pub async fn unshare(&self, actor: &Actor, what: Shared) -> Result<()> {
        actor.must_be_person()?;
        let mut change = self.begin_change(actor, "unshare").await?;
        query!(
            "delete from shares where workspace_id = $1 and is_board = $2 and note_id is not distinct from $3",
            change.workspace(),
            matches!(what, Shared::Board(_)),
            what.note() as _,
        )
        .execute(change.db())
        .await?;
        change.commit_unlogged().await
    }

    /// The workspace's public links, latest first. Viewers see none.
    pub async fn shares(&self, actor: &Actor) -> Result<Vec<Share>> {
        actor.must_be_person()?;
        let rows = query!(
            r#"select secret, is_board, note_id as "note: NoteId", title as "title?", u.name, u.id as "maker: UserId",
                   coalesce(trashed_at is null and (has_board or not is_board), true) as "works!"
               from shares s join users u on u.id = user_id left join notes n on n.id = note_id
               where s.workspace_id = $1 and exists (select from members where workspace_id = $1 and user_id = $2 and role <> 'viewer')
               order by s.created_at desc"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
        );
        let rows = rows.fetch_all(&self.pool).await?.into_iter();
        let shares = rows.map(|row| Share {
            what: shared(row.is_board, row.note),
            secret: row.secret,
            title: row.title.unwrap_or_default(),
            by: row.name,
            maker: row.maker,
            works: row.works,
        });
        Ok(shares.collect())
    }

    pub async fn guest(&self, secret: &str, visitor: &Visitor) -> Result<Guest<'_>> {
        self.count(Attempt::SharedPage, visitor).await?;
        let row = query!(
            r#"select workspace_id as "workspace: WorkspaceId", user_id as "user: UserId", is_board, note_id as "note: NoteId"
               from shares where secret = $1"#,
            secret.replace('\0', ""),
        );
        let Some(row) = row.fetch_optional(&self.pool).await? else {
            return Err(self.wrong_secret(visitor, Problem::BadLink).await);
        };
        Ok(Guest {
            what: shared(row.is_board, row.note),
            store: self,
            host: Actor::new(row.user, row.workspace, Role::Viewer, Surface::App),
        })
    }
}

impl Guest<'_> {
    /// The workspace board has its workspace's name.
    pub async fn board(&self) -> Result<Option<Board>> {
        let Shared::Board(id) = self.what else { return Ok(None) };
        let limits = CardLimits { per_column: limits::CARDS_SHOWN, latest_finished: None };
        let mut board = self.store.board(&self.host, id, &NoteFilter::default(), limits).await?;
        if id == BoardRef::Workspace {
            board.link.title = self.store.workspace_name(&self.host).await?;
        }
        board.columns.iter_mut().flat_map(|column| &mut column.cards).for_each(redact);
        board.columns.iter_mut().for_each(|column| column.archived = 0);
        Ok(Some(board))
    }

    /// The shared note, or a card of the shared board.
    pub async fn note(&self, id: NoteId) -> Result<Note> {
        let mut note = self.store.note(&self.host, id).await?;
        let board =
            note.summary.card.as_ref().filter(|_| !note.summary.archived).map(|card| Shared::Board(card.board.id));
        let is_shown = !note.summary.trashed && (self.what == Shared::Note(id) || Some(self.what) == board);
        redact(&mut note.summary);
        if is_shown { Ok(note) } else { Err(Error::NotFound) }
    }

    /// Such a note, by the name that another's text has for it.
    pub async fn linked_note(&self, source: NoteId, name: &str) -> Result<Note> {
        self.note(self.store.link_target(&self.host, source, name).await?.ok_or(Error::NotFound)?).await
    }

    /// A file that the text of such a note shows or links to.
    pub async fn file(&self, note: NoteId, id: FileId) -> Result<(Attachment, Download)> {
        if !domain::body::files(&self.note(note).await?.body).contains(&id) {
            return Err(Error::NotFound);
        }
        self.store.file(&self.host, id).await
    }
}

/// Removes what a note would reveal of the rest of the workspace.
fn redact(note: &mut NoteSummary) {
    (note.card, note.hidden, note.has_board, note.archived) = (None, None, false, false);
    note.parent = None;
    note.properties.retain(|named| !matches!(named.value, PropertyValue::Notes(_)));
    note.tags.iter_mut().for_each(|tag| tag.hidden = false);
    for named in &mut note.properties {
        if let PropertyValue::People(people) = &mut named.value {
            people.iter_mut().for_each(|person| person.email.clear());
        }
    }
}

fn shared(is_board: bool, note: Option<NoteId>) -> Shared {
    note.filter(|_| !is_board).map_or(Shared::Board(BoardRef::of(note)), Shared::Note)
}
