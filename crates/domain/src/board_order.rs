//! Sorts each column of a board by a field, in place of the order that people gave its cards.

use std::cmp::Ordering;

use crate::{Board, Lower, NoteSummary, Order, Property, PropertyValue, SortKey, replica::same_name};

/// Numbers sort before texts, and one field has only one of the two.
type Key = (f64, String);

impl Order {
    /// A list's default order, and the order by column, leave a board as it is.
    pub fn sorts_board(&self) -> bool {
        *self != Self::default() && self.by != SortKey::Column
    }
}

impl Board {
    /// Cards that lack the field come last, in either direction. Those that tie keep their order.
    pub fn sort(&mut self, order: &Order, properties: &[Property]) {
        for column in self.columns.iter_mut().filter(|_| order.sorts_board()) {
            let keys: Vec<_> = column.cards.iter().map(|card| key(card, &order.by, properties)).collect();
            let is_before = |a: usize, b: usize| match (&keys[a], &keys[b]) {
                (Some(a), Some(b)) => {
                    let ascending = a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1));
                    ascending == if order.descending { Ordering::Greater } else { Ordering::Less }
                }
                (a, _) => a.is_some(),
            };
            // By insertion, since the standard sort would put 5 KB into the first WASM file.
            let mut places: Vec<usize> = Vec::new();
            for card in 0..keys.len() {
                places.insert(places.partition_point(|other| !is_before(card, *other)), card);
            }
            column.cards = places.into_iter().map(|place| column.cards[place].clone()).collect();
        }
    }
}

fn key(card: &NoteSummary, by: &SortKey, properties: &[Property]) -> Option<Key> {
    let number = |number: f64| Some((number, String::new()));
    let name = match by {
        SortKey::Title => return Some((0.0, card.title.lower())),
        SortKey::Created => return number(card.created_at.timestamp_micros() as f64),
        SortKey::Updated | SortKey::Column => return number(card.updated_at.timestamp_micros() as f64),
        SortKey::Property(name) => name,
    };
    let options = &properties.iter().find(|property| same_name(&property.name, name))?.options;
    let option = |text: &String| number(options.iter().position(|option| option == text)? as f64);
    match &card.properties.iter().find(|named| same_name(&named.name, name))?.value {
        PropertyValue::Number(value) => number(*value),
        PropertyValue::Text(text) if !options.is_empty() => option(text),
        PropertyValue::Choices(choices) => option(choices.first()?),
        other => Some((0.0, other.to_string().lower())),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use crate::{Board, Property, View};

    #[test]
    fn options_sort_in_their_own_order_with_empty_ones_last_and_ties_as_they_were() {
        let cards = [("d", None), ("a", Some("Low")), ("C", Some("High")), ("b", Some("Low"))].map(|(title, value)| {
            let properties = Vec::from_iter(value.map(|text| json!({ "name": "Priority", "value": { "text": text } })));
            json!({ "id": "aaaaaaaaaa", "title": title, "excerpt": "", "tags": [], "properties": properties, "created_at": 0, "updated_at": 0 })
        });
        let column = json!({ "id": "bbbbbbbbbb", "name": "", "finished": false, "collapsed": false, "total": 4, "hidden": 0, "cards": cards });
        let board: Board =
            from_value(json!({ "link": { "id": "workspace", "title": "" }, "columns": [column] })).unwrap();
        let priority =
            json!([{ "id": "cccccccccc", "name": "Priority", "kind": "select", "options": ["High", "Low"] }]);
        let properties: Vec<Property> = from_value(priority).unwrap();
        for (sort, expected) in [
            ("", "daCb"),
            ("title", "abCd"),
            ("property.priority", "Cabd"),
            ("-property.Priority", "abCd"),
            ("property.Gone", "daCb"),
        ] {
            let mut board = board.clone();
            board.sort(&View::from_query(&format!("sort={sort}")).order, &properties);
            assert_eq!(board.cards().map(|card| &*card.title).collect::<String>(), expected, "{sort}");
        }
    }
}
