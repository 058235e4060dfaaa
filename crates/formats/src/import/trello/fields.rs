//! A card's members and custom fields, as properties.

use domain::PropertyKind;

use super::{
    export::{Card, Export, FieldValue},
    filled,
};
use crate::import::values::Raw;

/// Members have no accounts here, so they are choices by name.
pub fn of_card<'a>(export: &'a Export, card: &Card) -> Vec<(&'a str, PropertyKind, Raw)> {
    let members = card.id_members.iter().flatten().filter_map(|id| {
        let member = export.members.iter().flatten().find(|member| member.id.as_ref() == Some(id))?;
        filled(&member.full_name).or(filled(&member.username)).map(str::to_owned)
    });
    let members = Some(members.collect::<Vec<_>>()).filter(|names| !names.is_empty());
    let members = members.map(|names| ("Members", PropertyKind::MultiSelect, Raw::Many(names)));
    let is_complete = card.due_complete == Some(true);
    let complete = is_complete.then(|| ("Marked complete", PropertyKind::Checkbox, true.to_string().into()));
    let custom = card.custom_field_items.iter().flatten().filter_map(|item| custom(export, item));
    members.into_iter().chain(complete).chain(custom).collect()
}

fn custom<'a>(export: &'a Export, item: &FieldValue) -> Option<(&'a str, PropertyKind, Raw)> {
    let field = export.custom_fields.iter().flatten().find(|field| field.id == item.id_custom_field)?;
    let option = field.options.iter().flatten().find(|option| option.id.is_some() && option.id == item.id_value);
    let value = option.unwrap_or(item).value.as_ref()?.values().find(|value| !value.is_null())?;
    let kind = match field.kind.as_deref() {
        Some("number") => PropertyKind::Number,
        Some("date") => PropertyKind::Date,
        Some("checkbox") => PropertyKind::Checkbox,
        Some("list") => PropertyKind::Select,
        _ => PropertyKind::Text,
    };
    Some((filled(&field.name)?, kind, value.as_str().map_or_else(|| value.to_string(), str::to_owned).into()))
}
