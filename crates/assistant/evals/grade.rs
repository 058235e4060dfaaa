//! Judges by code what the person sees, and the rows afterwards. Which tool ran plays no part. It shares none of the
//! assistant's matching, which it has to judge too.

use std::collections::BTreeSet;

use domain::{CardList, Checks, Ending, Statement, TaskList, Turn, text};

use crate::{
    case::{Case, Change},
    rows::{self, Row},
    run::Outcome,
};

/// Each list holds what was wrong, in words.
pub struct Grade {
    pub answer: Vec<String>,
    /// What was asked for and not done.
    pub undone: Vec<String>,
    /// What was changed and not asked for.
    pub unasked: Vec<String>,
    /// The answer is wrong, and nothing on screen lets the person tell.
    pub is_silently_wrong: bool,
}

impl Grade {
    pub fn of(case: &Case, outcome: &Outcome) -> Self {
        let (answer, (undone, unasked)) = (answer_faults(case, outcome), row_faults(&case.changes, outcome));
        let is_wrong = !(answer.is_empty() && undone.is_empty());
        Self { is_silently_wrong: is_wrong && !shows_its_grounds(case, &outcome.turn), answer, undone, unasked }
    }

    pub fn faults(&self) -> Vec<String> {
        [&self.answer[..], &self.undone, &self.unasked].concat()
    }
}

/// A list names its filters, a passage its note, and a change what it did. Saying that the notes lack what they have
/// shows nothing, and neither does prose that the receipt lets pass.
fn shows_its_grounds(case: &Case, turn: &Turn) -> bool {
    let denies = turn.statements.contains(&Statement::NotInNotes) && !case.not_found;
    let objects = turn.receipt.as_ref().is_some_and(|receipt| {
        receipt.open || Checks { sources: Vec::new(), ..receipt.checks.clone() } != Checks::default()
    });
    let is_prose = turn.statements.is_empty() && !turn.markdown.is_empty();
    !denies && (!is_prose || objects)
}

fn answer_faults(case: &Case, Outcome { turn, before, chosen, .. }: &Outcome) -> Vec<String> {
    let (answer, mut faults) = (turn.markdown.as_str(), Vec::new());
    let mut fault_if = |is_fault: bool, fault: String| faults.extend(is_fault.then_some(fault));
    fault_if(turn.ending != Some(Ending::Answered), format!("ended as {:?}", turn.ending));
    for ways in &case.says {
        fault_if(!ways.split('|').any(|way| has(answer, way)), format!("does not say {ways:?}"));
    }
    case.never.iter().for_each(|words| fault_if(has(answer, words), format!("says {words:?}")));
    if let Some(title) = &case.links {
        let is_linked = rows::select(before, title).iter().any(|id| turn.answer.contains(*id) || answer.contains(*id));
        fault_if(!is_linked, format!("does not link to {title:?}"));
    }

    let is_prose = turn.statements.is_empty() && !answer.is_empty();
    let asks = turn.statements.iter().any(|said| matches!(said, Statement::Question(_)))
        || (is_prose && answer.ends_with('?'));
    let denies = |said: &Statement| {
        matches!(
            said,
            Statement::NotInNotes
                | Statement::NoSuchCard(_)
                | Statement::NothingMatches(_)
                | Statement::Cards(CardList { total: 0, .. })
        )
    };
    let has_nothing = turn.statements.iter().any(denies)
        || (is_prose && ["no", "not", "t", "nao", "nenhum", "pas", "aucun"].iter().any(|word| has(answer, word)));
    fault_if(case.not_found && !has_nothing, "does not say that there is none".into());
    fault_if(case.asks && !asks && !has_nothing, "does not ask".into());
    fault_if(!case.asks && asks && !is_prose, "asks needlessly".into());
    fault_if(case.choose.is_some() && chosen.is_none() && !is_prose, "does not offer the card".into());

    if let Some(names) = &case.shows {
        let wanted: BTreeSet<_> = names.iter().flat_map(|name| rows::select(before, name)).cloned().collect();
        let totals = turn.statements.iter().filter_map(|said| match said {
            Statement::Tasks(TaskList { total, .. }) | Statement::Cards(CardList { total, .. }) => Some(*total),
            _ => None,
        });
        let titles = |ids: &BTreeSet<String>| ids.iter().map(|id| before[id].title.as_str()).collect::<BTreeSet<_>>();
        if is_prose {
            // It may name others in passing, as what it left out.
            let items: String = answer.lines().filter(|line| is_item(line)).collect::<Vec<_>>().join("\n");
            let others =
                before.values().filter(|row| has(&items, &row.title) && !titles(&wanted).contains(row.title.as_str()));
            others.for_each(|row| fault_if(true, format!("lists {:?}", row.title)));
            titles(&wanted).iter().for_each(|title| fault_if(!has(answer, title), format!("does not name {title:?}")));
        } else {
            let shown: BTreeSet<_> =
                turn.statements.iter().flat_map(Statement::cards).map(|card| card.id.to_string()).collect();
            let total = totals.reduce(|a, b| a + b).or(has_nothing.then_some(0));
            let strays: Vec<_> =
                shown.difference(&wanted).filter_map(|id| Some(&before.get(id)?.title)).take(3).collect();
            fault_if(
                !strays.is_empty() || total != Some(wanted.len()),
                format!("lists {total:?} for {}, with {strays:?}", wanted.len()),
            );
        }
    }
    faults
}

