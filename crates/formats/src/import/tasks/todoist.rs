//! A project as Todoist exports it. Its backup is a zip of these.

use chrono::{Months, NaiveDate, Weekday};
use domain::{
    ImportedNote, PropertyKind, PropertyValue, Remark, UserId, body,
    language::{
        dates::Calendar,
        quick_add::{Meaning, QuickAdd},
    },
    parse_zone, text,
};

use super::{Details, List, Row, append, keep_as_text, relate_subtasks, remark_on_unread, today};
use crate::import::{
    Result,
    builder::{ImportBuilder, brief},
    entry::Entry,
    table::Table,
    values::dates,
};

pub const COLUMNS: &[&str] = &["TYPE", "CONTENT", "PRIORITY", "INDENT"];
const KNOWN: &str = "TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,AUTHOR,RESPONSIBLE,DATE,DATE_LANG,TIMEZONE,DURATION,DURATION_UNIT,DEADLINE,\
DEADLINE_LANG,IS_COLLAPSED";

pub fn read(builder: &mut ImportBuilder, entry: &Entry, table: &Table) -> Result<()> {
    remark_on_unread(builder, table, KNOWN);
    // A backup puts the project's id after its name.
    let name = entry.stem().strip_suffix(']').and_then(|it| it.rsplit_once(" [")).map_or(entry.stem(), |it| it.0);
    let mut list = List::new(builder, entry.folder(), name)?;
    let (mut section, mut above, mut subtasks) = ("", Vec::new(), Vec::new());
    for row in table.rows.iter().map(|row| Row(table, row)) {
        match row.get("TYPE").to_lowercase().as_str() {
            "meta" => {}
            "section" => {
                section = row.get("CONTENT");
                list.column(section);
                above.clear();
                if !row.get("DESCRIPTION").is_empty() {
                    append(builder, list.0.owner, &format!("## {section}\n\n{}", row.get("DESCRIPTION")));
                }
            }
            "note" | "project_note" => {
                let lead = [person(row.get("AUTHOR")), row.get("DATE")].into_iter().filter(|it| !it.is_empty());
                let lead = Some(lead.collect::<Vec<_>>().join(", ")).filter(|lead| !lead.is_empty());
                let lead = lead.map(|lead| crate::manifest::byline(&lead)).unwrap_or_default();
                append(builder, above.last().copied().unwrap_or(list.0.owner), &(lead + row.get("CONTENT")));
            }
            _ if !row.has_title(builder, "CONTENT") => {}
            _ => {
                let note = add(builder, entry, (name, row))?;
                list.column(section).cards.push(note);
                above.truncate(row.code(builder, note, "INDENT", 1..=20).map_or(0, |indent| indent as usize - 1));
                subtasks.extend(above.last().map(|parent| (note, *parent)));
                above.push(note);
            }
        }
    }
    list.finish(builder);
    relate_subtasks(builder, subtasks);
    Ok(())
}

/// From "Name (id)".
fn person(written: &str) -> &str {
    written.rsplit_once(" (").map_or(written, |(name, _)| name)
}

