//! Sidelong's own export. The Markdown may have been edited since, so it counts above the manifest.

use std::collections::{BTreeMap, HashMap, HashSet};

use domain::{
    ImportProblem, ImportedBoard, ImportedColumn, ImportedComment, ImportedNote, ImportedRelation, ImportedView,
    NoteId, Remark, SavedView, View, limits, text,
};
use serde::Deserialize;

use super::{
    Result,
    builder::ImportBuilder,
    entry::Entry,
    front_matter::{self, FrontMatter},
    values::{Raw, dates},
};
use crate::manifest::{self, ListedNote, ListedRelation, Manifest};

#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// Whether this is one. Files that the manifest does not list are left to the other readers.
pub fn read(builder: &mut ImportBuilder) -> Result<bool> {
    let by_path: HashMap<_, _> =
        builder.unread().into_iter().map(|(index, entry)| (entry.path.as_str(), index)).collect();
    let Some(&index) = by_path.get(manifest::PATH) else { return Ok(false) };
    let mut manifest = parse(&builder.read(index, |_, entry| entry.bytes())?.unwrap_or_default())?;
    builder.records.name.clone_from(&manifest.name);
    builder.records.names = manifest.people.clone().into_iter().collect();
    builder.records.exporter.clone_from(&manifest.exporter);
    let listed_notes = std::mem::take(&mut manifest.notes);
    manifest.tags.drain(..).for_each(|tag| _ = builder.define_tag(tag));
    let fields =
        manifest.properties.iter().map(|it| (it.key.as_str(), builder.fields.declare(&it.name, it.kind, &it.options)));
    let mut fields: HashMap<_, _> = fields.map(|(key, field)| (key, Some(field))).collect();
    fields.extend(manifest.relations.iter().map(|it| (it.key.as_str(), None)));
    let (mut notes, mut parents) = (HashMap::new(), Vec::new());
    for listed in listed_notes {
        let Some(&index) = by_path.get(listed.path.as_str()).filter(|_| !notes.contains_key(&listed.id)) else {
            continue;
        };
        let Some(note) = builder.read(index, |builder, entry| add(builder, entry, (&manifest, &listed), &fields))?
        else {
            continue;
        };
        notes.insert(listed.id, note);
        parents.push((note, listed.parent));
        for (entry, name) in listed.files.iter().filter_map(|(path, name)| Some((by_path.get(path.as_str())?, name))) {
            builder.attach(note, *entry, name)?;
        }
    }

    let known = |id: &NoteId| notes.get(id).copied();
    parents.into_iter().for_each(|(note, parent)| builder.records.notes[note].parent = parent.as_ref().and_then(known));
    builder.records.colors = manifest.properties.iter().map(|it| (it.name.clone(), it.colors.clone())).collect();
    builder.records.due = manifest.properties.iter().filter_map(|it| Some((it.name.clone(), it.due?))).collect();
    for ListedRelation { name, values, .. } in &manifest.relations {
        let others = |others: &[NoteId]| others.iter().filter_map(known).take(limits::SELECTION).collect();
        let values: BTreeMap<_, _> =
            values.iter().filter_map(|(note, ids)| Some((known(note)?, others(ids)))).collect();
        builder.records.relations.push(ImportedRelation { name: name.clone(), values: values.into_iter().collect() });
    }
    let (mut placed, mut owners, mut stand_in) = (HashSet::new(), HashSet::new(), None);
    for board in manifest.boards.into_iter().filter(|board| owners.insert(board.owner)) {
        let mut card = |id: &NoteId| notes.get(id).copied().filter(|note| placed.insert(*note));
        let columns = board.columns.into_iter().map(|column| ImportedColumn {
            cards: column.cards.iter().filter_map(&mut card).collect(),
            name: column.name,
            finished: column.finished,
            wip_limit: column.wip_limit,
        });
        let (columns, name) = (columns.collect(), builder.records.name.clone());
        let owner = match board.owner {
            Some(id) => notes.get(&id).copied(),
            None => {
                let origin = builder.origin([manifest::PATH, &name]);
                Some(builder.add(ImportedNote::new(origin, name, String::new()))?)
            }
        };
        let was_workspace_board = board.owner.is_none();
        stand_in = stand_in.or(owner.filter(|_| was_workspace_board));
        builder.records.boards.extend(owner.map(|owner| ImportedBoard { owner, was_workspace_board, columns }));
    }
    for SavedView { name, board, query, .. } in manifest.views {
        let mut view = View::from_query(&query);
        // A related note gets another id, so its filter goes by its title.
        for condition in &mut view.filters.conditions {
            if let domain::Condition::Property { value, .. } = condition
                && let Some(note) = value.parse().ok().and_then(|id| known(&id))
            {
                value.clone_from(&builder.records.notes[note].title);
            }
        }
        let board = board.map(|board| board.note().map_or(stand_in, |id| known(&id)));
        let under = view.filters.under().as_ref().map(known);
        if board != Some(None) && under != Some(None) {
            builder.records.views.push(ImportedView { name, board: board.flatten(), under: under.flatten(), view });
        }
    }
    Ok(true)
}

