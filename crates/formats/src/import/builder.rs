//! The records while the readers add to them.

use std::collections::{BTreeMap, HashMap, HashSet};

use domain::{
    FOLDER_PROPERTY, FileId, ImportChoices, ImportProblem, Imported, ImportedFile, ImportedNote, PropertyKind, Remark,
    Tag, Tz, View, limits, text,
};
use sha2::{Digest, Sha256};

use super::{
    Result,
    entry::{Entry, Kind},
    values::Fields,
};
use crate::spool::Spool;

pub struct ImportBuilder<'a> {
    pub records: Imported,
    pub entries: &'a [Entry],
    pub choices: &'a ImportChoices,
    pub zone: Tz,
    pub spool: Spool,
    pub fields: Fields,
    /// The path by which other files know a note, and from which its own links start.
    pub addresses: Vec<(String, usize)>,
    /// The paths that a note's properties link to.
    pub mentions: HashMap<usize, Vec<String>>,
    /// The folder that each note lies in, as the files name it.
    pub homes: BTreeMap<usize, String>,
    /// The name and the folder of each table that is no board.
    pub tables: Vec<(String, String, View)>,
    /// For each entry.
    is_read: Vec<bool>,
    /// By entry.
    files: HashMap<usize, usize>,
    tags: HashMap<String, usize>,
    digests: HashMap<u128, u32>,
    /// In words, so that each is made once.
    remarks: HashSet<String>,
}

impl<'a> ImportBuilder<'a> {
    pub fn new(name: String, entries: &'a [Entry], choices: &'a ImportChoices, zone: Tz, spool: Spool) -> Self {
        let (fields, addresses, mentions, files, tags, digests, remarks) = Default::default();
        let (records, is_read) = (Imported { name, ..Imported::default() }, vec![false; entries.len()]);
        Self {
            records,
            entries,
            choices,
            zone,
            spool,
            fields,
            addresses,
            mentions,
            homes: BTreeMap::new(),
            tables: Vec::new(),
            is_read,
            files,
            tags,
            digests,
            remarks,
        }
    }

    pub fn unread(&self) -> Vec<(usize, &'a Entry)> {
        self.entries.iter().enumerate().filter(|(index, _)| !self.is_read[*index]).collect()
    }

    pub fn read_each(&mut self, kind: Kind, read: fn(&mut Self, &Entry) -> Result<()>) -> Result<()> {
        let mut entries = self.unread().into_iter().filter(|(_, entry)| entry.kind == kind);
        entries.try_for_each(|(index, _)| self.read(index, read).map(drop))
    }

    /// One bad file among many is skipped. Damage to the archive, or a limit on the whole, ends the import.
    pub fn read<T>(&mut self, index: usize, read: impl FnOnce(&mut Self, &Entry) -> Result<T>) -> Result<Option<T>> {
        use ImportProblem::*;
        let (entry, notes) = (&self.entries[index], self.records.notes.len());
        self.is_read[index] = true;
        match read(self, entry) {
            Ok(read) => Ok(Some(read)),
            Err(problem @ (SealedArchive | Unreadable(_) | TooManyItems | TooMuchText | NoSuchColumn { .. })) => {
                Err(problem)
            }
            Err(DamagedArchive) if entry.kind != Kind::Workbook => Err(DamagedArchive),
            Err(problem) if self.entries.len() == 1 || self.records.notes.len() > notes => Err(problem),
            Err(problem) => {
                self.remark(Remark::SkippedFile { path: entry.path.clone(), problem });
                Ok(None)
            }
        }
    }

