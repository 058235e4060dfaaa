//! Putting notes under one another, and a person's favourites.

use domain::{Limited, NoteId, Result, limits};
use sqlx::{query, query_scalar};

use crate::{
    change::{Actor, Change},
    db::Store,
    rows::tree,
};

impl Change<'_> {
    /// Puts notes under another, which takes cards off their boards, or else at the top of the tree.
    pub async fn nest_notes(&mut self, ids: &[NoteId], parent: Option<NoteId>) -> Result<()> {
        Limited::Items.check(ids.len(), limits::BULK)?;
        let notes = self.live_notes(ids).await?;
        if let Some(parent) = parent {
            self.live_note(parent).await?;
            tree::check_room(self, ids, parent).await?;
            let cards: Vec<_> = ids.iter().copied().filter(|id| notes[id].column.is_some()).collect();
            self.move_cards(&cards, None).await?;
        }
        tree::set_parent(self, ids, parent).await
    }
}

impl Store {
    /// For the actor alone. Viewers may do this too.
    pub async fn set_favourite(&self, actor: &Actor, note: NoteId, is_favourite: bool) -> Result<()> {
        let others = self.favourites(actor).await?.into_iter().filter(|other| *other != note).count();
        Limited::Items.check(if is_favourite { others + 1 } else { 0 }, limits::FAVOURITES)?;
        query!(
            "with removed as (delete from favourites where not $4 and user_id = $2 and note_id = $3)
             insert into favourites select $2, id from visible_notes($1, $2, false) where $4 and id = $3 on conflict do nothing",
            actor.workspace.as_str(),
            actor.user.as_str(),
            note.as_str(),
            is_favourite,
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    pub async fn favourites(&self, actor: &Actor) -> Result<Vec<NoteId>> {
        let notes = query_scalar!(
            r#"select note_id as "id: NoteId" from favourites
               where user_id = $2 and exists (select from visible_notes($1, $2, $3) where id = note_id offset 0) order by added_at"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
        );
        Ok(notes.fetch_all(&self.pool).await?)
    }
}
