//! Makes the tree from the folders that notes lie in. A page beside a folder of its name stands for that folder, and so
//! does one inside it. Any other folder becomes a note of its own.

use std::collections::{HashMap, HashSet};

use domain::{ImportedNote, ImportedView};

use super::{
    Result,
    builder::ImportBuilder,
    notion::{with_short_id, without_id, without_ids},
};

/// At the top of a vault.
const TEMPLATE_FOLDERS: [&str; 4] = ["templates", "_templates", "modelos", "modèles"];

/// The note that stands for each folder, by its path.
struct Folders(HashMap<String, usize>);

pub fn grow(builder: &mut ImportBuilder) -> Result<()> {
    let (mut folders, mut homes) = (Folders(HashMap::new()), std::mem::take(&mut builder.homes));
    let pages = builder.addresses.iter().filter(|(path, _)| !path.ends_with('/'));
    let pages = pages.filter_map(|(path, note)| Some((path.rsplit_once('.')?.0.trim_end_matches("_all"), *note)));
    let pages: Vec<_> = pages.collect();
    folders.0.extend(pages.iter().rev().map(|(path, note)| (without_ids(path), *note)));
    folders.0.extend(pages.iter().filter_map(|(path, note)| Some((with_short_id(path)?, *note))));
    folders.0.extend(pages.iter().map(|(path, note)| ((*path).to_owned(), *note)));
    for (path, note) in pages {
        let (folder, name) = split(path);
        if split(folder).1 == name && homes.contains_key(&note) && !folders.0.contains_key(folder) {
            folders.0.insert(folder.to_owned(), note);
            homes.insert(note, split(folder).0.to_owned());
        }
    }

    let markdown: HashSet<_> =
        builder.addresses.iter().filter(|(path, _)| path.ends_with(".md")).map(|(_, note)| *note).collect();
    let columns = builder.records.boards.iter().flat_map(|board| &board.columns);
    let cards: HashSet<_> = columns.flat_map(|column| column.cards.clone()).collect();
    for (note, home) in homes.into_iter().filter(|(note, _)| !cards.contains(note)) {
        let parent = folders.note_for(builder, &home)?;
        let is_markdown = markdown.contains(&note) && !builder.records.notes[note].origin.starts_with("sidelong:");
        builder.records.notes[note].schedule.template |=
            is_markdown && TEMPLATE_FOLDERS.contains(&home.to_lowercase().as_str());
        builder.records.notes[note].parent = parent.filter(|parent| *parent != note);
    }

    for (name, folder, view) in std::mem::take(&mut builder.tables) {
        let under = folders.note_for(builder, &folder)?;
        if let Some(note) = under.map(|note| &mut builder.records.notes[note]) {
            note.is_known_by_contents |= note.is_folder;
        }
        builder.records.views.push(ImportedView { name, board: None, under, view });
    }
    Ok(())
}

impl Folders {
    fn note_for(&mut self, builder: &mut ImportBuilder, path: &str) -> Result<Option<usize>> {
        if path.is_empty() {
            return Ok(None);
        }
        let plain = without_ids(path);
        if let Some(note) = self.0.get(path).or(self.0.get(&plain)) {
            return Ok(Some(*note));
        }
        let (outer, name) = split(path);
        let (parent, origin) = (self.note_for(builder, outer)?, builder.origin(["/", &plain]));
        let note = ImportedNote::new(origin, without_id(name).to_owned(), String::new());
        let note = builder.add(ImportedNote { parent, is_folder: true, ..note })?;
        self.0.insert(plain, note);
        Ok(Some(note))
    }
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}
