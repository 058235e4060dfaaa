//! A filter on a property, as an argument of `get_board` and `list_notes`.

use domain::Operator;
use schemars::JsonSchema;
use serde::Deserialize;
use store::query;

#[derive(Clone, Deserialize, JsonSchema)]
pub struct PropertyFilter {
    name: String,
    #[schemars(with = "String", extend("enum" = Operator::NAMES))]
    op: Operator,
    /// For a date, a period.
    value: Option<String>,
}

impl From<PropertyFilter> for query::PropertyFilter {
    fn from(PropertyFilter { name, op, value }: PropertyFilter) -> Self {
        Self { name, op, value }
    }
}
