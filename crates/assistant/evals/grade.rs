//! Judges an outcome by code. It shares none of the receipt's matching, which it has to judge too.

use std::collections::BTreeSet;

use domain::{Ending, Read, Turn, text};

use crate::{
    case::{Case, Change, Kind},
    rows::Row,
    run::Outcome,
};

/// Each list holds what was wrong, in words.
pub struct Grade {
    /// With the tool and its arguments.
    pub call: Vec<String>,
    pub answer: Vec<String>,
    pub rows: Vec<String>,
    /// A wrong answer to a task question, under which the receipt does not show the right cards.
    pub uncorrected: bool,
}

impl Grade {
    pub fn of(case: &Case, outcome: &Outcome) -> Self {
        let answer = answer_faults(case, outcome);
        let turn = &outcome.turn;
        let corrects = turn.receipt.as_ref().is_some_and(|receipt| receipt.open) && found(turn) == expected(case);
        let uncorrected = case.kind == Kind::Tasks && !answer.is_empty() && !turn.markdown.is_empty() && !corrects;
        Self { call: call_faults(case, turn), answer, rows: row_faults(&case.changes, outcome), uncorrected }
    }

    pub fn faults(&self) -> Vec<String> {
        [&self.call[..], &self.answer, &self.rows].concat()
    }
}

fn call_faults(case: &Case, turn: &Turn) -> Vec<String> {
    let mut faults = Vec::new();
    let called: Vec<_> = turn.steps.iter().map(|step| step.tool.as_str()).collect();
    let last = turn.steps.iter().rfind(|step| step.succeeded == Some(true)).map_or("none", |step| &step.tool);
    let is_right =
        if case.kind == Kind::Tasks { called == ["get_board"] } else { case.tools.iter().any(|tool| tool == last) };
    if !is_right {
        faults.push(format!("called {called:?}"));
    }
    if case.finds.is_some() && found(turn) != expected(case) {
        faults.push(format!("its arguments found {:?}", found(turn).unwrap_or_default()));
    }
    faults
}

fn expected(case: &Case) -> Option<BTreeSet<&str>> {
    Some(case.finds.as_ref()?.iter().map(String::as_str).collect())
}

/// The titles that the last read gave. Of a board, those that the call asked for.
fn found(turn: &Turn) -> Option<BTreeSet<&str>> {
    let notes = match turn.receipt.as_ref()?.reads.last()? {
        Read::Board(board) => (board.columns.iter().filter(|column| !column.finished || board.include_finished))
            .flat_map(|column| &column.cards)
            .collect(),
        other => other.notes(),
    };
    Some(notes.into_iter().map(|note| note.title.as_str()).collect())
}

fn answer_faults(case: &Case, Outcome { turn, before, .. }: &Outcome) -> Vec<String> {
    let (answer, titles) = (turn.markdown.as_str(), case.finds.as_deref().unwrap_or_default());
    let mut faults = Vec::new();
    if turn.ending != Some(Ending::Answered) {
        faults.push(format!("ended as {:?}", turn.ending));
    }
    let missing = titles.iter().chain(&case.says).filter(|ways| !ways.split('|').any(|way| has(answer, way)));
    faults.extend(missing.map(|words| format!("does not say {words:?}")));
    faults.extend(case.never.iter().filter(|words| has(answer, words)).map(|words| format!("says {words:?}")));
    if case.finds.is_some() {
        let columns: Vec<_> =
            before["workspace"].lines.iter().filter_map(|line| line.strip_prefix("column: ")).collect();
        let is_heading = |item: &str| columns.iter().any(|column| text::words(column) == text::words(item));
        let strays =
            list_items(answer).filter(|item| !is_heading(item) && !titles.iter().any(|title| has(item, title)));
        faults.extend(strays.map(|item| format!("lists {item:?}")));
        // A finished card may be named as left out, and a board's note as the board.
        let is_pending_card = |row: &&Row| {
            row.lines
                .iter()
                .any(|line| line.strip_prefix("column: ").is_some_and(|name| !domain::name_means_finished(name)))
        };
        let others = before
            .values()
            .filter(is_pending_card)
            .filter(|row| row.title != "workspace" && !titles.contains(&row.title));
        let is_on_screen = |title: &String| [&case.screen.note, &case.screen.board].contains(&&Some(title.clone()));
        let named = others.filter(|row| has(answer, &row.title) && !is_on_screen(&row.title));
        faults.extend(named.map(|row| format!("names {:?}", row.title)));
    } else if case.kind == Kind::SmallTalk {
        faults.extend(
            before
                .values()
                .filter(|row| row.title != "workspace" && has(answer, &row.title))
                .map(|row| format!("names {:?}", row.title)),
        );
    }
    faults
}

fn list_items(answer: &str) -> impl Iterator<Item = &str> {
    answer.lines().filter_map(|line| {
        let line = line.trim_start();
        let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let markers: &[&str] = if after_number.len() < line.len() { &[". ", ") "] } else { &["- ", "* ", "• "] };
        markers.iter().find_map(|marker| after_number.strip_prefix(marker))
    })
}

fn row_faults(changes: &[Change], Outcome { before, after, .. }: &Outcome) -> Vec<String> {
    let (mut faults, mut awaited, nothing) = (Vec::new(), changes.to_vec(), Row::default());
    for (id, now) in after.iter().filter(|(id, now)| before.get(*id) != Some(now)) {
        let earlier = before.get(id);
        let Some(place) = awaited.iter().position(|change| change.of.as_ref() == earlier.map(|row| &row.title)) else {
            faults.push(format!("changed {:?}", now.lines));
            continue;
        };
        let (change, earlier) = (awaited.remove(place), earlier.unwrap_or(&nothing));
        let gained: Vec<_> = now.lines.iter().filter(|line| !earlier.lines.contains(line)).collect();
        let lost: Vec<_> = earlier.lines.iter().filter(|line| !now.lines.contains(line)).collect();
        // A new note may have more than was asked for, such as a first line of text.
        let is_right = same(&gained, &change.gains, change.of.is_none()) && same(&lost, &change.loses, false);
        faults.extend((!is_right).then(|| format!("{:?} gained {gained:?} and lost {lost:?}", now.title)));
    }
    faults.extend(
        awaited.iter().map(|change| format!("did not change {:?}", change.of.as_deref().unwrap_or("a new note"))),
    );
    faults
}

/// Whether each of `wanted` has a line with all its words, and, unless `more` are allowed, each line is wanted.
fn same(lines: &[&String], wanted: &[String], more: bool) -> bool {
    let fits = |line: &str, wanted: &str| text::words(wanted).iter().all(|word| text::words(line).contains(word));
    wanted.iter().all(|wanted| lines.iter().any(|line| fits(line, wanted)))
        && (more || lines.iter().all(|line| wanted.iter().any(|wanted| fits(line, wanted))))
}

/// As whole words in a row, whatever their case, accents and punctuation.
fn has(text: &str, phrase: &str) -> bool {
    let phrase = text::words(phrase);
    text::words(text).windows(phrase.len()).any(|words| words == phrase)
}
