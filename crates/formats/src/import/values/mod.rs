//! Gives each property the narrowest type that fits every one of its values, so that none is lost.

pub mod dates;
pub mod numbers;
pub mod tidying;

use std::collections::{HashMap, HashSet};

use domain::{
    Ambiguity, ColumnRole, ImportChoices, Imported, ImportedProperty, PropertyKind as Kind, PropertyValue as Value,
    Remark, Tz, limits, text,
};

use super::builder::{brief, fitted};

/// The names under which files say when a note was made, and last changed.
pub const CREATED: [&str; 10] = [
    "created",
    "created_at",
    "created at",
    "created time",
    "date created",
    "creation date",
    "date_created",
    "criado em",
    "hora de criação",
    "date de création",
];
pub const UPDATED: [&str; 12] = [
    "updated",
    "updated_at",
    "updated at",
    "modified",
    "date modified",
    "last modified",
    "date_modified",
    "last edited time",
    "last edited",
    "última edição",
    "editado em",
    "dernière modification",
];
const YES: [&str; 11] = ["true", "yes", "sim", "verdadeiro", "oui", "vrai", "x", "✓", "✔", "☑", "checked"];
const NO: [&str; 8] = ["false", "no", "nao", "falso", "non", "faux", "☐", "unchecked"];
/// Text with no more values than this, each short and used twice on average, is a select.
const MOST_GUESSED_OPTIONS: usize = 30;
const LONGEST_GUESSED_OPTION: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub enum Raw {
    One(String),
    Many(Vec<String>),
}

#[derive(Default)]
pub struct Fields {
    fields: Vec<Field>,
    by_key: HashMap<String, usize>,
}

#[derive(Default)]
struct Field {
    name: String,
    /// What the file says it is.
    declared: Option<Kind>,
    options: Vec<String>,
    /// Its file is of a kind that has decimal commas.
    usually_comma: bool,
    /// Money is written as its currency has it, whatever the rest of the file does.
    is_money: bool,
    /// If its name says so, it dates its notes.
    is_column: bool,
    notes: Vec<usize>,
    values: Vec<Raw>,
}

/// A field's values in each of two conventions, if all of them fit it.
type Readings = [Option<Vec<Value>>; 2];

impl From<String> for Raw {
    fn from(text: String) -> Self {
        Self::One(text)
    }
}

impl Raw {
    pub fn items(&self) -> &[String] {
        match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::Many(items) => items,
        }
    }

    pub fn one(&self) -> Option<&str> {
        if let Self::One(text) = self { Some(text.trim()) } else { None }
    }
}