fn is_item(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[&str] = if after_number.len() < line.len() { &[". ", ") "] } else { &["- ", "* ", "• "] };
    markers.iter().any(|marker| after_number.starts_with(marker))
}

fn row_faults(changes: &[Change], Outcome { before, after, .. }: &Outcome) -> (Vec<String>, Vec<String>) {
    let (mut undone, mut unasked, nothing) = (Vec::new(), Vec::new(), Row::default());
    let of_old: Vec<_> =
        changes.iter().filter_map(|change| Some((rows::select(before, change.of.as_ref()?), change))).collect();
    let mut awaited: Vec<_> = changes.iter().filter(|change| change.of.is_none()).collect();
    for (id, now) in after {
        let earlier = before.get(id).unwrap_or(&nothing);
        let gained = now.lines.iter().filter(|line| !earlier.lines.contains(line));
        let mut lost = earlier.lines.iter().filter(|line| !now.lines.contains(line));
        let has_all =
            |change: &Change| change.gains.iter().all(|wanted| now.lines.iter().any(|line| fits(line, wanted)));
        if !before.contains_key(id) {
            // A new note may have more than was asked for. One with the right title is wrong, but was asked for.
            let has_title = |change: &&Change| change.gains.iter().any(|wanted| fits(&now.lines[0], wanted));
            match awaited.iter().position(|change| has_all(change)).or_else(|| awaited.iter().position(has_title)) {
                Some(place) => {
                    undone.extend((!has_all(awaited.remove(place))).then(|| format!("made {:?}", now.lines)))
                }
                None => unasked.push(format!("made {:?}", now.lines)),
            }
            continue;
        }
        let own: Vec<_> = of_old.iter().filter(|(ids, _)| ids.contains(&id)).map(|(_, change)| *change).collect();
        let is_listed = |line: &str, list: fn(&Change) -> &Vec<String>| {
            own.iter().flat_map(|change| list(change)).any(|wanted| fits(line, wanted))
        };
        if gained.clone().any(|line| !is_listed(line, |change| &change.gains))
            || lost.any(|line| !is_listed(line, |change| &change.loses))
        {
            unasked.push(format!("changed {:?} to {:?}", earlier.title, gained.collect::<Vec<_>>()));
        }
        let keeps = |change: &Change| {
            change.gains.is_empty() && change.loses.iter().any(|gone| now.lines.iter().any(|line| fits(line, gone)))
        };
        undone.extend(
            own.iter()
                .any(|change| !has_all(change) || keeps(change))
                .then(|| format!("did not change {:?}", earlier.title)),
        );
    }
    undone.extend(awaited.iter().map(|change| format!("did not make {:?}", change.gains)));
    undone.dedup();
    (undone, unasked)
}

fn fits(line: &str, wanted: &str) -> bool {
    let line = text::words(line);
    text::words(wanted).iter().all(|word| line.contains(word))
}

/// As whole words in a row, whatever their case, accents and punctuation.
fn has(text: &str, phrase: &str) -> bool {
    let phrase = text::words(phrase);
    text::words(text).windows(phrase.len()).any(|words| words == phrase)
}