    /// For a note without an id of its own. The same content gets the same origin each time, and a repeat another.
    pub fn origin<'t>(&mut self, content: impl IntoIterator<Item = &'t str>) -> String {
        let hasher =
            content.into_iter().fold(Sha256::new(), |hasher, part| hasher.chain_update(part).chain_update([0]));
        let digest = u128::from_le_bytes(hasher.finalize().as_chunks().0[0]);
        let repeats = self.digests.entry(digest).and_modify(|count| *count += 1).or_default();
        format!("content:{digest:x}:{repeats}")
    }

    pub fn add(&mut self, mut note: ImportedNote) -> Result<usize> {
        if note.title.chars().count() > limits::TITLE {
            note.body = format!("{}\n\n{}", note.title, note.body);
            note.title = brief(&note.title);
            self.remark(Remark::TitleCut { title: note.title.clone() });
        }
        if note.body.len() > limits::BODY_BYTES {
            return Err(ImportProblem::PartTooLarge { name: brief(&note.title), megabytes: limits::BODY_BYTES >> 20 });
        } else if self.records.notes.len() == limits::IMPORT_ITEMS {
            return Err(ImportProblem::TooManyItems);
        }
        self.records.notes.push(note);
        Ok(self.records.notes.len() - 1)
    }

    /// The first colour that a tag is given stays.
    pub fn define_tag(&mut self, tag: Tag) -> Option<usize> {
        let name = fitted(&tag.name);
        let (key, tags) = (Some(text::name_key(&name)).filter(|key| !key.is_empty())?, &mut self.records.tags);
        Some(*self.tags.entry(key).or_insert_with(|| {
            tags.push(Tag { name, ..tag });
            tags.len() - 1
        }))
    }

    pub fn tag(&mut self, note: usize, name: &str, color: &str) {
        if let Some(tag) = self.define_tag(Tag::new(name, color)) {
            self.give(note, tag, limits::TAGS_PER_NOTE, |note| &mut note.tags);
        }
    }

    pub fn set(&mut self, note: usize, name: &str, kind: PropertyKind, value: impl ToString) {
        let field = self.fields.declare(name, kind, &[]);
        self.fields.put(field, note, value.to_string().into());
    }

    /// Puts a note in the tree, and fills its `Folder`.
    pub fn file_under(&mut self, note: usize, folder: &str) {
        self.homes.entry(note).or_insert_with(|| folder.to_owned());
        self.name_folder(note, folder);
    }

    /// Unless the note has said otherwise.
    pub fn name_folder(&mut self, note: usize, folder: &str) {
        if !folder.is_empty() {
            self.set(note, FOLDER_PROPERTY, PropertyKind::Text, folder);
        }
    }

    /// `None` if the file is skipped.
    pub fn attach(&mut self, note: usize, entry: usize, name: &str) -> Result<Option<&ImportedFile>> {
        if !self.files.contains_key(&entry) {
            let spool = |builder: &mut Self, entry: &Entry| {
                entry.must_fit(limits::FILE_BYTES).and_then(|()| entry.spooled(&mut builder.spool))
            };
            let Some(slice) = self.read(entry, spool)? else { return Ok(None) };
            let name = Some(fitted(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "file".to_owned());
            self.files.insert(entry, self.records.files.len());
            self.records.files.push(ImportedFile { id: FileId::random(), name, bytes: (slice.file, slice.range) });
        }
        let file = self.files[&entry];
        Ok(self.give(note, file, limits::FILES_PER_NOTE, |note| &mut note.files).then(|| &self.records.files[file]))
    }

    fn give(&mut self, note: usize, item: usize, limit: usize, list: fn(&mut ImportedNote) -> &mut Vec<usize>) -> bool {
        let list = list(&mut self.records.notes[note]);
        if list.len() < limit && !list.contains(&item) {
            list.push(item);
        }
        let has_it = list.contains(&item);
        if !has_it {
            self.remark(Remark::OnlyTheFirst { title: brief(&self.records.notes[note].title), limit });
        }
        has_it
    }

    pub fn remark(&mut self, remark: Remark) {
        if self.remarks.insert(remark.to_string()) && self.remarks.len() <= limits::IMPORT_REMARKS {
            self.records.remarks.push(remark);
        }
    }

    pub fn finish(mut self) -> Result<Imported> {
        if self.records.notes.is_empty() {
            let cause = self.records.remarks.into_iter().find_map(|remark| match remark {
                Remark::SkippedFile { problem, .. } => Some(problem),
                Remark::UnusedFile { .. } if self.entries.len() == 1 => Some(ImportProblem::UnknownFormat),
                _ => None,
            });
            return Err(cause.unwrap_or(ImportProblem::NothingToImport));
        }
        for remark in std::mem::take(&mut self.fields).settle(&mut self.records, self.choices, self.zone) {
            self.remark(remark);
        }
        let count = self.remarks.len().saturating_sub(limits::IMPORT_REMARKS);
        self.records.remarks.extend((count > 0).then_some(Remark::More { count }));
        Ok(self.records)
    }
}

/// Short enough for a remark.
pub fn brief(text: &str) -> String {
    text::shorten(&text::one_line(text), 80)
}

/// Within the limit of a name.
pub fn fitted(name: &str) -> String {
    let name = text::composed(&text::one_line(name));
    if name.chars().count() > limits::NAME { text::shorten(&name, limits::NAME - 1) } else { name }
}
