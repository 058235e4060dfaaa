//! A turn is stored once, but its cards and changes live on. This keeps what the conversation shows of them current.

use domain::{NoteId, Read, ShownCard, Statement, Turn, limits};
use leptos::{
    prelude::{Read as _, *},
    server_fn::codec::Json,
    task::spawn_local,
};
use serde::{Deserialize, Serialize};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{platform::error::AppError, sync::live::Live};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Current {
    pub cards: Vec<ShownCard>,
    /// The cards that have been deleted for good.
    pub gone: Vec<NoteId>,
    /// The conversation's changes that have been undone.
    pub undone: Vec<i64>,
}

/// Loads again whenever the workspace changes. A conversation with no cards and no changes loads nothing.
pub fn follow(turns: RwSignal<Vec<Turn>>) -> RwSignal<Current> {
    let (live, current, latest) = (Live::get(), RwSignal::default(), StoredValue::new(0_u64));
    let wanted = Memo::new(move |_| {
        let turns = turns.read();
        let cards = turns.iter().rev().flat_map(|turn| &turn.statements).flat_map(Statement::cards).map(|card| card.id);
        let reads = turns.iter().rev().flat_map(|turn| &turn.receipt).flat_map(|receipt| &receipt.reads);
        let changes = reads.filter_map(|read| if let Read::Change(change) = read { Some(change.number) } else { None });
        (cards.take(limits::BULK).collect::<Vec<_>>(), changes.take(limits::BULK).collect::<Vec<_>>())
    });
    Effect::new(move || {
        let ((cards, changes), _) = (wanted.get(), live.revision.get());
        // A write under way will advance the revision again when it ends. So will one that begins during the load.
        let Some(mark) = live.quiet_mark().filter(|_| !cards.is_empty() || !changes.is_empty()) else { return };
        latest.update_value(|ticket| *ticket += 1);
        let ticket = latest.get_value();
        spawn_local(async move {
            if let Ok(loaded) = load_current(cards, changes).await
                && latest.try_get_value() == Some(ticket)
                && live.quiet_mark() == Some(mark)
            {
                current.try_set(loaded);
            }
        });
    });
    current
}

#[server(input = Json)]
async fn load_current(cards: Vec<NoteId>, changes: Vec<i64>) -> Result<Current, AppError> {
    let ((store, actor), assistant) = (request::signed_in()?, request::assistant());
    domain::Limited::Items.check(changes.len(), limits::BULK)?;
    let (found, undone) = futures::try_join!(assistant.cards(&actor, &cards), store.undone(&actor, &changes))?;
    let gone = cards.into_iter().filter(|id| found.iter().all(|card| card.id != *id)).collect();
    Ok(Current { cards: found, gone, undone })
}
