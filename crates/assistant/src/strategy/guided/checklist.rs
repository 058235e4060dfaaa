//! Cards from the items of a note's checklist.

use domain::{NoteSummary, Statement, body};

use super::{
    Guide, Outcome,
    intent::{Command, Verb},
    targets::{is_pending, prefer},
    titles::Matcher,
};
use crate::{
    language::{Words, cues},
    turn::{Step, interrupted},
};

impl Guide<'_> {
    pub(super) async fn is_about_checklist(&self, command: &Command) -> Step<bool> {
        let words = Words::new(&command.clause);
        let wants_cards = matches!(command.verb, Verb::Add | Verb::Change | Verb::Write) && words.has(cues::CARDS_FROM);
        Ok(command.verb == Verb::Checklist
            || (wants_cards && self.checklists(command).await?.iter().any(|note| note.checklist.total > 0)))
    }

    pub(super) async fn cards_from_checklist(&mut self, command: &Command) -> Step<Outcome> {
        let command = &Command { verb: Verb::Checklist, ..command.clone() };
        let notes = self.checklists(command).await?;
        let [note] = &notes[..] else { return Ok(self.which_card(command, &notes, false)) };
        let text = self.turn.tools.store.note(&self.turn.tools.actor, note.id).await.map_err(interrupted)?.body;
        let mut titles: Vec<_> =
            body::check_items(&text).filter(|(ticked, _)| !ticked).map(|(_, item)| body::without_marks(item)).collect();
        titles.retain(|title| !title.is_empty());
        if titles.is_empty() {
            return self.say(Statement::NoChecklist(note.into())).await;
        }
        let existing: Vec<_> =
            self.scene.cards.iter().filter(|card| is_pending(card) && titles.contains(&card.title)).cloned().collect();
        titles.retain(|title| existing.iter().all(|card| card.title != *title));
        if !existing.is_empty() {
            self.say(Statement::AlreadySo(existing.iter().take(3).map(Into::into).collect())).await?;
        }
        let mut words = Words::new(&command.clause);
        words.mentions(&note.title).into_iter().for_each(|span| words.take(span));
        let details = self.take_details(&mut words, &(0..0), false);
        self.create(command, titles, details, true).await
    }

    /// The notes that the clause may mean: by title, or else those on screen.
    async fn checklists(&self, command: &Command) -> Step<Vec<NoteSummary>> {
        let tools = &self.turn.tools;
        if !command.chosen.is_empty() {
            return tools.store.summaries(&tools.actor, &command.chosen).await.map_err(interrupted);
        }
        let mut words = Words::new(&command.clause);
        let referents = self.scene.referents(&words).to_vec();
        for cue in [cues::CHECKLIST, cues::COMMANDING, cues::PENDING] {
            words.take_all(cue);
        }
        let candidates = self.candidates(&words.content()).await?;
        let named =
            Matcher::default().best(&words.content(), candidates.iter().filter(|note| note.checklist.total > 0));
        let mut notes: Vec<_> = named.iter().map(|fit| fit.note.clone()).chain(referents.clone()).collect();
        prefer(&mut notes, |note| {
            if words.has(cues::THIS) {
                referents.contains(note)
            } else {
                named.iter().any(|fit| fit.note.id == note.id)
            }
        });
        notes.dedup();
        Ok(notes)
    }
}
