use std::fmt;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{Person, PropertyId};

/// A field that any note of a workspace may have a value for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Property {
    pub id: PropertyId,
    pub name: String,
    pub kind: PropertyKind,
    /// The choices of a select or multi-select.
    pub options: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "server", derive(sqlx::Type), sqlx(type_name = "text", rename_all = "snake_case"))]
pub enum PropertyKind {
    Text,
    Number,
    Date,
    Checkbox,
    Select,
    MultiSelect,
    Url,
    /// Any number of members. They count as the note's assignees.
    Person,
}

impl PropertyKind {
    pub const ALL: [Self; 8] = [
        Self::Text,
        Self::Number,
        Self::Date,
        Self::Checkbox,
        Self::Select,
        Self::MultiSelect,
        Self::Url,
        Self::Person,
    ];

    pub fn has_options(self) -> bool {
        matches!(self, Self::Select | Self::MultiSelect)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Number => "a number",
            Self::Date => "a date",
            Self::Checkbox => "true or false",
            Self::Select => "one of its options",
            Self::MultiSelect => "some of its options",
            Self::Url => "an http or https address",
            Self::Person => "members of the workspace",
        }
    }
}

/// Whether a date of this name is when a card is due. No property is built in for that.
pub fn names_due_date(name: &str) -> bool {
    const WORDS: [&str; 9] =
        ["due", "duedate", "deadline", "prazo", "vencimento", "entrega", "échéance", "echeance", "limite"];
    name.to_lowercase().split([' ', '_', '-', '\'', '’']).any(|word| WORDS.contains(&word))
}

/// Parts that are left empty stay as they are.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PropertyEdit {
    pub name: Option<String>,
    pub add_options: Vec<String>,
    /// Each from the first name to the second. Notes keep their choice under its new name.
    pub rename_options: Vec<(String, String)>,
    pub remove_options: Vec<String>,
}

/// Text, URL and select properties all hold `Text`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PropertyValue {
    Text(String),
    Number(f64),
    /// A day on the calendar, the same in every time zone.
    Date(NaiveDate),
    Checked(bool),
    Choices(Vec<String>),
    People(Vec<Person>),
}

impl fmt::Display for PropertyValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::Checked(checked) => checked.fmt(f),
            Self::Choices(choices) => choices.join(", ").fmt(f),
            Self::People(people) => {
                people.iter().map(|person| person.name.as_str()).collect::<Vec<_>>().join(", ").fmt(f)
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedValue {
    pub name: String,
    pub value: PropertyValue,
}

/// How a filter tests a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    Is,
    IsNot,
    Contains,
    LessThan,
    GreaterThan,
    IsEmpty,
    IsSet,
}

impl Operator {
    pub const NAMES: [&str; 7] = ["is", "is_not", "contains", "less_than", "greater_than", "is_empty", "is_set"];
    pub const ALL: [Self; 7] =
        [Self::Is, Self::IsNot, Self::Contains, Self::LessThan, Self::GreaterThan, Self::IsEmpty, Self::IsSet];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn takes_value(self) -> bool {
        !matches!(self, Self::IsEmpty | Self::IsSet)
    }
}
