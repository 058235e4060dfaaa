//! Quick add against what people really said, and the dates that SLURP's authors marked in it.

use chrono::{Datelike, Month, NaiveDate, Weekday};
use domain::language::{
    dates::Calendar,
    quick_add::{Meaning, QuickAdd},
};

const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";
const CARDINALS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty";

/// The one day that a marked date means, if it is as definite as that. Today is a Sunday, so "next Friday" is too.
fn definite(marked: &str, today: NaiveDate) -> Option<NaiveDate> {
    let words: Vec<_> =
        marked.split(' ').filter(|word| !["the", "of", "on", "this", "next", "coming"].contains(word)).collect();
    let number = |word: &&str| match *word {
        "thirty" | "thirtieth" => Some(30),
        word => [ORDINALS, CARDINALS]
            .iter()
            .find_map(|all| all.split(' ').position(|it| it == word))
            .map(|at| at as u32 + 1),
    };
    match words[..] {
        ["today"] => Some(today),
        ["tomorrow"] => today.succ_opt(),
        [day] if let Ok(weekday) = day.parse::<Weekday>() => {
            today.iter_days().skip(1).find(|it| it.weekday() == weekday)
        }
        _ => {
            let month = words.iter().find_map(|word| word.parse::<Month>().ok())?.number_from_month();
            let numbers: Vec<_> = words.iter().filter_map(number).collect();
            NaiveDate::from_ymd_opt(today.year(), month, numbers.iter().sum())
                .filter(|_| numbers.len() + 1 == words.len())
        }
    }
}

#[test]
#[ignore = "needs SIDELONG_SAMPLES"]
fn quick_add_finds_nine_definite_days_in_ten_and_invents_hardly_any() {
    let path = std::path::Path::new(&std::env::var_os("SIDELONG_SAMPLES").unwrap()).join("requests/slurp-devel.jsonl");
    let calendar = Calendar { today: "2026-01-04".parse().unwrap(), week_start: Weekday::Mon, month_first: true };
    let reader = QuickAdd {
        calendar,
        fold: domain::text::fold,
        me: domain::UserId::random(),
        members: &[],
        is_card: true,
        plain: &[],
    };
    // Of the sentences without a date, and of those with a definite day: how many were read right, and how many there are.
    let mut scores = [(0, 0); 2];
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let request: serde_json::Value = serde_json::from_str(line).unwrap();
        let (sentence, annotated) = (request["sentence"].as_str().unwrap(), request["annotated"].as_str().unwrap());
        let marked: Vec<_> = annotated.split("[date : ").skip(1).filter_map(|rest| rest.split(']').next()).collect();
        let expected = match marked[..] {
            [] => None,
            [date] if let Some(day) = definite(date, calendar.today) => Some(day),
            _ => continue,
        };
        let found = reader
            .read(sentence)
            .1
            .into_iter()
            .find_map(|(_, it)| if let Meaning::Day(day) = it { Some(day) } else { None });
        let score = &mut scores[usize::from(expected.is_some())];
        *score = (score.0 + usize::from(found == expected), score.1 + 1);
        if found != expected {
            println!("{annotated}: {found:?}");
        }
    }
    let [(plain, undated), (right, dated)] = scores;
    println!("The day is right in {right} of {dated}, and none is invented in {plain} of {undated}.");
    assert!(right * 10 >= dated * 9 && plain * 100 >= undated * 98);
}
