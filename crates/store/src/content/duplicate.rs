//! Copying a note, with its tags, property values and files, and if asked with all that is inside it.

use domain::{BoardRef, ColumnId, Limited, NoteId, Result, SavedView, Slot, ViewId, limits};
use sqlx::{query, query_scalar};

use crate::{
    change::{Change, ColumnRow},
    read::all_views,
    rows::{
        boards, columns,
        new_notes::{self, NewNote},
        relations, views,
    },
};

impl Change<'_> {
    /// The copy of a card goes just below it.
    pub async fn duplicate_note(&mut self, id: NoteId, title: &str, with_board: bool) -> Result<NoteId> {
        let original = self.live_note(id).await?;
        let below = query_scalar!(
            r#"select id as "id: NoteId" from notes where column_id = $1 and position > $2 order by position limit 1"#,
            original.column as _,
            original.position,
        );
        let before = below.fetch_optional(self.db()).await?;
        let slot = original.column.map(|column| Slot { column, before });
        let root =
            copy(self, id, NewNote { title: title.to_owned(), slot, parent: original.parent, ..NewNote::default() })
                .await?;

        let mut outer = Vec::from_iter(with_board.then_some((id, root, original.has_board)));
        let mut copies = vec![(id, root)];
        while let Some((from, to, has_board)) = outer.pop() {
            let mut places = vec![(None, NewNote { parent: Some(to), ..NewNote::default() })];
            if has_board {
                boards::give_board(self, to).await?;
                copy_fields(self, from, to).await?;
            }
            for (source, row) in columns::of_board(self, BoardRef::Note(from)).await? {
                let column = ColumnId::random();
                columns::put(self, column, None, Some(&ColumnRow { board: BoardRef::Note(to), ..row })).await?;
                places.push((Some(source), NewNote::card("", column)));
            }
            for (source, place) in places {
                let notes = query!(
                    r#"select id as "id!: NoteId", title as "title!", has_board as "has_board!" from visible_notes($1, $2, $3)
                       where (column_id = $4 or parent_id = $5) and trashed_at is null and not archived order by position, created_at"#,
                    self.workspace(),
                    self.user(),
                    self.for_ai,
                    source as _,
                    source.is_none().then_some(from) as _,
                );
                let notes = notes.fetch_all(self.db()).await?;
                Limited::Items.check(copies.len() + notes.len(), limits::COPIED_NOTES)?;
                for note in notes {
                    let new = copy(self, note.id, NewNote { title: note.title, ..place.clone() }).await?;
                    outer.push((note.id, new, note.has_board));
                    copies.push((note.id, new));
                }
            }
        }
        relations::redirect(self, &copies).await?;
        Ok(root)
    }
}

async fn copy_fields(change: &mut Change<'_>, from: NoteId, to: NoteId) -> Result<()> {
    let actor = change.actor;
    let mut all = all_views(change.db(), actor).await?.into_iter().map(|(view, _)| view);
    let Some(own) = all.find(|view| view.name.is_empty() && view.board == Some(BoardRef::Note(from))) else {
        return Ok(());
    };
    let copy = SavedView { id: ViewId::random(), board: Some(BoardRef::Note(to)), ..own };
    views::put(change, copy.id, None, Some(&copy)).await
}

async fn copy(change: &mut Change<'_>, original: NoteId, new: NewNote) -> Result<NoteId> {
    let body = change.body(original).await?;
    let id = new_notes::create(change, NewNote { body, ..new }).await?;
    query!(
        "with tags as (insert into note_tags select $2, tag_id from note_tags where note_id = $1),
              files as (insert into attachments select $2, file_id from attachments where note_id = $1 on conflict do nothing),
              hidden as (update notes set hidden_from_ai = (select hidden_from_ai from notes where id = $1) where id = $2),
              links as (
                  update note_links copy set target_id = original.target_id from note_links original
                  where copy.note_id = $2 and original.note_id = $1 and original.name_key = copy.name_key
              )
         insert into property_values
         select $2, property_id, text, number, date, checked, choices, folded from property_values where note_id = $1",
        original.as_str(),
        id.as_str(),
    )
    .execute(change.db())
    .await?;
    change.visibility_is_stale = true;
    Ok(id)
}
