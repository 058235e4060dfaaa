//! Reads a text as a property's value, for a paste into a table and for a change of type.

use chrono::NaiveDate;

use crate::{Lower, Member, NoteId, Numerals, Property, PropertyKind, PropertyValue, limits, replica::same_name};

const YES: [&str; 9] = ["true", "yes", "sim", "verdadeiro", "oui", "vrai", "x", "✓", "1"];
const NO: [&str; 7] = ["false", "no", "não", "falso", "non", "faux", "0"];

/// The most that one name in a list may have.
const COMMAS: usize = 8;

pub struct ValueReader<'a> {
    pub numerals: Numerals,
    /// How to read 03/04/2026. Without it, such a date is no value.
    pub day_first: Option<bool>,
    pub members: &'a [Member],
    /// By its title.
    pub find_note: &'a dyn Fn(&str) -> Option<NoteId>,
}

impl ValueReader<'_> {
    /// The value as it is stored, or `None` if the text is none. It may name options that the property lacks.
    pub fn read(&self, property: &Property, text: &str) -> Option<PropertyValue> {
        let text = Some(text.trim()).filter(|text| (1..=limits::PROPERTY_TEXT).contains(&text.chars().count()))?;
        Some(match property.kind {
            PropertyKind::Text => PropertyValue::Text(text.to_owned()),
            PropertyKind::Url => PropertyValue::Text(address(text)?),
            PropertyKind::Number => PropertyValue::Number(self.numerals.read(text)?),
            PropertyKind::Date => {
                let (day, time) = text.split_once([' ', 'T']).unwrap_or((text, ""));
                // Spreadsheets give a bare day a time of midnight.
                let time = time.contains(|c| !"0:.Z".contains(c)).then(|| time.trim().parse::<chrono::NaiveTime>());
                PropertyValue::dated(self.day(day)?, time.transpose().ok()?)
            }
            PropertyKind::Checkbox => {
                let is_among = |words: &[&str]| words.iter().any(|word| same_name(word, text));
                PropertyValue::Checked(is_among(&YES).then_some(true).or(is_among(&NO).then_some(false))?)
            }
            PropertyKind::Select => PropertyValue::Text(self.choice(property, text)?),
            PropertyKind::MultiSelect | PropertyKind::Person | PropertyKind::Relation => {
                let is_known = |name: &str| match property.kind {
                    // "Doe, Jane <address>" is one person, and "Day, Night <address>" may be two.
                    PropertyKind::Person => {
                        self.choice(property, name).is_some()
                            && name.split_once(',').is_none_or(|(first, _)| self.choice(property, first).is_none())
                    }
                    PropertyKind::Relation => self.choice(property, name).is_some(),
                    _ => property.options.iter().any(|option| same_name(option, name)),
                };
                let choices: Vec<_> = split_names(text, is_known)
                    .iter()
                    .map(|name| self.choice(property, name))
                    .collect::<Option<_>>()?;
                PropertyValue::Choices(Some(choices).filter(|all| (1..=limits::SELECTION).contains(&all.len()))?)
            }
        })
    }

    /// One option, or the id of one member or note.
    pub fn choice(&self, property: &Property, name: &str) -> Option<String> {
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        match property.kind {
            PropertyKind::Relation => (self.find_note)(&name).map(|id| id.to_string()),
            PropertyKind::Person => {
                let name = name.rsplit('<').next()?.trim_end_matches('>').trim_start_matches('@');
                let people = self.members.iter().map(|member| &member.person);
                let mut fitting = people.filter(|it| same_name(&it.email, name) || same_name(&it.name, name));
                fitting.next().filter(|_| fitting.next().is_none()).map(|person| person.id.to_string())
            }
            _ => {
                let known = property.options.iter().find(|option| same_name(option, &name)).cloned();
                known.or(Some(name).filter(|name| (1..=limits::NAME).contains(&name.chars().count())))
            }
        }
    }

    fn day(&self, day: &str) -> Option<NaiveDate> {
        let parts: Vec<u32> = day.split(['-', '/', '.']).map(|part| part.parse().ok()).collect::<Option<_>>()?;
        let date = |year: u32, month, day| NaiveDate::from_ymd_opt(year as i32, month, day);
        match parts[..] {
            [year @ 1000..=9999, month, day] => date(year, month, day),
            [first, second, year @ (0..=99 | 1000..=9999)] => {
                let year = if year < 100 { year + 2000 } else { year };
                match (date(year, second, first), date(year, first, second)) {
                    (Some(one), Some(other)) if one != other => Some(if self.day_first? { one } else { other }),
                    (one, other) => one.or(other),
                }
            }
            _ => None,
        }
    }
}

