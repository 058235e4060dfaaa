//! New text at the end of a note, or in a comment.

use domain::{Unclear, body};
use serde_json::json;

use super::{
    Guide, Outcome,
    intent::{self, Command, Verb},
    questions::unsure,
    titles::Matcher,
};
use crate::{
    language::{Words, cues},
    turn::{Step, interrupted},
};

impl Guide<'_> {
    pub(super) async fn write(&mut self, command: &Command) -> Step<Outcome> {
        let mut words = Words::new(&command.clause);
        let after_colon = (1..words.len()).find(|at| words.gap(*at).contains(": ")).map(|at| at..words.len());
        let span = words.quoted().or(after_colon).or_else(|| intent::locate(&words, &command.value));
        let text = span.clone().map_or_else(
            || if command.chosen.is_empty() { String::new() } else { command.value.clone() },
            |span| words.written(span).to_owned(),
        );
        span.inspect(|span| words.take(span.clone()));
        words.take_all(cues::WRITE);
        let name = self.name_in(&words, &command.subject, Verb::Write);
        let said = words.content_in(name.span.clone().unwrap_or(0..0));
        let has_note = !Matcher::default().best(&said, &self.candidates(&said).await?).is_empty();
        if command.chosen.is_empty()
            && !has_note
            && (self.scene.referents(&words).is_empty() || words.has(cues::CARD))
            && !words.has(cues::COMMENT)
        {
            let title = if text.is_empty() { command.subject.clone() } else { text };
            return self.add(&Command { verb: Verb::Add, subject: title, confirmed: true, ..command.clone() }).await;
        }
        let notes = match self.targets(command, &words, &name, &|_| true).await? {
            Ok(targets) => targets.notes,
            Err(outcome) => return Ok(outcome),
        };
        let [note] = &notes[..] else { return Ok(self.which_card(command, &notes, false)) };
        if text.is_empty() {
            return Ok(unsure(Unclear::Text, &Command { chosen: vec![note.id], ..command.clone() }, Vec::new()));
        }
        let body = self.turn.tools.store.note(&self.turn.tools.actor, note.id).await.map_err(interrupted)?.body;
        let last = body.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        let marker = if body::check_items(last).count() > 0 {
            "- [ ] "
        } else {
            ["- ", "* "].into_iter().find(|marker| last.starts_with(marker)).unwrap_or_default()
        };
        let called = match words.has(cues::COMMENT) {
            true => self.call("update_notes", &json!({ "ids": [note.id], "comment": text })).await?,
            false => {
                self.call(
                    "edit_note_text",
                    &json!({ "id": note.id, "mode": "append", "text": format!("{marker}{text}") }),
                )
                .await?
            }
        };
        Ok(called.map_or_else(|outcome| outcome, |_| Outcome::About(notes.clone())))
    }
}
