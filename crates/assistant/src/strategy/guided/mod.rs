//! For a model too small to call tools: the model chooses, and the server speaks.
//!
//! The model turns the message into a few commands. The server finds their cards, dates and columns, calls the tools,
//! and states the results. The model is asked again only to choose among titles or passages, or to write about a note.

mod append;
mod apply;
mod by_name;
mod changes;
mod checklist;
mod clause;
mod create;
mod description;
mod edits;
mod examples;
mod facts;
mod intent;
mod lists;
mod mentions;
mod model;
mod new_title;
mod plan;
mod questions;
mod rare;
mod reschedule;
mod scene;
mod schema;
mod targets;
mod timing;
mod titles;
mod verbs;

use domain::{Chip, Ending, Failure, NoteSummary, Statement};
pub use model::read_ahead;
use serde_json::Value;
use tools::Approval;

use self::{
    intent::{Command, Verb},
    questions::Doubt,
    scene::Scene,
};
use crate::{
    conversation::record::{PastTurn, Record},
    language::{Words, cues, mood},
    turn::{Called, Runner, Step, interrupted},
};

/// One guided turn.
struct Guide<'a> {
    turn: &'a Runner,
    scene: Scene,
    earlier: Vec<PastTurn>,
    /// An earlier command of this message has set `scene.recent`.
    has_acted: bool,
}

/// How a command ended.
enum Outcome {
    /// With the notes that it showed or changed.
    About(Vec<NoteSummary>),
    Unsure(Box<Doubt>),
    /// The user declined, so the commands after it are dropped.
    Declined,
}

pub async fn answer(turn: &Runner, question: &str) -> Step<()> {
    let mut earlier = turn.turns().await?;
    earlier.pop();
    let scene = Scene::load(&turn.tools, &earlier).await.map_err(interrupted)?;
    let mut guide = Guide { turn, scene, earlier, has_acted: false };
    let commands = match guide.reply_to_question(question) {
        Some(commands) => commands,
        None => guide.plan(question).await?,
    };
    guide.carry_out(commands).await
}

