//! What a note has to do with time besides its dates.

use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};

use crate::{Lower, NamedValue, NoteId, PropertyValue, UserId, WorkspaceId};

/// It is stored, logged and exported as JSON, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Schedule {
    /// Finishing the card hands this on to the next one.
    pub repeat: Option<Repeat>,
    pub reminder: Option<Reminder>,
    /// New notes are made from it.
    pub template: bool,
    /// It is somebody's note for this day.
    pub daily: Option<NaiveDate>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Repeat {
    /// An RFC 5545 rule, such as `FREQ=WEEKLY;BYDAY=MO`.
    pub rule: String,
    /// Where it is decided which day it is.
    pub zone: String,
    /// The day that the rule counts from. The server sets it.
    pub start: NaiveDate,
    pub from_completion: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reminder {
    /// Who hears, if the note has no assignee.
    pub by: UserId,
    /// Where the due date is read.
    pub zone: String,
    /// Without this, it comes some minutes before the due date.
    pub at: Option<DateTime<Utc>>,
    pub minutes: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ScheduleEdit {
    Repeat(Option<Repeat>),
    Remind(Option<Reminder>),
    Template(bool),
}

impl Schedule {
    pub fn edit(&mut self, edit: &ScheduleEdit) {
        match edit.clone() {
            ScheduleEdit::Repeat(repeat) => self.repeat = repeat,
            ScheduleEdit::Remind(reminder) => self.reminder = reminder,
            ScheduleEdit::Template(template) => self.template = template,
        }
    }
}

#[cfg(feature = "server")]
const _: () = {
    use sqlx::{Postgres, error::BoxDynError, postgres::*, types::Json};

    impl sqlx::Type<Postgres> for Schedule {
        fn type_info() -> PgTypeInfo {
            Json::<Self>::type_info()
        }
    }

    impl<'r> sqlx::Decode<'r, Postgres> for Schedule {
        fn decode(value: PgValueRef<'r>) -> Result<Self, BoxDynError> {
            Ok(Json::decode(value)?.0)
        }
    }
};

/// Of a note's due dates, one that was chosen comes before one that is only named so.
pub fn due_among(values: &[NamedValue]) -> Option<&PropertyValue> {
    values.iter().filter(|named| named.is_due_date()).min_by_key(|named| named.due.is_none()).map(|named| &named.value)
}

/// Whether a column of this name holds work that has begun, or is meant for today.
pub fn names_work_under_way(name: &str) -> bool {
    let (name, words) = (name.lower(), ["progress", "doing", "wip", "andamento", "fazendo", "em curso", "en cours"]);
    words.iter().any(|word| name.contains(word)) || ["today", "hoje", "aujourd’hui", "aujourd'hui"].contains(&&*name)
}

impl NoteId {
    /// Every device arrives at the same id, so a person has one note for a day even if two make it offline. Stored notes
    /// rely on this arithmetic.
    pub fn daily(user: UserId, workspace: WorkspaceId, day: NaiveDate) -> Self {
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3).rotate_left(23);
        let mut hash = format!("{day}{user}{workspace}").bytes().fold(0xcbf2_9ce4_8422_2325, step);
        Self::from_random(|| {
            hash = step(hash, 0);
            (hash >> 11) as f64 / (1u64 << 53) as f64
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_day_of_a_century_has_an_id_of_its_own_which_never_changes() {
        let id = |day| NoteId::daily("aaaaaaaaaa".parse().unwrap(), "bbbbbbbbbb".parse().unwrap(), day);
        let first: NaiveDate = "2027-01-01".parse().unwrap();
        assert_eq!(first.iter_days().take(36_500).map(id).collect::<HashSet<_>>().len(), 36_500);
        assert_eq!(id(first).as_str(), "bha2v2t7j8");
    }
}
