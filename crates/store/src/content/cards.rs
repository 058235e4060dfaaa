//! Moving cards.

use domain::{BoardRef, Limited, NoteId, Result, Slot, limits};

use crate::{
    change::Change,
    rows::{cards, notes, repeats, tree},
};

impl Change<'_> {
    /// Moves notes to a slot, keeping the order given, or off their boards with `None`.
    /// A card that leaves its column leaves the archive too, and a note that becomes a card leaves its parent.
    /// One that repeats, and is finished by this, is followed by the next.
    pub async fn move_cards(&mut self, ids: &[NoteId], to: Option<Slot>) -> Result<()> {
        Limited::Items.check(ids.len(), limits::BULK)?;
        for &id in ids {
            let reached = match to {
                Some(slot) => Some(cards::reach(self, slot).await?),
                None => None,
            };
            let before = self.live_note(id).await?;
            if to.is_some() && before.schedule.template {
                return Err(domain::Problem::Argument("A template cannot be a card.".into()).into());
            }
            if let Some((BoardRef::Note(owner), _)) = &reached {
                cards::check_nesting(self, &before, *owner).await?;
            }
            if to.is_some() && before.parent.is_some() {
                tree::set_parent(self, &[id], None).await?;
            }
            if before.archived && before.column != to.map(|slot| slot.column) {
                notes::set_archived(self, &[id], false).await?;
            }
            let arrival = Option::zip(reached.as_ref().map(|(board, _)| *board), to.map(|slot| slot.column));
            let place = cards::logged_place(to.map(|slot| slot.column), reached.map(|(_, position)| position));
            cards::put(self, vec![cards::Move::of(&before, place)]).await?;
            if let Some(arrival) = arrival {
                repeats::follow(self, before, arrival).await?;
            }
        }
        Ok(())
    }
}
