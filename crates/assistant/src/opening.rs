//! What a turn starts from: its question, its screen, and what an earlier try at it has already changed.

use domain::{Ask, Error, Limited, Problem, Request, Result, TurnId, limits, parse_zone, text};
use store::Actor;
use tools::screen::Screen;

use crate::{
    Assistant, prompt,
    record::{self, Opening},
};

impl Assistant {
    /// All but the speaker.
    pub(crate) async fn open(&self, actor: &Actor, ask: &Ask) -> Result<(Opening, Screen)> {
        let (mut question, mut context, mut carried) = (None, ask.context.clone(), Vec::<record::Write>::new());
        let mut unsettled = Vec::new();
        if let Some(earlier) = replaced(&ask.request) {
            let opening: Opening = record::decode(&self.store.turn(actor, earlier, 0).await?.opening)?;
            for dropped in self.store.turns(actor, ask.conversation).await?.iter().skip_while(|turn| turn.id != earlier)
            {
                let (opening, records) = (record::decode(&dropped.opening)?, record::decode_all(&dropped.records)?);
                unsettled.extend(record::unsettled(dropped.id, &opening, &records));
                let mut writes = record::writes(&opening, &records);
                writes.retain(|write| carried.iter().all(|known| known.change() != write.change()));
                carried.extend(writes);
            }
            let numbers: Vec<_> = carried.iter().filter_map(|write| Some(write.change()?.number)).collect();
            let undone = self.store.undone(actor, &numbers).await?;
            carried.retain(|write| write.change().is_some_and(|change| !undone.contains(&change.number)));
            (question, context) = (opening.question, opening.context);
        }
        if let Request::Message(message) | Request::Edit(_, message) = &ask.request {
            question = Some(checked_question(message)?);
        }
        let screen = self.describe(actor, &context, &ask.time_zone).await?;
        let opening = Opening {
            question,
            withheld: context.withheld_from(&screen.context),
            context,
            sentences: screen.sentences.iter().cloned().chain(prompt::already_done(&carried)).collect(),
            quoted: screen.quoted.clone(),
            carried,
            unsettled,
            unknown_zone: parse_zone(&ask.time_zone).is_none(),
            speaker: String::new(),
        };
        Ok((opening, screen))
    }
}

pub fn replaced(request: &Request) -> Option<TurnId> {
    match request {
        Request::Retry(earlier) | Request::Edit(earlier, _) => Some(*earlier),
        Request::Message(_) | Request::MyTasks => None,
    }
}

fn checked_question(message: &str) -> Result<String> {
    Limited::Text.check(message.chars().count(), limits::MESSAGE)?;
    Some(text::storable(message.trim())).filter(|question| !question.is_empty()).ok_or(Error::Invalid(Problem::Empty))
}
