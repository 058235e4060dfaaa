//! A note that is made in a view gets what the view's filters ask for, so that it does not vanish as it appears.

use chrono::{Days, NaiveDate};

use crate::{
    Condition, Creation, ME, Operator, PropertyKind, PropertyValue, Slot, UserId, ValueReader, ViewFilters,
    replica::{Catalog, same_name},
};

impl ViewFilters {
    /// Leaves what the note has already, and what no one value would settle, such as "is not".
    pub fn fit(&self, note: &mut Creation, catalog: &Catalog, reader: &ValueReader, (me, today): (UserId, NaiveDate)) {
        note.tags.extend(self.tags.iter().cloned());
        let people = catalog.properties.iter().find(|property| property.kind == PropertyKind::Person);
        for condition in &self.conditions {
            let (property, text) = match condition {
                Condition::Under(parent) => {
                    note.parent = note.parent.or(Some(*parent)).filter(|_| note.slot.is_none());
                    continue;
                }
                Condition::Column(name) if note.slot.is_none() && note.parent.is_none() => {
                    let mut columns = catalog.boards.iter().flat_map(|board| &board.columns);
                    let column = columns.find(|column| same_name(&column.name, name));
                    note.slot = column.map(|column| Slot { column: column.id, before: None });
                    continue;
                }
                Condition::Assignee(who) => (people, who),
                Condition::Property { name, operator: Operator::Is | Operator::Contains, value } => {
                    (catalog.properties.iter().find(|property| same_name(&property.name, name)), value)
                }
                _ => continue,
            };
            let Some(property) = property.filter(|it| note.values.iter().all(|(id, _)| *id != it.id)) else { continue };
            let value = match (property.kind, text.as_str()) {
                (PropertyKind::Person, ME) => Some(PropertyValue::Choices(vec![me.to_string()])),
                (PropertyKind::Date, "tomorrow") => Some(PropertyValue::Date(today + Days::new(1))),
                (PropertyKind::Date, "next_week") => Some(PropertyValue::Date(today + Days::new(7))),
                (PropertyKind::Date, "today" | "this_week" | "this_month" | "next_7_days" | "next_30_days") => {
                    Some(PropertyValue::Date(today))
                }
                _ => reader.read(property, text).filter(|value| property.lacks(value).is_empty()),
            };
            note.values.extend(value.map(|value| (property.id, value)));
        }
    }
}
