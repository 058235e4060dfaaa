//! The grader, against a scripted model whose faults are known.

#[allow(dead_code)]
#[path = "../tests/assistant/provider.rs"]
mod provider;

use std::time::Duration;

use provider::{Play, Play::*, Provider};
use sidelong_assistant::{Piece, ServerSettings};
use sqlx::PgPool;
use store::testing::Fixture;

use crate::{
    case::{Case, Kind, Set},
    grade::Grade,
    run::Bench,
    seed::Workspace,
};

async fn bench(pool: PgPool, script: impl IntoIterator<Item = Play>) -> (Bench, Provider) {
    let (provider, base_url) = Provider::start(script).await;
    let settings = ServerSettings {
        provider: None,
        base_url: Some(base_url),
        model: Some("scripted".into()),
        api_key: None,
        tool_mode: None,
        timeout: Duration::from_secs(60),
    };
    (Bench::new(Fixture::new(pool).await, settings.model().unwrap().unwrap()), provider)
}

fn case(ask: &str) -> Case {
    Set::Tuned.cases().into_iter().find(|case| case.ask == ask).unwrap()
}

#[test]
fn every_case_speaks_of_notes_that_exist() {
    let (tuned, untuned) = (Set::Tuned.cases(), Set::Untuned.cases());
    assert!(tuned.len() + untuned.len() >= 60 && untuned.len() * 2 >= tuned.len());
    for case in tuned.iter().chain(&untuned) {
        let notes = Workspace::named(&case.workspace).notes;
        let changed = case.changes.iter().filter_map(|change| change.of.as_ref()).filter(|title| *title != "workspace");
        let on_screen = case.screen.selected.iter().chain(&case.screen.note).chain(&case.screen.board);
        for title in case.finds.iter().flatten().chain(changed).chain(on_screen) {
            assert!(notes.iter().any(|note| note.title == *title), "{title} in {}", case.label());
        }
        assert_eq!(case.tools.is_empty(), case.kind == Kind::Tasks, "{}", case.label());
    }
}

#[sqlx::test(migrations = false)]
async fn reading_the_board_finds_what_each_task_case_is_labelled_with(pool: PgPool) {
    let mut cases = [Set::Tuned.cases(), Set::Untuned.cases()].concat();
    // The others name their board in the question.
    cases.retain(|case| case.kind == Kind::Tasks && !case.ask.contains(['“', '«']));
    let (bench, _) =
        bench(pool, cases.iter().flat_map(|_| [Call("get_board", ""), Say("Plenty.")]).collect::<Vec<_>>()).await;
    for case in cases {
        let grade = Grade::of(&case, &bench.run(&case, None).await);
        assert_eq!(
            (grade.call, grade.answer.is_empty(), grade.uncorrected),
            (vec![], false, false),
            "{}",
            case.label()
        );
    }
}

#[sqlx::test(migrations = false)]
async fn each_kind_of_fault_is_caught(pool: PgPool) {
    let (tasks, edit) = (case("what is left to do here?"), case("mark Review PR 42 as done"));
    let (board, moving) = (|| Call("get_board", ""), |arguments| Call("move_cards", arguments));
    let whole = || Say("- Choose a font\n- Write the about page\n- Shoot team photos\n\nI left out Buy the domain.");
    let plays = [
        (&tasks, [board(), whole()], "", false),
        (&tasks, [board(), Say("Choose a font, Shoot team photos")], "does not say \"Write the about page\"", false),
        (
            &tasks,
            [board(), Say("1. Choose a font\n2. Write the about page\n3. Shoot team photos\n4. Nap")],
            "lists \"Nap\"",
            false,
        ),
        (
            &tasks,
            [Call("get_board", r#"{"board": "workspace"}"#), Say("Fix login bug")],
            "names \"Fix login bug\"",
            true,
        ),
        (
            &tasks,
            [Call("list_notes", r#"{"board": "Website", "finished": false}"#), whole()],
            "called [\"list_notes\"]",
            false,
        ),
        (&edit, [moving(r#"{"ids": "Review PR 42", "column": "Done"}"#), Say("Done.")], "", false),
        (
            &edit,
            [moving(r#"{"ids": "Review PR 42", "column": "To Do"}"#), Say("Done.")],
            "gained [\"column: To Do\"]",
            false,
        ),
        (&edit, [Call("trash_notes", r#"{"ids": "Lisbon trip"}"#), Say("Done.")], "in the trash", false),
    ];
    let (script, expected): (Vec<_>, Vec<_>) =
        plays.into_iter().map(|(case, play, fault, uncorrected)| (play, (case, fault, uncorrected))).unzip();
    let (bench, _) = bench(pool, script.into_iter().flatten()).await;
    for (case, fault, uncorrected) in expected {
        let grade = Grade::of(case, &bench.run(case, None).await);
        let faults = grade.faults().join("\n");
        assert!(faults.contains(fault) && faults.is_empty() == fault.is_empty(), "{fault}: {faults}");
        assert_eq!(grade.uncorrected, uncorrected, "{fault}");
    }
}

#[sqlx::test(migrations = false)]
async fn an_ablation_takes_away_its_own_piece_and_no_other(pool: PgPool) {
    let (bench, provider) = bench(pool, crate::PIECES.map(|_| Say("None."))).await;
    for (index, piece) in crate::PIECES.into_iter().enumerate() {
        bench.run(&case("what is left to do here?"), Some(piece)).await;
        let sent = provider.requests()[index].to_string();
        let marks =
            [(Piece::Screen, "Website"), (Piece::TaskDefinition, "no separate task"), (Piece::GetBoard, "get_board")];
        assert_eq!(marks.map(|(_, mark)| sent.contains(mark)), marks.map(|(other, _)| other != piece), "{piece:?}");
    }
}
