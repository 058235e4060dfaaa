//! How a view is written in a URL.

use super::{CalendarSpan, Condition, Order, SortKey, View, ViewFilters};
use crate::{Field, Moment, Operator};

impl View {
    /// From a page's address. Without filters the list leaves cards out, but an address that sorts it or chooses its layout
    /// has them unless it says `cards=false`: people have bookmarks that rely on that.
    pub fn at(path: &str, query: &str) -> Self {
        let mut view = Self::from_query(query);
        if view.is_arranged_list(path) {
            match view.filters.conditions[..] {
                [] => view.filters.conditions.push(Condition::Cards(true)),
                [Condition::Cards(false)] => view.filters.conditions.clear(),
                _ => {}
            }
        }
        view
    }

    /// What [`View::at`] reads back.
    pub fn query_at(&self, path: &str) -> String {
        let mut view = self.clone();
        if view.is_arranged_list(path) {
            match view.filters.conditions[..] {
                [] => view.filters.conditions.push(Condition::Cards(false)),
                [Condition::Cards(true)] => view.filters.conditions.clear(),
                _ => {}
            }
        }
        view.query()
    }

    fn is_arranged_list(&self, path: &str) -> bool {
        let is_arranged = self.table || self.calendar.is_some() || self.order != Order::default();
        path == "/notes" && is_arranged && self.filters.search.is_empty() && self.filters.tags.is_empty()
    }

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
                ("layout", value) => {
                    (view.table, view.calendar) =
                        (value == "table", CalendarSpan::ALL.into_iter().find(|it| it.name() == value));
                }
                ("template", value) => view.template = value.parse().ok(),
                ("group", value) => view.group = Some(Field::parse(&value)),
                ("show", value) => {
                    view.fields.extend(Some(Field::parse(&value)).filter(|it| !view.fields.contains(it)))
                }
                (key, value) if let Some(field) = key.strip_prefix("width.") => {
                    view.widths.extend(value.parse().ok().map(|width| (Field::parse(field), width)));
                }
                (key, value) => conditions.extend(Condition::parse(key, value).filter(|new| !conditions.contains(new))),
            }
        }
        view
    }

    pub fn query(&self) -> String {
        let ViewFilters { search, tags, conditions } = &self.filters;
        let mut query = form_urlencoded::Serializer::new(String::new());
        let mut add = |key: &str, value: &str| _ = query.append_pair(key, value);
        (!search.is_empty()).then(|| add("q", search));
        tags.iter().for_each(|tag| add("tag", tag));
        conditions.iter().map(Condition::parameter).for_each(|(key, value)| add(&key, value));
        (self.order != Order::default()).then(|| add("sort", &self.order.parameter()));
        self.table
            .then_some("table")
            .or(self.calendar.map(CalendarSpan::name))
            .into_iter()
            .for_each(|layout| add("layout", layout));
        self.template.iter().for_each(|note| add("template", note.as_str()));
        self.group.iter().for_each(|field| add("group", &field.parameter()));
        self.fields.iter().for_each(|field| add("show", &field.parameter()));
        self.widths.iter().for_each(|(field, width)| add(&format!("width.{}", field.parameter()), &width.to_string()));
        query.finish()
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
            "cards" => Self::Cards(value.parse().ok()?),
            "templates" => Self::Templates(value.parse().ok()?),
            "under" => Self::Under(value.parse().ok()?),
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
            Self::Cards(cards) => ("cards", if *cards { "true" } else { "false" }),
            Self::Templates(wanted) => ("templates", if *wanted { "true" } else { "false" }),
            Self::Under(note) => ("under", note.as_str()),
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
    fn only_the_bare_list_and_one_that_says_so_leave_cards_out() {
        let cases = [
            ("", false),
            ("layout=table", true),
            ("cards=false&sort=title", false),
            ("cards=true", true),
            ("tag=a", true),
        ];
        for (query, has_cards) in cases {
            let view = View::at("/notes", query);
            assert_eq!(!view.filters.for_list().conditions.contains(&Condition::Cards(false)), has_cards, "{query}");
            assert_eq!(view.query_at("/notes"), query);
        }
        assert!(View::at("/board", "layout=table").filters.is_empty());
    }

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
            Condition::Cards(false),
            Condition::Under("aaaaaaaaaa".parse().unwrap()),
            Condition::Assignee("a+b@example.com".into()),
            Condition::Period(Moment::Moved, "2026-03-01..".into()),
            property(Operator::LessThan, "today"),
            property(Operator::IsEmpty, ""),
        ];
        let view = View {
            filters: ViewFilters { search: "C++".into(), tags: vec!["旅行".into()], conditions },
            order: Order { by: SortKey::Property("-x".into()), descending: false },
            table: false,
            calendar: Some(CalendarSpan::Week),
            template: "bbbbbbbbbb".parse().ok(),
            group: Some(Field::Property("tags".into())),
            fields: vec![
                Field::Title,
                Field::Tags,
                Field::Property("property.x".into()),
                Field::Property("Due".into()),
            ],
            widths: vec![(Field::Property("a.b".into()), 240)],
        };
        assert_eq!(View::from_query(&view.query()), view);
        assert_eq!(View::from_query("?note=a&sort=odd&finished=maybe&tag=&utm.source=x"), View::default());
        assert_eq!(View::default().query(), "");
    }
}
