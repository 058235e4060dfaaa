//! How a list or a board is filtered, sorted and laid out, and how that is written in a URL.

use serde::{Deserialize, Serialize};

use crate::{BoardRef, Moment, Operator, ViewId};

/// The filters of `list_notes`, as a page holds them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewFilters {
    pub search: String,
    pub tags: Vec<String>,
    pub conditions: Vec<Condition>,
}

/// Things go by name, and periods stay words such as `today`, so that a saved view moves with the calendar.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    WithoutTag(String),
    /// A card passes in any one of the columns named.
    Column(String),
    WithoutColumn(String),
    Finished(bool),
    /// Without it, a board leaves archived cards out and a list has them.
    Archived(bool),
    /// `me`, `none`, or a member's email address.
    Assignee(String),
    Property {
        name: String,
        operator: Operator,
        value: String,
    },
    Period(Moment, String),
}

/// All of a page's URL but its path, its page number and its open note.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub filters: ViewFilters,
    pub order: Order,
    pub table: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub by: SortKey,
    pub descending: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SortKey {
    Updated,
    Created,
    Title,
    Column,
    Property(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SavedView {
    pub id: ViewId,
    pub name: String,
    /// `None` for the note list.
    pub board: Option<BoardRef>,
    /// A [`View`], as its URL has it.
    pub query: String,
}

impl ViewFilters {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn shows_archive(&self) -> bool {
        self.conditions.contains(&Condition::Archived(true))
    }
}

impl Default for Order {
    fn default() -> Self {
        Self { by: SortKey::Updated, descending: true }
    }
}

impl SavedView {
    pub fn url(&self) -> String {
        let path = self.board.map_or_else(|| "/notes".to_owned(), BoardRef::path);
        format!("{path}?{}", self.query).trim_end_matches('?').to_owned()
    }
}

impl View {
    /// Parameters that mean nothing here are left out.
    pub fn from_query(query: &str) -> Self {
        let mut view = Self::default();
        let ViewFilters { search, tags, conditions } = &mut view.filters;
        for (key, value) in form_urlencoded::parse(query.trim_start_matches('?').as_bytes()) {
            match (&*key, value.into_owned()) {
                (_, value) if value.is_empty() => {}
                ("q", value) => *search = value.trim().to_owned(),
                ("tag", value) => tags.extend(Some(value).filter(|tag| !tags.contains(tag))),
                ("sort", value) => view.order = Order::parse(&value).unwrap_or_default(),
                ("layout", value) => view.table = value == "table",
                (key, value) => conditions.extend(Condition::parse(key, value).filter(|new| !conditions.contains(new))),
            }
        }
        view
    }

    pub fn query(&self) -> String {
        let ViewFilters { search, tags, conditions } = &self.filters;
        form_urlencoded::Serializer::new(String::new())
            .extend_pairs((!search.is_empty()).then_some(("q", search)))
            .extend_pairs(tags.iter().map(|tag| ("tag", tag)))
            .extend_pairs(conditions.iter().map(Condition::parameter))
            .extend_pairs((self.order != Order::default()).then(|| ("sort", self.order.parameter())))
            .extend_pairs(self.table.then_some(("layout", "table")))
            .finish()
    }
}

impl Condition {
    fn parse(key: &str, value: String) -> Option<Self> {
        Some(match key {
            "not_tag" => Self::WithoutTag(value),
            "column" => Self::Column(value),
            "not_column" => Self::WithoutColumn(value),
            "finished" => Self::Finished(value.parse().ok()?),
            "archived" => Self::Archived(value.parse().ok()?),
            "assignee" => Self::Assignee(value),
            "created" => Self::Period(Moment::Created, value),
            "updated" => Self::Period(Moment::Updated, value),
            "moved" => Self::Period(Moment::Moved, value),
            // The name is in the key, so neither it nor the value needs a delimiter escaped.
            _ => {
                let (operator, name) = key.split_once('.')?;
                let operator = Operator::ALL.into_iter().find(|known| known.name() == operator)?;
                Self::Property {
                    name: name.to_owned(),
                    operator,
                    value: if operator.takes_value() { value } else { String::new() },
                }
            }
        })
    }

    fn parameter(&self) -> (String, &str) {
        let (key, value): (&str, &str) = match self {
            Self::WithoutTag(name) => ("not_tag", name),
            Self::Column(name) => ("column", name),
            Self::WithoutColumn(name) => ("not_column", name),
            Self::Finished(finished) => ("finished", if *finished { "true" } else { "false" }),
            Self::Archived(archived) => ("archived", if *archived { "true" } else { "false" }),
            Self::Assignee(who) => ("assignee", who),
            Self::Period(moment, period) => (moment.name(), period),
            Self::Property { name, operator, value } => {
                return (format!("{}.{name}", operator.name()), if operator.takes_value() { value } else { "true" });
            }
        };
        (key.to_owned(), value)
    }
}

impl Order {
    fn parse(text: &str) -> Option<Self> {
        let by = match text.strip_prefix('-').unwrap_or(text) {
            "updated" => SortKey::Updated,
            "created" => SortKey::Created,
            "title" => SortKey::Title,
            "column" => SortKey::Column,
            other => SortKey::Property(other.strip_prefix("property.")?.to_owned()),
        };
        Some(Self { by, descending: text.starts_with('-') })
    }

    fn parameter(&self) -> String {
        let (key, name) = match &self.by {
            SortKey::Updated => ("updated", ""),
            SortKey::Created => ("created", ""),
            SortKey::Title => ("title", ""),
            SortKey::Column => ("column", ""),
            SortKey::Property(name) => ("property.", name.as_str()),
        };
        format!("{}{key}{name}", if self.descending { "-" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_comes_back_from_its_url() {
        let property =
            |operator, value: &str| Condition::Property { name: "a.b=c&é".into(), operator, value: value.into() };
        let conditions = vec![
            Condition::WithoutTag("100%25".into()),
            Condition::Column("To Do".into()),
            Condition::WithoutColumn("Done 🎉".into()),
            Condition::Finished(false),
            Condition::Archived(true),
            Condition::Assignee("a+b@example.com".into()),
            Condition::Period(Moment::Moved, "2026-03-01..".into()),
            property(Operator::LessThan, "today"),
            property(Operator::IsEmpty, ""),
        ];
        let view = View {
            filters: ViewFilters { search: "C++".into(), tags: vec!["旅行".into()], conditions },
            order: Order { by: SortKey::Property("-x".into()), descending: false },
            table: true,
        };
        assert_eq!(View::from_query(&view.query()), view);
        assert_eq!(View::from_query("?note=a&sort=odd&finished=maybe&tag=&utm.source=x"), View::default());
        assert_eq!(View::default().query(), "");
    }
}
