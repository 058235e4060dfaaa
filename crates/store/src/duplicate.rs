//! Copying a note, with its tags, property values and files, and with its board if asked.

use domain::{BoardRef, ColumnId, Limited, NoteId, Result, Slot, limits};
use sqlx::{query, query_scalar};

use crate::{
    Actor, NewNote, Store, Written, boards,
    change::{Change, begin},
    columns::{self, ColumnRow},
    notes,
};

impl Store {
    /// The copy of a card goes just below it.
    pub async fn duplicate_note(
        &self,
        actor: &Actor,
        id: NoteId,
        title: &str,
        with_board: bool,
    ) -> Result<Written<NoteId>> {
        let mut change = begin!(self, actor, "duplicate_note");
        let original = change.live_note(id).await?;
        let below = query_scalar!(
            r#"select id as "id: NoteId" from notes where column_id = $1 and position > $2 order by position limit 1"#,
            original.column as _,
            original.position,
        );
        let before = below.fetch_optional(change.db()).await?;
        let root = copy(&mut change, id, title, original.column.map(|column| Slot { column, before })).await?;

        let mut boards = Vec::from_iter((with_board && original.has_board).then_some((id, root)));
        let mut copied = 1;
        while let Some((from, to)) = boards.pop() {
            boards::give_board(&mut change, to).await?;
            for (source, row) in columns::of_board(&mut change, BoardRef::Note(from)).await? {
                let column = ColumnId::random();
                columns::put(&mut change, column, None, Some(&ColumnRow { board: BoardRef::Note(to), ..row })).await?;
                let cards = query!(
                    r#"select id as "id!: NoteId", title as "title!", has_board as "has_board!" from visible_notes($1, $2, $4)
                       where column_id = $3 and trashed_at is null order by position"#,
                    change.workspace(),
                    change.user(),
                    source.as_str(),
                    change.for_ai,
                );
                let cards = cards.fetch_all(change.db()).await?;
                copied += cards.len();
                Limited::Items.check(copied, limits::COPIED_NOTES)?;
                for card in cards {
                    let new = copy(&mut change, card.id, &card.title, Some(Slot { column, before: None })).await?;
                    boards.extend(card.has_board.then_some((card.id, new)));
                }
            }
        }
        change.commit(root).await
    }
}

async fn copy(change: &mut Change<'_>, original: NoteId, title: &str, slot: Option<Slot>) -> Result<NoteId> {
    let body = change.body(original).await?;
    let id = notes::create(change, NewNote { title: title.to_owned(), body, slot, ..NewNote::default() }).await?;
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
    change.sight_is_stale = true;
    Ok(id)
}
