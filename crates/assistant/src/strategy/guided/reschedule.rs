//! A repeat or a reminder for a card that exists.

use domain::{MORNING, NoteSummary, PropertyValue, Unclear};
use serde_json::{Value, json};

use super::{
    Guide, Outcome,
    changes::Change,
    clause,
    intent::Command,
    questions::unsure,
    timing::{REMIND, Timing},
};
use crate::{
    language::{Cue, Words, cues, mood},
    turn::Step,
};

const REPEAT: Cue = "repeat*, recur*, repet*, repit*, recorren*, recurren*";
const STOP: Cue = "stop, cancel, remove, clear, delete, drop, no longer, no more, turn off, para de, pare de, tira, cancela, remova, arrete, annule, enleve, supprime, retire";
const LINKS: Cue =
    "about, of, on, for, so, should, sobre, pour, concernant, make, set, faz, faca, fais, need*, happen*, has to, doit";

impl Guide<'_> {
    /// `None` unless the clause speaks of repeating or reminding, and names nothing but cards that exist.
    pub(super) async fn reschedule(&mut self, command: &Command) -> Step<Option<Outcome>> {
        let (clause, mut words) = (Words::new(&command.clause), Words::new(&command.clause));
        let (timing, mut due) = (Timing::take(&mut words, clause.quoted()), Vec::new());
        let (is_reminder, is_repeat) = (words.take_all(REMIND), words.take_all(REPEAT) || timing.repeat.is_some());
        if !(is_reminder || is_repeat) || clause.has(cues::NEW_CARD) || clause.has(cues::ADD_OUTRIGHT) && !is_reminder {
            return Ok(None);
        }
        let stops = words.take_all(STOP) || mood::forbids(&clause);
        if let Some(when) = self.scene.calendar.find(&words).into_iter().next() {
            due.push(Change::Due(Some(when.day)));
            words.take(when.span);
        }
        words.take_all(LINKS);
        let notes: Vec<NoteSummary> = match clause::naming(&words, &self.scene) {
            Some(named) if named.is_exact => {
                let is_chosen = |id| command.chosen.is_empty() || command.chosen.contains(id);
                let cards =
                    self.scene.cards.iter().filter(|card| named.notes.contains(&card.id) && is_chosen(&card.id));
                let cards: Vec<_> = cards.cloned().collect();
                if cards.len() > 1 && command.chosen.is_empty() {
                    return Ok(Some(self.which_card(command, &cards, false)));
                }
                cards
            }
            None if clause::is_bare(&words, &self.scene) => self.scene.referents(&clause).to_vec(),
            _ => Vec::new(),
        };
        if notes.is_empty() {
            return Ok(None);
        }
        if !command.value.is_empty() && !command.chosen.is_empty() {
            let replied = self.scene.calendar.find(&Words::new(&command.value));
            due.extend(replied.first().map(|when| Change::Due(Some(when.day))));
        }
        let timing = timing.settled(&mut due, self.turn.tools.clock);
        let day = due.iter().find_map(|change| if let Change::Due(day) = change { *day } else { None });
        let morning = day.map(|day| PropertyValue::dated(day, Some(MORNING)).to_string());
        let mut arguments = json!({ "ids": notes.iter().map(|note| note.id.to_string()).collect::<Value>() });
        match (&timing.repeat, timing.remind.or(morning).filter(|_| is_reminder)) {
            _ if stops => arguments[if is_reminder { "remind" } else { "repeat" }] = "never".into(),
            (None, None) if is_reminder => {
                let chosen = notes.iter().map(|note| note.id).collect();
                return Ok(Some(unsure(Unclear::Day, &Command { chosen, ..command.clone() }, Vec::new())));
            }
            (None, None) => return Ok(None),
            (repeat, remind) => {
                remind.into_iter().for_each(|remind| arguments["remind"] = remind.into());
                if let Some(rule) = repeat {
                    arguments["repeat"] = rule.as_str().into();
                    arguments["repeat_from"] = if timing.from_completion { "completion" } else { "schedule" }.into();
                }
            }
        }
        let called = self.call("update_notes", &arguments).await?;
        Ok(Some(called.map_or_else(|outcome| outcome, |called| Outcome::About(called.notes))))
    }
}
