//! Finds tags, properties and columns by name. An unknown name is an error that lists the choices.

use domain::{Board, Column, Error, Problem, Property, Result, Tag, text};
use serde_json::json;

use crate::{change::Actor, db::Store};

const MAX_CHOICES: usize = 60;

pub fn unknown<'a>(kind: &str, name: &str, choices: impl IntoIterator<Item = &'a str>) -> Error {
    let mut distinct: Vec<String> = Vec::new();
    for choice in choices.into_iter().map(|choice| text::shorten(choice, 80)) {
        if distinct.len() <= MAX_CHOICES && !distinct.contains(&choice) {
            distinct.push(choice);
        }
    }
    let more = if distinct.len() > MAX_CHOICES { " and more" } else { "" };
    distinct.truncate(MAX_CHOICES);
    let name = json!(text::shorten(name, 80));
    if distinct.is_empty() {
        return mistake(format!("There is no {kind} {name}, nor any other."));
    }
    mistake(format!("There is no {kind} {name}. Choose from {}{more}.", json!(distinct)))
}

/// The item whose name is `wanted`, in any case.
pub fn pick<'a, T>(kind: &str, wanted: &str, items: &'a [T], name: impl Fn(&T) -> &str) -> Result<&'a T> {
    let key = text::name_key(wanted);
    items
        .iter()
        .find(|item| text::name_key(name(item)) == key)
        .ok_or_else(|| unknown(kind, wanted, items.iter().map(name)))
}

pub fn tag<'a>(tags: &'a [(Tag, usize)], wanted: &str) -> Result<&'a (Tag, usize)> {
    pick_tag(tags, wanted, |(tag, _)| &tag.name)
}

fn pick_tag<'a, T>(tags: &'a [T], wanted: &str, name_of: fn(&T) -> &str) -> Result<&'a T> {
    let pick = |name| pick("tag", name, tags, name_of);
    pick(wanted).or_else(|_| pick(wanted.trim_start_matches('#')))
}

/// The names of existing tags, as they are stored.
pub async fn tags(store: &Store, actor: &Actor, wanted: &[String]) -> Result<Vec<String>> {
    let tags = if wanted.is_empty() { Vec::new() } else { store.tag_names(actor).await? };
    wanted.iter().map(|name| pick_tag(&tags, name, String::as_str).cloned()).collect()
}

pub fn property<'a>(properties: &'a [Property], wanted: &str) -> Result<&'a Property> {
    pick("property", wanted, properties, |property| &property.name)
}

pub fn option<'a>(property: &'a Property, wanted: &str) -> Result<&'a String> {
    if property.options.is_empty() {
        return Err(mistake(format!(
            "{} has no options yet. update_property takes `add_options`.",
            json!(property.name)
        )));
    }
    pick(&format!("{} option", json!(property.name)), wanted, &property.options, String::as_str)
}

/// The columns with these names, on any of these boards.
pub fn columns<'a>(boards: &'a [Board], wanted: &[String]) -> Result<Vec<&'a Column>> {
    let all: Vec<_> = boards.iter().flat_map(|board| &board.columns).collect();
    let keys = wanted.iter().map(|name| Ok(text::name_key(&pick("column", name, &all, |column| &column.name)?.name)));
    let keys = keys.collect::<Result<Vec<_>>>()?;
    Ok(all.into_iter().filter(|column| keys.contains(&text::name_key(&column.name))).collect())
}

/// An error in an argument, worded so that a model can correct it.
pub fn mistake(message: impl Into<String>) -> Error {
    Problem::Argument(message.into()).into()
}
