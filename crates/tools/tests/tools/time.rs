use domain::{Permissions, PropertyKind, PropertyValue, parse_day};
use serde_json::json;
use sidelong_tools::ToolContext;
use sqlx::{AssertSqlSafe, PgPool};
use store::testing::Fixture;

use crate::{caller, client, listed, refusal, run};

/// `scripts/test` runs this under a far-off `TZ` as well.
#[sqlx::test(migrations = false)]
async fn a_note_made_at_22_utc_belongs_to_the_next_day_three_hours_east(pool: PgPool) {
    let database = pool.connect_options().get_database().unwrap().to_owned();
    let far_off = format!("alter database \"{database}\" set timezone = 'Pacific/Kiritimati'");
    sqlx::query(AssertSqlSafe(far_off)).execute(&pool).await.unwrap();
    let it = Fixture::new(pool).await;
    it.backdate(it.note("Late", "", &[]).await, "2026-03-09T22:00:00Z").await;

    let browser = caller(&it, "2026-03-10T07:00:00Z", "Europe/Istanbul");
    assert_eq!(listed(&browser, json!({ "created": "today" })).await, "Late");
    assert_eq!(listed(&browser, json!({ "created": "yesterday" })).await, "");
    let result = run(&browser, "list_notes", json!({ "created": "today" })).await;
    assert_eq!(result["notes"][0]["created_at"], "2026-03-10T01:00:00+03:00");
    assert_eq!(
        result["ranges"],
        json!({ "created": { "from": "2026-03-10T00:00:00+03:00", "to": "2026-03-11T00:00:00+03:00" } })
    );

    let no_zone = caller(&it, "2026-03-10T07:00:00Z", "UTC");
    assert_eq!(listed(&no_zone, json!({ "created": "today" })).await, "");
    assert_eq!(listed(&no_zone, json!({ "created": "2026-03-09" })).await, "Late");
    assert_eq!(listed(&no_zone, json!({ "created": "today", "time_zone": "Europe/Istanbul" })).await, "Late");
}

#[sqlx::test(migrations = false)]
async fn short_long_and_midnightless_days_are_covered_exactly(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let notes = [
        it.note("Before", "", &[]).await,
        it.note("First", "", &[]).await,
        it.note("Last", "", &[]).await,
        it.note("Next", "", &[]).await,
    ];
    let days = [
        ("Europe/Paris", "2026-03-29", "2026-03-28T23:00:00Z", 23),
        ("Europe/Paris", "2026-10-25", "2026-10-24T22:00:00Z", 25),
        ("America/Santiago", "2026-09-06", "2026-09-06T04:00:00Z", 23),
        ("America/Santiago", "2026-09-05", "2026-09-05T04:00:00Z", 24),
    ];
    for (zone, day, start, hours) in days {
        let start: chrono::DateTime<chrono::Utc> = start.parse().unwrap();
        let (end, tick) = (start + chrono::TimeDelta::hours(hours), chrono::TimeDelta::microseconds(1));
        for (note, instant) in notes.into_iter().zip([start - tick, start, end - tick, end]) {
            it.backdate(note, &instant.to_rfc3339()).await;
        }
        for period in [day, "today"] {
            assert_eq!(
                listed(&caller(&it, &start.to_rfc3339(), zone), json!({ "updated": period })).await,
                "First, Last",
                "{zone} {day}"
            );
        }
    }
}

#[sqlx::test(migrations = false)]
async fn a_date_property_is_the_same_day_everywhere(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let due = it.store.create_property(&it.actor, "Due", PropertyKind::Date, &[]).await.unwrap().value;
    let value = PropertyValue::Date(parse_day("2026-07-01").unwrap());
    it.store.set_property(&it.actor, it.id("Review PR 42").await, due, Some(value)).await.unwrap();
    // Both callers are at noon on their own 1 July.
    for (now, zone) in [("2026-07-01T22:00:00Z", "Pacific/Honolulu"), ("2026-06-30T22:00:00Z", "Pacific/Kiritimati")] {
        let arguments = json!({ "properties": [{ "name": "Due", "op": "is", "value": "today" }] });
        let result = run(&caller(&it, now, zone), "list_notes", arguments).await;
        assert_eq!(result["notes"][0]["properties"], json!({ "Due": "2026-07-01" }), "{zone}");
    }
}

#[sqlx::test(migrations = false)]
async fn dates_in_words_are_resolved_in_the_calls_time_zone(pool: PgPool) {
    let it = Fixture::new(pool).await;
    it.store.create_property(&it.actor, "Due", PropertyKind::Date, &[]).await.unwrap();
    // Monday in UTC, and already Tuesday 10 March in Tokyo.
    let clock = caller(&it, "2026-03-09T20:00:00Z", "UTC").clock;
    let model = ToolContext {
        clock,
        ..client(&it, &it.actor, Permissions { may_write: true, sees_screen: false, sees_hidden: false }).await
    };
    let cases = [
        ("today", None, "2026-03-09"),
        ("Tuesday", None, "2026-03-10"),
        ("today", Some("Asia/Tokyo"), "2026-03-10"),
        ("tomorrow", Some("Asia/Tokyo"), "2026-03-11"),
        ("Tuesday", Some("Asia/Tokyo"), "2026-03-17"),
        ("in_30_days", Some("Asia/Tokyo"), "2026-04-09"),
    ];
    for (words, zone, day) in cases {
        let due = json!({ "properties": { "name": "Due", "op": "is", "value": words } });
        let draft = json!({ "title": "Due", "properties": { "Due": words } });
        let calls = [
            ("create_notes", json!({ "notes": draft, "time_zone": zone })),
            ("update_notes", json!({ "where": due, "set_properties": { "Due": words }, "time_zone": zone })),
            (
                "update_notes",
                json!({ "where": { "contains": "due", "time_zone": zone }, "set_properties": { "Due": words } }),
            ),
            ("move_cards", json!({ "where": due, "column": "Done", "time_zone": zone })),
            ("list_notes", json!({ "properties": due["properties"], "time_zone": zone })),
            ("trash_notes", json!({ "where": due, "time_zone": zone })),
        ];
        for (tool, arguments) in calls {
            assert_eq!(run(&model, tool, arguments).await["notes"][0]["properties"]["Due"], day, "{tool} {words}");
        }
    }
    for words in ["next_week", "in_-1_days", "in_99999999_days", "someday"] {
        let arguments = json!({ "ids": "Fix login bug", "set_properties": { "Due": words } });
        assert!(refusal(&model, "update_notes", arguments).await.contains("in_N_days"), "{words}");
    }
}