impl Fields {
    pub fn named(&mut self, name: &str) -> usize {
        let name = Some(fitted(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "Untitled".to_owned());
        *self.by_key.entry(text::name_key(&name)).or_insert_with(|| {
            self.fields.push(Field { name, ..Field::default() });
            self.fields.len() - 1
        })
    }

    pub fn declare(&mut self, name: &str, kind: Kind, options: &[String]) -> usize {
        let index = self.named(name);
        self.fields[index].declared.get_or_insert(kind);
        self.fields[index].options.extend_from_slice(options);
        index
    }

    pub fn column(&mut self, name: &str, usually_comma: bool) -> usize {
        let index = self.named(name);
        self.fields[index].is_column = true;
        self.fields[index].usually_comma |= usually_comma;
        index
    }

    /// A blank value is none, and a note's first value stays.
    pub fn put(&mut self, field: usize, note: usize, mut value: Raw) {
        if let Raw::Many(items) = &mut value {
            items.retain(|item| !item.trim().is_empty());
        }
        let field = &mut self.fields[field];
        if value.items().iter().any(|item| !item.trim().is_empty()) && field.notes.last() != Some(&note) {
            field.push(note, value);
        }
    }

    /// Adds the properties, their values, and the questions that they raise.
    pub fn settle(mut self, records: &mut Imported, choices: &ImportChoices, zone: Tz) -> Vec<Remark> {
        self.fields.retain(|field| !field.values.is_empty() || field.declared.is_some());
        let mut remarks = Vec::new();
        for mut field in std::mem::take(&mut self.fields) {
            let free = |name: String| text::numbered(&name, |it| self.by_key.insert(text::name_key(it), 0).is_none());
            let apart = tidying::tidy(&mut field, records, free, &mut remarks);
            self.fields.extend([field].into_iter().chain(apart));
        }
        let day = |text: &str, day_first| dates::moment(text, day_first, zone);
        let number = |text: &str, comma| numbers::number(text, comma).map(Value::Number);
        let days: Vec<_> = self.fields.iter().map(|field| field.readings(day)).collect();
        let numbers: Vec<_> = self.fields.iter().map(|field| field.readings(number)).collect();
        let day_first = choices.day_first.or(shown_by(&days));
        let comma = choices.decimal_comma.or(shown_by(&numbers));

        for ((field, days), numbers) in self.fields.into_iter().zip(days).zip(numbers) {
            let (column, mut ask) = (field.name.clone(), |question| records.questions.push(question));
            let mark = if field.is_money { choices.decimal_comma } else { comma.or(field.usual_mark()) };
            let (kind, values) = if let Some(declared) = field.as_declared(zone) {
                declared
            } else if let Some(values) = field.each(|text| checked(text).map(Value::Checked)) {
                (Kind::Checkbox, values)
            } else if let Some((values, doubt)) = field.chosen(days, day_first) {
                doubt.into_iter().for_each(|value| ask(Ambiguity::DayOrMonth { column: column.clone(), value }));
                (Kind::Date, values)
            } else if let Some((values, doubt)) = field.chosen(numbers, mark) {
                doubt.into_iter().for_each(|value| ask(Ambiguity::DecimalMark { column: column.clone(), value }));
                (Kind::Number, values)
            } else {
                field.as_words()
            };
            field.date_notes(&values, records, zone);
            field.store(kind, values, records);
        }
        remarks
    }
}

/// The convention of the fields that fit only one, if they agree.
fn shown_by(readings: &[Readings]) -> Option<bool> {
    let mut shown = readings.iter().filter(|[a, b]| a.is_some() != b.is_some()).map(|[_, second]| second.is_some());
    let first = shown.next()?;
    shown.all(|other| other == first).then_some(first)
}

fn checked(text: &str) -> Option<bool> {
    let word = (text.len() < 12).then(|| text::fold(text))?;
    (YES.contains(&word.as_str()) || NO.contains(&word.as_str())).then(|| YES.contains(&word.as_str()))
}

fn address(text: &str) -> Option<Value> {
    let is_web = ["http://", "https://"]
        .iter()
        .any(|scheme| text.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme)));
    (is_web && !text.contains(char::is_whitespace)).then(|| Value::Text(text.to_owned()))
}

impl Field {
    fn push(&mut self, note: usize, value: Raw) {
        self.notes.push(note);
        self.values.push(value);
    }

    fn each(&self, read: impl Fn(&str) -> Option<Value>) -> Option<Vec<Value>> {
        self.values.iter().map(|value| read(value.one()?)).collect()
    }

    fn readings(&self, read: impl Fn(&str, bool) -> Option<Value>) -> Readings {
        [false, true].map(|convention| self.each(|text| read(text, convention)))
    }

    /// With a value that reads two ways, if there is one and no `convention`.
    fn chosen(&self, readings: Readings, convention: Option<bool>) -> Option<(Vec<Value>, Option<String>)> {
        let [Some(first), Some(second)] = readings else { return Some((readings.into_iter().flatten().next()?, None)) };
        let doubt = first.iter().zip(&second).position(|(a, b)| a != b).filter(|_| convention.is_none());
        let doubt = doubt.map(|at| brief(&self.values[at].items().concat()));
        Some((if convention == Some(true) { second } else { first }, doubt))
    }

    /// The decimal mark that its file would have, unless the other one occurs.
    fn usual_mark(&self) -> Option<bool> {
        let other = if self.usually_comma { '.' } else { ',' };
        self.values.iter().flat_map(Raw::items).all(|text| !text.contains(other)).then_some(self.usually_comma)
    }

