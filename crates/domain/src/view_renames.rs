//! A view names tags, columns and properties, so it must follow when one is renamed. `same` compares two names.

use crate::{Condition, Field, SortKey, View};

type Same = fn(&str, &str) -> bool;

impl View {
    pub fn names_tag(&self, tag: &str, same: Same) -> bool {
        self.filters.tags.iter().any(|name| same(name, tag))
            || self.filters.conditions.iter().any(|it| matches!(it, Condition::WithoutTag(name) if same(name, tag)))
    }

    pub fn rename_tag(&mut self, old: &str, new: &str, same: Same) {
        let excluded = self.filters.conditions.iter_mut().filter_map(|condition| match condition {
            Condition::WithoutTag(name) => Some(name),
            _ => None,
        });
        rename(self.filters.tags.iter_mut().chain(excluded), old, new, same);
    }

    pub fn rename_column(&mut self, old: &str, new: &str, same: Same) {
        let names = self.filters.conditions.iter_mut().filter_map(|condition| match condition {
            Condition::Column(name) | Condition::WithoutColumn(name) => Some(name),
            _ => None,
        });
        rename(names, old, new, same);
    }

    /// Shows the property `new` after `shown`, if that is one of its fields.
    pub fn show_beside(&mut self, shown: &str, new: &str, same: Same) {
        let place = self.fields.iter().position(|field| matches!(field, Field::Property(name) if same(name, shown)));
        let new = Field::Property(new.to_owned());
        if let Some(place) = place.filter(|_| !self.fields.contains(&new)) {
            self.fields.insert(place + 1, new);
        }
    }

    /// `options` are the old and new names of its options.
    pub fn rename_property(&mut self, old: &str, new: &str, options: &[(String, String)], same: Same) {
        if let SortKey::Property(name) = &mut self.order.by {
            rename([name], old, new, same);
        }
        let fields =
            self.group.iter_mut().chain(&mut self.fields).chain(self.widths.iter_mut().map(|(field, _)| field));
        let names = fields.filter_map(|field| if let Field::Property(name) = field { Some(name) } else { None });
        rename(names, old, new, same);
        for condition in &mut self.filters.conditions {
            if let Condition::Property { name, value, .. } = condition
                && same(name, old)
            {
                new.clone_into(name);
                if let Some((_, option)) = options.iter().find(|(option, _)| same(option, value)) {
                    value.clone_from(option);
                }
            }
        }
    }
}

fn rename<'a>(names: impl IntoIterator<Item = &'a mut String>, old: &str, new: &str, same: Same) {
    names.into_iter().filter(|name| same(name, old)).for_each(|name| new.clone_into(name));
}
