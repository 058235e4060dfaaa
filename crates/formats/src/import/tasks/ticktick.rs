//! TickTick's backup, which has every list in one CSV file.

use std::collections::{BTreeMap, HashMap, btree_map};

use chrono::{DateTime, Utc};
use domain::{ImportedNote, PropertyValue, Tz, limits, parse_zone};

use super::{Details, FINISHED, GIVEN_UP, List, Row, keep_as_text, relate_subtasks, remark_on_unread};
use crate::import::{Result, builder::ImportBuilder, entry::Entry, table::Table, values::dates};

pub const COLUMNS: &[&str] = &["List Name", "Title", "Status", "Is Check list", "Due Date"];
const KNOWN: &str = "Folder Name,List Name,Title,Kind,Tags,Content,Is Check list,Start Date,Due Date,Reminder,Repeat,Priority,Status,\
Created Time,Completed Time,Order,Timezone,Is All Day,Is Floating,Column Name,Column Order,View Mode,taskId,parentId,projectKind";

pub fn read(builder: &mut ImportBuilder, entry: &Entry, table: &Table) -> Result<()> {
    remark_on_unread(builder, table, KNOWN);
    let mut rows: Vec<_> = table
        .rows
        .iter()
        .map(|row| Row(table, row))
        .filter(|row| !row.get("Content").is_empty() || row.has_title(builder, "Title"))
        .collect();
    rows.sort_by_key(|row| ["Column Order", "Order"].map(|name| row.get(name).parse::<i64>().ok()));
    let (mut lists, mut by_id, mut parents) = (BTreeMap::new(), HashMap::new(), Vec::new());
    for row in rows {
        let (folder, name) = (row.get("Folder Name"), row.get("List Name"));
        let list = match lists.entry((folder, name)) {
            btree_map::Entry::Vacant(free) => free.insert(List::new(builder, folder, name)?),
            btree_map::Entry::Occupied(known) => known.into_mut(),
        };
        let origin = builder.origin(["ticktick", name, row.get("Title"), row.get("Created Time")]);
        let note = builder.add(ImportedNote::new(origin, row.get("Title").to_owned(), text(row.get("Content"))))?;
        row.get("Tags").split(',').for_each(|tag| builder.tag(note, tag.trim(), ""));
        by_id.insert(row.get("taskId"), note);
        parents.extend(Some((note, row.get("parentId"))).filter(|(_, parent)| !parent.is_empty()));

        // 0 is open, 1 and 2 are completed, and -1 was given up.
        let status = row.code(builder, note, "Status", -1..=2).unwrap_or(0);
        let (is_task, is_open) = (row.get("Kind") != "NOTE", status == 0);
        details(builder, note, row, is_task && is_open).give(builder, entry, note);
        match is_task {
            true => list.column(if is_open { row.get("Column Name") } else { FINISHED }).cards.push(note),
            false => builder.records.notes[note].parent = Some(list.0.owner),
        }
        if status == -1 {
            builder.tag(note, GIVEN_UP, "gray");
        }
    }
    lists.into_values().for_each(|list| list.finish(builder));
    relate_subtasks(builder, parents.into_iter().filter_map(|(note, parent)| Some((note, *by_id.get(parent)?))));
    Ok(())
}

/// A checklist's items begin with a hollow or a filled square.
fn text(content: &str) -> String {
    let line = |line: &str| match (line.strip_prefix('▫'), line.strip_prefix('▪')) {
        (Some(open), _) => format!("- [ ] {}", open.trim_start_matches('\u{fe0f}')),
        (_, Some(ticked)) => format!("- [x] {}", ticked.trim_start_matches('\u{fe0f}')),
        _ => line.to_owned(),
    };
    content.lines().map(line).collect::<Vec<_>>().join("\n")
}

fn details(builder: &mut ImportBuilder, note: usize, row: Row, is_pending: bool) -> Details {
    // A whole day is written as its first instant where the task was made.
    let days_in = row
        .get("Is All Day")
        .eq_ignore_ascii_case("true")
        .then(|| parse_zone(row.get("Timezone")).unwrap_or(builder.zone));
    let [due, start] = [("Due", "Due Date"), ("Start", "Start Date")].map(|(name, column)| {
        let written = Some(row.get(column)).filter(|written| !written.is_empty())?;
        let date = date(written, days_in, builder.zone);
        date.is_none().then(|| keep_as_text(builder, note, name, written));
        date
    });
    let due = due.or(start.clone());
    let reminders = row.get("Reminder").split([',', '\n']).map(str::trim).filter(|it| is_pending && !it.is_empty());
    let mut minutes_of_notice = None;
    for written in reminders {
        match notice(written, days_in.is_some()).filter(|_| minutes_of_notice.is_none() && due.is_some()) {
            Some(minutes) => minutes_of_notice = Some(minutes),
            None => keep_as_text(builder, note, "Reminder", written),
        }
    }
    // Its own additions to a rule begin with "TT_".
    let rule = row.get("Repeat").split(';').filter(|part| !part.starts_with("TT_")).collect::<Vec<_>>().join(";");
    let skips_days = ["TT_SKIP", "TT_WORKDAY"].iter().any(|part| row.get("Repeat").contains(part));
    if is_pending && skips_days {
        keep_as_text(builder, note, "Repeat", row.get("Repeat"));
    }
    let [created_at, finished_at] = ["Created Time", "Completed Time"].map(|column| {
        let written = Some(row.get(column)).filter(|written| !written.is_empty())?;
        let instant = dates::instant(written, builder.zone);
        instant.is_none().then(|| keep_as_text(builder, note, column, written));
        instant
    });
    Details {
        other_dates: start.filter(|start| Some(start) != due.as_ref()).map(|it| ("Start", it)).into_iter().collect(),
        due,
        created_at,
        finished_at,
        priority: row
            .code(builder, note, "Priority", 0..=5)
            .filter(|level| *level > 0)
            .map(|level| 3 - level as usize / 2),
        repeat: (is_pending && !skips_days && !rule.is_empty()).then_some((rule, false)),
        minutes_of_notice,
    }
}

fn date(written: &str, days_in: Option<Tz>, zone: Tz) -> Option<PropertyValue> {
    match (days_in, written.parse::<DateTime<Utc>>()) {
        (Some(own), _) => dates::certain_day(written, own).map(PropertyValue::Date),
        (None, Ok(at)) => dates::certain_moment(&at.with_timezone(&zone).format("%FT%R").to_string(), zone),
        (None, Err(_)) => dates::certain_moment(written, zone),
    }
}

/// How many minutes before the due date a duration such as `-P1DT30M` is. A whole day is due at 09:00.
fn notice(written: &str, is_whole_day: bool) -> Option<u32> {
    let written = written.trim_start_matches("TRIGGER:");
    let (sign, amounts) = written.strip_prefix('-').map_or((-1, written), |rest| (1, rest));
    let minutes =
        amounts.strip_prefix('P')?.replace('T', "").split_inclusive(char::is_alphabetic).try_fold(0, |sum, part| {
            let (number, unit) = part.split_at_checked(part.len() - 1)?;
            let (_, minutes) =
                [("W", 10_080), ("D", 1_440), ("H", 60), ("M", 1), ("S", 0)].into_iter().find(|it| it.0 == unit)?;
            Some(sum + i64::from(number.parse::<u16>().ok()?) * minutes)
        })?;
    let minutes = u32::try_from(sign * minutes + if is_whole_day { 9 * 60 } else { 0 }).ok();
    minutes.filter(|minutes| *minutes as usize <= limits::REMINDER_DAYS * 24 * 60)
}
