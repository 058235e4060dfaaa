//! A zip of Markdown with front matter, which opens in Obsidian. A manifest holds what Markdown has no place for.

use std::{
    collections::{HashMap, HashSet},
    io::{self, BufWriter, Seek, Write},
};

use chrono::{DateTime, Datelike, SecondsFormat, Timelike, Utc};
use domain::{
    Attachment, Comment, ExportedBoard, ExportedNote, FOLDER_PROPERTY, FileId, Hidden, NoteId, NoteLink, NoteOutline,
    NoteSummary, Property, PropertyKind, PropertyValue, SavedView, Tag, UserId, body, limits, text,
};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use super::names::{self, Names, portable};
use crate::manifest::{self, ListedNote, ListedProperty, ListedRelation, Manifest};

const FILES_FOLDER: &str = "Attachments";
const IN_LINKS: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'(').add(b')');

pub struct Vault<W: Write + Seek> {
    zip: ZipWriter<W>,
    manifest: Manifest,
    /// Whose comments need no name.
    reader: UserId,
    /// The folder and the stem of each note.
    places: HashMap<NoteId, (String, String)>,
    by_title: HashMap<String, NoteId>,
    files: HashMap<FileId, String>,
    file_names: Names,
    /// By its name, how each tag is written.
    tags: HashMap<String, String>,
    /// The name keys of those spellings.
    tag_keys: HashSet<String>,
}

impl<W: Write + Seek> Vault<W> {
    /// Stems differ across folders too, so that a link needs no more than one.
    pub fn new(out: W, name: &str, reader: UserId, notes: &[NoteOutline], properties: Vec<Property>) -> Self {
        let (mut stems, mut file_names, mut places, mut by_title) =
            (Names::default(), Names::default(), HashMap::new(), HashMap::new());
        let (mut spellings, by_id) = (HashMap::new(), HashMap::<_, _>::from_iter(notes.iter().map(|it| (it.id, it))));
        let stem_of: HashMap<_, _> = notes.iter().map(|note| (note.id, stems.stem(&note.title))).collect();
        for note in notes {
            // A note lies in a folder that is named as its parent's file is. The top one lies where its `Folder` says.
            let line = std::iter::successors(Some(note), |note| by_id.get(&note.parent?).copied());
            let line: Vec<_> = line.take(limits::TREE_DEPTH).collect();
            let outer = line[line.len() - 1].folder.split('/').filter(|part| !part.trim().is_empty());
            let parts = outer.chain(line[1..].iter().rev().map(|parent| stem_of[&parent.id].as_str()));
            let mut folder = String::new();
            for part in parts.take(limits::IMPORT_FOLDERS - 1) {
                let part = portable(part).replace(".md", " md");
                file_names.reserve(&part);
                let path = if folder.is_empty() { part } else { format!("{folder}/{part}") };
                folder.clone_from(spellings.entry(text::name_key(&path)).or_insert(path));
            }
            file_names.reserve(&format!("{}.md", stem_of[&note.id]));
            places.insert(note.id, (folder, stem_of[&note.id].clone()));
            by_title.entry(text::name_key(&note.title)).or_insert(note.id);
        }
        let mut keys: HashSet<_> = manifest::OWN_KEYS.map(str::to_owned).into();
        let mut manifest = Manifest { format: manifest::FORMAT, name: name.to_owned(), ..Manifest::default() };
        for Property { name, kind, options, colors, due, .. } in properties {
            let key = text::numbered(&name, |key| keys.insert(text::name_key(key)));
            match kind {
                PropertyKind::Relation => manifest.relations.push(ListedRelation { name, key, values: Vec::new() }),
                _ => manifest.properties.push(ListedProperty { name, key, kind, options, colors, due }),
            }
        }
        let (files, tags, tag_keys) = Default::default();
        Self { zip: ZipWriter::new(out), manifest, reader, places, by_title, files, file_names, tags, tag_keys }
    }

