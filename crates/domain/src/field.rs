//! What a view can show of a note, or group notes by.

use crate::{PropertyKind, SortKey, replica::Catalog};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Title,
    Column,
    Tags,
    /// The first words.
    Text,
    /// The first picture.
    Cover,
    Created,
    Updated,
    Property(String),
}

const BUILT_IN: [(&str, Field); 7] = [
    ("title", Field::Title),
    ("column", Field::Column),
    ("tags", Field::Tags),
    ("text", Field::Text),
    ("cover", Field::Cover),
    ("created", Field::Created),
    ("updated", Field::Updated),
];
/// Goes before the name of a property that would otherwise be read as something else.
const PREFIX: &str = "property.";

impl Field {
    pub fn parse(text: &str) -> Self {
        let built_in = BUILT_IN.into_iter().find(|(name, _)| *name == text);
        built_in.map_or_else(|| Self::Property(text.strip_prefix(PREFIX).unwrap_or(text).to_owned()), |(_, it)| it)
    }

    /// As a URL has it.
    pub fn parameter(&self) -> String {
        match self {
            Self::Property(name) if Self::parse(name) == *self => name.clone(),
            Self::Property(name) => format!("{PREFIX}{name}"),
            _ => BUILT_IN.iter().find(|(_, field)| field == self).map_or("", |(name, _)| name).to_owned(),
        }
    }

    pub fn sort_key(&self) -> Option<SortKey> {
        Some(match self {
            Self::Title => SortKey::Title,
            Self::Column => SortKey::Column,
            Self::Created => SortKey::Created,
            Self::Updated => SortKey::Updated,
            Self::Property(name) => SortKey::Property(name.clone()),
            Self::Tags | Self::Text | Self::Cover => return None,
        })
    }

    /// Only a field with few values can.
    pub fn can_group(&self, catalog: &Catalog) -> bool {
        use PropertyKind::*;
        let kind = catalog.property_of(self).map(|property| property.kind);
        matches!(self, Self::Column | Self::Tags) || matches!(kind, Some(Select | MultiSelect | Person | Checkbox))
    }
}
