//! Joins two texts that grew from one.

use std::cell::Cell;

/// Lines that both sides changed are tried word by word, up to this many bytes of them.
const LONGEST_BY_WORDS: usize = 20_000;
/// Comparing takes time by the square of what changed. A merge that needs more steps than this counts as a conflict.
const MOST_STEPS: usize = 15_000_000;

/// A text with the changes of both sides, or `None` if they changed the same words.
pub fn merge(base: &str, mine: &str, theirs: &str) -> Option<String> {
    merge_or_keep([base, mine, theirs], false)
}

/// With both sides' lines where they changed the same words. `None` only if the texts are too unlike to compare.
pub fn keep_both(base: &str, mine: &str, theirs: &str) -> Option<String> {
    merge_or_keep([base, mine, theirs], true)
}

fn merge_or_keep([base, mine, theirs]: [&str; 3], keeps_both: bool) -> Option<String> {
    if mine == base || mine == theirs {
        return Some(theirs.to_owned());
    }
    if theirs == base {
        return Some(mine.to_owned());
    }
    // With every last line ended, adding a line after it does not count as changing it.
    let ended = [base, mine, theirs].map(|text| format!("{text}\n"));
    let (lines, steps) = (ended.each_ref().map(|text| text.split_inclusive('\n').collect()), &Cell::new(MOST_STEPS));
    let merged = merge_pieces(lines, steps, &|sides| {
        let both = keeps_both.then(|| sides[1..].concat());
        merge_lines(sides, steps).or(both)
    })?;
    Some(merged.strip_suffix('\n').unwrap_or(&merged).to_owned())
}

fn merge_lines([base, mine, theirs]: [String; 3], steps: &Cell<usize>) -> Option<String> {
    if base.is_empty() {
        return Some(longer(&mine, &theirs).unwrap_or_else(|| mine + &theirs));
    }
    if base.len() + mine.len() + theirs.len() > LONGEST_BY_WORDS {
        return None;
    }
    merge_pieces([&base, &mine, &theirs].map(|text| words(text)), steps, &|[base, mine, theirs]| {
        longer(&mine, &theirs).filter(|_| base.is_empty())
    })
}

/// When one side typed what the other did, and went on.
fn longer(a: &str, b: &str) -> Option<String> {
    [(a, b), (b, a)].into_iter().find(|(long, short)| long.starts_with(short.trim_end())).map(|(long, _)| long.into())
}

/// `clash` gets the base, mine and theirs of each stretch that both sides changed.
fn merge_pieces(
    pieces: [Vec<&str>; 3],
    steps: &Cell<usize>,
    clash: &dyn Fn([String; 3]) -> Option<String>,
) -> Option<String> {
    for side in &pieces[1..] {
        steps.set(steps_left_after_comparing(&pieces[0], side, steps.get())?);
    }
    // Each piece becomes an indented line, which cannot be taken for a conflict's marker.
    let line = |piece: &&str| format!(" {}\n", piece.replace('\0', "\0z").replace('\n', "\0n"));
    let [base, mine, theirs] = pieces.map(|pieces| pieces.iter().map(line).collect::<String>());
    let marked = diffy::merge(&base, &mine, &theirs).unwrap_or_else(|with_conflicts| with_conflicts);

    let (mut merged, mut sides, mut side) = (String::new(), <[String; 3]>::default(), None);
    for line in marked.split_terminator('\n') {
        match line.split_at_checked(1)? {
            ("<", _) => side = Some(1),
            ("|", _) => side = Some(0),
            ("=", _) => side = Some(2),
            (">", _) => {
                merged += &clash(std::mem::take(&mut sides))?;
                side = None;
            }
            (_, piece) => {
                *side.map_or(&mut merged, |side| &mut sides[side]) += &piece.replace("\0n", "\n").replace("\0z", "\0")
            }
        }
    }
    Some(merged)
}

/// Walks the paths that Myers' algorithm will, and gives up when the steps run out. `diffy` has no such limit.
fn steps_left_after_comparing(old: &[&str], new: &[&str], mut steps: usize) -> Option<usize> {
    // For each number of removals among the edits so far: how far into `old` they reach.
    let mut reach = vec![0];
    loop {
        let edits = reach.len() - 1;
        for (removals, at) in reach.iter_mut().enumerate() {
            let in_new = *at + edits - 2 * removals;
            let same = old.iter().skip(*at).zip(new.iter().skip(in_new)).take_while(|(a, b)| a == b).count();
            (*at, steps) = (*at + same, steps.checked_sub(same + 1)?);
            if *at >= old.len() && in_new + same >= new.len() {
                return Some(steps);
            }
        }
        reach.push(0);
        for removals in (1..reach.len()).rev() {
            reach[removals] = reach[removals].max(reach[removals - 1] + 1);
        }
    }
}