fn add(builder: &mut ImportBuilder, entry: &Entry, (project, row): (&str, Row)) -> Result<usize> {
    let (labels, words): (Vec<_>, Vec<_>) =
        row.get("CONTENT").split_whitespace().partition(|word| word.len() > 1 && word.starts_with('@'));
    // A star before it only hides its checkbox.
    let line = words.join(" ").trim_start_matches("* ").to_owned();
    let origin = builder.origin(["todoist", project, row.get("CONTENT"), row.get("DESCRIPTION")]);
    let note = builder.add(ImportedNote::new(origin, body::without_marks(&line), String::new()))?;
    // A title shows no links or emphasis.
    let is_changed = builder.records.notes[note].title != line;
    for paragraph in [if is_changed { &line } else { "" }, row.get("DESCRIPTION")] {
        (!paragraph.is_empty()).then(|| append(builder, note, paragraph));
    }
    labels.iter().for_each(|label| builder.tag(note, &label[1..], ""));
    if !row.get("RESPONSIBLE").is_empty() {
        builder.set(note, "Assignee", PropertyKind::Person, person(row.get("RESPONSIBLE")));
    }
    if !row.get("DURATION").is_empty() {
        builder.set(
            note,
            &format!("Duration in {}s", row.get("DURATION_UNIT")),
            PropertyKind::Number,
            row.get("DURATION"),
        );
    }

    let (due, repeat) = timing(builder, entry, note, ("Due", row.get("DATE")));
    // A repeat's time stays as it is written, since another zone could change its weekday.
    let moved = |due: &PropertyValue| {
        let zone = parse_zone(row.get("TIMEZONE")).filter(|_| due.time().is_some() && repeat.is_none())?;
        Some(PropertyValue::At(dates::instant_of(due, zone)?.with_timezone(&builder.zone).naive_local()))
    };
    let due = due.as_ref().and_then(moved).or(due);
    let (deadline, _) = timing(builder, entry, note, ("Deadline", row.get("DEADLINE")));
    if deadline.is_some() && builder.records.due.is_empty() {
        builder.records.due.push(("Deadline".to_owned(), false));
    }
    let other_dates = deadline.clone().map(|day| ("Deadline", day)).into_iter().collect();
    // 4 is what a task has that was given none.
    let priority =
        row.code(builder, note, "PRIORITY", 1..=4).filter(|level| *level < 4).map(|level| level as usize - 1);
    let due = due.or(deadline.filter(|_| repeat.is_none()));
    Details { due, other_dates, repeat, priority, ..Details::default() }.give(builder, entry, note);
    Ok(note)
}

/// Todoist writes a date as it was typed, so one without a year is read from the day of the export.
fn timing(
    builder: &mut ImportBuilder,
    entry: &Entry,
    note: usize,
    (name, written): (&str, &str),
) -> (Option<PropertyValue>, Option<(String, bool)>) {
    let exact = dates::certain_moment(written, builder.zone);
    if written.is_empty() || exact.is_some() {
        return (exact, None);
    }
    let (today, month_first) = (today(builder, entry), builder.choices.day_first != Some(true));
    let calendar = Calendar { today, week_start: Weekday::Mon, month_first };
    let reader = QuickAdd { calendar, fold: text::fold, me: UserId::random(), members: &[], is_card: true, plain: &[] };
    let (rest, meanings) = reader.read(&format!("x {}", written.replace('!', "").replace(" @ ", " at ")));
    if rest != "x" {
        keep_as_text(builder, note, name, written);
        return (None, None);
    }
    let (mut day, mut time, mut repeat) = (None, None, None);
    for (words, meaning) in meanings {
        match meaning {
            Meaning::Day(found) => day = Some(nearest(found, today, &words)),
            Meaning::Time(found) => time = Some(found),
            // "every! 3 days" counts from completion.
            Meaning::Repeat(rule, from_completion) => repeat = Some((rule, from_completion || written.contains('!'))),
            _ => {}
        }
    }
    let first = |(rule, _): &(String, bool)| {
        let repeat = domain::Repeat { rule: rule.clone(), zone: String::new(), start: today, from_completion: false };
        repeat.checked(time).ok()?.1.day()
    };
    let due = PropertyValue::dated(day.or(repeat.as_ref().and_then(first)).unwrap_or(today), time);
    let title = brief(&builder.records.notes[note].title);
    builder.remark(Remark::DateGuessed { title, value: brief(written), day: due.to_string().replace('T', " ") });
    (Some(due), repeat)
}

/// "28 Dec" in January is overdue, and not due in a year.
fn nearest(day: NaiveDate, today: NaiveDate, words: &str) -> NaiveDate {
    let is_calendar_day = dates::certain_day(&format!("{words} 2000"), domain::Tz::UTC).is_some();
    if is_calendar_day && day > today + Months::new(9) { day - Months::new(12) } else { day }
}
