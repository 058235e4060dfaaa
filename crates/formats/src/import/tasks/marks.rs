//! The marks with which Obsidian's Tasks plugin gives a line its dates, priority and repeat.

use domain::{PropertyValue, Tz, parse_day};

use super::{Details, rule_in};
use crate::import::values::dates;

/// Each with the key that the plugin writes instead when it is set to Dataview's format.
const DATES: [(&str, &str); 8] = [
    ("📅", "due"),
    ("📆", "due"),
    ("🗓", "due"),
    ("🛫", "start"),
    ("⏳", "scheduled"),
    ("➕", "created"),
    ("✅", "completion"),
    ("❌", "cancelled"),
];
const PRIORITIES: [(&str, &str, usize); 5] =
    [("🔺", "highest", 0), ("⏫", "high", 1), ("🔼", "medium", 2), ("🔽", "low", 3), ("⏬", "lowest", 3)];
const REPEAT: &str = "🔁";

/// The line without the marks that were understood. The plugin reads them from the end, and so does this.
pub fn take(line: &str, details: &mut Details, zone: Tz) -> String {
    let mut rest = line.trim_end();
    while let Some((start, key, value)) = last_mark(rest) {
        if read(key, value.trim_matches([' ', '\u{fe0f}']), details, zone).is_none() {
            break;
        }
        rest = rest[..start].trim_end();
    }
    rest.to_owned()
}

/// Where it starts, its key and its value.
fn last_mark(line: &str) -> Option<(usize, &str, &str)> {
    if let Some((before, field)) = line.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
        return field.split_once("::").map(|(key, value)| (before.len(), key, value));
    }
    let signs = DATES.into_iter().chain([(REPEAT, "repeat")]);
    let dated = signs.filter_map(|(sign, key)| line.rfind(sign).map(|at| (at, key, &line[at + sign.len()..])));
    let priorities = PRIORITIES.into_iter().filter_map(|(sign, name, _)| {
        Some((line.trim_end_matches('\u{fe0f}').strip_suffix(sign)?.len(), "priority", name))
    });
    dated.chain(priorities).max_by_key(|(at, ..)| *at)
}

fn read(key: &str, value: &str, details: &mut Details, zone: Tz) -> Option<()> {
    let day = parse_day(value).map(PropertyValue::Date);
    match key {
        // A second due date stays in the title.
        "due" => _ = Some(details.due.get_or_insert(day.clone()?).day()).filter(|it| *it == parse_day(value))?,
        "start" => details.other_dates.push(("Start", day?)),
        "scheduled" => details.other_dates.push(("Scheduled", day?)),
        "cancelled" => details.other_dates.push(("Cancelled", day?)),
        "created" => details.created_at = Some(dates::instant_of(&day?, zone)?),
        "completion" => {
            details.finished_at = Some(dates::instant_of(day.as_ref()?, zone)?);
            details.other_dates.push(("Completed", day?));
        }
        "priority" => details.priority = Some(PRIORITIES.iter().find(|(_, name, _)| *name == value)?.2),
        "repeat" => {
            let once_done = value.strip_suffix(" when done");
            details.repeat = Some((rule_in(once_done.unwrap_or(value))?, once_done.is_some()));
        }
        _ => return None,
    }
    Some(())
}

/// The first mark that is still in a title, with what follows it.
pub fn unread(title: &str) -> Option<(&str, bool)> {
    let signs = DATES[..4].iter().map(|(sign, _)| *sign).chain([REPEAT]);
    let (at, sign) = signs.filter_map(|sign| Some((title.find(sign).filter(|at| *at > 0)?, sign))).min()?;
    Some((&title[at..], sign == REPEAT))
}