    /// Where to write a file's bytes, unless it is in already. A note's files come before it.
    pub fn add_file(&mut self, file: &Attachment) -> io::Result<Option<&mut impl Write>> {
        if self.files.contains_key(&file.id) {
            return Ok(None);
        }
        let path = format!("{FILES_FOLDER}/{}", self.file_names.file(&file.name));
        self.zip.start_file(&path, dated(Utc::now()).compression_level(Some(1)))?;
        self.files.insert(file.id, path);
        Ok(Some(&mut self.zip))
    }

    pub fn add_note(&mut self, exported: &ExportedNote) -> io::Result<()> {
        let summary = &exported.note.summary;
        let (folder, stem) = &self.places[&summary.id].clone();
        let path = format!("{folder}/{stem}.md").trim_start_matches('/').to_owned();
        summary.tags.iter().for_each(|tag| self.spell(&tag.name));
        let assignees = summary
            .properties
            .iter()
            .flat_map(|it| if let PropertyValue::People(all) = &it.value { &all[..] } else { &[] });
        for person in assignees.chain(exported.comments.iter().filter_map(|it| it.author.as_ref())) {
            self.manifest.people.insert(person.email.clone(), person.name.clone());
            if person.id == self.reader {
                self.manifest.exporter = Some(person.email.clone());
            }
        }
        let file = format!("---\n{}---\n{}", self.front_matter(summary), self.text(exported, folder));
        self.zip.start_file(&path, dated(summary.updated_at))?;
        self.zip.write_all(file.as_bytes())?;
        let comment = |Comment { author, text, created_at, .. }: &Comment| match author {
            Some(author) if author.id != self.reader => (*created_at, manifest::byline(&author.name) + text),
            _ => (*created_at, text.clone()),
        };
        for ListedRelation { name, values, .. } in &mut self.manifest.relations {
            if let Some(PropertyValue::Notes(others)) =
                summary.properties.iter().find(|it| it.name == *name).map(|it| &it.value)
            {
                values.push((
                    summary.id,
                    others.iter().map(|it| it.id).filter(|id| self.places.contains_key(id)).collect(),
                ));
            }
        }
        self.manifest.notes.push(ListedNote {
            id: summary.id,
            path,
            parent: self.parent_of(summary),
            moved_at: summary.card.as_ref().map(|card| card.moved_at),
            pinned: summary.pinned,
            archived: summary.archived,
            schedule: summary.schedule.clone(),
            hidden: summary.hidden == Some(Hidden::Itself),
            files: exported.files.iter().map(|file| (self.files[&file.id].clone(), file.name.clone())).collect(),
            comments: exported.comments.iter().map(comment).collect(),
            authors: exported.comments.iter().map(|it| Some(it.author.as_ref()?.email.clone())).collect(),
        });
        Ok(())
    }

    pub fn finish(mut self, tags: Vec<Tag>, boards: Vec<ExportedBoard>, views: Vec<SavedView>) -> io::Result<()> {
        self.zip.start_file(manifest::PATH, dated(Utc::now()))?;
        let mut out = BufWriter::new(&mut self.zip);
        serde_json::to_writer(&mut out, &Manifest { tags, boards, views, ..self.manifest })?;
        out.into_inner().map_err(io::IntoInnerError::into_error)?;
        self.zip.finish()?.flush()
    }

    fn spell(&mut self, tag: &str) {
        if self.tags.contains_key(tag) {
            return;
        }
        let plain = names::tag(tag);
        let mut spellings = (1..).map(|number| if number == 1 { plain.clone() } else { format!("{plain}-{number}") });
        let written = spellings.find(|it| self.tag_keys.insert(text::name_key(it))).unwrap_or_default();
        self.manifest.tag_names.extend((written != tag).then(|| (written.clone(), tag.to_owned())));
        self.tags.insert(tag.to_owned(), written);
    }

    fn parent_of(&self, note: &NoteSummary) -> Option<NoteId> {
        note.parent.as_ref().map(|parent| parent.id).filter(|parent| self.places.contains_key(parent))
    }

