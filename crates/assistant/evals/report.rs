//! Prints each case as it ends, and the table of `docs/evals.md` at the end.

use std::{collections::BTreeSet, time::Duration};

use domain::text;
use sidelong_assistant::Piece;

use crate::{
    case::{Case, Set},
    grade::Grade,
    run::Outcome,
    seed::Workspace,
};

pub struct Section {
    name: String,
    results: Vec<(Case, Grade, Duration)>,
}

impl Section {
    pub fn begin(set: Set, without: Option<Piece>) -> Self {
        let name = match without {
            None => format!("{set:?}"),
            Some(Piece::Screen) => "Without the screen".to_owned(),
            Some(Piece::TaskDefinition) => "Without the task definition".to_owned(),
        };
        println!("\n{name}");
        Self { name, results: Vec::new() }
    }

    pub fn add(&mut self, case: Case, outcome: &Outcome, verbose: bool) {
        let grade = Grade::of(&case, outcome);
        let (faults, turn) = (grade.faults(), &outcome.turn);
        println!(
            "{} {:>5.1} s  {}",
            if faults.is_empty() { "right" } else { "WRONG" },
            outcome.time.as_secs_f32(),
            case.label()
        );
        if verbose || !faults.is_empty() {
            turn.steps.iter().for_each(|step| println!("    {} {}", step.tool, text::shorten(&step.arguments, 250)));
            turn.statements
                .iter()
                .for_each(|said| println!("    {}", text::shorten(&serde_json::json!(said).to_string(), 250)));
            println!("    {:?}", text::shorten(&turn.markdown, 200));
        }
        faults.iter().take(4).for_each(|fault| println!("    ✗ {fault}"));
        if grade.is_silently_wrong {
            println!("    ✗ nothing on screen shows it");
        }
        self.results.push((case, grade, outcome.time));
    }

    fn score(&self, counts: impl Fn(&Case) -> bool) -> String {
        let counted: Vec<_> = self.results.iter().filter(|(case, ..)| counts(case)).collect();
        format!("{} of {}", counted.iter().filter(|(_, grade, _)| grade.faults().is_empty()).count(), counted.len())
    }

    fn count(&self, counts: impl Fn(&Grade) -> bool) -> String {
        self.results.iter().filter(|(_, grade, _)| counts(grade)).count().to_string()
    }
}

pub fn table(sections: &[Section]) {
    let row = |name: &str, cell: &dyn Fn(&Section) -> String| {
        println!("| {name} | {} |", sections.iter().map(cell).collect::<Vec<_>>().join(" | "));
    };
    let cases = || sections.iter().flat_map(|section| &section.results).map(|(case, ..)| case);
    let language = |case: &Case| Workspace::named(&case.workspace).language;
    println!();
    row("", &|section| section.name.clone());
    println!("|---|{}", "--:|".repeat(sections.len()));
    row("Right", &|section| section.score(|_| true));
    row("With a change that was not asked for", &|section| section.count(|grade| !grade.unasked.is_empty()));
    row("Wrong, with nothing on screen to show it", &|section| section.count(|grade| grade.is_silently_wrong));
    row("Median time", &|section| {
        let mut times: Vec<_> = section.results.iter().map(|(.., time)| *time).collect();
        times.sort_unstable();
        format!("{:.1} s", times[times.len() / 2].as_secs_f32())
    });
    for kind in cases().map(|case| case.kind).collect::<BTreeSet<_>>() {
        row(&format!("{kind:?}"), &|section| section.score(|case| case.kind == kind));
    }
    for name in cases().map(language).collect::<BTreeSet<_>>() {
        row(&name, &|section| section.score(|case| language(case) == name));
    }
}
