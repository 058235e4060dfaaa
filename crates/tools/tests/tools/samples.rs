//! Real exports, read from the folder that `SIDELONG_SAMPLES` names.

use std::path::Path;

use domain::Tz;
use formats::import::Source;
use serde_json::json;
use sqlx::PgPool;
use store::testing::Fixture;

use crate::{caller_now, run};

#[sqlx::test(migrations = false)]
#[ignore = "needs SIDELONG_SAMPLES"]
async fn real_trello_boards_have_their_true_counts(pool: PgPool) {
    let samples = std::env::var_os("SIDELONG_SAMPLES").expect("SIDELONG_SAMPLES is set");
    let it = Fixture::new(pool).await;
    let cases = [
        ("kanban-template.json", json!([2, 2, 1, 2, 4, 1, 2]), 12),
        ("productivity-workflow.json", json!([5, 2, 7, 3, 3, 1]), 20),
    ];
    for (file, totals, pending) in cases {
        let (source, choices) = (Source::Path(Path::new(&samples).join("trello").join(file)), Default::default());
        let imported = formats::import::read(source, &choices, Tz::UTC, None).unwrap();
        let report = it.store.import(&it.actor, &imported, &choices, &drop).await.unwrap();
        let result = run(&caller_now(&it), "get_board", json!({ "board": report.board })).await;
        let found: Vec<_> = result["columns"].as_array().unwrap().iter().map(|column| &column["total"]).collect();
        assert_eq!((json!(found), &result["pending_total"], report.remarks), (totals, &json!(pending), vec![]));
    }
    // One card was closed in an open list, and one lay in a closed list.
    for filter in [json!({ "archived": true }), json!({ "tags": "archived" })] {
        assert_eq!(run(&caller_now(&it), "list_notes", filter).await["total"], 1);
    }
}