fn parse(json: &[u8]) -> Result<Manifest> {
    let damaged = |error: serde_json::Error| ImportProblem::Damaged { line: error.line(), column: error.column() };
    if serde_json::from_slice::<Version>(json).map_err(damaged)?.format > manifest::FORMAT {
        return Err(ImportProblem::NewerFormat);
    }
    serde_json::from_slice(json).map_err(damaged)
}

fn add(
    builder: &mut ImportBuilder,
    entry: &Entry,
    (manifest, listed): (&Manifest, &ListedNote),
    // The manifest has the values of those that are `None`.
    fields: &HashMap<&str, Option<usize>>,
) -> Result<usize> {
    // Front matter and rewritten links come on top of the note's own size.
    entry.must_fit(3 * limits::BODY_BYTES)?;
    let (file, zone) = (entry.decoded()?, builder.zone);
    let parsed = front_matter::split(&file).and_then(|(yaml, rest)| Some((FrontMatter::parse(yaml)?, rest)));
    let (mut front, body) = parsed.filter(|(front, _)| !front.is_nested).unwrap_or((FrontMatter::default(), &file));
    let instant = |value: &Raw| dates::instant(value.one()?, zone);
    let title =
        front.take(&["title"], |title| title.one().map(str::to_owned)).unwrap_or_else(|| entry.stem().to_owned());
    let comments = listed.comments.iter().take(limits::COMMENTS_PER_NOTE).enumerate().map(|(index, (at, text))| {
        let author = listed.authors.get(index).cloned().flatten();
        let name = author.as_ref().filter(|_| author != manifest.exporter).and_then(|it| manifest.people.get(it));
        let text = name.and_then(|name| text.strip_prefix(&manifest::byline(name))).unwrap_or(text);
        ImportedComment { at: *at, text: text::shorten(text, 2 * limits::COMMENT), author }
    });
    if listed.schedule.daily.is_some() {
        builder.remark(Remark::DailyNotes);
    }
    let note = builder.add(ImportedNote {
        created_at: front.take(&["created"], instant),
        updated_at: front.take(&["updated"], instant),
        moved_at: listed.moved_at,
        pinned: listed.pinned,
        archived: listed.archived,
        schedule: listed.schedule.clone(),
        hidden: listed.hidden,
        comments: comments.collect(),
        ..ImportedNote::new(ImportedNote::own_origin(listed.id), title, body.to_owned())
    })?;
    builder.addresses.push((entry.path.clone(), note));
    for (key, value) in front.pairs {
        if key == "tags" {
            value.items().iter().for_each(|tag| builder.tag(note, manifest.tag_names.get(tag).unwrap_or(tag), ""));
        } else if !manifest::OWN_KEYS.contains(&key.as_str()) {
            let known = fields
                .get(key.as_str())
                .copied()
                .or((listed.archived && key == manifest::ARCHIVED_KEY).then_some(None));
            if let Some(field) = known.unwrap_or_else(|| Some(builder.fields.named(&key))) {
                builder.fields.put(field, note, value);
            }
        }
    }
    if listed.parent.is_none() {
        builder.name_folder(note, entry.folder());
    }
    Ok(note)
}
