//! Once a model has written its answer, holds it against what the turn read and changed.

use domain::{Checks, Criterion, DateCheck, Days, NoteLink, Operator, Read, Result};
use serde_json::json;

use super::{Runner, Step, interrupted};
use crate::{
    conversation::{
        receipt::{self, facts},
        record::{self, Record},
    },
    fields,
    language::{Words, cues, dates::Calendar, mood},
    provider::Message,
};

const MOST_DUE: usize = 20;

impl Runner {
    /// `messages` are those that the model was sent.
    pub async fn check_prose(&self, messages: &[Message]) -> Step<()> {
        let stored = self.tools.store.turn(&self.tools.actor, self.lease.turn(), 0).await.map_err(interrupted)?;
        let records = record::decode_all(&stored.records).map_err(interrupted)?;
        let answer: String = records
            .iter()
            .filter_map(|record| match record {
                Record::Text(text) => Some(text.as_str()),
                Record::Reply(_) => Some("\n"),
                _ => None,
            })
            .collect();
        let results: Vec<_> = record::answered(&records).map(|(_, result)| result).collect();
        let carried = self.opening.carried.iter().map(|write| &write.result);
        let reads: Vec<_> = results.iter().copied().chain(carried).filter_map(|result| result.read.as_ref()).collect();

        let mut evidence = Vec::new();
        for note in &self.opening.quoted {
            let text =
                self.tools.store.note(&self.tools.actor, note.id).await.map(|note| note.body).unwrap_or_default();
            facts::evidence_in_text(&domain::text::shorten(&text, domain::limits::PASSAGE), Some(note), &mut evidence);
        }
        let earlier = messages
            .iter()
            .filter_map(|message| if let Message::Result { content, .. } = message { Some(content) } else { None });
        let mut contents: Vec<_> = results.iter().map(|result| &result.content).collect();
        contents.extend(earlier.filter(|content| results.iter().all(|result| result.content != **content)));
        contents.iter().for_each(|content| {
            facts::evidence_in_result(&serde_json::from_str(content).unwrap_or_default(), None, &mut evidence)
        });
        for message in messages {
            if let Message::User(text) = message {
                facts::evidence_in_text(text, None, &mut evidence);
            }
        }
        facts::evidence_in_text(&self.system.text(), None, &mut evidence);

        let calendar = Calendar::of(self.tools.clock, self.tools.actor.week_start);
        let question = Words::new(self.opening.question.as_deref().unwrap_or_default());
        let has_changed =
            reads.iter().any(|read| matches!(read, Read::Change(change) if !change.effects.first.is_empty()));
        let (unsupported, sources) = facts::check(&answer, &evidence, calendar);
        let checks = Checks {
            unchanged: !has_changed && (mood::is_order(&question) || Words::new(&answer).has(cues::CLAIM)),
            dates: if has_changed {
                None
            } else {
                self.check_dates(&question, &answer, &reads, calendar).await.map_err(interrupted)?
            },
            unsupported,
            sources,
        };
        if checks == Checks::default() { Ok(()) } else { self.write(Record::Checks(checks)).await }
    }

    async fn check_dates(
        &self,
        question: &Words,
        answer: &str,
        reads: &[&Read],
        calendar: Calendar,
    ) -> Result<Option<DateCheck>> {
        let is_late = question.has(cues::LATE);
        let late = is_late.then(|| Days { first: None, last: calendar.today.pred_opt() });
        let (asked, criteria) = match (late, &calendar.find(question)[..]) {
            (Some(days), []) => (days, reads.iter().flat_map(|read| criteria(read)).collect::<Vec<_>>()),
            (None, [when]) => (when.days, reads.iter().flat_map(|read| criteria(read)).collect()),
            _ => return Ok(None),
        };
        let is_about_due = (is_late || question.has(cues::DUE_PROPERTY)) && !mood::is_order(question);
        let filtered: Vec<_> = criteria.iter().filter_map(|criterion| days_of(criterion)).collect();
        // "By Friday" may fairly be read as beginning today.
        let fits =
            |days: &Days| days.last == asked.last && (days.first == asked.first || asked.first.is_none() && !is_late);
        let wrong_filter = !filtered.is_empty() && !filtered.iter().any(fits);
        let mut check = DateCheck { asked, wrong_filter, due: Vec::new(), due_total: 0 };

        let properties = self.tools.store.properties(&self.tools.actor).await?;
        let is_narrowed = criteria.iter().any(|criterion| {
            matches!(
                criterion,
                Criterion::Tag(_) | Criterion::Assignee(_) | Criterion::Contains(_) | Criterion::Columns(_)
            )
        });
        if let Some(due) = fields::due(&properties, &[]).filter(|_| is_about_due && (wrong_filter || !is_narrowed)) {
            let read_board =
                reads.iter().find_map(|read| if let Read::Board(read) = read { Some(read.board.id) } else { None });
            let on_screen = self.tools.screen.as_ref().and_then(|screen| Some(screen.board.as_ref()?.board));
            let board = read_board.or(on_screen).unwrap_or(domain::BoardRef::Workspace);
            let [from, to] = [asked.first, asked.last].map(|day| day.map(|day| day.to_string()).unwrap_or_default());
            let filters = json!({ "board": tools::board_id(board), "finished": false, "properties": [{ "name": due.name, "op": "is", "value": format!("{from}..{to}") }] });
            // The board may have gone meanwhile, which is no reason to fail the answer.
            if let Ok(found) = tools::select_on_screen(&self.tools, board, filters, MOST_DUE).await {
                let cards: Vec<_> = found.notes.iter().map(NoteLink::from).collect();
                if !receipt::names_all(&cards, answer) {
                    (check.due, check.due_total) = (cards, found.total);
                }
            }
        }
        Ok((wrong_filter || check.due_total > 0).then_some(check))
    }
}

fn criteria(read: &Read) -> &[Criterion] {
    match read {
        Read::Board(board) => &board.criteria,
        Read::List(list) => &list.criteria,
        _ => &[],
    }
}

/// The days that pass a filter, if it is one on dates.
fn days_of(criterion: &Criterion) -> Option<Days> {
    match criterion {
        Criterion::Period { days, .. } | Criterion::Property { days: Some(days), operator: Operator::Is, .. } => {
            Some(days.days)
        }
        Criterion::Property { days: Some(days), operator: Operator::LessThan, .. } => {
            Some(Days { first: None, last: days.days.first?.pred_opt() })
        }
        Criterion::Property { days: Some(days), operator: Operator::GreaterThan, .. } => {
            Some(Days { first: days.days.last?.succ_opt(), last: None })
        }
        _ => None,
    }
}
