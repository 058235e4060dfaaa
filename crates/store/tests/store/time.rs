//! Repeats, reminders, templates and daily notes. The jobs are told what time it is.

use chrono::{DateTime, Days, TimeDelta, Utc};
use domain::{
    BoardRef, Channels, NoteId, NoteSummary, Notification, PropertyKind, PropertyValue, Reminder, Repeat, Role,
    ScheduleEdit, Slot, due_among,
};
use sidelong_store::{Actor, NewNote, NoteFilter, Page, testing::Fixture};
use sqlx::PgPool;

use crate::MAIN;

fn in_days(days: i64) -> DateTime<Utc> {
    Utc::now() + TimeDelta::days(days)
}

async fn summary(it: &Fixture, id: NoteId) -> NoteSummary {
    it.store.summaries(&it.actor, &[id]).await.unwrap().remove(0)
}

/// At noon, this many days from now.
async fn make_due(it: &Fixture, id: NoteId, days: i64) {
    let due = domain::Property::new(domain::PropertyId::random(), "Due", PropertyKind::Date, Vec::new());
    let value = PropertyValue::dated(in_days(days).date_naive(), "12:00".parse().ok());
    it.store.set_field(&it.actor, &[id], &due, Some(value)).await.unwrap();
}

async fn repeat_weekly(it: &Fixture, id: NoteId) {
    let repeat = Repeat {
        rule: "freq=weekly".into(),
        zone: "UTC".into(),
        start: Utc::now().date_naive(),
        from_completion: false,
    };
    it.store.schedule_notes(&it.actor, &[id], &ScheduleEdit::Repeat(Some(repeat))).await.unwrap();
}

/// A card that is due in two days, with a reminder an hour before.
async fn reminded(it: &Fixture, title: &str) -> NoteId {
    let id = it.card(MAIN, "To Do", title).await;
    make_due(it, id, 2).await;
    let reminder = Reminder { by: it.actor.user, zone: "UTC".into(), at: None, minutes: 60 };
    it.store.schedule_notes(&it.actor, &[id], &ScheduleEdit::Remind(Some(reminder))).await.unwrap();
    id
}

async fn move_to(it: &Fixture, actor: &Actor, id: NoteId, column: &str) -> i64 {
    let slot = Slot { column: it.column(MAIN, column).await, before: None };
    it.store.move_cards(actor, &[id], Some(slot)).await.unwrap().change
}

/// The reminders that a person gets by this many days from now, and had not read.
async fn heard(it: &Fixture, actor: &Actor, days: i64) -> Vec<String> {
    while it.store.fire_reminders(in_days(days)).await.unwrap() {}
    let notices = it.store.inbox(actor, true).await.unwrap().into_iter();
    it.store.mark_read(actor, None).await.unwrap();
    notices.filter(|it| it.kind == domain::NoticeKind::Reminder).map(|it| it.note.title).collect()
}

#[sqlx::test(migrations = false)]
async fn finishing_makes_one_next_card_with_its_checklist_reset_and_undo_takes_that_back(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (other, id) = (it.colleague("night", Role::Editor).await, it.card(MAIN, "In Progress", "Bins").await);
    it.write(id, "Bins", "- [x] Glass [x]\n```\n- [x] code\n```").await;
    make_due(&it, id, 1).await;
    repeat_weekly(&it, id).await;
    let finished = move_to(&it, &it.actor, id, "Done").await;
    let next = it.board(MAIN).await.columns[0].cards.last().unwrap().id;
    let next = it.store.note(&it.actor, next).await.unwrap();
    assert_eq!(next.body, "- [ ] Glass [x]\n```\n- [x] code\n```");
    assert_eq!(due_among(&next.summary.properties).unwrap().to_string(), format!("{}T12:00", in_days(8).date_naive()));

    assert_eq!(it.store.undo(&it.actor, &[finished]).await.unwrap().value, []);
    assert!(summary(&it, next.summary.id).await.trashed && summary(&it, id).await.schedule.repeat.is_some());
    tokio::join!(move_to(&it, &it.actor, id, "Done"), move_to(&it, &other, id, "Done"));
    move_to(&it, &it.actor, id, "In Progress").await;
    move_to(&it, &it.actor, id, "Done").await;
    assert_eq!(it.titles(MAIN, "To Do").await, ["Fix login bug", "Write release notes", "Bins"]);
    assert!(summary(&it, id).await.card.unwrap().finished);
}

