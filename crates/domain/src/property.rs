use std::fmt;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, Timelike};
use serde::{Deserialize, Serialize};

use crate::{Lower, NoteLink, Numerals, Person, PropertyId, TAG_COLORS, Tag};

/// A field that any note of a workspace may have a value for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Property {
    pub id: PropertyId,
    pub name: String,
    pub kind: PropertyKind,
    /// The choices of a select or multi-select.
    pub options: Vec<String>,
    /// The options that have been given a colour, each with one of [`TAG_COLORS`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub colors: Vec<(String, String)>,
    /// Whether this date is when a card is due, if somebody has said so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<bool>,
}

impl Property {
    pub fn new(id: PropertyId, name: impl Into<String>, kind: PropertyKind, options: Vec<String>) -> Self {
        Self { id, name: name.into(), kind, options, colors: Vec::new(), due: None }
    }

    pub fn is_due_date(&self) -> bool {
        self.kind == PropertyKind::Date && self.due.unwrap_or_else(|| names_due_date(&self.name))
    }

    pub fn color_of(&self, option: &str) -> &'static str {
        let given = self.colors.iter().find(|(name, _)| name == option);
        let given = given.and_then(|(_, color)| TAG_COLORS.into_iter().find(|known| known == color));
        given.unwrap_or_else(|| Tag::color_for(option))
    }

    /// The options that it would need in order to hold a value.
    pub fn lacks(&self, value: &PropertyValue) -> Vec<String> {
        value.items().into_iter().filter(|item| self.kind.has_options() && !self.options.contains(item)).collect()
    }

    /// As an edit leaves its name and options. `same` compares two names.
    pub fn edited(&self, edit: &PropertyEdit, same: fn(&str, &str) -> bool) -> Self {
        let mut after = Self::new(self.id, edit.name.as_ref().unwrap_or(&self.name), self.kind, Vec::new());
        after.due = edit.due.or(self.due);
        let ordered = edit.order.iter().filter_map(|name| self.options.iter().find(|option| same(option, name)));
        let kept = ordered.chain(&self.options).filter_map(|old| Some((old, edit.renamed(old, same)?)));
        for (old, new) in kept.chain(edit.add_options.iter().map(|new| (new, new.clone()))) {
            if !after.options.iter().any(|other| same(other, &new)) {
                let color = edit.colors.iter().find(|(name, _)| same(name, &new));
                let color = color.map_or(self.color_of(old), |(_, color)| color);
                after.colors.extend((color != Tag::color_for(&new)).then(|| (new.clone(), color.to_owned())));
                after.options.push(new);
            }
        }
        after
    }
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
    /// Any number of other notes.
    Relation,
}

impl PropertyKind {
    pub const ALL: [Self; 9] = [
        Self::Text,
        Self::Number,
        Self::Date,
        Self::Checkbox,
        Self::Select,
        Self::MultiSelect,
        Self::Url,
        Self::Person,
        Self::Relation,
    ];

    pub fn has_options(self) -> bool {
        matches!(self, Self::Select | Self::MultiSelect)
    }

    pub fn has_several(self) -> bool {
        matches!(self, Self::MultiSelect | Self::Person | Self::Relation)
    }

    /// Whether a value, as it is stored, has this type's form.
    pub fn holds(self, value: &PropertyValue) -> bool {
        match value {
            PropertyValue::Text(_) => matches!(self, Self::Text | Self::Select | Self::Url),
            PropertyValue::Number(_) => self == Self::Number,
            PropertyValue::Date(_) | PropertyValue::At(_) => self == Self::Date,
            PropertyValue::Checked(_) => self == Self::Checkbox,
            PropertyValue::Choices(_) => self.has_several(),
            PropertyValue::People(_) | PropertyValue::Notes(_) => false,
        }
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
            Self::Relation => "other notes",
        }
    }
}

/// "09:30".
pub fn clock_time(time: NaiveTime) -> String {
    format!("{:02}:{:02}", time.hour(), time.minute())
}

