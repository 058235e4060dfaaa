//! Holds an answer against the cards that were read for it.

use std::{cmp::Reverse, collections::HashSet, ops::Range};

use domain::{BoardRead, Criterion, NoteId, NoteLink, Owners, Read, Receipt, text};

use crate::conversation::lists;

/// A long title counts as named once the answer has this much of its beginning, in words.
const ENOUGH_OF_A_TITLE: usize = 5;
/// An answer that names this many cards is a list, even on a large board.
const A_LIST: usize = 3;

pub fn draw_up(mut reads: Vec<Read>, answer: &str) -> Receipt {
    reads.dedup();
    let mut receipt = Receipt::default();
    for read in &reads {
        match read {
            // On a board with assignees, the asker's own cards are a whole answer.
            Read::Board(board @ BoardRead { owners: Some(owners), .. }) if !names_others(board, owners, answer) => {
                let mut text = Answer::new(answer);
                let (named, unnamed): (Vec<&NoteLink>, Vec<_>) =
                    owners.mine.iter().partition(|card| text.claim_card(card, 0..usize::MAX));
                receipt.open |= named.len() < owners.mine_total.max(1) || lists_something_else(board, answer);
                if is_a_list(named.len(), unnamed.len()) {
                    receipt.skipped.extend(unnamed.iter().map(|card| card.id));
                }
            }
            Read::Board(board) => {
                let pending = board.columns.iter().filter(|column| !column.finished);
                let total: usize = pending.map(|column| column.total).sum();
                let named = named_cards(board, answer);
                let (named, unnamed): (Vec<_>, Vec<_>) =
                    board.pending_cards().map(|card| card.id).partition(|id| named.contains(id));
                receipt.open |= named.len() < total || answer.trim().is_empty() || lists_something_else(board, answer);
                if is_a_list(named.len(), unnamed.len()) {
                    receipt.skipped.extend(unnamed);
                }
            }
            // A search is expected to find more than the answer needs.
            Read::List(list) if matches!(list.criteria.first(), Some(Criterion::Search(_))) => {}
            Read::List(list) => receipt.open |= !names_all(&list.notes, answer),
            Read::Notes(_) | Read::Change(_) | Read::Other => {}
        }
    }
    Receipt { reads, ..receipt }
}

pub fn names_all(cards: &[NoteLink], answer: &str) -> bool {
    let mut answer = Answer::new(answer);
    cards.iter().all(|card| answer.claim_card(card, 0..usize::MAX))
}

fn is_a_list(named: usize, unnamed: usize) -> bool {
    named >= A_LIST || named >= unnamed
}

/// Whether the answer goes on to pending cards that are not the asker's.
fn names_others(board: &BoardRead, owners: &Owners, answer: &str) -> bool {
    let named = named_cards(board, answer);
    board.pending_cards().any(|card| named.contains(&card.id) && !owners.mine.contains(card))
}

/// Of the whole board: a read that filtered some out does not count.
pub fn names_all_pending(board: &BoardRead, answer: &str) -> bool {
    let named = named_cards(board, answer);
    board.hidden_by_filters == 0 && !named.is_empty() && board.pending_cards().all(|card| named.contains(&card.id))
}

/// Whether the answer has an item that is neither a pending card nor a column: a finished card, or an invention.
fn lists_something_else(board: &BoardRead, answer: &str) -> bool {
    lists::items(answer).any(|item| {
        let is_column = board.columns.iter().any(|column| tokens(&column.name) == tokens(item));
        let mut item = Answer::new(item);
        !is_column && !board.pending_cards().any(|card| item.claim_card(card, 0..usize::MAX))
    })
}

