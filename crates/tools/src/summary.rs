//! Notes, boards, properties and changes, as every tool shows them.

use std::collections::BTreeMap;

use domain::{
    Board, Clock, Column, Effect, Event, NoteSummary, Property, PropertyKind, PropertyValue, ScheduleEdit, Tag, Thing,
    text,
};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::{names, people};

const LONGEST_TEXT: usize = 500;

#[derive(Clone, Serialize, JsonSchema)]
pub struct Summary {
    id: String,
    title: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    /// Of a card: "workspace", or the id of the note that owns its board.
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<String>,
    /// Whether the card's column counts as done.
    #[serde(skip_serializing_if = "Option::is_none")]
    finished: Option<bool>,
    /// The title of the note that it is under.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<String>,
    /// Values by the property's name.
    #[serde(skip_serializing_if = "Values::is_empty")]
    #[schemars(with = "BTreeMap<String, PlainValue>")]
    properties: Values,
    /// HH:MM, by the name of each date that has a time.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    times: BTreeMap<String, String>,
    /// An RFC 5545 rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    repeat: Option<String>,
    /// Present when the repeat counts from "completion".
    #[serde(skip_serializing_if = "Option::is_none")]
    repeat_from: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remind_at: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_template: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_board: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pinned: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    trashed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    archived: bool,
    /// RFC 3339, like the other instants.
    created_at: String,
    updated_at: String,
    /// When the card entered its column.
    #[serde(skip_serializing_if = "Option::is_none")]
    moved_at: Option<String>,
}

impl Summary {
    pub fn new(note: &NoteSummary, clock: Clock) -> Self {
        let (card, repeat) = (note.card.as_ref(), note.schedule.repeat.as_ref());
        Self {
            id: note.id.to_string(),
            title: text::shorten(&note.title, LONGEST_TEXT),
            tags: note.tags.iter().map(|tag| tag.name.clone()).collect(),
            board: card.map(|card| names::board_id(card.board.id)),
            column: card.map(|card| card.column_name.clone()),
            finished: card.map(|card| card.finished),
            parent: note.parent.as_ref().map(|parent| text::shorten(&parent.title, LONGEST_TEXT)),
            properties: Values(note.properties.iter().map(|named| (named.name.clone(), plain(&named.value))).collect()),
            times: note
                .properties
                .iter()
                .filter_map(|it| Some((it.name.clone(), domain::clock_time(it.value.time()?))))
                .collect(),
            repeat: repeat.map(|it| it.rule.clone()),
            repeat_from: repeat.filter(|it| it.from_completion).map(|_| "completion"),
            remind_at: note
                .schedule
                .reminder
                .as_ref()
                .and_then(|it| it.instant(domain::due_among(&note.properties)))
                .map(|at| clock.format(at)),
            is_template: note.schedule.template,
            has_board: note.has_board,
            pinned: note.pinned,
            trashed: note.trashed,
            archived: note.archived,
            created_at: clock.format(note.created_at),
            updated_at: clock.format(note.updated_at),
            moved_at: card.map(|card| clock.format(card.moved_at)),
        }
    }
}

/// A map that keeps the store's order.
#[derive(Clone)]
struct Values(Vec<(String, PlainValue)>);

impl Values {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(untagged)]
enum PlainValue {
    Text(String),
    Whole(i64),
    Number(f64),
    Checked(bool),
    List(Vec<String>),
}

fn plain(value: &PropertyValue) -> PlainValue {
    match value {
        PropertyValue::Text(text) => PlainValue::Text(text::shorten(text, LONGEST_TEXT)),
        PropertyValue::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            PlainValue::Whole(*number as i64)
        }
        PropertyValue::Number(number) => PlainValue::Number(*number),
        PropertyValue::Date(date) => PlainValue::Text(date.to_string()),
        PropertyValue::At(at) => PlainValue::Text(at.date().to_string()),
        PropertyValue::Checked(checked) => PlainValue::Checked(*checked),
        PropertyValue::Choices(choices) => PlainValue::List(choices.clone()),
        PropertyValue::Notes(notes) => PlainValue::List(notes.iter().map(|it| text::shorten(&it.title, 80)).collect()),
        PropertyValue::People(people) => PlainValue::List(people.iter().map(people::label).collect()),
    }
}

/// A board without its cards.
#[derive(Clone, Serialize, JsonSchema)]
pub struct BoardOutline {
    /// "workspace", or the id of the note that owns it.
    id: String,
    name: String,
    columns: Vec<ColumnOutline>,
}

