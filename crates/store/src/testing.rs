//! A fresh database with a signed-up person and the example board, for tests.

use domain::{Board, BoardRef, ColumnId, NoteId, Role};
use sqlx::{PgPool, postgres::PgConnectOptions};

use crate::{
    auth::rate_limit::Visitor,
    change::Actor,
    db::Store,
    read::{CardLimits, NoteFilter},
    rows::{new_notes::NewNote, saves::Saving},
};

pub const PASSWORD: &str = "correct horse";

pub struct Fixture {
    pub store: Store,
    pub actor: Actor,
    /// For looking behind the store, and for setting clocks back.
    pub pool: PgPool,
}

impl Fixture {
    /// Takes the pool that `#[sqlx::test(migrations = false)]` provides.
    pub async fn new(pool: PgPool) -> Self {
        let store = Store::open_with(PgConnectOptions::clone(&pool.connect_options())).await.unwrap();
        let code = store.issue_setup_code().await.unwrap().unwrap();
        let actor = store.set_up(&code, "owner@example.com", PASSWORD, &Default::default()).await.unwrap();
        Self { store, actor, pool }
    }

    /// Somebody with a workspace of their own.
    pub async fn stranger(&self) -> Actor {
        self.store.add_account("stranger@example.com", PASSWORD).await.unwrap()
    }

    /// Invites somebody to the workspace, and returns them in it.
    pub async fn admit(&self, person: &Actor, role: Role) -> Actor {
        let code = self.store.invite(&self.actor, role).await.unwrap();
        self.store.accept_invitation(person, &code, &Visitor::default()).await.unwrap()
    }

    /// A new account with the address `name@example.com`, in the workspace.
    pub async fn colleague(&self, name: &str, role: Role) -> Actor {
        self.admit(&self.store.add_account(&format!("{name}@example.com"), PASSWORD).await.unwrap(), role).await
    }

    pub async fn board(&self, board: BoardRef) -> Board {
        let limits = CardLimits { per_column: 10_000, latest_finished: None };
        self.store.board(&self.actor, board, &NoteFilter::default(), limits).await.unwrap()
    }

    pub async fn column(&self, board: BoardRef, name: &str) -> ColumnId {
        self.board(board).await.columns.iter().find(|column| column.name == name).unwrap().id
    }

    /// The titles in one column, from the top.
    pub async fn titles(&self, board: BoardRef, name: &str) -> Vec<String> {
        let column = self.board(board).await.columns.into_iter().find(|column| column.name == name).unwrap();
        column.cards.into_iter().map(|card| card.title).collect()
    }

    pub async fn id(&self, title: &str) -> NoteId {
        self.store.notes_titled(&self.actor, title).await.unwrap()[0].id
    }

    pub async fn create(&self, note: NewNote) -> NoteId {
        self.store.create_note(&self.actor, note).await.unwrap().value
    }

    pub async fn note(&self, title: &str, body: &str, tags: &[&str]) -> NoteId {
        let tags = tags.iter().map(ToString::to_string).collect();
        self.create(NewNote { title: title.to_owned(), body: body.to_owned(), tags, ..NewNote::default() }).await
    }

    pub async fn card(&self, board: BoardRef, column: &str, title: &str) -> NoteId {
        self.create(NewNote::card(title, self.column(board, column).await)).await
    }

    /// Saves as somebody typing would, over whatever version is there.
    pub async fn write(&self, id: NoteId, title: &str, body: &str) {
        let version = self.store.note(&self.actor, id).await.unwrap().version;
        self.store.save_text(&self.actor, id, version, (title, body), Saving::Typing).await.unwrap();
    }

    /// A note with a board of its own.
    pub async fn project(&self, title: &str) -> (NoteId, BoardRef) {
        let id = self.note(title, "", &[]).await;
        self.store.create_board(&self.actor, id, &[]).await.unwrap();
        (id, BoardRef::Note(id))
    }

    /// Sets when a note was created and last updated, from RFC 3339.
    pub async fn backdate(&self, id: NoteId, instant: &str) {
        sqlx::query("update notes set created_at = $2::timestamptz, updated_at = $2::timestamptz where id = $1")
            .bind(id)
            .bind(instant)
            .execute(&self.pool)
            .await
            .unwrap();
    }
}