/// Each stretch of the answer stands for one thing only. Real boards have four cards called "[Example task]", and a
/// card called "Backlog" in the column "Backlog", and one mention must not pass for all of them.
fn named_cards(board: &BoardRead, answer: &str) -> HashSet<NoteId> {
    let mut answer = Answer::new(answer);
    let mut cards: Vec<_> = (board.columns.iter().enumerate())
        .flat_map(|(index, column)| column.cards.iter().map(move |card| (index, card, tokens(&card.title))))
        .collect();
    cards.sort_by_key(|(_, _, title)| Reverse(title.len()));
    let headings: Vec<_> = board.columns.iter().map(|column| tokens(&column.name)).collect();
    let is_unique = |title: &Vec<String>| {
        let namesakes = cards.iter().map(|(_, _, other)| other).chain(&headings);
        namesakes.filter(|other| other.starts_with(title)).count() == 1
    };
    let (unique, shared): (Vec<_>, Vec<_>) = cards.iter().partition(|(_, _, title)| is_unique(title));

    let mut named = HashSet::new();
    named.extend(
        unique.iter().filter(|(_, card, _)| answer.claim_card(card, 0..usize::MAX)).map(|(_, card, _)| card.id),
    );
    // A flat list has no headings to take its words. It shows by leaving out the columns that no card is named after.
    let telltales = (board.columns.iter().zip(&headings)).filter(|(column, name)| {
        !column.finished && column.total > 0 && cards.iter().all(|(_, _, title)| title != *name)
    });
    let mentioned: Vec<_> = telltales.map(|(_, name)| answer.find(name, 0..usize::MAX).is_some()).collect();
    let has_headings = mentioned.is_empty() || mentioned.contains(&true);
    let mut from = 0;
    let starts: Vec<_> = (headings.iter())
        .map(|heading| {
            let heading = Some(heading).filter(|_| has_headings)?;
            answer.claim(heading, from..usize::MAX).or_else(|| answer.claim(heading, 0..from)).inspect(|at| from = *at)
        })
        .collect();
    // First under the card's own heading, then anywhere.
    for anywhere in [false, true] {
        for (column, card, _) in &shared {
            let section = starts[*column].map(|start| {
                start..starts.iter().flatten().copied().filter(|at| *at > start).min().unwrap_or(usize::MAX)
            });
            let range = if anywhere { Some(0..usize::MAX) } else { section };
            if !named.contains(&card.id) && range.is_some_and(|range| answer.claim_card(card, range)) {
                named.insert(card.id);
            }
        }
    }
    named
}

/// An answer's words. Those that have been claimed are `None`.
struct Answer<'a> {
    text: &'a str,
    words: Vec<Option<String>>,
}

impl<'a> Answer<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, words: tokens(text).into_iter().map(Some).collect() }
    }

    fn claim_card(&mut self, card: &NoteLink, range: Range<usize>) -> bool {
        let title = tokens(&card.title);
        // A title of nothing but symbols has no words to look for.
        let symbols = title.is_empty() && self.text.contains(card.title.as_str());
        self.claim(&title, range).is_some() || symbols || self.text.contains(card.id.as_str())
    }

    /// Takes a mention, and returns where it began.
    fn claim(&mut self, name: &[String], range: Range<usize>) -> Option<usize> {
        let mention = self.find(name, range)?;
        self.words[mention.clone()].fill(None);
        Some(mention.start)
    }

    /// The first and fullest mention of a name that starts within `range`.
    fn find(&self, name: &[String], range: Range<usize>) -> Option<Range<usize>> {
        let shared = |at: usize| {
            self.words[at..].iter().zip(name).take_while(|(word, wanted)| word.as_ref() == Some(wanted)).count()
        };
        let needed = if name.len() > 2 * ENOUGH_OF_A_TITLE { ENOUGH_OF_A_TITLE } else { name.len().max(1) };
        let mentions = (range.start..range.end.min(self.words.len())).map(|at| at..at + shared(at));
        mentions.filter(|mention| mention.len() >= needed).min_by_key(|mention| Reverse(mention.len()))
    }
}

/// Words, except that scripts written without spaces go character by character.
fn tokens(text: &str) -> Vec<String> {
    let unspaced = |c: char| matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}');
    text::words(&text.chars().flat_map(|c| if unspaced(c) { vec![' ', c, ' '] } else { vec![c] }).collect::<String>())
}

#[cfg(test)]
mod tests {
    use domain::{BoardLink, BoardRef, ColumnRead};

    use super::*;

    /// Whether the receipt opens, and the skipped cards as "column/title".
    fn check(layout: &[(&str, &[&str])], answer: &str) -> (bool, Vec<String>) {
        check_for(&[], layout, answer)
    }