    /// Texts are written as JSON, which is YAML too.
    fn front_matter(&self, note: &NoteSummary) -> String {
        let (folder, stem) = &self.places[&note.id];
        let time = |instant: DateTime<Utc>| instant.to_rfc3339_opts(SecondsFormat::AutoSi, true);
        let mut lines = Vec::new();
        lines.extend((note.title != *stem).then(|| format!("title: {}", json!(note.title))));
        lines.extend(
            (!note.tags.is_empty())
                .then(|| format!("tags:{}", list(note.tags.iter().map(|tag| &self.tags[&tag.name])))),
        );
        if let Some(card) = &note.card {
            let owner = card.board.id.note().and_then(|owner| self.places.get(&owner));
            lines.extend(owner.map(|(_, stem)| format!("board: {}", json!(format!("[[{stem}]]")))));
            lines.push(format!("column: {}", json!(card.column_name)));
        }
        let relations = self.manifest.relations.iter().map(|it| (&it.name, &it.key));
        let properties: Vec<_> =
            self.manifest.properties.iter().map(|it| (&it.name, &it.key)).chain(relations).collect();
        let is_free = properties.iter().all(|(_, key)| text::name_key(key) != manifest::ARCHIVED_KEY);
        lines.extend((note.archived && is_free).then(|| format!("{}: true", manifest::ARCHIVED_KEY)));
        for (name, key) in properties {
            let is_folder = text::name_key(name) == text::name_key(FOLDER_PROPERTY) && self.parent_of(note).is_none();
            let link =
                |other: &NoteLink| format!("[[{}]]", self.places.get(&other.id).map_or(&other.title, |it| &it.1));
            let value = match note.properties.iter().find(|it| it.name == *name).map(|it| &it.value) {
                None => continue,
                Some(PropertyValue::Text(text)) if is_folder && text == folder => continue,
                Some(PropertyValue::Text(text)) => format!(" {}", json!(text)),
                Some(PropertyValue::Choices(choices)) => list(choices),
                Some(PropertyValue::People(people)) => list(people.iter().map(|person| &person.email)),
                Some(PropertyValue::Notes(others)) => list(&Vec::from_iter(others.iter().map(link))),
                Some(plain) => format!(" {plain}"),
            };
            let is_plain = key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || c == ' ');
            lines.push(format!("{}:{value}", if is_plain { key.clone() } else { json!(key).to_string() }));
        }
        lines.extend([format!("created: {}", time(note.created_at)), format!("updated: {}\n", time(note.updated_at))]);
        lines.join("\n")
    }

    /// With its links leading to the files that their targets have become.
    fn text(&self, exported: &ExportedNote, folder: &str) -> String {
        let (markdown, bound): (_, HashMap<_, _>) = (&exported.note.body, exported.links.iter().cloned().collect());
        let to_notes = body::links(markdown).into_iter().filter_map(|range| {
            let written = markdown[range.clone()].trim();
            let key = text::name_key(written);
            let (_, stem) = self.places.get(bound.get(&key).or(self.by_title.get(&key))?)?;
            let title = body::before_heading(written).filter(|_| !self.by_title.contains_key(&key)).unwrap_or(written);
            let target = format!("{stem}{}", &written[title.len()..]);
            let has_label = !markdown[range.end..].starts_with("]]");
            let label =
                if has_label { String::new() } else { format!("{}{written}", body::label_bar(markdown, range.start)) };
            (text::name_key(&target) != key).then(|| (range, target + &label))
        });
        let to_files = body::destinations(markdown).into_iter().filter_map(|(_, range)| {
            let id = markdown[range.clone()].strip_prefix("/files/")?.split('/').next()?.parse().ok()?;
            let upwards = "../".repeat(folder.split_terminator('/').count());
            Some((range, format!("{upwards}{}", utf8_percent_encode(self.files.get(&id)?, IN_LINKS))))
        });
        body::replaced(markdown, to_notes.chain(to_files).collect())
    }
}

fn list<'a>(items: impl IntoIterator<Item = &'a String>) -> String {
    items.into_iter().map(|item| format!("\n  - {}", Value::from(item.as_str()))).collect()
}

fn dated(at: DateTime<Utc>) -> SimpleFileOptions {
    let [month, day, hour, minute, second] =
        [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(|it| it as u8);
    let time = zip::DateTime::from_date_and_time(at.year() as u16, month, day, hour, minute, second);
    SimpleFileOptions::default()
        .compression_method(zip::CompressionMethod::Deflated)
        .last_modified_time(time.unwrap_or_default())
}
