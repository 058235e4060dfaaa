//! Dates with a time, repeats and reminders, from the text that a model writes.

use chrono::{DateTime, NaiveTime};
use domain::{MORNING, PropertyValue, Reminder, Repeat, Result, ScheduleEdit, text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::{ToolContext, mistake};

const NEVER: &str = "never";

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum RepeatFrom {
    Schedule,
    Completion,
}

/// A day, perhaps with a time after `T` or a space. An instant is read on the caller's clock.
pub fn date(context: &ToolContext, value: &str) -> Option<PropertyValue> {
    let day = |text| context.clock.days(text, context.actor.week_start).filter(|days| days.first == days.last)?.first;
    if let Ok(instant) = DateTime::parse_from_rfc3339(value) {
        // Programs write a bare day as its midnight, in whatever zone.
        let is_day = instant.time() == NaiveTime::MIN;
        let local =
            if is_day { instant.naive_local() } else { instant.with_timezone(&context.clock.zone).naive_local() };
        return Some(PropertyValue::dated(local.date(), (!is_day).then(|| local.time())));
    }
    day(value).map(PropertyValue::Date).or_else(|| {
        let (text, time) = value.rsplit_once(['T', ' '])?;
        Some(PropertyValue::dated(day(text)?, Some(time.parse().ok()?)))
    })
}

pub fn edits(
    context: &ToolContext,
    repeat: Option<&str>,
    from: Option<RepeatFrom>,
    remind: Option<&str>,
) -> Result<Vec<ScheduleEdit>> {
    let (clock, is_wanted) = (context.clock, |value: &&str| !value.trim().eq_ignore_ascii_case(NEVER));
    if from.is_some() && repeat.is_none() {
        return Err(mistake("`repeat_from` needs `repeat`."));
    }
    let (zone, from_completion) = (clock.zone.name().to_owned(), from == Some(RepeatFrom::Completion));
    let rule = |rule: &str| Repeat { rule: rule.to_owned(), zone: zone.clone(), start: clock.today(), from_completion };
    let (repeat, mut edits) = (repeat.map(|it| ScheduleEdit::Repeat(Some(it).filter(is_wanted).map(rule))), Vec::new());
    if let Some(remind) = remind {
        let at = Some(remind).filter(is_wanted).map(|value| instant(context, value.trim())).transpose()?;
        edits.push(ScheduleEdit::Remind(at.map(|at| Reminder {
            by: context.actor.user,
            zone,
            at: Some(at),
            minutes: 0,
        })));
    }
    edits.extend(repeat);
    Ok(edits)
}

/// A time on its own is its next occurrence.
fn instant(context: &ToolContext, value: &str) -> Result<DateTime<chrono::Utc>> {
    let (clock, shown) = (context.clock, json!(text::shorten(value, 80)));
    let next = |time| {
        clock.today().iter_days().take(2).map(|day| clock.instant(day.and_time(time))).find(|at| *at > clock.now)
    };
    let local =
        || date(context, value).and_then(|it| Some(clock.instant(it.day()?.and_time(it.time().unwrap_or(MORNING)))));
    match DateTime::parse_from_rfc3339(value)
        .ok()
        .map(|at| at.to_utc())
        .or_else(local)
        .or_else(|| next(value.parse().ok()?))
    {
        Some(at) if at >= clock.now - chrono::TimeDelta::minutes(1) => Ok(at),
        Some(_) => Err(mistake(format!("`remind` is in the past: {shown}. It is now {}.", clock.format(clock.now)))),
        None => {
            Err(mistake(format!("`remind` takes an RFC 3339 instant, YYYY-MM-DDTHH:MM or \"never\", not {shown}.")))
        }
    }
}