    /// For somebody to whom these cards are assigned.
    fn check_for(own: &[&str], layout: &[(&str, &[&str])], answer: &str) -> (bool, Vec<String>) {
        let columns: Vec<_> = (layout.iter())
            .map(|(name, titles)| ColumnRead {
                name: name.to_string(),
                finished: *name == "Done",
                total: titles.len(),
                cards: titles.iter().map(|title| NoteLink { id: NoteId::random(), title: title.to_string() }).collect(),
            })
            .collect();
        let mine: Vec<_> = columns
            .iter()
            .flat_map(|column| column.cards.clone())
            .filter(|card| own.contains(&card.title.as_str()))
            .collect();
        let board = BoardRead {
            board: BoardLink { id: BoardRef::Workspace, title: String::new() },
            columns: columns.clone(),
            include_finished: false,
            criteria: Vec::new(),
            hidden_by_filters: 0,
            archived: 0,
            other_boards: Vec::new(),
            owners: (!own.is_empty()).then_some(Owners { mine_total: mine.len(), mine, others: 1, nobody: 0 }),
        };
        let receipt = draw_up(vec![Read::Board(board)], answer);
        let cards = columns.iter().flat_map(|column| column.cards.iter().map(move |card| (column, card)));
        let skipped = cards.filter(|(_, card)| receipt.skipped.contains(&card.id));
        (receipt.open, skipped.map(|(column, card)| format!("{}/{}", column.name, card.title)).collect())
    }

    const EXAMPLE: &[(&str, &[&str])] = &[
        ("To Do", &["Fix login bug", "Write release notes"]),
        ("In Progress", &["Review PR 42"]),
        ("Done", &["Plan Q4"]),
    ];

    #[test]
    fn a_whole_list_leaves_the_receipt_folded() {
        assert_eq!(check(EXAMPLE, "**fix login bug**, Write release notes and “Review PR 42”."), (false, vec![]));
    }

    #[test]
    fn with_assignees_the_askers_own_cards_are_a_whole_list() {
        let check = |answer| check_for(&["Fix login bug", "Review PR 42"], EXAMPLE, answer);
        assert_eq!(check("Fix login bug and Review PR 42. One more is somebody else's."), (false, vec![]));
        assert_eq!(check("Review PR 42."), (true, vec!["To Do/Fix login bug".to_owned()]));
        assert_eq!(check("Review PR 42, Write release notes."), (true, vec!["To Do/Fix login bug".to_owned()]));
    }

    #[test]
    fn a_list_with_a_gap_is_caught() {
        let answer = "Fix login bug, Write release notes, Review PR 421";
        assert_eq!(check(EXAMPLE, answer), (true, vec!["In Progress/Review PR 42".to_owned()]));
    }

    #[test]
    fn a_whole_list_with_one_item_too_many_opens_the_receipt() {
        let whole = "- To Do\n  1. Fix login bug\n  2. Write release notes\n- In Progress\n  3. Review PR 42\n";
        assert_eq!(check(EXAMPLE, &format!("{whole}I left out Plan Q4.")), (false, vec![]));
        for extra in ["4. Plan Q4", "- Buy milk"] {
            assert_eq!(check(EXAMPLE, &format!("{whole}{extra}")), (true, vec![]), "{extra}");
        }
    }

    #[test]
    fn an_answer_that_is_no_list_opens_the_receipt_without_blame() {
        assert_eq!(check(EXAMPLE, "You have three tasks."), (true, vec![]));
    }

    #[test]
    fn one_mention_does_not_pass_for_its_namesakes() {
        let layout: &[(&str, &[&str])] = &[
            ("Backlog", &["Backlog", "[Task]"]),
            ("Design", &["Design & Research", "[Task with designs]"]),
            ("Doing", &["Doing", "[Task]", "[Task]"]),
        ];
        let whole =
            "Backlog: Backlog, [Task]. Design: Design & Research, [Task with designs]. Doing: Doing, [Task], [Task].";
        assert_eq!(check(layout, whole), (false, vec![]));
        let flat = "Backlog, [Task], Design & Research, [Task with designs], Doing, [Task], [Task].";
        assert_eq!(check(layout, flat), (false, vec![]));
        let gaps = "Backlog: Backlog. Design: Design & Research, [Task with designs]. Doing: [Task], [Task].";
        assert_eq!(check(layout, gaps), (true, vec!["Backlog/[Task]".to_owned(), "Doing/Doing".to_owned()]));
    }

    #[test]
    fn long_and_unspaced_titles_are_recognised() {
        let layout: &[(&str, &[&str])] =
            &[("Now", &["Move cards from your upcoming list to this one when you start on them", "讨论预算", "🌱"])];
        assert_eq!(check(layout, "Move cards from your upcoming list… 还有讨论预算和 🌱"), (false, vec![]));
    }
}