/// The names in a list. A known name may have a few commas of its own.
pub fn split_names(text: &str, is_known: impl Fn(&str) -> bool) -> Vec<String> {
    let mut names = Vec::new();
    for line in text.lines() {
        let mut parts = &line.split(',').collect::<Vec<_>>()[..];
        while !parts.is_empty() {
            let length = (2..=parts.len().min(COMMAS + 1))
                .rfind(|length| is_known(parts[..*length].join(",").trim()))
                .unwrap_or(1);
            names.extend(Some(parts[..length].join(",").trim().to_owned()).filter(|name| !name.is_empty()));
            parts = &parts[length..];
        }
    }
    names
}

fn address(text: &str) -> Option<String> {
    let lower = Some(text.lower()).filter(|text| !text.contains(char::is_whitespace))?;
    match lower.starts_with("http://") || lower.starts_with("https://") {
        true => Some(text.to_owned()),
        false => lower.starts_with("www.").then(|| format!("https://{text}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Role;

    #[test]
    fn a_text_is_read_by_the_type_or_is_no_value() {
        use PropertyKind::*;
        let member = |id: &str, name: &str| Member {
            person: crate::Person {
                id: id.repeat(10).parse().unwrap(),
                name: name.into(),
                email: format!("{id}@example.com"),
            },
            role: Role::Editor,
        };
        let members = [member("a", "day"), member("b", "night"), member("c", "night")];
        let find_note = |title: &str| (title == "Salt, fat").then(|| "dddddddddd".parse().unwrap());
        let reader =
            ValueReader { numerals: Numerals::Comma, day_first: None, members: &members, find_note: &find_note };
        let cases = [
            (Number, " 1.234,5 ", Some("1234.5")),
            (Number, "about 3", None),
            (Date, "2027-03-04 00:00:00", Some("2027-03-04")),
            (Date, "25/03/27", Some("2027-03-25")),
            (Date, "3/25/2027", Some("2027-03-25")),
            (Date, "03/04/2027", None),
            (Date, "2027-03-04 09:30", Some("2027-03-04T09:30")),
            (Date, "2027-03-04 soon", None),
            (Date, "2027-02-30", None),
            (Checkbox, "TRUE", Some("true")),
            (Checkbox, "maybe", None),
            (Url, "www.example.com", Some("https://www.example.com")),
            (Url, "javascript:alert(1)", None),
            (Select, "big,  SMALL", Some("Big, small")),
            (MultiSelect, "big, small", Some("Big, small")),
            (MultiSelect, "red, big, small, small", Some("Red, Big, small, small")),
            (MultiSelect, "red,new,", Some("Red, new")),
            (Person, "Day, night <b@example.com>", Some("aaaaaaaaaa, bbbbbbbbbb")),
            (Person, "Night, the <c@example.com>", Some("cccccccccc")),
            (Person, "night", None),
            (Relation, "Salt, fat", Some("dddddddddd")),
            (Relation, "Salt", None),
        ];
        for (kind, text, expected) in cases {
            let property =
                Property::new("eeeeeeeeee".parse().unwrap(), "", kind, vec!["Big, small".into(), "Red".into()]);
            assert_eq!(reader.read(&property, text).map(|value| value.to_string()).as_deref(), expected, "{text}");
        }
    }
}
