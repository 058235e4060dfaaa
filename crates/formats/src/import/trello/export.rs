//! The parts of a Trello board export that are read. Any field may be missing or null.

use serde::{Deserialize, Deserializer, de::Error};

#[derive(Deserialize)]
pub struct Export {
    pub id: Option<String>,
    pub name: Option<String>,
    pub desc: Option<String>,
    pub lists: Option<Vec<List>>,
    pub cards: Option<Vec<Card>>,
    pub labels: Option<Vec<Label>>,
    pub checklists: Option<Vec<Checklist>>,
    pub actions: Option<Vec<Action>>,
    pub members: Option<Vec<Member>>,
    #[serde(rename = "customFields")]
    pub custom_fields: Option<Vec<CustomField>>,
}

#[derive(Deserialize)]
pub struct List {
    pub id: Option<String>,
    pub name: Option<String>,
    pub closed: Option<bool>,
    #[serde(default, deserialize_with = "position")]
    pub pos: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Card {
    pub id: Option<String>,
    pub id_list: Option<String>,
    pub name: Option<String>,
    pub desc: Option<String>,
    pub closed: Option<bool>,
    #[serde(default, deserialize_with = "position")]
    pub pos: f64,
    pub start: Option<String>,
    pub due: Option<String>,
    pub due_complete: Option<bool>,
    pub date_last_activity: Option<String>,
    pub labels: Option<Vec<Label>>,
    pub id_labels: Option<Vec<String>>,
    pub attachments: Option<Vec<Attachment>>,
    pub id_members: Option<Vec<String>>,
    pub custom_field_items: Option<Vec<FieldValue>>,
    pub badges: Option<Badges>,
    /// Old exports keep checklists here instead of on the board.
    pub checklists: Option<Vec<Checklist>>,
}

#[derive(Deserialize)]
pub struct Badges {
    pub comments: Option<usize>,
}

#[derive(Deserialize)]
pub struct Label {
    pub id: Option<String>,
    pub name: Option<String>,
    pub color: Option<String>,
}

#[derive(Deserialize)]
pub struct Attachment {
    pub name: Option<String>,
    pub url: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Checklist {
    pub id: Option<String>,
    pub id_card: Option<String>,
    pub name: Option<String>,
    #[serde(default, deserialize_with = "position")]
    pub pos: f64,
    pub check_items: Option<Vec<CheckItem>>,
}

#[derive(Deserialize)]
pub struct CheckItem {
    pub name: Option<String>,
    pub state: Option<String>,
    #[serde(default, deserialize_with = "position")]
    pub pos: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Action {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub date: Option<String>,
    pub data: Option<ActionData>,
    pub member_creator: Option<Member>,
}

#[derive(Deserialize)]
pub struct ActionData {
    pub text: Option<String>,
    pub card: Option<Reference>,
}

#[derive(Deserialize)]
pub struct Reference {
    pub id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    pub id: Option<String>,
    pub full_name: Option<String>,
    pub username: Option<String>,
}

#[derive(Deserialize)]
pub struct CustomField {
    pub id: Option<String>,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub options: Option<Vec<FieldValue>>,
}

/// A card's value for a field, or one of a field's options.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FieldValue {
    pub id: Option<String>,
    pub id_custom_field: Option<String>,
    /// Of the option that is chosen.
    pub id_value: Option<String>,
    /// Its one key names the type.
    pub value: Option<serde_json::Map<String, serde_json::Value>>,
}

/// A number, or a number in quotes.
fn position<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::Null => Some(0.0),
        serde_json::Value::String(text) => text.trim().parse().ok(),
        other => other.as_f64(),
    }
    .ok_or_else(|| D::Error::custom("not a position"))
}
