//! Prints each case as it ends, and the tables of `docs/evals.md` at the end.

use std::{collections::BTreeMap, time::Duration};

use sidelong_assistant::Piece;

use crate::{
    case::{Case, Kind, Set},
    grade::Grade,
    run::Outcome,
    seed::Workspace,
};

pub struct Section {
    name: String,
    is_ablation: bool,
    results: Vec<(Case, Grade, Duration)>,
}

impl Section {
    pub fn begin(set: Set, without: Option<Piece>) -> Self {
        let name = match without {
            None => format!("{set:?}"),
            Some(Piece::Screen) => "Without the screen".to_owned(),
            Some(Piece::TaskDefinition) => "Without the task definition".to_owned(),
            Some(Piece::GetBoard) => "Without `get_board`".to_owned(),
        };
        println!("\n{name}");
        Self { name, is_ablation: without.is_some(), results: Vec::new() }
    }

    pub fn add(&mut self, case: Case, outcome: &Outcome, verbose: bool) {
        let grade = Grade::of(&case, outcome);
        let faults = grade.faults();
        println!(
            "{} {:>3} s  {}",
            if faults.is_empty() { "right" } else { "WRONG" },
            outcome.time.as_secs(),
            case.label()
        );
        if verbose || !faults.is_empty() {
            outcome.turn.steps.iter().for_each(|step| println!("    {} {}", step.tool, step.arguments));
            println!("    {:?}", outcome.turn.markdown);
        }
        faults.iter().for_each(|fault| println!("    ✗ {fault}"));
        if grade.uncorrected {
            println!("    ✗ the receipt does not correct it");
        }
        self.results.push((case, grade, outcome.time));
    }

    fn score(&self, counts: impl Fn(&Case) -> bool, passes: impl Fn(&Grade) -> bool) -> String {
        let counted: Vec<_> = self.results.iter().filter(|(case, ..)| counts(case)).collect();
        format!("{} of {}", counted.iter().filter(|(_, grade, _)| passes(grade)).count(), counted.len())
    }
}

pub fn tables(sections: &[Section]) {
    let (is_task, is_right) = (|case: &Case| case.kind == Kind::Tasks, |grade: &Grade| grade.faults().is_empty());
    println!(
        "\n| Task questions | Right in one `get_board` call | Right list, by any means | Wrong, and not corrected by the receipt |"
    );
    println!("|---|--:|--:|--:|");
    for section in sections {
        let (listed, uncorrected) = (|grade: &Grade| grade.answer.is_empty(), |grade: &Grade| grade.uncorrected);
        let scores =
            [section.score(is_task, is_right), section.score(is_task, listed), section.score(is_task, uncorrected)];
        println!("| {} | {} |", section.name, scores.join(" | "));
    }

    let sets: Vec<_> = sections.iter().filter(|section| !section.is_ablation).collect();
    let row = |name: &str, cell: &dyn Fn(&Section) -> String| {
        println!("| {name} | {} |", sets.iter().map(|set| cell(set)).collect::<Vec<_>>().join(" | "));
    };
    let cases = || sets.iter().flat_map(|set| &set.results).map(|(case, ..)| case);
    let language = |case: &Case| Workspace::named(&case.workspace).language;
    println!();
    row("Cases right", &|set| set.name.clone());
    println!("|---|{}", "--:|".repeat(sets.len()));
    row("All", &|set| set.score(|_| true, is_right));
    for (kind, name) in cases().map(|case| (case.kind, format!("{:?}", case.kind))).collect::<BTreeMap<_, _>>() {
        row(&name, &|set| set.score(|case| case.kind == kind, is_right));
    }
    for name in cases().map(language).collect::<std::collections::BTreeSet<_>>() {
        row(&name, &|set| set.score(|case| language(case) == name, is_right));
    }
    row("Median time", &|set| {
        let mut times: Vec<_> = set.results.iter().map(|(.., time)| time.as_secs()).collect();
        times.sort_unstable();
        format!("{} s", times[times.len() / 2])
    });
}