#[sqlx::test(migrations = false)]
async fn a_reminder_that_was_missed_comes_once_and_says_that_it_is_late(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let id = reminded(&it, "Rent").await;
    assert!(heard(&it, &it.actor, 0).await.is_empty());
    let (one, other) = tokio::join!(it.store.fire_reminders(in_days(5)), it.store.fire_reminders(in_days(5)));
    assert!(!one.unwrap() && !other.unwrap() && it.store.inbox(&it.actor, true).await.unwrap()[0].is_late);
    let mail = it.store.claim_delivery(true).await.unwrap().unwrap();
    assert!(matches!(mail.notification, Notification::Notice { is_late: true, .. }));
    assert!(it.store.claim_delivery(true).await.unwrap().is_none());

    it.store.snooze(&it.actor, id, in_days(7)).await.unwrap();
    assert!(heard(&it, &it.actor, 6).await.is_empty());
    assert_eq!(heard(&it, &it.actor, 8).await, ["Rent"]);
    assert!(heard(&it, &it.actor, 9).await.is_empty());
}

#[sqlx::test(migrations = false)]
async fn a_reminder_follows_its_card(pool: PgPool) {
    let it = Fixture::new(pool).await;
    move_to(&it, &it.actor, reminded(&it, "Finished").await, "Done").await;
    it.store.trash_notes(&it.actor, &[reminded(&it, "Trashed").await]).await.unwrap();
    it.store.schedule_notes(&it.actor, &[reminded(&it, "Removed").await], &ScheduleEdit::Remind(None)).await.unwrap();
    make_due(&it, reminded(&it, "Later").await, 5).await;
    let weekly = reminded(&it, "Weekly").await;
    repeat_weekly(&it, weekly).await;
    assert_eq!(heard(&it, &it.actor, 3).await, ["Weekly"]);
    move_to(&it, &it.actor, weekly, "Done").await;
    assert_eq!(heard(&it, &it.actor, 6).await, ["Later"]);
    assert_eq!(heard(&it, &it.actor, 10).await, ["Weekly"]);
}

#[sqlx::test(migrations = false)]
async fn the_workspace_says_which_date_is_due_and_reminders_follow(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let id = reminded(&it, "Print").await;
    let release = domain::Property::new(domain::PropertyId::random(), "Release", PropertyKind::Date, Vec::new());
    let day = PropertyValue::Date(in_days(6).date_naive());
    it.store.set_field(&it.actor, &[id], &release, Some(day.clone())).await.unwrap();
    for property in it.store.properties(&it.actor).await.unwrap() {
        let edit = domain::PropertyEdit { due: Some(property.id == release.id), ..Default::default() };
        it.store.update_property(&it.actor, property.id, edit).await.unwrap();
    }
    assert_eq!(due_among(&summary(&it, id).await.properties), Some(&day));
    assert_eq!(it.store.cards_due_by(&it.actor, in_days(3).date_naive(), 10).await.unwrap(), []);
    assert!(heard(&it, &it.actor, 3).await.is_empty());
    assert_eq!(heard(&it, &it.actor, 7).await, ["Print"]);
}

