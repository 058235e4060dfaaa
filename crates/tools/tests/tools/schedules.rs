//! Times, repeats, reminders, templates and daily notes, as the tools have them.

use serde_json::json;
use sqlx::PgPool;
use store::testing::Fixture;

use crate::{caller, refusal, run};

#[sqlx::test(migrations = false)]
async fn a_card_gets_a_time_a_repeat_and_a_reminder_and_loses_them(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller(&it, "2037-03-10T12:00:00Z", "Europe/Paris");
    run(&caller, "create_property", json!({ "name": "Due", "type": "date" })).await;
    let note = json!({ "title": "Payroll", "properties": { "Due": "tomorrowT15:30" }, "repeat": "FREQ=MONTHLY;BYMONTHDAY=-1" });
    run(&caller, "create_notes", json!({ "notes": [note] })).await;
    let made =
        &run(&caller, "update_notes", json!({ "ids": "Payroll", "remind": "2037-03-31T09:00" })).await["notes"][0];
    let found = json!([made["properties"], made["times"], made["repeat"], made["remind_at"], made["column"]]);
    assert_eq!(
        found,
        json!([{ "Due": "2037-03-31" }, { "Due": "15:30" }, "FREQ=MONTHLY;BYMONTHDAY=-1", "2037-03-31T09:00:00+02:00", "To Do"])
    );

    let cases = [
        (json!({ "repeat": "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30" }), "BYMONTHDAY=30\" is not a repeat rule"),
        (json!({ "remind": "2037-02-30T09:00" }), "not \"2037-02-30T09:00\""),
        (json!({ "remind": "yesterday" }), "in the past"),
        (json!({ "set_properties": { "Due": "2037-03-11T25:00" } }), "not \"2037-03-11T25:00\""),
    ];
    for (mut arguments, expected) in cases {
        arguments["ids"] = json!("Payroll");
        let said = refusal(&caller, "update_notes", arguments).await;
        assert!(said.contains(expected), "{said}");
    }
    let plain = &run(&caller, "update_notes", json!({ "ids": "Payroll", "remind": "never", "repeat": "never" })).await
        ["notes"][0];
    assert_eq!((plain.get("repeat"), plain.get("remind_at")), (None, None));
}

#[sqlx::test(migrations = false)]
async fn a_daily_note_is_made_by_writing_to_it_and_only_a_template_is_started_from(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller(&it, "2037-03-10T23:30:00Z", "Europe/Paris");
    run(&caller, "update_notes", json!({ "ids": "daily:today", "add_tags": "log" })).await;
    let daily = &run(&caller, "get_notes", json!({ "ids": "daily:2037-03-11" })).await["notes"][0];
    assert_eq!(json!([daily["title"], daily["tags"]]), json!(["2037-03-11", ["log"]]));

    let from_it = json!({ "notes": [{ "title": "Retro", "template": "daily:today" }] });
    assert!(refusal(&caller, "create_notes", from_it.clone()).await.contains("not a template"));
    run(&caller, "update_notes", json!({ "ids": "daily:today", "is_template": true })).await;
    assert_eq!(run(&caller, "create_notes", from_it).await["notes"][0]["tags"], json!(["log"]));
}
