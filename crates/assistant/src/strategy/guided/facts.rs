//! Questions whose answer is in a note's text: a fact from a passage, or prose about whole notes.

use std::cmp::Reverse;

use domain::{NoteSummary, Statement, body, text};
use serde_json::json;

use super::{Guide, Outcome, intent::Command, model, targets::prefer, titles::Matcher};
use crate::{
    conversation::record::Record,
    language::{Language, Words, cues},
    provider::Message,
    turn::{Step, interrupted},
};

const NOTES_SEARCHED: usize = 5;
/// Two cores read about fifteen words a second.
const PASSAGE_WORDS: usize = 45;
const WORDS_IN_ALL: usize = 110;
const MOST_PASSAGES: usize = 4;
/// Of all the notes that prose is written about, in characters.
const PROSE_SOURCE: usize = 3_000;
const MOST_PROSE_NOTES: usize = 10;
/// Of one note, in bytes.
const LONGEST_SCANNED: usize = 200_000;

struct Passage<'a> {
    note: &'a NoteSummary,
    text: String,
    score: usize,
}

impl Guide<'_> {
    /// Searches, and answers from a passage. `None` if the notes do not have it.
    pub(super) async fn fact(&self, command: &Command, words: &Words) -> Step<Option<Outcome>> {
        let query = text::shorten(&command.clause.replace(['"', '-'], " "), 300);
        let mut found = match self.call("search_notes", &json!({ "query": query, "limit": NOTES_SEARCHED })).await? {
            Ok(called) => called.notes,
            Err(outcome) => return Ok(Some(outcome)),
        };
        if found.is_empty() && Language::of(words) == Language::French {
            // "Véto" and "proprio" are the beginnings of longer words, with an "o" put on.
            let beginnings = words.content().into_iter().filter_map(|word| Some(word.strip_suffix('o')?.to_owned()));
            let beginnings: Vec<_> = beginnings.filter(|beginning| beginning.len() > 2).collect();
            found = self.search(&beginnings, search::Mode::Keyword, NOTES_SEARCHED).await?;
        }
        let referents = self.scene.referents(words);
        let mut notes: Vec<_> = referents.iter().take(2).collect();
        notes.extend(found.iter().filter(|note| referents.iter().take(2).all(|known| known.id != note.id)));
        let passages = self.best_passages(&words.content(), &notes, referents.len().min(2)).await?;
        let texts: Vec<_> = passages
            .iter()
            .map(|passage| format!("{}: {}", text::shorten(&passage.note.title, 60), passage.text))
            .collect();
        let answer = if texts.is_empty() { None } else { model::extract(self.turn, &command.clause, &texts).await? };
        let (is_denied, answer, asked) = (answer.is_none(), answer.unwrap_or_default(), words.content());

        // The model's own words are shown only if the passage has them. It speaks for itself in any case.
        let (mut matcher, said) = (Matcher::default(), Words::new(&answer).content());
        let mut best_for = |said: &[String]| {
            let counts = texts.iter().map(|text| matcher.count(said, &Words::new(text).content())).enumerate();
            counts.filter(|(_, count)| *count > 0).min_by_key(|(_, count)| Reverse(*count))
        };
        // "Yes" is in no passage, so the question's words choose one. If one has them all, the model has overlooked it.
        let supported = best_for(&said).filter(|(_, count)| count * 2 >= said.len());
        let has_every_word = |count: usize| count == asked.len() && count > 1;
        let by_question = best_for(&asked).filter(|(_, count)| !is_denied || has_every_word(*count));
        let Some((place, _)) = supported.or(by_question) else { return Ok(None) };
        let is_short = said.len() * 2 < Words::new(&texts[place]).content().len() + 2;
        if is_short && supported.is_some_and(|(_, count)| count == said.len()) {
            self.turn.write(Record::Text(formats::markdown::escape(&answer))).await?;
        }
        let Passage { note, text, .. } = &passages[place];
        self.say(Statement::Passage { note: (*note).into(), text: text.clone() }).await?;
        Ok(Some(Outcome::About(vec![(*note).clone()])))
    }

    /// The first `pointed` of the notes are on screen or were just spoken of, and the rest are in the search's order.
    async fn best_passages<'a>(
        &self,
        said: &[String],
        notes: &[&'a NoteSummary],
        pointed: usize,
    ) -> Step<Vec<Passage<'a>>> {
        let (tools, mut matcher, mut all) = (&self.turn.tools, Matcher::default(), Vec::new());
        for (rank, &note) in notes.iter().enumerate() {
            let text = tools.store.note(&tools.actor, note.id).await.map_err(interrupted)?.body;
            let standing = if rank < pointed { 4 } else { 3_usize.saturating_sub(rank - pointed) };
            let title = Words::new(&note.title).content();
            for text in passages(&text[..text.floor_char_boundary(LONGEST_SCANNED)]) {
                let own = Words::new(&text).content();
                let score = standing
                    + 2 * matcher.count(said, &[title.clone(), own.clone()].concat())
                    + matcher.count(said, &own);
                all.push(Passage { note, text, score });
            }
        }
        all.sort_by_key(|passage| Reverse(passage.score));
        let (best, mut room) = (all.first().map_or(0, |passage| passage.score), WORDS_IN_ALL);
        all.retain(|passage| {
            passage.score * 2 >= best
                && room.checked_sub(passage.text.split(' ').count()).map(|left| room = left).is_some()
        });
        all.truncate(MOST_PASSAGES);
        Ok(all)
    }

    /// A summary or an explanation of notes that are on screen or named. `None` if the clause asks for none.
    pub(super) async fn prose(&self, command: &Command, words: &Words) -> Step<Option<Outcome>> {
        let mut rest = words.clone();
        let (is_asked, is_read_out) = (rest.take_all(cues::PROSE), rest.take_all(cues::READ_OUT));
        let selected =
            self.turn.tools.screen.as_ref().map(|screen| screen.context.passage.as_str()).unwrap_or_default();
        if !(is_asked || is_read_out || !selected.is_empty())
            || words.has("my tasks, my day, my week, minhas tarefas, mes taches, board, quadro, tableau")
        {
            return Ok(None);
        }
        let said = rest.content();
        let candidates = self.candidates(&said).await?;
        let mut fits = Matcher::default().best(&said, &candidates);
        fits.retain(|fit| fit.foreign.is_empty() && !fit.note.excerpt.is_empty());
        prefer(&mut fits, |fit| fit.note.card.is_none());
        let points = words.has(cues::THIS) || words.has(cues::THOSE) || words.has(cues::IT);
        let notes: Vec<_> = match &fits[..] {
            [fit] if !words.has(cues::THIS) && (is_asked || fit.note.card.is_none() && !words.has(cues::TASKS)) => {
                vec![fit.note.clone()]
            }
            _ if is_asked || !selected.is_empty() && points || (said.is_empty() && points) => {
                self.scene.referents(words).iter().take(MOST_PROSE_NOTES).cloned().collect()
            }
            _ => Vec::new(),
        };
        if notes.is_empty() {
            return Ok(None);
        }
        if let Err(outcome) =
            self.call("get_notes", &json!({ "ids": notes.iter().map(|note| note.id).collect::<Vec<_>>() })).await?
        {
            return Ok(Some(outcome));
        }
        let (tools, mut sources) = (&self.turn.tools, String::new());
        for note in &notes {
            let whole = tools.store.note(&tools.actor, note.id).await.map_err(interrupted)?.body;
            let text =
                Some(selected).filter(|selected| !selected.is_empty() && whole.contains(selected)).unwrap_or(&whole);
            if let ([_], [passage], false) = (&notes[..], &passages(text)[..], is_asked) {
                self.say(Statement::Passage { note: note.into(), text: passage.clone() }).await?;
                return Ok(Some(Outcome::About(notes.clone())));
            }
            sources += &format!(
                "The note {} says: {}\n",
                json!(text::shorten(&note.title, 100)),
                json!(text::shorten(text, PROSE_SOURCE / notes.len()))
            );
        }
        let language = Language::of(words).pick(["English", "Portuguese", "French"]);
        let instructions = tools::standing_instructions(&self.turn.system.instructions);
        let instructions = if instructions.is_empty() { instructions } else { format!("{}\n", instructions.trim()) };
        let request =
            format!("{sources}{instructions}Answer in plain {language} sentences, from that text: {}", command.clause);
        self.turn.write(Record::Text(formats::markdown::escape(&model::summarise(self.turn, &request).await?))).await?;
        self.turn.check_prose(&[Message::User(request)]).await?;
        Ok(Some(Outcome::About(notes)))
    }
}

