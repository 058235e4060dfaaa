//! Edits to tags, properties and their values.

use super::{insert_by_name, one_line};
use crate::{
    Lower, Property, PropertyEdit, PropertyId, PropertyKind, PropertyValue, Tag,
    replica::{Catalog, NoteRow, Workspace, same_name},
};

impl Workspace {
    /// Returns the names as the catalog spells them.
    pub(super) fn define_tags(&mut self, names: &[String]) -> Vec<String> {
        let define = |name: &String| {
            let name = one_line(name);
            self.catalog.tag(&name).map(|tag| tag.name.clone()).unwrap_or_else(|| {
                let tag = Tag::new(&name, Tag::color_for(&name.lower()));
                insert_by_name(&mut self.catalog_mut().tags, (tag, 0), |(tag, _)| &tag.name);
                name
            })
        };
        names.iter().map(define).collect()
    }

    pub(super) fn update_tag(&mut self, old: &str, name: Option<&str>, color: Option<&str>) {
        let Some(at) = self.catalog.tags.iter().position(|(tag, _)| tag.name == old) else { return };
        let (mut tag, count) = self.catalog_mut().tags.remove(at);
        (tag.name, tag.color) = (name.unwrap_or(old).to_owned(), color.map_or(tag.color, str::to_owned));
        if tag.name != old {
            self.retag(old, Some(&tag.name));
        }
        insert_by_name(&mut self.catalog_mut().tags, (tag, count), |(tag, _)| &tag.name);
    }

    pub(super) fn retag(&mut self, old: &str, new: Option<&str>) {
        for id in self.ids_where(&|row| row.tags.iter().any(|tag| tag == old)) {
            self.change(id, &|row| {
                row.tags.retain(|tag| tag != old);
                _ = new.map(|name| add_tag(row, name));
            });
        }
    }

    pub(super) fn update_property(&mut self, id: PropertyId, edit: &PropertyEdit) {
        let Some(at) = self.catalog.properties.iter().position(|property| property.id == id) else { return };
        let renamed = |option: &String| edit.renamed(option, same_name);
        let before = self.catalog_mut().properties.remove(at);
        let after = before.edited(edit, same_name);
        let (is_narrowed, options) = (!after.options.starts_with(&before.options), after.options.clone());
        insert_by_name(&mut self.catalog_mut().properties, after, |property| &property.name);
        for note in self.ids_where(&|row| is_narrowed && row.value(id).is_some()) {
            self.change(note, &|row| {
                let value = match row.value(id) {
                    Some(PropertyValue::Choices(all)) => {
                        let is_chosen =
                            |option: &&String| all.iter().filter_map(renamed).any(|it| same_name(&it, option));
                        Some(PropertyValue::Choices(options.iter().filter(is_chosen).cloned().collect()))
                    }
                    other => other.and_then(|value| renamed(&value.to_string())).map(PropertyValue::Text),
                };
                set_value(row, id, value);
            });
        }
    }
}

pub(super) fn add_tag(row: &mut NoteRow, name: &str) {
    if !row.has_tag(name) {
        insert_by_name(&mut row.tags, name.to_owned(), |tag| tag);
    }
}

pub(super) fn set_value(row: &mut NoteRow, property: PropertyId, value: Option<PropertyValue>) {
    row.values.retain(|(other, _)| *other != property);
    row.values.extend(value.filter(|value| !value.to_string().is_empty()).map(|value| (property, value)));
}

/// Choices are kept in the order of the options or of the members. Notes are in the order in which they were chosen.
pub(super) fn choose(row: &mut NoteRow, property: &Property, choice: &str, chosen: bool, catalog: &Catalog) {
    let mut choices = match property.kind {
        PropertyKind::Person => catalog.members.iter().map(|member| member.person.id.to_string()).collect(),
        PropertyKind::Relation => {
            let mut notes = row.value(property.id).map_or(Vec::new(), PropertyValue::items);
            notes.retain(|note| note != choice);
            notes.push(choice.to_owned());
            notes
        }
        _ => property.options.clone(),
    };
    let has =
        |option: &String| matches!(row.value(property.id), Some(PropertyValue::Choices(all)) if all.contains(option));
    choices.retain(|option| if same_name(option, choice) { chosen } else { has(option) });
    set_value(row, property.id, Some(PropertyValue::Choices(choices)));
}
