//! The filters that a browser can test by itself: for notes that have changed since the server answered, and offline.

use super::rows::{NoteRow, Workspace, same_name};
use crate::{Condition, ME, NOBODY, Operator, PropertyKind, PropertyValue, UserId, ViewFilters};

#[derive(Clone, Copy)]
pub struct Reader {
    pub user: UserId,
    /// Takes case and accents out of a text. The tables for that are the browser's.
    pub fold: fn(&str) -> String,
    pub number: fn(&str) -> Option<f64>,
}

impl Workspace {
    /// Whether a note passes the tags and conditions, leaving the search aside. `None` if only the server can tell.
    pub(super) fn passes(&self, row: &NoteRow, filters: &ViewFilters, reader: Reader) -> Option<bool> {
        let mut outcome = Some(filters.tags.iter().all(|tag| row.has_tag(tag)));
        for condition in &filters.conditions {
            outcome = match (outcome, self.meets(row, condition, filters, reader)) {
                (Some(false), _) | (_, Some(false)) => Some(false),
                (earlier, this) => earlier.and(this),
            };
        }
        outcome
    }

    /// Whether every word is in what the replica has of a note.
    pub fn has_words(&self, row: &NoteRow, words: &str, Reader { fold, .. }: Reader) -> bool {
        if words.is_empty() {
            return true;
        }
        let mut text = format!("{} {}", row.title, row.excerpt);
        _ = self.texts.get(&row.id).map(|held| text.extend([" ", &held.body]));
        row.values.iter().for_each(|(_, value)| text.extend([" ", &value.to_string()]));
        let text = fold(&text);
        fold(words).split_whitespace().all(|word| text.contains(word.trim_matches('"')))
    }

    fn meets(&self, row: &NoteRow, condition: &Condition, filters: &ViewFilters, reader: Reader) -> Option<bool> {
        let column = row.column().and_then(|id| self.catalog.column(id)).map(|(_, column)| column);
        let is_in = |name: &str| column.is_some_and(|column| same_name(&column.name, name));
        Some(match condition {
            Condition::WithoutTag(name) => !row.has_tag(name),
            Condition::Column(_) => {
                filters.conditions.iter().any(|it| matches!(it, Condition::Column(name) if is_in(name)))
            }
            Condition::WithoutColumn(name) => !is_in(name),
            Condition::Finished(false) if row.archived && !filters.shows_archive() => false,
            Condition::Finished(finished) => column.is_some_and(|column| column.finished == *finished),
            Condition::Archived(archived) => row.archived == *archived,
            Condition::Templates(wanted) => row.schedule.template == *wanted,
            Condition::Cards(cards) => *cards || row.place.is_none(),
            Condition::Under(note) => {
                let above = self.ancestors(row);
                let is_whole = above.last().map_or(row.parent, |top| top.parent).is_none_or(|next| next == *note);
                let is_under = above.iter().chain([&row]).any(|row| row.parent == Some(*note));
                return (is_under || is_whole).then_some(is_under);
            }
            Condition::Assignee(who) => self.is_assigned(row, who, reader)?,
            Condition::Property { name, operator, value } => self.compares(row, name, *operator, value, reader)?,
            Condition::Period(..) => return None,
        })
    }

    fn is_assigned(&self, row: &NoteRow, who: &str, reader: Reader) -> Option<bool> {
        let fields = self.catalog.properties.iter().filter(|property| property.kind == PropertyKind::Person);
        let mut values = fields.filter_map(|field| row.value(field.id));
        let user = match who {
            NOBODY => return Some(values.next().is_none()),
            ME => reader.user,
            email => self.catalog.members.iter().find(|member| member.person.email == email)?.person.id,
        };
        Some(values.any(|value| matches!(value, PropertyValue::Choices(all) if all.contains(&user.to_string()))))
    }

    fn compares(&self, row: &NoteRow, name: &str, operator: Operator, wanted: &str, reader: Reader) -> Option<bool> {
        use Operator::*;
        let property = self.catalog.properties.iter().find(|property| same_name(&property.name, name))?;
        let value = row.value(property.id);
        let number = if let Some(PropertyValue::Number(number)) = value { *number } else { f64::NAN };
        let is_met = match (property.kind, operator) {
            (PropertyKind::Relation, _) => return None,
            (_, IsSet | IsEmpty) => return Some(value.is_some() == (operator == IsSet)),
            (PropertyKind::Select | PropertyKind::MultiSelect, Is | IsNot | Contains) => match value {
                Some(PropertyValue::Choices(all)) => all.iter().any(|choice| same_name(choice, wanted)),
                other => other.is_some_and(|value| same_name(&value.to_string(), wanted)),
            },
            (PropertyKind::Checkbox, Is | IsNot) => {
                (value == Some(&PropertyValue::Checked(true))) == wanted.parse::<bool>().ok()?
            }
            (PropertyKind::Number, Is | IsNot) => number == (reader.number)(wanted)?,
            (PropertyKind::Number, LessThan) => number < (reader.number)(wanted)?,
            (PropertyKind::Number, GreaterThan) => number > (reader.number)(wanted)?,
            _ => return None,
        };
        Some(is_met != (operator == IsNot))
    }
}
