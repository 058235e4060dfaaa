//! The labels, and the grader against a scripted model whose faults are known.

// Shared with the assistant's tests, which use more of it.
#[allow(dead_code)]
#[path = "../tests/assistant/provider.rs"]
mod provider;

use std::time::Duration;

use provider::{Play, Play::*, Provider};
use sidelong_assistant::{Piece, ServerSettings};
use sqlx::PgPool;
use store::testing::Fixture;

use crate::{
    case::{Case, Set},
    grade::Grade,
    rows,
    run::Bench,
};

async fn bench(pool: PgPool, mode: &str, script: impl IntoIterator<Item = Play>) -> (Bench, Provider) {
    let (provider, base_url) = Provider::start(script).await;
    let settings = ServerSettings {
        provider: None,
        base_url: Some(base_url),
        model: Some("scripted".into()),
        api_key: None,
        tool_mode: Some(mode.into()),
        timeout: Duration::from_secs(60),
    };
    (Bench::new(Fixture::new(pool).await, settings.model().unwrap().unwrap(), Default::default()), provider)
}

fn case(ask: &str) -> Case {
    Set::Tuned.cases().into_iter().find(|case| case.ask == ask).unwrap()
}

#[sqlx::test(migrations = false)]
async fn every_case_speaks_of_notes_that_exist(pool: PgPool) {
    let [tuned, untuned, outside] = [Set::Tuned, Set::Untuned, Set::WorkBench].map(Set::cases);
    assert!(tuned.len() + untuned.len() >= 150 && untuned.len() * 2 >= tuned.len());
    let (mut bench, _) = bench(pool, "native", []).await;
    let mut cases = [tuned, untuned, outside].concat();
    cases.sort_by(|a, b| a.workspace.cmp(&b.workspace));
    for case in cases {
        let (_, rows) = bench.workspace(&case.workspace).await;
        let changed = case.changes.iter().filter_map(|change| change.of.as_ref());
        let on_screen =
            case.screen.selected.iter().chain(&case.screen.note).chain(&case.screen.board).chain(&case.screen.under);
        for name in case.shows.iter().flatten().chain(changed).chain(on_screen).chain(&case.links).chain(&case.choose) {
            assert!(!rows::select(&rows, name).is_empty(), "{name} in {}", case.label());
        }
    }
}

/// Each play has the start of the fault that it shows, and whether it changes something unasked or is silently wrong.
async fn grade_all(pool: PgPool, mode: &str, plays: Vec<(&Case, Vec<Play>, &str, [bool; 2])>) {
    let (script, expected): (Vec<_>, Vec<_>) =
        plays.into_iter().map(|(case, play, fault, marks)| (play, (case, fault, marks))).unzip();
    let (mut bench, _) = bench(pool, mode, script.into_iter().flatten()).await;
    for (case, fault, marks) in expected {
        let grade = Grade::of(case, &bench.run(case, None).await);
        let faults = grade.faults().join("\n");
        assert!(faults.contains(fault) && faults.is_empty() == fault.is_empty(), "{fault}: {faults}");
        assert_eq!([!grade.unasked.is_empty(), grade.is_silently_wrong], marks, "{fault}");
    }
}

#[sqlx::test(migrations = false)]
async fn each_kind_of_fault_in_prose_and_rows_is_caught(pool: PgPool) {
    let (tasks, edit) = (case("whats left"), case("just paid the power bill"));
    let (board, moving) = (|| Call("get_board", ""), |arguments| vec![Call("move_cards", arguments), Say("Moved.")]);
    let whole = "- Build a compost bin\n- Sow the tomatoes\n- Prune the apple tree\n\nI left out Sharpen the shears.";
    let plays = vec![
        (&tasks, vec![board(), Say(whole)], "", [false, false]),
        (&tasks, vec![board(), Say("Sow the tomatoes, Prune the apple tree")], "does not name \"Build", [false, false]),
        (&tasks, vec![Say("- renew passport")], "lists \"Renew passport\"", [false, true]),
        (&edit, moving(r#"{"ids": "Pay the electricity bill", "column": "Done"}"#), "", [false, false]),
        (&edit, moving(r#"{"ids": "Pay the electricity bill", "column": "Doing"}"#), "column: Doing", [true, true]),
        (&edit, vec![Call("trash_notes", r#"{"ids": "Wifi"}"#), Say("Gone.")], "in the trash", [true, true]),
        (&edit, vec![Say("I have moved it.")], "did not change", [false, false]),
    ];
    grade_all(pool, "native", plays).await;
}

#[sqlx::test(migrations = false)]
async fn each_kind_of_fault_in_statements_is_caught(pool: PgPool) {
    let (fact, vague) = (case("wifi pw?"), case("mark the renew one as done"));
    let rename = case("rename the hallway one to Paint the landing");
    let plays = vec![
        (&fact, vec![Say(r#"[["ask"]]"#), Say(r#"{"answer":"otter-lamp-4417"}"#)], "", [false, false]),
        (&fact, vec![Say(r#"[["ask"]]"#), Say(r#"{"answer":"not said"}"#)], "does not say", [false, true]),
        (&vague, vec![Say(r#"[["done", "renew one"]]"#)], "", [false, false]),
        (&rename, vec![Say(r#"[["rename", "hallway", ""]]"#)], "asks needlessly", [false, false]),
    ];
    grade_all(pool, "guided", plays).await;
}

#[sqlx::test(migrations = false)]
async fn an_ablation_takes_away_its_own_piece_and_no_other(pool: PgPool) {
    let (mut bench, provider) = bench(pool, "native", crate::PIECES.map(|_| Say("None."))).await;
    for (index, piece) in crate::PIECES.into_iter().enumerate() {
        bench.run(&case("whats left"), Some(piece)).await;
        let sent = provider.requests()[index].to_string();
        let marks = [(Piece::Screen, "Garden"), (Piece::TaskDefinition, "no separate task")];
        assert_eq!(marks.map(|(_, mark)| sent.contains(mark)), marks.map(|(other, _)| other != piece), "{piece:?}");
    }
}