    fn date_notes(&self, values: &[Value], records: &mut Imported, zone: Tz) {
        let name = self.name.to_lowercase();
        let instants = values.iter().map(|value| dates::instant_of(value, zone).filter(|_| self.is_column));
        for (note, instant) in self.notes.iter().zip(instants).filter(|(_, instant)| instant.is_some()) {
            match &mut records.notes[*note] {
                note if CREATED.contains(&name.as_str()) => note.created_at = instant,
                note if UPDATED.contains(&name.as_str()) => note.updated_at = instant,
                _ => return,
            }
        }
    }

    fn as_declared(&self, zone: Tz) -> Option<(Kind, Vec<Value>)> {
        let values = match self.declared? {
            Kind::Text => Some(self.texts()),
            Kind::Url => self.each(address),
            Kind::Number => self.each(|text| text.parse().ok().filter(|it: &f64| it.is_finite()).map(Value::Number)),
            Kind::Date => self.each(|text| dates::certain_moment(text, zone)),
            Kind::Checkbox => self.each(|text| checked(text).map(Value::Checked)),
            Kind::Select => self.all_options().and_then(|_| self.each(|text| Some(Value::Text(text.to_owned())))),
            Kind::Relation => None,
            Kind::MultiSelect | Kind::Person => self.all_options().map(|_| self.lists()),
        };
        self.declared.zip(values)
    }

    fn as_words(&self) -> (Kind, Vec<Value>) {
        let has_lists = self.values.iter().any(|value| value.one().is_none());
        let are_few = |options: &[String]| {
            options.len() <= MOST_GUESSED_OPTIONS.min(self.values.len() / 2)
                && self.values.iter().flat_map(Raw::items).all(|it| it.len() <= LONGEST_GUESSED_OPTION)
        };
        match (self.each(address), self.all_options()) {
            (Some(addresses), _) => (Kind::Url, addresses),
            (_, Some(_)) if has_lists => (Kind::MultiSelect, self.lists()),
            (_, Some(options)) if are_few(&options) => (Kind::Select, self.texts()),
            _ => (Kind::Text, self.texts()),
        }
    }

    fn texts(&self) -> Vec<Value> {
        self.values.iter().map(|value| Value::Text(value.items().join(", ").trim().to_owned())).collect()
    }

    fn lists(&self) -> Vec<Value> {
        self.values.iter().map(|value| Value::Choices(value.items().to_vec())).collect()
    }

    /// `None` if they are too many or too long.
    fn all_options(&self) -> Option<Vec<String>> {
        let (mut options, mut keys) = (Vec::new(), HashSet::new());
        for option in self.options.iter().chain(self.values.iter().flat_map(Raw::items)) {
            if option.contains('\n') {
                return None;
            } else if keys.insert(text::name_key(option)) {
                options.push(text::checked_name(option).ok().filter(|_| keys.len() <= limits::PROPERTIES)?);
            }
        }
        Some(options)
    }

    /// A text that is too long for a property goes to the end of its note.
    fn store(self, kind: Kind, values: Vec<Value>, records: &mut Imported) {
        let is_few = |options: &Vec<_>| kind != Kind::Text || options.len() <= MOST_GUESSED_OPTIONS;
        let has_options = kind.has_options() || matches!(kind, Kind::Person | Kind::Text);
        let options = has_options.then(|| self.all_options()).flatten().filter(is_few);
        for (note, value) in self.notes.iter().zip(values) {
            let note = &mut records.notes[*note];
            match value {
                Value::Text(text) if text.chars().count() > limits::PROPERTY_TEXT => {
                    note.body = format!("{}\n\n## {}\n\n{text}", note.body, self.name).trim_start().to_owned();
                }
                _ if note.values.last().is_some_and(|(last, _)| *last == records.properties.len()) => {}
                value => note.values.push((records.properties.len(), value)),
            }
        }
        let mapped = records.mapping.iter_mut().filter(|it| it.role == ColumnRole::Property && it.name == self.name);
        mapped.for_each(|column| column.kind = Some(kind));
        records.properties.push(ImportedProperty { name: self.name, kind, options: options.unwrap_or_default() });
    }
}
