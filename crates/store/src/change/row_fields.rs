//! The log entries of columns, tags, properties and views. Such a row is logged whole when it is created or deleted,
//! and field by field when it is changed.

use domain::{BoardRef, Property, PropertyId, PropertyKind, SavedView, Tag, ViewId, name_means_finished};
use serde::{Deserialize, Serialize};

/// A value before and after a change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff<T> {
    pub before: T,
    pub after: T,
}

impl<T> Diff<T> {
    pub fn new(before: T, after: T) -> Self {
        Self { before, after }
    }
}

impl Diff<bool> {
    /// A flag that was switched to `now`.
    pub fn switched(now: bool) -> Self {
        Self::new(!now, now)
    }
}

impl<T> Diff<Option<T>> {
    pub fn added(value: T) -> Self {
        Self::new(None, Some(value))
    }

    pub fn removed(value: T) -> Self {
        Self::new(Some(value), None)
    }
}

/// A column as it is stored and logged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnRow {
    pub board: BoardRef,
    pub name: String,
    pub position: String,
    pub finished: bool,
    pub finished_by_hand: bool,
    pub wip_limit: Option<i32>,
}

impl ColumnRow {
    pub fn new(board: BoardRef, name: String, position: String) -> Self {
        Self { board, finished: name_means_finished(&name), name, position, finished_by_hand: false, wip_limit: None }
    }
}

/// Defines the entries of one type of row. A field that is added to the row must be listed here too, or this does not
/// compile.
macro_rules! row_fields {
    ($name:ident for $row:ident { $($variant:ident($field:ident: $type:ty)),* $(,)? }) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "field", rename_all = "snake_case")]
        pub enum $name {
            /// The row was created or deleted.
            Row(Diff<Option<$row>>),
            $($variant(Diff<$type>)),*
        }

        impl $name {
            /// The entries that lead from one state of a row to another. `None` is a row that does not exist.
            pub fn between(before: Option<&$row>, after: Option<&$row>) -> Vec<Self> {
                let (Some($row { $($field),* }), Some(after)) = (before, after) else {
                    return vec![Self::Row(Diff::new(before.cloned(), after.cloned()))];
                };
                vec![$(Self::$variant(Diff::new($field.to_owned(), after.$field.to_owned()))),*]
            }

            /// The row with this entry reverted. A field that has been given a third value since is a conflict.
            pub fn reverted(&self, now: Option<&$row>) -> domain::Result<Option<$row>> {
                match (self, now) {
                    (Self::Row(row), _) if row.after.is_some() == now.is_some() => Ok(row.before.clone()),
                    (Self::Row(_), _) => Ok(now.cloned()),
                    $((Self::$variant(Diff { before, after }), Some(now)) if [before, after].contains(&&now.$field) => {
                        Ok(Some($row { $field: before.to_owned(), ..now.clone() }))
                    })*
                    _ => Err(domain::Error::Conflict),
                }
            }
        }
    };
}

row_fields!(ColumnField for ColumnRow {
    Board(board: BoardRef),
    Name(name: String),
    Position(position: String),
    Finished(finished: bool),
    FinishedByHand(finished_by_hand: bool),
    WipLimit(wip_limit: Option<i32>),
});

row_fields!(TagField for Tag { Name(name: String), Color(color: String), Hidden(hidden: bool) });

row_fields!(PropertyField for Property {
    Id(id: PropertyId),
    Name(name: String),
    Kind(kind: PropertyKind),
    Options(options: Vec<String>),
    Colors(colors: Vec<(String, String)>),
    Due(due: Option<bool>),
});

row_fields!(ViewField for SavedView { Id(id: ViewId), Name(name: String), Board(board: Option<BoardRef>), Query(query: String) });