impl Guide<'_> {
    async fn plan(&self, question: &str) -> Step<Vec<Command>> {
        let message = Words::new(question);
        let verbs = schema::verbs(&message, &self.scene.tags);
        let is_plain = || message.parts().iter().any(|part| clause::evident(part, &self.scene).is_some());
        let plan = match model::choose(self.turn, question, schema::plan(&message, &verbs)).await {
            Err(Ending::Failed(Failure::Nonsense)) if is_plain() => Vec::new(),
            Err(Ending::Failed(Failure::Nonsense)) if mood::is_order(&message) && message.has(cues::THOSE) => {
                vec![vec!["change".to_owned()]]
            }
            plan => plan?,
        };
        let mut commands = plan::commands(&message, intent::steps(plan, &verbs), &self.scene);
        commands.truncate(schema::MOST_COMMANDS);
        Ok(commands)
    }

    /// All that is clear is done. The first doubt is asked last, and its answer carries on with what had to wait.
    async fn carry_out(&mut self, commands: Vec<Command>) -> Step<()> {
        if commands.is_empty() {
            return self.say(Statement::LeftAlone).await.map(drop);
        }
        let (mut doubt, mut waiting, mut touched) = (None, Vec::new(), Vec::<NoteSummary>::new());
        for command in commands {
            if doubt.is_some() && Words::new(&command.subject).content().is_empty() {
                waiting.push(command);
                continue;
            }
            match self.run(&command).await? {
                Outcome::About(notes) if notes.is_empty() => {}
                Outcome::About(notes) => {
                    touched.retain(|known| notes.iter().all(|note| note.id != known.id));
                    touched.extend(notes.iter().cloned());
                    self.scene.cards.retain(|known| notes.iter().all(|note| note.id != known.id));
                    let is_in_play = |note: &&NoteSummary| {
                        !note.trashed
                            && note.card.as_ref().is_some_and(|card| card.board.id == self.scene.board.link.id)
                    };
                    self.scene.cards.extend(notes.iter().filter(is_in_play).cloned().collect::<Vec<_>>());
                    (self.scene.recent, self.scene.screen_is_newer, self.has_acted) = (notes, false, true);
                }
                Outcome::Unsure(first) if doubt.is_none() => doubt = Some(first),
                Outcome::Unsure(_) => waiting.push(command),
                Outcome::Declined => return self.say(Statement::LeftAlone).await.map(drop),
            }
        }
        // Even an empty answer ends what "those" meant before it.
        self.turn.write(Record::Referents(touched.iter().map(|note| note.id).collect())).await?;
        match doubt {
            Some(doubt) => self.ask(*doubt, waiting).await,
            None => Ok(()),
        }
    }

    async fn run(&mut self, command: &Command) -> Step<Outcome> {
        let words = Words::new(&command.clause);
        let is_settled = command.confirmed || !command.chosen.is_empty();
        if self.turn.system.may_write
            && !mood::is_question(&words)
            && !matches!(command.verb, Verb::Write | Verb::Rename | Verb::Undo)
            && !self.points_at_hidden(command, &words)
            && let Some(outcome) = self.reschedule(command).await?
        {
            return Ok(outcome);
        }
        match command.verb {
            Verb::Chat => self.chat(command, &words).await,
            _ if !is_settled && self.points_at_hidden(command, &words) => self.say(Statement::Hidden).await,
            verb if !verb.writes() || (mood::is_question(&words) && !is_settled) => self.read(command).await,
            _ if !self.turn.system.may_write => self.say(Statement::ReadOnly).await,
            _ if mood::forbids(&words) && !is_settled => self.say(Statement::LeftAlone).await,
            Verb::Undo => self.undo().await,
            Verb::Other => self.rare(command).await,
            _ if self.is_about_checklist(command).await? => self.cards_from_checklist(command).await,
            Verb::Add => self.add(command).await,
            Verb::Write => self.write(command).await,
            _ => self.edit(command).await,
        }
    }

    /// With a hidden note open, "this" must not fall to whatever was spoken of last.
    fn points_at_hidden(&self, command: &Command, words: &Words) -> bool {
        let is_withheld =
            self.turn.opening.withheld.iter().any(|chip| matches!(chip, Chip::ThisNote | Chip::Selected(_)));
        let points = [cues::THIS, cues::THOSE, "it"].into_iter().any(|cue| words.has(cue))
            && self.scene.calendar.find(words).iter().all(|when| !words.only(when.span.clone()).has(cues::THIS));
        let names_none = command.verb.writes() && command.verb != Verb::Add && clause::is_bare(words, &self.scene);
        is_withheld && !self.has_acted && (points || names_none) && clause::naming(words, &self.scene).is_none()
    }

    async fn chat(&mut self, command: &Command, words: &Words) -> Step<Outcome> {
        if words.has(cues::THANKS) {
            self.say(Statement::Welcome).await
        } else if words.has(cues::GREETING) || !mood::has_question(words) && !mood::is_question(words) {
            self.say(Statement::Help).await
        } else {
            self.read(command).await
        }
    }

    async fn say(&self, statement: Statement) -> Step<Outcome> {
        self.turn.write(Record::Statement(statement)).await.map(|()| Outcome::About(Vec::new()))
    }

    /// `Err` if the tool refused or the user declined, which has then been said.
    async fn call(&self, tool: &str, arguments: &Value) -> Step<Result<Called, Outcome>> {
        self.call_with(tool, arguments, self.turn.tools.approval).await
    }

    async fn call_with(&self, tool: &str, arguments: &Value, approval: Approval) -> Step<Result<Called, Outcome>> {
        let called = self.turn.call_tool(tool, arguments, approval).await?;
        if called.result.read.is_some() {
            return Ok(if called.declined { Err(Outcome::Declined) } else { Ok(called) });
        }
        let reason = serde_json::from_str::<Value>(&called.result.content).unwrap_or_default();
        self.say(Statement::Refused(reason["error"].as_str().unwrap_or_default().to_owned())).await.map(Err)
    }
}