/// Whole lines, or the sentences of a long one, in runs of up to [`PASSAGE_WORDS`]. A heading or a blank line after
/// enough words begins a new one.
fn passages(text: &str) -> Vec<String> {
    let mut passages: Vec<Vec<&str>> = vec![Vec::new()];
    for line in text.lines() {
        let so_far = passages.last().map_or(0, Vec::len);
        if line.starts_with('#') || (line.trim().is_empty() && so_far > PASSAGE_WORDS / 4) {
            passages.push(Vec::new());
        }
        let line =
            body::check_items(line).next().map_or(line, |(_, item)| item).trim_start_matches(['#', '>', '-', '*', ' ']);
        let words: Vec<_> = line.split_whitespace().collect();
        let sentences = words
            .split_inclusive(|word| word.ends_with(['.', '!', '?']))
            .flat_map(|sentence| sentence.chunks(PASSAGE_WORDS));
        for (place, sentence) in sentences.enumerate() {
            match passages.last_mut().filter(|last| last.len() + sentence.len() <= PASSAGE_WORDS) {
                Some(last) => {
                    last.extend(Some("·").filter(|_| {
                        place == 0 && last.last().is_some_and(|word| !word.ends_with(['.', '!', '?', ':']))
                    }));
                    last.extend(sentence);
                }
                None => passages.push(sentence.to_vec()),
            }
        }
    }
    passages
        .into_iter()
        .filter(|words| !words.is_empty())
        .map(|words| text::shorten(&words.join(" "), 10 * PASSAGE_WORDS))
        .collect()
}
