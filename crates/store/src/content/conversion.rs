//! Giving a property another type, and merging it into another. A value that does not convert is kept under its old type.

use std::collections::HashMap;

use domain::{
    Conversion, Converted, Error, Member, NoteId, NoteLink, Problem, Property, PropertyId, PropertyKind, PropertyValue,
    Result, ValueReader, limits, text,
};
use sqlx::query;

use crate::{
    change::{Actor, Change},
    db::Store,
    read::{all_members, all_properties},
    rows::{properties, property_values, views},
};

const EXAMPLES: usize = 50;

type Values = Vec<(NoteId, PropertyValue)>;

struct Plan {
    source: Property,
    /// With the options that it needs.
    target: Property,
    values: Values,
    /// What does not convert.
    rest: Values,
    outcome: Converted,
}

impl Store {
    /// What [`Change::convert_property`] would do.
    pub async fn preview_conversion(&self, actor: &Actor, conversion: Conversion) -> Result<Converted> {
        Ok(plan(&mut self.begin_change(actor, "update_property").await?, conversion).await?.outcome)
    }
}

impl Change<'_> {
    pub async fn convert_property(&mut self, conversion: Conversion) -> Result<Converted> {
        let Plan { source, target, values, rest, outcome } = plan(self, conversion).await?;
        let some = |values: Values| values.into_iter().map(|(note, value)| (note, Some(value))).collect::<Vec<_>>();
        // Undo goes backwards, and so never meets a value of one type in a property of the other.
        let held = property_values::all(self, source.id).await?;
        property_values::put_many(self, source.id, held.into_iter().map(|(note, _)| (note, None)).collect()).await?;
        let before = properties::find(self, target.id).await?;
        properties::put(self, target.id, before.as_ref(), Some(&target)).await?;
        property_values::put_many(self, target.id, some(values)).await?;
        match (target.id == source.id, rest.is_empty()) {
            (true, true) => {}
            (true, false) => {
                views::follow_rename(self, |it| it.show_beside(&source.name, &outcome.kept_in, views::same_name))
                    .await?;
                let keeper = Property { id: PropertyId::random(), name: outcome.kept_in.clone(), ..source };
                properties::put(self, keeper.id, None, Some(&keeper)).await?;
                property_values::put_many(self, keeper.id, some(rest)).await?;
            }
            (false, false) => property_values::put_many(self, source.id, some(rest)).await?,
            (false, true) => {
                properties::put(self, source.id, Some(&source), None).await?;
                views::follow_rename(self, |it| it.rename_property(&source.name, &target.name, &[], views::same_name))
                    .await?;
            }
        }
        Ok(outcome)
    }
}