#[sqlx::test(migrations = false)]
async fn only_the_assignee_hears_and_nobody_who_has_left(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (night, day) = (it.colleague("night", Role::Editor).await, it.colleague("day", Role::Editor).await);
    it.store.assign(&it.actor, &[reminded(&it, "Lock up").await], (night.user, true), "Assignee").await.unwrap();
    let reminder = Reminder { by: day.user, zone: "UTC".into(), at: Some(in_days(1)), minutes: 0 };
    it.store.schedule_notes(&day, &[it.id("Review PR 42").await], &ScheduleEdit::Remind(Some(reminder))).await.unwrap();
    sqlx::query("delete from members where user_id = $1").bind(day.user).execute(&it.pool).await.unwrap();
    assert_eq!(heard(&it, &night, 3).await, ["Lock up"]);
    assert!(heard(&it, &it.actor, 3).await.is_empty() && heard(&it, &day, 3).await.is_empty());
}

#[sqlx::test(migrations = false)]
async fn a_digest_comes_once_a_day_and_mail_that_fails_waits(pool: PgPool) {
    let it = Fixture::new(pool).await;
    make_due(&it, it.id("Fix login bug").await, -1).await;
    make_due(&it, it.id("Review PR 42").await, 1).await;
    it.store.set_channels(&it.actor, Channels { mail: true, digest: true }).await.unwrap();
    assert!(it.store.queue_digest(in_days(1)).await.unwrap() && !it.store.queue_digest(in_days(1)).await.unwrap());
    let mail = it.store.claim_delivery(true).await.unwrap().unwrap();
    let lists = ((vec!["Fix login bug".to_owned()], 1), (vec!["Review PR 42".to_owned()], 1));
    assert_eq!(mail.notification, Notification::Digest { overdue: lists.0, today: lists.1 });
    it.store.finish_delivery(&mail, Some("refused")).await.unwrap();
    let backlog = it.store.mail_backlog(&it.actor).await.unwrap().unwrap();
    assert_eq!((backlog.waiting, &*backlog.problem), (1, "refused"));
    it.store.finish_delivery(&mail, None).await.unwrap();
    assert_eq!(it.store.mail_backlog(&it.actor).await.unwrap(), None);
}

#[sqlx::test(migrations = false)]
async fn a_template_brings_its_board_whose_own_cards_are_no_tasks(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (template, board) = it.project("Launch").await;
    it.write(template, "Launch", "# {{title}}, {{date}}").await;
    make_due(&it, it.card(board, "To Do", "Announce {{title}}").await, 0).await;
    it.store.schedule_notes(&it.actor, &[template], &ScheduleEdit::Template(true)).await.unwrap();
    let id = it.create(NewNote { title: "Kiosk".into(), template: Some(template), ..NewNote::default() }).await;
    let note = it.store.note(&it.actor, id).await.unwrap();
    assert_eq!((note.body, note.summary.schedule.template), (format!("# Kiosk, {}", Utc::now().date_naive()), false));
    assert_eq!(it.titles(BoardRef::Note(id), "To Do").await, ["Announce Kiosk"]);

    let due = it.store.cards_due_by(&it.actor, Utc::now().date_naive() + Days::new(1), 10).await.unwrap();
    assert_eq!(due, [it.id("Announce Kiosk").await]);
    let pending = NoteFilter { finished: Some(false), contains: "announce".into(), ..NoteFilter::default() };
    assert_eq!(it.store.list_notes(&it.actor, &pending, Page::latest(0)).await.unwrap().total, 1);
}

#[sqlx::test(migrations = false)]
async fn a_daily_note_is_one_for_a_person_and_a_day_whatever_its_title(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (other, day) = (it.colleague("night", Role::Editor).await, "2027-03-04".parse().unwrap());
    let id = it.store.open_daily_note(&it.actor, day).await.unwrap().value;
    it.write(id, "Renamed", "Words").await;
    it.store.trash_notes(&it.actor, &[id]).await.unwrap();
    assert_eq!(it.store.open_daily_note(&it.actor, day).await.unwrap().value, id);
    assert!(!summary(&it, id).await.trashed);
    assert_ne!(it.store.open_daily_note(&other, day).await.unwrap().value, id);
}
