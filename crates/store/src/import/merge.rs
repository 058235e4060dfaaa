//! Merges an import with the tags, properties, boards and views that the workspace has already. It runs under the
//! counter's lock.

use domain::position;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use domain::{
    BoardRef, ColumnId, ColumnPlace, Condition, ImportProblem, ImportedProperty, ImportedRelation, ImportedView,
    Property, PropertyKind, PropertyValue, Remark, Result, SavedView, Slot, TAG_COLORS, Tag, TagId, ViewId, limits,
    text,
};
use sqlx::query_scalar;

use super::{
    copy::Rows,
    fate::Fate,
    load, people,
    plan::{Plan, PlannedBoard, PlannedColumn},
};
use crate::{
    change::{Change, ColumnRow},
    db::check_references,
    read::{all_properties, all_views},
    rows::{boards, cards, columns, properties, property_values, tags, views},
};

pub async fn tags(change: &mut Change<'_>, plan: &Plan<'_>) -> Result<()> {
    // A tag that was renamed since the plan was made still has its id, and then the name needs a new one.
    let taken = query_scalar!(r#"select id as "id: TagId" from tags where id = any($1)"#, &plan.tags as _);
    let taken: HashSet<_> = taken.fetch_all(change.db()).await?.into_iter().collect();
    let free = plan.tags.iter().map(|id| if taken.contains(id) { TagId::random() } else { *id });
    let by_key = tags::ensure(change, free.zip(&plan.imported.tags).collect::<Vec<_>>()).await?;
    for tag in plan.imported.tags.iter().filter(|tag| tag.hidden) {
        if let Some((id, before)) = tags::named(change, &tag.name).await? {
            tags::put(change, id, Some(&before), Some(&Tag { hidden: true, ..before.clone() })).await?;
        }
    }
    let ids: Vec<_> = plan.imported.tags.iter().map(|tag| by_key[&text::name_key(&tag.name)]).collect();
    // If the notes were stored with other ids than these, the triggers must run to correct them.
    check_references(change.db(), ids != plan.tags).await?;
    let mut rows = Rows::begin(change.db(), "note_tags (note_id, tag_id)").await?;
    for (_, note) in plan.new_notes() {
        for tag in &note.tags {
            rows.plain(note.id).plain(ids[*tag]).end_row().await?;
        }
    }
    rows.finish().await?;
    Ok(check_references(change.db(), true).await?)
}

/// Stores the properties and their values. Returns a remark for each one that needed another name.
pub async fn properties(change: &mut Change<'_>, plan: &Plan<'_>) -> Result<Vec<Remark>> {
    let (mut defined, mut labels) = (Vec::new(), HashMap::new());
    for (wanted, holds_people) in plan.imported.properties.iter().zip(&plan.people.properties) {
        let kind = if *holds_people { PropertyKind::Person } else { wanted.kind };
        let property = property_for(change, &ImportedProperty { kind, ..wanted.clone() }, &defined).await?;
        defined.push(with_settings(change, plan, &wanted.name, property).await?);
    }
    // People who are not members become labels beside the property.
    let mut strangers = BTreeMap::<_, BTreeSet<_>>::new();
    for (index, value) in plan.new_notes().flat_map(|(_, note)| &note.values).filter(|it| plan.people.properties[it.0])
    {
        for name in people::listed(value).into_iter().filter_map(|key| plan.people.find(key).err()) {
            strangers.entry(*index).or_default().insert(name.to_owned());
        }
    }
    for (index, names) in strangers {
        let name = format!("{} (not members)", text::shorten(&defined[index].name, limits::NAME - 24));
        let mut options = Vec::from_iter(names);
        options.sort_by_cached_key(|name| text::name_key(name));
        options.dedup_by_key(|name| text::name_key(name));
        let wanted = ImportedProperty { name, kind: PropertyKind::MultiSelect, options };
        labels.insert(index, property_for(change, &wanted, &defined).await?);
    }
    check_references(change.db(), false).await?;
    let mut values = Vec::new();
    for (_, note) in plan.new_notes() {
        for (index, value) in &note.values {
            let property = &defined[*index];
            if !plan.people.properties[*index] {
                values.extend(
                    property_values::checked_value(property, value.clone())?.map(|it| (note.id, property.id, it)),
                );
                continue;
            }
            let (mut seen, found) =
                (HashSet::new(), people::listed(value).into_iter().map(|key| plan.people.find(key)));
            let ids: Vec<_> = found.clone().flatten().filter(|id| seen.insert(*id)).map(|id| id.to_string()).collect();
            values.extend((!ids.is_empty()).then_some((note.id, property.id, PropertyValue::Choices(ids))));
            if let Some(labels) = labels.get(index) {
                let names = PropertyValue::Choices(found.filter_map(|it| it.err().map(str::to_owned)).collect());
                values.extend(property_values::checked_value(labels, names)?.map(|it| (note.id, labels.id, it)));
            }
        }
        if values.len() >= property_values::VALUES_PER_STATEMENT {
            property_values::insert_values(change, &std::mem::take(&mut values)).await?;
        }
    }
    property_values::insert_values(change, &values).await?;
    check_references(change.db(), true).await?;
    let names = plan.imported.properties.iter().zip(defined).map(|(wanted, got)| (wanted.name.clone(), got.name));
    let renamed = names.filter(|(name, instead)| text::name_key(name) != text::name_key(instead));
    Ok(renamed.map(|(name, instead)| Remark::PropertyRenamed { name, instead }).collect())
}

/// Its colours, and whether it is the due date. What has been chosen here stays.
async fn with_settings(change: &mut Change<'_>, plan: &Plan<'_>, name: &str, before: Property) -> Result<Property> {
    let due = plan.imported.due.iter().find(|(it, _)| it == name).map(|(_, due)| *due);
    let mut after = Property { due: before.due.or(due), ..before.clone() };
    for (option, color) in plan.imported.colors.iter().filter(|(it, _)| it == name).flat_map(|(_, colors)| colors) {
        let is_open = after.options.contains(option) && after.colors.iter().all(|(other, _)| other != option);
        after.colors.extend((is_open && TAG_COLORS.contains(&color.as_str())).then(|| (option.clone(), color.clone())));
    }
    if after != before {
        properties::put(change, before.id, Some(&before), Some(&after)).await?;
    }
    Ok(after)
}

pub async fn relations(change: &mut Change<'_>, plan: &Plan<'_>) -> Result<()> {
    let mut defined = Vec::new();
    for ImportedRelation { name, values } in &plan.imported.relations {
        let wanted = ImportedProperty { name: name.clone(), kind: PropertyKind::Relation, options: Vec::new() };
        let property = property_for(change, &wanted, &defined).await?;
        let values = values.iter().filter(|(note, _)| plan.fates[*note] == Fate::New).filter_map(|(note, others)| {
            let ids: Vec<_> = others.iter().filter_map(|other| Some(plan.id_of(*other)?.to_string())).collect();
            (!ids.is_empty()).then(|| (plan.imported.notes[*note].id, property.id, PropertyValue::Choices(ids)))
        });
        for values in values.collect::<Vec<_>>().chunks(property_values::VALUES_PER_STATEMENT) {
            property_values::insert_values(change, values).await?;
        }
        defined.push(property);
    }
    Ok(())
}

/// The workspace's property of that name, with the options that it lacks. If that cannot hold the values, the import gets
/// "Name (2)".
async fn property_for(change: &mut Change<'_>, wanted: &ImportedProperty, taken: &[Property]) -> Result<Property> {
    let actor = change.actor;
    let existing = all_properties(change.db(), actor).await?;
    let widened = |property: &Property| {
        let keys: HashSet<_> = property.options.iter().map(|option| text::name_key(option)).collect();
        let more = wanted
            .options
            .iter()
            .filter(|option| property.kind.has_options() && !keys.contains(&text::name_key(option)));
        let options: Vec<_> = property.options.iter().chain(more).cloned().collect();
        let fits = match (property.kind, wanted.kind) {
            (PropertyKind::Text, PropertyKind::Select | PropertyKind::Url) => true,
            (PropertyKind::Select, PropertyKind::Text) => !wanted.options.is_empty(),
            (has, wants) => has == wants,
        };
        let is_free = taken.iter().all(|other| other.id != property.id);
        (fits && is_free && options.len() <= limits::PROPERTIES).then(|| Property { options, ..property.clone() })
    };
    let named = |name: &str| existing.iter().find(|property| text::name_key(&property.name) == text::name_key(name));
    let name = text::numbered(&wanted.name, |name| named(name).is_none_or(|property| widened(property).is_some()));
    let Some((before, after)) = named(&name).and_then(|before| Some((before, widened(before)?))) else {
        let options = if wanted.kind.has_options() { &wanted.options[..] } else { &[] };
        return properties::create(change, &name, wanted.kind, options).await;
    };
    properties::put(change, before.id, Some(before), Some(&after)).await.map(|()| after)
}

/// Adds cards to the boards that exist already, matching columns by name.
pub async fn boards(change: &mut Change<'_>, plan: &Plan<'_>) -> Result<()> {
    for board in plan.boards.iter().filter(|board| !board.is_new) {
        let mut old = columns::of_board(change, board.target).await?;
        prepare(change, board, &old).await?;
        let replaces = board.target == BoardRef::Workspace;
        for column in board.columns.iter().filter(|column| replaces || !column.cards.is_empty()) {
            let same = old.iter().position(|(_, row)| text::name_key(&row.name) == text::name_key(&column.row.name));
            let (id, before) = same.map(|index| old.remove(index)).unzip();
            let id = id.unwrap_or(column.id);
            if replaces || before.is_none() {
                let position = columns::free_position(change, board.target, ColumnPlace::Last).await?;
                columns::put(change, id, before.as_ref(), Some(&ColumnRow { position, ..column.row.clone() })).await?;
            }
            append(change, plan, id, column).await?;
        }
        for (id, row) in old.iter().filter(|_| replaces) {
            cards::move_all(change, *id, None).await?;
            columns::put(change, *id, Some(row), None).await?;
        }
    }
    Ok(())
}

/// Checks the board again, because the plan was made before the counter was locked.
async fn prepare(change: &mut Change<'_>, board: &PlannedBoard<'_>, old: &[(ColumnId, ColumnRow)]) -> Result<()> {
    if let BoardRef::Note(owner) = board.target {
        return if change.live_note(owner).await?.has_board { Ok(()) } else { boards::give_board(change, owner).await };
    }
    for (column, _) in old {
        if columns::has_cards(change, *column, false).await? {
            return Err(ImportProblem::CannotBeWorkspaceBoard.into());
        }
    }
    Ok(())
}

async fn append(change: &mut Change<'_>, plan: &Plan<'_>, id: ColumnId, column: &PlannedColumn) -> Result<()> {
    let first = cards::free_position(change, Slot { column: id, before: None }).await?;
    let positions = std::iter::successors(Some(first), |last| Some(position::between(Some(last), None)));
    let cards: Vec<_> = column.cards.iter().map(|card| &plan.imported.notes[*card]).collect();
    load::place(change.db(), id, &cards, &positions.take(cards.len()).collect::<Vec<_>>()).await
}

/// Saves the views that the workspace lacks, while there is room. If the import is one table, returns that view's URL.
pub async fn views(change: &mut Change<'_>, plan: &Plan<'_>, remarks: &mut Vec<Remark>) -> Result<Option<String>> {
    let (mut address, mapping) = (None, plan.people.mapping());
    for ImportedView { name, board, under, view } in &plan.imported.views {
        let target = |owner| plan.boards.iter().find(|it| it.source.owner == owner).map(|it| it.target);
        let was_workspace = |owner| plan.imported.boards.iter().any(|it| it.owner == owner && it.was_workspace_board);
        let board = board.map(|owner| target(owner).or(was_workspace(owner).then_some(BoardRef::Workspace)));
        let under = under.map(|note| plan.id_of(note));
        if board == Some(None) || under == Some(None) || (name.is_empty() && board.is_none()) {
            continue;
        }
        let mut view = view.clone();
        let own = |id| plan.imported.notes.iter().position(|note| note.origin == domain::ImportedNote::own_origin(id));
        view.template = view.template.and_then(|id| plan.id_of(own(id)?));
        for remark in &*remarks {
            let Remark::PropertyRenamed { name, instead } = remark else { continue };
            view.rename_property(name, instead, &[], views::same_name);
        }
        for condition in &mut view.filters.conditions {
            if let (Condition::Under(id), Some(Some(under))) = (&mut *condition, under) {
                *id = under;
            } else if let Condition::Assignee(who) | Condition::Property { value: who, .. } = condition
                && let Some(member) =
                    mapping.iter().find(|it| it.key == *who && who.contains('@')).and_then(|it| it.member.clone())
            {
                *who = member;
            }
        }
        if let Some(under) = under.flatten().filter(|_| view.filters.under().is_none()) {
            view.filters.conditions.push(Condition::Under(under));
        }
        let existing = all_views(change.db(), plan.actor).await?;
        let is_free = |name: &str| existing.iter().all(|(other, _)| !views::same_name(&other.name, name));
        let named = text::checked_name(&text::shorten(name, limits::NAME - 8)).map(|it| text::numbered(&it, is_free));
        let (id, query) = (ViewId::random(), view.query());
        let saved = SavedView { id, name: named.unwrap_or_default(), board: board.flatten(), query };
        let is_there = |other: &SavedView| {
            (other.board, other.name.is_empty()) == (saved.board, saved.name.is_empty())
                && (other.query == saved.query || saved.name.is_empty())
        };
        let has_room = existing.iter().filter(|(other, _)| !other.name.is_empty()).count() < limits::VIEWS;
        let is_valid = saved.query.len() <= limits::PROPERTY_TEXT && (saved.board.is_some() || !saved.name.is_empty());
        if !existing.iter().any(|(other, _)| is_there(other)) {
            match has_room && is_valid {
                true => views::put(change, saved.id, None, Some(&saved)).await?,
                false => remarks.push(Remark::ViewSkipped { name: text::shorten(name, 80) }),
            }
        }
        address = Some(saved.url()).filter(|_| !plan.imported.mapping.is_empty());
    }
    Ok(address)
}
