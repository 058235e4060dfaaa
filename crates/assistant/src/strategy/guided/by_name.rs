//! The one card that a few words name: by its title, or failing that by meaning.

use std::collections::HashSet;

use domain::{NoteId, NoteSummary};

use super::{
    Guide, clause,
    description::Description,
    intent::Command,
    model,
    questions::MOST_CHOICES,
    targets::{Found, MOST_SEARCHED, is_pending, prefer},
    titles::{Fit, Matcher},
};
use crate::{
    language::{Words, cues, is_filler, mood},
    turn::{Step, interrupted},
};

const MOST_BY_MEANING: usize = 3;
/// In standard deviations above an unrelated text.
const SURELY_NEAR: f32 = 5.0;
const UNRELATED: f32 = 3.0;

impl Guide<'_> {
    /// `context` has the clause's other words, which may tell two apart.
    pub(super) async fn named(
        &self,
        command: &Command,
        (said, context): (&[String], &[String]),
        described: &Description,
        can_change: &(dyn Fn(&NoteSummary) -> bool + Sync),
    ) -> Step<Found> {
        let (candidates, mut matcher) = (self.candidates(said).await?, Matcher::default());
        let mut fits = matcher.best(said, &candidates);
        let mut is_contradicted = false;
        if !described.is_plain() && !fits.is_empty() {
            let fitting = described.select(&self.turn.tools, &self.scene).await.map_err(interrupted)?.notes;
            let fits_it = |fit: &Fit| fitting.iter().any(|note| note.id == fit.note.id);
            is_contradicted = !described.people.is_empty()
                && Words::new(&command.subject).has("s, de, do, da")
                && !fits.iter().any(fits_it);
            prefer(&mut fits, fits_it);
        }
        let board = described.board.as_ref().unwrap_or(&self.scene.board).link.id;
        prefer(&mut fits, |fit| fit.note.card.as_ref().is_some_and(|card| card.board.id == board));
        // "I've started the two reviews, so move those."
        let is_listed =
            |fit: &Fit| fit.foreign.is_empty() && self.scene.recent.iter().any(|note| note.id == fit.note.id);
        if Words::new(&command.clause).has("those, both, the two, os dois, as duas, les deux")
            && fits.len() == 2
            && fits.iter().all(is_listed)
        {
            return self.these(command, fits.iter().map(|fit| fit.note.clone()).collect()).await;
        }
        prefer(&mut fits, |fit| can_change(fit.note));
        prefer(&mut fits, |fit| is_pending(fit.note));
        prefer(&mut fits, |fit| fit.unsaid == 0);
        let supported: Vec<_> = fits
            .iter()
            .filter(|fit| matcher.count(context, &Words::new(&fit.note.title).content()) > 0)
            .map(|fit| fit.note.id)
            .collect();
        prefer(&mut fits, |fit| supported.contains(&fit.note.id));
        let is_among = |shown: &[NoteSummary], fit: &Fit| shown.iter().any(|note| note.id == fit.note.id);
        prefer(&mut fits, |fit| is_among(&self.scene.on_screen, fit));
        // A card of the last answer does not win over one whose title is nearer, unless the words point at it.
        let nearest = fits.iter().map(|fit| fit.unsaid).min();
        let points = Words::new(&command.clause).has("one, that, this, esse, essa, aquele, aquela, celle, celui");
        prefer(&mut fits, |fit| is_among(&self.scene.recent, fit) && (points || Some(fit.unsaid) == nearest));

        let notes: Vec<_> = fits.iter().map(|fit| fit.note.clone()).collect();
        let is_clear = |fit: &Fit| {
            fit.foreign.is_empty()
                || fit.unsaid == 0
                || (!fit.is_only_verb && fit.foreign.iter().all(|word| mood::is_light_verb(word)))
        };
        match fits.first() {
            Some(fit) if is_clear(fit) && fits.len() == 1 && !is_contradicted => self.these(command, notes).await,
            Some(fit) if is_clear(fit) => Ok(Err(self.which_card(command, &notes, true))),
            _ => self.by_meaning(command, said, &fits, can_change).await,
        }
    }

    /// No title has all the words, so the model chooses among the nearest, or none of them.
    async fn by_meaning(
        &self,
        command: &Command,
        said: &[String],
        fits: &[Fit<'_>],
        can_change: &(dyn Fn(&NoteSummary) -> bool + Sync),
    ) -> Step<Found> {
        let written = Words::new(&command.subject);
        let phrase: Vec<_> = written
            .left()
            .filter(|(_, word)| !is_filler(word))
            .map(|(at, _)| written.written(at..at + 1).to_owned())
            .collect();
        let phrase = if phrase.is_empty() { said.join(" ") } else { phrase.join(" ") };
        let (tools, open) = (&self.turn.tools, self.scene.cards.iter().filter(|card| can_change(card)));
        let ids: Vec<_> = open.map(|card| card.id).collect();
        let ranked = tools
            .search
            .nearest(&tools.store, &tools.actor, &phrase, &ids, MOST_SEARCHED)
            .await
            .map_err(interrupted)?;
        let card = |(id, _): &(NoteId, f32)| self.scene.cards.iter().find(|card| card.id == *id);
        let mut near: Vec<_> = ranked.iter().flatten().filter_map(card).collect();
        let nearest = ranked.iter().flatten().next().filter(|(_, nearness)| *nearness >= SURELY_NEAR).and_then(card);
        // "No time for that, push it a week": the words were a remark, and the pronoun stands.
        let clause = Words::new(&command.clause);
        let is_unrelated = fits.is_empty()
            && ranked.as_ref().is_some_and(|ranked| ranked.iter().all(|(_, nearness)| *nearness < UNRELATED));
        let order = mood::order_at(&clause)
            .map(|at| clause.only(at..clause.len()))
            .filter(|order| order.has(cues::IT) && clause::is_bare(order, &self.scene));
        if let ([note], true, Some(_)) = (self.scene.referents(&clause), is_unrelated, order) {
            return self.these(command, vec![note.clone()]).await;
        }
        let mut seen = HashSet::new();
        near.retain(|note| seen.contains(&note.title) || (seen.len() < MOST_BY_MEANING && seen.insert(&note.title)));
        let pending = self
            .scene
            .cards
            .iter()
            .filter(|card| fits.is_empty() && ranked.is_none() && is_pending(card) && can_change(card));
        let all: Vec<_> = fits.iter().map(|fit| fit.note).chain(near).chain(pending).collect();
        let mut titles: Vec<&str> = Vec::new();
        all.iter().for_each(|note| titles.extend(Some(note.title.as_str()).filter(|title| !titles.contains(title))));
        titles.truncate(2 * MOST_CHOICES);
        let picked =
            if titles.is_empty() { None } else { model::pick_card(self.turn, &command.clause, &titles).await? };
        let with_title = |title: &str| {
            let mut notes: Vec<NoteSummary> = Vec::new();
            for note in all.iter().filter(|note| note.title == title) {
                notes.extend(Some((*note).clone()).filter(|note| notes.iter().all(|known| known.id != note.id)));
            }
            notes
        };
        let sharing: Vec<_> = fits.iter().filter(|fit| !fit.is_only_verb).map(|fit| fit.note.clone()).collect();
        match picked.map(|place| with_title(titles[place])) {
            // The model's word alone is not ground enough.
            Some(notes)
                if notes.len() == 1
                    && (fits
                        .iter()
                        .filter(|fit| fit.matched.len() > fit.foreign.len())
                        .map(|fit| fit.note)
                        .chain(nearest))
                    .any(|note| note.id == notes[0].id) =>
            {
                self.these(command, notes).await
            }
            Some(notes) => Ok(Err(self.which_card(command, &notes, false))),
            None if !sharing.is_empty() => Ok(Err(self.which_card(command, &sharing, false))),
            None => self.these(command, Vec::new()).await,
        }
    }
}
