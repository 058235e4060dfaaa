//! Real exports, read from the folder that `SIDELONG_SAMPLES` names.

use std::path::Path;

use domain::{BoardRef, Remark};
use sqlx::PgPool;
use store::testing::Fixture;

use crate::import_path;

#[sqlx::test(migrations = false)]
#[ignore = "needs SIDELONG_SAMPLES"]
async fn real_exports_have_their_true_counts_and_come_in_once(pool: PgPool) {
    let samples = std::env::var_os("SIDELONG_SAMPLES").expect("SIDELONG_SAMPLES is set");
    let (it, mut reports) = (Fixture::new(pool).await, Vec::new());
    // Notes, cards and attachments.
    let cases = [
        ("notion/habit-tracker-nested.zip", [278, 0, 0]),
        ("notion/html-export-nested.zip", [5, 0, 5]),
        ("obsidian-vault", [100, 0, 0]),
        ("obsidian-kanban/full-board.md", [12, 9, 0]),
        ("obsidian-kanban/subtasks.md", [4, 3, 0]),
        ("trello/kanban-template.json", [17, 14, 0]),
        ("trello/productivity-workflow.json", [22, 21, 0]),
    ];
    for (sample, counts) in cases {
        let import = async || {
            import_path(&it.store, &it.actor, &Path::new(&samples).join(sample), &Default::default()).await.unwrap()
        };
        let (first, second) = (import().await, import().await);
        assert_eq!(
            ([first.notes, first.cards, first.files], second.notes, second.known),
            (counts, 0, counts[0]),
            "{sample}"
        );
        reports.push(first);
    }
    let count = |is_wanted: fn(&&Remark) -> bool| reports[2].remarks.iter().filter(is_wanted).count();
    assert_eq!(
        [
            count(|it| matches!(it, Remark::FrontMatterAsText { .. })) > 0,
            count(|it| matches!(it, Remark::UnusedFile { .. })) == 30
        ],
        [true; 2]
    );
    let columns = it.board(BoardRef::of(reports[3].board)).await.columns;
    let limits: Vec<_> = columns.iter().map(|column| (column.total, column.wip_limit)).collect();
    assert_eq!(limits, [(2, None), (1, Some(3)), (1, Some(5)), (1, None), (0, None), (3, None), (1, None)]);
}