async fn plan(
    change: &mut Change<'_>,
    Conversion { property, kind, merge_into, numerals }: Conversion,
) -> Result<Plan> {
    let actor = change.actor;
    let (all, members) = (all_properties(change.db(), actor).await?, all_members(change.db(), actor).await?);
    let find = |id| all.iter().find(|it| it.id == id).cloned().ok_or(Error::NotFound);
    let source = find(property)?;
    let (mut target, mut present) = match merge_into {
        Some(id) if id == property => {
            return Err(Problem::Argument("A property cannot merge into itself.".into()).into());
        }
        Some(id) => (find(id)?, property_values::all(change, id).await?.into_iter().collect()),
        None if kind.has_options() => (Property { kind, ..source.clone() }, HashMap::new()),
        None => (Property::new(source.id, &source.name, kind, Vec::new()), HashMap::new()),
    };
    let mut held = property_values::all(change, property).await?;
    let notes = query!(
        r#"select id as "id: NoteId", title, out_of_sight, trashed_at is not null as "trashed!" from notes
           where workspace_id = $1 and ($2 or id = any($3))"#,
        change.workspace(),
        [source.kind, target.kind].contains(&PropertyKind::Relation),
        &Vec::from_iter(held.iter().map(|(note, _)| *note)) as _,
    );
    let notes: HashMap<_, _> = notes.fetch_all(change.db()).await?.into_iter().map(|note| (note.id, note)).collect();
    // Options are not hidden from AI, so a hidden note gets only those that the others bring.
    held.sort_by_key(|(note, _)| notes[note].out_of_sight);
    let is_seen = |id: &NoteId| !(actor.is_ai() && notes[id].out_of_sight);
    let mut by_title = HashMap::new();
    for note in notes.values().filter(|note| !note.trashed && is_seen(&note.id)) {
        // A title that several notes have means none of them.
        by_title.entry(text::name_key(&note.title)).and_modify(|id| *id = None).or_insert(Some(note.id));
    }
    let find_note = |title: &str| *by_title.get(&text::name_key(title))?;
    let reader = ValueReader { numerals, day_first: None, members: &members, find_note: &find_note };
    // The title of a note that is hidden from AI must not become the text of one that is not.
    let title = |id: &str| notes.get(&id.parse().ok()?).filter(|it| !it.out_of_sight).map(|it| it.title.clone());
    let words = |item: &str| item_text(source.kind, item, &members, &title);

    let (mut values, mut rest, mut outcome) = (Vec::new(), Vec::new(), Converted::default());
    for (note, old) in held {
        let (new, left) = convert(&old, (source.kind, &target), &reader, &words);
        let new = new.and_then(|new| joined(new, present.remove(&note))).filter(|new| {
            let lacking = target.lacks(new).len();
            lacking == 0 || (!notes[&note].out_of_sight && target.options.len() + lacking <= limits::PROPERTIES)
        });
        let left = if new.is_some() { left } else { Some(old) };
        if let Some(new) = new {
            for option in target.lacks(&new) {
                let option = text::checked_name(&option)?;
                let is_new = target.options.iter().all(|other| !views::same_name(other, &option));
                target.options.extend(is_new.then_some(option));
            }
            let is_of_ids = matches!(target.kind, PropertyKind::Person | PropertyKind::Relation);
            values.extend(
                if is_of_ids { Some(new) } else { property_values::checked_value(&target, new)? }.map(|it| (note, it)),
            );
            outcome.converted += usize::from(is_seen(&note));
        }
        if let Some(left) = left {
            if is_seen(&note) {
                let shown: Vec<_> = left.items().iter().map(|item| words(item).unwrap_or_else(|| "…".into())).collect();
                let example =
                    (NoteLink { id: note, title: notes[&note].title.clone() }, text::shorten(&shown.join(", "), 120));
                outcome.examples.extend((outcome.left < EXAMPLES).then_some(example));
                outcome.left += 1;
            }
            rest.push((note, left));
        }
    }
    let is_free = |name: &str| all.iter().all(|other| !views::same_name(&other.name, name));
    outcome.kept_in = match merge_into {
        Some(_) => source.name.clone(),
        None => text::numbered(&text::shorten(&source.name, limits::NAME - 8), is_free),
    };
    Ok(Plan { source, target, values, rest, outcome })
}

/// An option as it is, and a member or a note by name.
fn item_text(
    kind: PropertyKind,
    item: &str,
    members: &[Member],
    title: &dyn Fn(&str) -> Option<String>,
) -> Option<String> {
    match kind {
        PropertyKind::Relation => title(item),
        PropertyKind::Person => {
            members.iter().find(|it| it.person.id.as_str() == item).map(|it| it.person.name.clone())
        }
        _ => Some(item.to_owned()),
    }
}

/// The part of a value that converts, and the part that does not.
fn convert(
    old: &PropertyValue,
    (kind, target): (PropertyKind, &Property),
    reader: &ValueReader,
    words: &dyn Fn(&str) -> Option<String>,
) -> (Option<PropertyValue>, Option<PropertyValue>) {
    let some = |items: Vec<String>| (!items.is_empty()).then_some(PropertyValue::Choices(items));
    match old {
        _ if kind == target.kind && !kind.has_options() => (Some(old.clone()), None),
        PropertyValue::Choices(items) if target.kind.has_several() => {
            let (mut new, mut left) = (Vec::new(), Vec::new());
            for item in items {
                match words(item).and_then(|name| reader.choice(target, &name)) {
                    Some(choice) => new.push(choice),
                    None => left.push(item.clone()),
                }
            }
            (some(new), some(left))
        }
        PropertyValue::Choices(items) if items.len() > 1 && target.kind != PropertyKind::Text => (None, None),
        PropertyValue::Number(number) => (reader.read(target, &reader.numerals.write(*number)), None),
        _ => {
            let texts: Option<Vec<_>> = old.items().iter().map(|item| words(item)).collect();
            (texts.and_then(|texts| reader.read(target, &texts.join(", "))), None)
        }
    }
}

/// With what the note has in the target already. Two single values that differ do not join.
fn joined(new: PropertyValue, present: Option<PropertyValue>) -> Option<PropertyValue> {
    match (new, present) {
        (PropertyValue::Choices(new), present) => {
            let mut all = present.map_or(Vec::new(), |present| present.items());
            new.into_iter().for_each(|item| all.extend(Some(item).filter(|item| !all.contains(item))));
            Some(PropertyValue::Choices(all))
        }
        (new, present) => present.is_none_or(|present| present == new).then_some(new),
    }
}
