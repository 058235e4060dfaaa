//! Which notes a command is about. Nothing is changed that the message gives no ground for: short of that, it asks.

use domain::{Criterion, NoteSummary, Statement, limits};
use search::{Mode, Need, Query};
use serde_json::Value;
use store::NoteFilter;

use super::{
    Guide, Outcome,
    description::{self, Description},
    intent::{self, Command, Verb},
    mentions,
    titles::Matcher,
};
use crate::{
    language::{Span, Words, cues},
    turn::{Step, interrupted},
};

/// Of notes that are not on the board in play.
pub const MOST_SEARCHED: usize = 30;

pub struct Targets {
    pub notes: Vec<NoteSummary>,
    /// The filters that find exactly these, if some do.
    pub filters: Option<Value>,
}

/// The words of a clause that are a title's.
pub struct Name {
    pub span: Option<Span>,
    /// The places of the words, which therefore name no column, person or date.
    pub places: Vec<usize>,
    /// It speaks of all the cards that fit, not of one.
    pub is_description: bool,
}

/// `Err` holds the question, or says that there is nothing to act on.
pub type Found = Result<Targets, Outcome>;

impl Guide<'_> {
    /// The notes of other boards, and of none, that have any of the words.
    pub(super) async fn search(&self, said: &[String], mode: Mode, most: usize) -> Step<Vec<NoteSummary>> {
        let (tools, text) = (&self.turn.tools, &domain::text::shorten(&said.join(" "), limits::SEARCH - 1));
        if said.is_empty() {
            return Ok(Vec::new());
        }
        let query = Query { text, need: Need::AnyWord, mode, filter: &NoteFilter::default() };
        let matches = tools.search.matches(&tools.store, &tools.actor, query).await.map_err(interrupted)?;
        // With no embedding model, a search by meaning goes by words.
        let most = if matches.mode == mode { most } else { 0 };
        matches.page(&tools.store, &tools.actor, 0, most).await.map_err(interrupted)
    }

    /// The board's cards, and whatever else has any of the words.
    pub(super) async fn candidates(&self, said: &[String]) -> Step<Vec<NoteSummary>> {
        let mut found = self.search(said, Mode::Keyword, MOST_SEARCHED).await?;
        found.retain(|note| self.scene.cards.iter().all(|card| card.id != note.id));
        Ok([self.scene.cards.clone(), found].concat())
    }

    /// Sets a title's words apart, so that "the review card" is not taken for the column Review.
    pub(super) fn name_in(&self, words: &Words, subject: &str, verb: Verb) -> Name {
        let span = intent::locate(words, subject);
        let mut inside = words.only(span.clone().unwrap_or(0..0));
        // The card in "move them, except the roof" is the one not to change.
        let exception = words.find(cues::EXCEPT).filter(|cue| points_at_several(&words.only(0..cue.start)));
        exception.iter().for_each(|cue| inside.take(cue.start..words.len()));
        let mut plain = inside.clone();
        let described = Description::take_from(&mut plain, &self.scene, false);
        plain.take_all(cues::COMMANDING);
        let mut matcher = Matcher::default();
        let fits = matcher.best(&inside.content(), &self.scene.cards);
        // A word that describes too is a title's only beside one that does not, or as "the review card".
        let is_singular = words.has(cues::ONE) && !words.has(cues::EVERY);
        let fit = fits.first().filter(|fit| {
            fit.matched.iter().any(|word| plain.content().contains(word)) || (is_singular && fit.foreign.is_empty())
        });
        // After "of those", a word that only happens to be in another card's title names nothing.
        let referents = self.scene.referents(words);
        let is_among_those = !referents.is_empty() && words.has(cues::AMONG_THOSE);
        let fit = fit.filter(|fit| !is_among_those || referents.iter().any(|note| note.id == fit.note.id));
        let places: Vec<_> = inside
            .left()
            .filter(|(_, word)| fit.is_some_and(|fit| fit.matched.iter().any(|known| known == word)))
            .map(|(at, _)| at)
            .collect();
        let mut rest = words.clone();
        places.iter().for_each(|at| rest.take(*at..at + 1));
        // In "make it the 25th", the only date is no filter.
        let values =
            mentions::find(&rest, &self.scene, &self.scene.board).len() + mentions::tags(&rest, &self.scene).len();
        let is_the_value = verb == Verb::Change && values == 1 && described.ranking.is_none();
        let is_many = rest.has(cues::EVERY)
            || (places.is_empty()
                && (rest.has(cues::LATE) || !described.is_plain() && plain.content().is_empty() && !is_the_value));
        let is_one = !places.is_empty()
            && fits.len() == 1
            && !rest.has(cues::ABOUT)
            && mentions::tags(&inside, &self.scene).is_empty();
        let only_points = is_one || rest.has(cues::THOSE) && !rest.has(cues::EVERY) && places.is_empty();
        Name { span, places, is_description: (is_many && !only_points) || exception.is_some() }
    }

    /// `words` has what is to be set taken already. `can_change` says whether the command would do anything to a note.
    pub(super) async fn targets(
        &self,
        command: &Command,
        words: &Words,
        name: &Name,
        can_change: &(dyn Fn(&NoteSummary) -> bool + Sync),
    ) -> Step<Found> {
        let tools = &self.turn.tools;
        if !command.chosen.is_empty() {
            let notes = tools
                .store
                .summaries(&tools.actor, &command.chosen[..command.chosen.len().min(limits::BULK)])
                .await
                .map_err(interrupted)?;
            return self.these(command, notes).await;
        }
        let mut rest = words.clone();
        let exception = rest.find(cues::EXCEPT).filter(|_| name.is_description).map(|cue| cue.start..words.len());
        exception.iter().for_each(|span| rest.take(span.clone()));
        name.places.iter().for_each(|at| rest.take(*at..at + 1));
        let pointer = rest.clone();
        let place = name.span.as_ref().and_then(|span| {
            let subject = rest.only(span.clone());
            cues::PLACES.iter().position(|place| subject.has(place)).or(subject.has(cues::LAST).then_some(usize::MAX))
        });
        rest.take_all(cues::THOSE);
        let described = Description::take_from(&mut rest, &self.scene, false);
        for cue in [cues::COMMANDING, cues::FINISH, cues::START, cues::LAST].into_iter().chain(cues::PLACES) {
            rest.take_all(cue);
        }
        let named = name.places.iter().map(|at| words.get(*at).to_owned());
        let mut said: Vec<_> =
            named.chain(rest.content_in(name.span.clone().unwrap_or(0..0))).filter(|word| !word.is_empty()).collect();
        let mut context = rest.content();

        let referents = self.scene.referents(&pointer);
        // "Did both of these on my lunch break."
        if !referents.is_empty()
            && name.places.is_empty()
            && begins_with_pronoun(&pointer, &rest)
            && !said.iter().any(|word| self.scene.tags.contains(word))
        {
            said.clear();
            context.clear();
        }
        if let Some(place) = place.filter(|_| said.is_empty() && !referents.is_empty()) {
            return self
                .these(
                    command,
                    referents
                        .get(place.min(referents.len() - 1))
                        .filter(|_| place == usize::MAX || place < referents.len())
                        .cloned()
                        .into_iter()
                        .collect(),
                )
                .await;
        }
        if name.is_description
            && (said.len() + context.len() > 0
                || !described.is_plain()
                || described.finished.is_some()
                || exception.is_some()
                || referents.is_empty()
                || !self.points_back(&pointer))
        {
            // After a list, "the ones due in March" are some of that list.
            let picks = self.scene.recent.len() > 1 && pointer.has(cues::THE_ONES) && !pointer.has(cues::EVERY_CARD);
            let among = ((picks || points_at_several(&pointer))
                && said.is_empty()
                && !referents.is_empty()
                && described.people.is_empty())
            .then_some(referents);
            let exception = exception.map(|span| words.only(span));
            return self.described(command, described, (&said, &context), among, exception).await;
        }
        if !said.is_empty() {
            return self.named(command, (&said, &context), &described, can_change).await;
        }
        // "The gutters are blocked again, put it back."
        let by_context = Matcher::default().best(&context, &self.scene.cards);
        let names_another = by_context.first().is_some_and(|fit| fit.foreign.is_empty())
            && !pointer.has("it, ele, ela, isso, nele, nela, lui");
        let is_pointed_at =
            (self.has_acted && !names_another) || (pointer.has(cues::THIS) && !self.scene.on_screen.is_empty());
        if let Some(fit) = by_context
            .first()
            .filter(|fit| !is_pointed_at && !fit.is_only_verb && (referents.is_empty() || !pointer.has(cues::THOSE)))
        {
            return self.named(command, (&fit.matched, &context), &described, can_change).await;
        }
        let is_plural = pointer.has(cues::THOSE) || pointer.has(cues::EVERY) || pointer.has("les, os, as");
        match referents {
            [] if described.ranking.is_some() || (!described.is_plain() && pointer.has(cues::ONE)) => {
                self.described(command, described, (&[], &[]), None, None).await
            }
            [] => Ok(Err(self.which_card(
                command,
                &self
                    .scene
                    .cards
                    .iter()
                    .filter(|card| can_change(card) && is_pending(card))
                    .cloned()
                    .collect::<Vec<_>>(),
                false,
            ))),
            [_, _, ..] if !is_plural && !described.is_plain() && referents != self.scene.on_screen => {
                match self.described(command, described, (&[], &[]), Some(referents), None).await? {
                    Ok(found) if found.notes.len() > 1 => Ok(Err(self.which_card(command, &found.notes, true))),
                    found => Ok(found),
                }
            }
            [_, _, ..] if !is_plural && referents != self.scene.on_screen => {
                Ok(Err(self.which_card(command, referents, true)))
            }
            _ => self.these(command, referents.to_vec()).await,
        }
    }

    /// "All of them", as against "everything".
    fn points_back(&self, words: &Words) -> bool {
        words.has(cues::THOSE)
            || !words
                .has("everything, board, cards, tasks, tudo, quadro, cartoes, tarefas, tout, tableau, cartes, taches")
            || !self.scene.screen_is_newer
    }

    pub(super) async fn these(&self, command: &Command, notes: Vec<NoteSummary>) -> Step<Found> {
        if notes.is_empty() {
            return self.say(Statement::NoSuchCard(command.subject.clone())).await.map(Err);
        }
        Ok(Ok(Targets { notes, filters: None }))
    }

    /// Every card that fits.
    async fn described(
        &self,
        command: &Command,
        mut described: Description,
        (said, context): (&[String], &[String]),
        among: Option<&[NoteSummary]>,
        exception: Option<Words>,
    ) -> Step<Found> {
        let (tools, mut matcher) = (&self.turn.tools, Matcher::default());
        let mut said = said.to_vec();
        // The model may have left out a word that narrows it.
        let narrows = |word: &&String| {
            !said.contains(word) && self.scene.tags.iter().any(|tag| Words::new(tag).content().contains(word))
        };
        said.extend(context.iter().filter(narrows).cloned().collect::<Vec<_>>());
        if said.is_empty() {
            said = matcher
                .best(context, &self.scene.cards)
                .into_iter()
                .find(|fit| fit.unsaid == 0 || described.is_plain())
                .map(|fit| fit.matched)
                .unwrap_or_default();
        }
        if let [(_, tag)] = mentions::tags(&Words::new(&said.join(" ")), &self.scene)[..]
            && Words::new(tag).content() == said
        {
            described.tags.push(tag.clone());
            said.clear();
        }
        let mut found = described.select(tools, &self.scene).await.map_err(interrupted)?;
        let unnarrowed = found.total;
        if let Some(among) = among {
            found.notes.retain(|note| among.iter().any(|other| other.id == note.id));
            found.criteria.push(Criterion::AmongThose);
        }
        if !said.is_empty() {
            found.notes.retain(|note| matcher.count_about(&said, note) == said.len());
            found.criteria.push(Criterion::About(said.join(" ")));
        }
        if let Some(ranking) = described.ranking {
            let first = description::rank(&mut found.notes, ranking, &self.scene);
            found.notes.truncate(first);
        }
        let clause = Words::new(&command.clause);
        // A bare name or column is too little ground for changing all its cards.
        let is_loose = found.notes.len() > 1
            && among.is_none()
            && !clause.has(cues::EVERY)
            && !clause.has(cues::LATE)
            && !clause.has("s, les, os, as, ses, his, her, their, my, mes, meus, minhas");
        let mut is_unsure = described.is_ambiguous
            || is_loose
            || (described.is_plain()
                && said.is_empty()
                && among.is_none()
                && (exception.is_none() || points_at_several(&clause)));
        if let Some(mut words) = exception {
            words.take_all(cues::EXCEPT);
            let excepted = Description::take_from(&mut words, &self.scene, false);
            let fitting = excepted.select(tools, &self.scene).await.map_err(interrupted)?.notes;
            let (before, named) = (found.notes.len(), words.content());
            found.notes.retain(|note| {
                fitting.iter().all(|other| other.id != note.id)
                    || (!named.is_empty() && matcher.count_about(&named, note) == 0)
            });
            is_unsure |= found.notes.len() == before;
        }
        let wants_one = described.ranking.is_some() || (clause.has(cues::ONE) && !clause.has(cues::EVERY));
        if found.notes.is_empty() {
            return self.say(Statement::NothingMatches(found.criteria)).await.map(Err);
        }
        if is_unsure || (wants_one && found.notes.len() > 1) {
            return Ok(Err(self.which_card(command, &found.notes, true)));
        }
        let board = described.board.as_ref().unwrap_or(&self.scene.board).link.id;
        let mut filters = described.filters(&self.scene);
        let is_exact = found.notes.len() == unnarrowed && filters.len() == 1 && tools.screen_filters(board).is_none();
        Ok(Ok(Targets { notes: found.notes, filters: filters.pop().filter(|_| is_exact) }))
    }
}

/// "Them", or the pronoun of "passe-les" and "adia-os".
fn points_at_several(words: &Words) -> bool {
    words.has(cues::THOSE) || (0..words.len()).any(|at| words.gap(at) == "-" && words.at(at, "les, os, as").is_some())
}

/// Whether a pronoun that stands for cards comes before all the words in `rest`.
fn begins_with_pronoun(words: &Words, rest: &Words) -> bool {
    let pronouns =
        (0..words.len()).filter_map(|at| words.at(at, cues::THOSE).or_else(|| words.at(at, "it, this, isso, isto")));
    pronouns.into_iter().any(|span| {
        rest.content_in(0..span.end + 1).is_empty()
            && words
                .at(span.end, "s, is, was, one, ones, card*, task*, cart*, tache*, tarefa*, about, sobre, sur")
                .is_none()
    })
}

pub fn is_pending(note: &NoteSummary) -> bool {
    !note.archived && note.card.as_ref().is_some_and(|card| !card.finished)
}

/// Keeps those that pass, unless none does.
pub fn prefer<T>(items: &mut Vec<T>, passes: impl Fn(&T) -> bool) {
    if items.iter().any(&passes) {
        items.retain(passes);
    }
}