/// No property is built in for when a card is due.
fn names_due_date(name: &str) -> bool {
    const WORDS: [&str; 9] =
        ["due", "duedate", "deadline", "prazo", "vencimento", "entrega", "échéance", "echeance", "limite"];
    name.lower().split([' ', '_', '-', '\'', '’']).any(|word| WORDS.contains(&word))
}

/// Parts that are left empty stay as they are.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PropertyEdit {
    pub name: Option<String>,
    pub add_options: Vec<String>,
    /// Each from the first name to the second. Notes keep their choice under its new name.
    pub rename_options: Vec<(String, String)>,
    pub remove_options: Vec<String>,
    /// These options come first, in this order.
    #[serde(default)]
    pub order: Vec<String>,
    /// Options, each with its new colour.
    #[serde(default)]
    pub colors: Vec<(String, String)>,
    #[serde(default)]
    pub due: Option<bool>,
}

impl PropertyEdit {
    /// What an option is called afterwards, unless it is removed.
    pub fn renamed(&self, option: &str, same: fn(&str, &str) -> bool) -> Option<String> {
        let new = self.rename_options.iter().find(|(old, _)| same(old, option)).map_or(option, |(_, new)| new);
        self.remove_options.iter().all(|removed| !same(removed, option)).then(|| new.to_owned())
    }
}

/// Gives a property another type, or moves its values to another. Values that do not convert are kept apart.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conversion {
    pub property: PropertyId,
    pub kind: PropertyKind,
    /// With this, `kind` does not count.
    pub merge_into: Option<PropertyId>,
    /// How numbers in texts are read and written.
    pub numerals: Numerals,
}

/// What a conversion does, or would do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Converted {
    pub converted: usize,
    /// How many notes have a value that does not convert.
    pub left: usize,
    /// The first of those, each with that value.
    pub examples: Vec<(NoteLink, String)>,
    /// The name of the property that keeps them.
    pub kept_in: String,
}

/// Text, URL and select properties all hold `Text`. People and notes are stored as `Choices` of their ids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PropertyValue {
    Text(String),
    Number(f64),
    /// A day on the calendar, the same in every time zone.
    Date(NaiveDate),
    /// A day and a time on the wall clock, to the minute.
    At(NaiveDateTime),
    Checked(bool),
    Choices(Vec<String>),
    People(Vec<Person>),
    Notes(Vec<NoteLink>),
}

impl PropertyValue {
    pub fn dated(day: NaiveDate, time: Option<NaiveTime>) -> Self {
        time.and_then(|time| day.and_hms_opt(time.hour(), time.minute(), 0)).map_or(Self::Date(day), Self::At)
    }

    /// From `2027-03-25` or `2027-03-25T09:30`, as it is displayed.
    pub fn parse_date(text: &str) -> Option<Self> {
        let (day, time) = text.split_once('T').unzip();
        Some(Self::dated(day.unwrap_or(text).parse().ok()?, time.map(str::parse).transpose().ok()?))
    }

    pub fn day(&self) -> Option<NaiveDate> {
        match self {
            Self::Date(day) => Some(*day),
            Self::At(at) => Some(at.date()),
            _ => None,
        }
    }

    pub fn time(&self) -> Option<NaiveTime> {
        if let Self::At(at) = self { Some(at.time()) } else { None }
    }

    /// Its options or ids, or else the one text that it is.
    pub fn items(&self) -> Vec<String> {
        if let Self::Choices(choices) = self { choices.clone() } else { vec![self.to_string()] }
    }
}

impl fmt::Display for PropertyValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::At(at) => write!(f, "{}T{}", at.date(), clock_time(at.time())),
            Self::Checked(checked) => checked.fmt(f),
            Self::Choices(choices) => choices.join(", ").fmt(f),
            Self::Notes(notes) => notes.iter().map(|note| note.title.as_str()).collect::<Vec<_>>().join(", ").fmt(f),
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
    /// As its property has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<bool>,
}

impl NamedValue {
    pub fn of(property: &Property, value: PropertyValue) -> Self {
        Self { name: property.name.clone(), value, due: property.due }
    }

    pub fn is_due_date(&self) -> bool {
        self.value.day().is_some() && self.due.unwrap_or_else(|| names_due_date(&self.name))
    }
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