impl BoardOutline {
    pub fn new(board: &Board) -> Self {
        Self {
            id: names::board_id(board.link.id),
            name: text::shorten(names::board_name(&board.link), LONGEST_TEXT),
            columns: board.columns.iter().map(ColumnOutline::new).collect(),
        }
    }
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct ColumnOutline {
    name: String,
    /// Its cards count as done.
    finished: bool,
    /// The number of its cards.
    total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    wip_limit: Option<u32>,
}

impl ColumnOutline {
    pub fn new(column: &Column) -> Self {
        Self { name: column.name.clone(), finished: column.finished, total: column.total, wip_limit: column.wip_limit }
    }
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct TagEntry {
    name: String,
    color: String,
    /// The number of notes that carry it.
    count: usize,
}

impl TagEntry {
    pub fn new((tag, count): (Tag, usize)) -> Self {
        Self { name: tag.name, color: tag.color, count }
    }
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct PropertyEntry {
    name: String,
    #[serde(rename = "type")]
    #[schemars(with = "String", extend("enum" = PropertyKind::ALL))]
    kind: PropertyKind,
    /// Of a select or multi-select.
    #[serde(skip_serializing_if = "Option::is_none")]
    options: Option<Vec<String>>,
    /// Present where somebody has said whether this date is when a card is due.
    #[serde(skip_serializing_if = "Option::is_none")]
    is_due_date: Option<bool>,
}

impl PropertyEntry {
    pub fn new(Property { name, kind, options, due, .. }: &Property) -> Self {
        Self {
            name: name.clone(),
            kind: *kind,
            options: kind.has_options().then(|| options.clone()),
            is_due_date: *due,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct EffectEntry {
    /// What kind of thing changed, such as note, column, tag or property.
    #[serde(rename = "type")]
    kind: &'static str,
    /// Of a note.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    name: String,
    /// What happened to it, in words.
    what: String,
    /// The name of a column's board, or of the one that a card came to.
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<String>,
}

impl EffectEntry {
    pub fn new(Effect { thing, name, event, board }: &Effect) -> Self {
        let (kind, id) = match thing {
            Thing::Note(id) => ("note", Some(id.to_string())),
            Thing::Column => ("column", None),
            Thing::Tag => ("tag", None),
            Thing::Property => ("property", None),
            Thing::View => ("view", None),
            Thing::Member => ("member", None),
            Thing::Instructions => ("instructions", None),
            Thing::Workspace => ("workspace", None),
        };
        let board = board.as_ref().map(|board| names::board_name(board).to_owned());
        Self { kind, id, name: name.clone(), what: describe(event), board }
    }
}

/// As results have it.
pub fn effect(effect: &Effect) -> Value {
    json!(EffectEntry::new(effect))
}

fn describe(event: &Event) -> String {
    let either = |flag: &bool, yes: &str, no: &str| if *flag { yes } else { no }.to_owned();
    match event {
        Event::Created => "created".to_owned(),
        Event::Deleted => "deleted".to_owned(),
        Event::Renamed { from, to } => format!("renamed from {} to {}", json!(from), json!(to)),
        Event::Edited { from, to } => format!("text edited, from version {from} to {to}"),
        Event::Moved(Some(column)) => format!("moved to {}", json!(column)),
        Event::Moved(None) => "taken off its board".to_owned(),
        Event::Nested(Some(parent)) => format!("put under {}", json!(parent)),
        Event::Nested(None) => "taken from under its parent".to_owned(),
        Event::Scheduled(ScheduleEdit::Repeat(Some(repeat))) => format!("set to repeat by {}", repeat.rule),
        Event::Scheduled(ScheduleEdit::Repeat(None)) => "no longer repeats".to_owned(),
        Event::Scheduled(ScheduleEdit::Remind(it)) => either(&it.is_some(), "reminder set", "reminder removed"),
        Event::Scheduled(ScheduleEdit::Template(flag)) => either(flag, "made a template", "no longer a template"),
        Event::Reordered => "reordered".to_owned(),
        Event::Trashed(flag) => either(flag, "trashed", "restored"),
        Event::Archived(flag) => either(flag, "archived", "taken out of the archive"),
        Event::Pinned(flag) => either(flag, "pinned", "unpinned"),
        Event::Hidden(flag) => either(flag, "hidden", "shown"),
        Event::HasBoard(flag) => either(flag, "given a board", "its board deleted"),
        Event::Tagged(tag, flag) => format!("tag {} {}", json!(tag), either(flag, "added", "removed")),
        Event::Attached(file, flag) => format!("file {} {}", json!(file), either(flag, "attached", "removed")),
        Event::Commented(flag) => either(flag, "commented on", "a comment deleted"),
        Event::Role(Some(role)) => format!("given the role {}", json!(role)),
        Event::Role(None) => "no longer a member".to_owned(),
        Event::Value { property, value: Some(value), .. } => format!("{} set to {}", json!(property), json!(value)),
        Event::Value { property, value: None, .. } => format!("{} cleared", json!(property)),
        Event::Changed(field) => format!("{field} changed"),
    }
}