/// Runs of letters and digits, and every other character alone.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let end = text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()).max(first.len_utf8());
        let (word, rest) = text.split_at(end);
        words.push(word);
        text = rest;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_in_different_places_both_survive() {
        let cases = [
            ("a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC"),
            ("- [ ] a\n- [ ] b", "- [x] a\n- [ ] b", "- [ ] a\n- [x] b", "- [x] a\n- [x] b"),
            ("One cat. Two dogs.", "One lion. Two dogs.", "One cat. Two wolves.", "One lion. Two wolves."),
            ("typing", "typing on", "typing\nappended", "typing on\nappended"),
            ("list", "list\nmine", "list\ntheirs", "list\nmine\ntheirs"),
            ("=======\n\0n", "<<<<<<<\n=======\n\0n", "=======\n\0n!", "<<<<<<<\n=======\n\0n!"),
            ("Go", "Go on and on", "Go on", "Go on and on"),
            ("a\r\nb\r\nc", "a\r\nb\r\nC", "A\r\nb\r\nc", "A\r\nb\r\nC"),
            ("été\n\n旅行", "été ☀\n\n旅行", "été\n\n旅行 🌱", "été ☀\n\n旅行 🌱"),
        ];
        for (base, mine, theirs, expected) in cases {
            assert_eq!(merge(base, mine, theirs).as_deref(), Some(expected));
        }
    }

    #[test]
    fn edits_of_the_same_words_conflict() {
        let cases = [("", "Mine", "Theirs"), ("At 9", "At 10", "At 11"), ("a\nb\nc", "a\nc", "a\nb, edited\nc")];
        for (base, mine, theirs) in cases {
            assert_eq!(merge(base, mine, theirs), None, "{mine}");
        }
    }

    #[test]
    fn a_reordering_too_large_to_compare_is_a_conflict_and_a_small_edit_of_a_long_text_is_not() {
        let lines: Vec<_> = (0..20_000).map(|number| format!("- item {number}")).collect();
        let (list, reversed) = (lines.join("\n"), lines.iter().rev().cloned().collect::<Vec<_>>().join("\n"));
        let padded = |list| format!("first\n\n{list}");
        assert_eq!(merge(&padded(&list), &padded(&reversed), &format!("top\n{}", padded(&list))), None);
        assert_eq!(merge(&list, &format!("a\n{list}"), &format!("{list}\nz")), Some(format!("a\n{list}\nz")));
    }

    #[test]
    #[cfg(feature = "server")]
    fn a_merge_has_each_word_once_unless_a_side_removed_it() {
        use std::collections::BTreeSet;

        use rand::{RngExt, SeedableRng, rngs::StdRng};
        let (mut random, mut merges) = (StdRng::seed_from_u64(3), 0);
        let words = |text: &str| text.split_whitespace().map(str::to_owned).collect::<BTreeSet<_>>();
        for _ in 0..2_000 {
            let mut edit = |text: &str, mark: char, rate: f64| {
                let mut edited = String::new();
                for (index, word) in text.split_inclusive([' ', '\n']).enumerate() {
                    if random.random_bool(rate) {
                        edited += &format!("{mark}{index:02}{}", if random.random_bool(0.3) { '\n' } else { ' ' });
                    }
                    edited += if random.random_bool(rate) { "" } else { word };
                }
                edited
            };
            let base = edit(&" ".repeat(20), 'b', 1.0);
            let (mine, theirs) = (edit(&base, 'm', 0.06), edit(&base, 't', 0.06));
            let Some(merged) = merge(&base, &mine, &theirs) else { continue };
            let [base, mine, theirs] = [&base, &mine, &theirs].map(|text| words(text));
            let expected = &(&(&mine | &theirs) - &base) | &(&mine & &theirs);
            assert_eq!((merged.split_whitespace().count(), words(&merged)), (expected.len(), expected));
            merges += 1;
        }
        assert!(merges > 1_000, "{merges}");
    }
}
