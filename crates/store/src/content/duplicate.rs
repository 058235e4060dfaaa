//! Copying a note, with its tags, property values and files, and if asked with all that is inside it.

use domain::{BoardRef, ColumnId, Limited, NoteId, Result, SavedView, Slot, ViewId, limits};
use sqlx::{query, query_scalar};

use crate::{
    change::{Change, ColumnRow},
    read::all_views,
    rows::{boards, columns, copies::copy, new_notes::NewNote, relations, views},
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
        let (title, body) = (title.to_owned(), self.body(id).await?);
        let root = copy(self, id, NewNote { title, body, slot, parent: original.parent, ..NewNote::default() }).await?;
        if with_board {
            self.copy_contents((id, root), &str::to_owned).await?;
        }
        Ok(root)
    }

    /// Gives a copy the board of its original, and the notes under that. Their titles and texts go through `fill`.
    pub(super) async fn copy_contents(
        &mut self,
        (id, root): (NoteId, NoteId),
        fill: &(dyn Fn(&str) -> String + Sync),
    ) -> Result<()> {
        let (mut outer, mut copies) = (vec![(id, root, self.note(id).await?.has_board)], vec![(id, root)]);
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
                       where (column_id = $4 or parent_id = $5) and id <> $6 and trashed_at is null and not archived order by position, created_at"#,
                    self.workspace(),
                    self.user(),
                    self.for_ai,
                    source as _,
                    source.is_none().then_some(from) as _,
                    root.as_str(),
                );
                let notes = notes.fetch_all(self.db()).await?;
                Limited::Items.check(copies.len() + notes.len(), limits::COPIED_NOTES)?;
                for note in notes {
                    let body = fill(&self.body(note.id).await?);
                    let new = copy(self, note.id, NewNote { title: fill(&note.title), body, ..place.clone() }).await?;
                    outer.push((note.id, new, note.has_board));
                    copies.push((note.id, new));
                }
            }
        }
        relations::redirect(self, &copies).await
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
