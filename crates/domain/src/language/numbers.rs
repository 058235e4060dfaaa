//! Small numbers, in digits or in words.

use super::{Cue, Words};

/// From one up.
const NUMBERS: [Cue; 20] = [
    "one, first, um, uma, primeiro, un, une, premier",
    "two, second, a couple of, a couple, couple of, dois, duas, deux",
    "three, third, a few, tres, trois",
    "four, fourth, quatro, quatre",
    "five, fifth, cinco, cinq",
    "six, sixth, seis",
    "seven, seventh, sete, sept",
    "eight, eighth, oito, huit",
    "nine, ninth, nove, neuf",
    "ten, tenth, dez, dix",
    "eleven, eleventh, onze",
    "twelve, twelfth, doze, douze",
    "thirteen*, treze, treize",
    "fourteen*, catorze, quatorze",
    "fifteen*, quinze",
    "sixteen*, dezesseis, seize",
    "seventeen*, dezessete",
    "eighteen*, dezoito",
    "nineteen*, dezenove",
    "twenty, twentieth, vinte, vingt",
];

/// A day of a month.
pub(super) fn ordinal_at(words: &Words, at: usize) -> Option<(usize, u32)> {
    let digits =
        ["st", "nd", "rd", "th", "er", "o"].iter().find_map(|ending| words.get(at).strip_suffix(ending)?.parse().ok());
    digits
        .map(|number| (at + 1, number))
        .or_else(|| number_at(words, at))
        .filter(|(_, number)| (1..=31).contains(number))
}

pub(super) fn number_at(words: &Words, at: usize) -> Option<(usize, u32)> {
    let small = |at| NUMBERS.iter().zip(1..).find_map(|(cue, number)| Some((words.at(at, cue)?.end, number)));
    let tens = || words.at(at, "thirty, thirtieth, trinta, trente").map(|span| (span.end, 30));
    let digits = words.get(at).parse().ok().filter(|number| *number < 1_000).map(|number| (at + 1, number));
    match digits.ok_or_else(|| small(at).or_else(tens)) {
        Ok(digits) => Some(digits),
        Err(Some((end, tens @ (20 | 30)))) => {
            let unit = small(words.at(end, "e, et").map_or(end, |link| link.end)).filter(|(_, unit)| *unit < 10);
            Some(unit.map_or((end, tens), |(end, unit)| (end, tens + unit)))
        }
        Err(other) => other,
    }
}
