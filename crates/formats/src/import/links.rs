//! Turns links between files into links between notes, and links to other files into attachments.

use std::{collections::HashMap, ops::Range};

use domain::{Attachment, Remark, body, is_linkable, text::name_key};
use percent_encoding::percent_decode_str;

use super::{
    Result,
    builder::{ImportBuilder, brief},
    entry::Kind,
    notion, pictures,
};

const PICTURES: [&str; 7] = [".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp"];

#[derive(Clone, Copy)]
enum Target {
    Note(usize),
    /// With the number of its entry.
    File(usize),
}

type Edit = (Range<usize>, String);

pub struct Links {
    /// By name key: whole paths, then their shorter ends, with and without `.md`, and Notion's ids.
    targets: HashMap<String, Target>,
    /// In Sidelong's own export, only what the export rewrote is rewritten.
    is_own: bool,
}

/// The note whose links are being followed.
struct Source<'a> {
    note: usize,
    folder: &'a str,
    text: &'a str,
    /// What each name in it has come to mean, by name key.
    bound: HashMap<String, usize>,
}

impl Links {
    pub fn new(builder: &ImportBuilder, is_own: bool) -> Self {
        let notes = builder.addresses.iter().map(|(path, note)| (path.as_str(), Target::Note(*note)));
        // Obsidian's bases are queries, of no use as attachments.
        let is_file = |path: &str| !path.ends_with(".base") && (is_own || Kind::of(path) != Kind::Markdown);
        let files = builder.entries.iter().enumerate().filter(|(_, entry)| is_file(&entry.path));
        let all: Vec<_> = notes.chain(files.map(|(index, entry)| (entry.path.as_str(), Target::File(index)))).collect();
        let ends = all
            .iter()
            .flat_map(|&(path, target)| path.match_indices('/').map(move |(at, _)| (&path[at + 1..], target)));
        let ids = all.iter().filter_map(|&(path, target)| Some((notion::page_id(path)?, target)));
        let mut targets = HashMap::new();
        for (path, target) in all.iter().copied().chain(ends).chain(ids).filter(|(path, _)| !path.is_empty()) {
            let short = path.strip_suffix(".md").filter(|_| matches!(target, Target::Note(_)));
            short.into_iter().chain([path]).for_each(|name| _ = targets.entry(name_key(name)).or_insert(target));
        }
        Self { targets, is_own }
    }

    pub fn follow(&self, builder: &mut ImportBuilder) -> Result<()> {
        let mut addresses = builder.addresses.clone();
        addresses.sort_by_key(|(_, note)| *note);
        addresses.dedup_by_key(|(_, note)| *note);
        for (path, note) in addresses {
            let text = std::mem::take(&mut builder.records.notes[note].body);
            let text = if self.is_own { text } else { pictures::as_markdown(text) };
            let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
            let (mut source, mut edits) = (Source { note, folder, text: &text, bound: HashMap::new() }, Vec::new());
            for target in body::links(&text) {
                edits.extend(self.wiki_link(builder, &mut source, target)?);
            }
            for (label, destination) in body::destinations(&text) {
                edits.extend(self.markdown_link(builder, &mut source, label, destination)?);
            }
            for path in builder.mentions.remove(&note).unwrap_or_default() {
                if let Some(Target::File(entry)) = self.find(&source, &path) {
                    source.attach(builder, entry)?;
                }
            }
            let note = &mut builder.records.notes[note];
            // A file that came alone before is not the same note as it is with its attachments.
            if Kind::of(&path) == Kind::Markdown
                && !self.is_own
                && notion::page_id(&path).is_none()
                && !note.files.is_empty()
            {
                note.origin += "+files";
            }
            note.links.extend(source.bound);
            note.body = if edits.is_empty() { text } else { body::replaced(&text, edits) };
        }
        Ok(())
    }

    /// Beside the source first, and then anywhere.
    fn find(&self, source: &Source, path: &str) -> Option<Target> {
        let path = &path.replace('\\', "/");
        if is_on_a_disk(path) {
            let mut ends = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
            return ends.find_map(|end| self.targets.get(&name_key(end)).copied());
        }
        let mut parts: Vec<_> = source.folder.split('/').filter(|part| !part.is_empty()).collect();
        for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." { _ = parts.pop() } else { parts.push(part) }
        }
        // Notion links to a database by the file of one of its views.
        let is_note = |id: &&str| matches!(self.targets.get(*id), Some(Target::Note(_)));
        let near = parts.join("/");
        let paths = [notion::page_id(path).filter(is_note).unwrap_or(&near), path.trim_start_matches('/')];
        paths.into_iter().find_map(|path| self.targets.get(&name_key(path)).copied()).filter(|_| !path.is_empty())
    }

    fn wiki_link(&self, builder: &mut ImportBuilder, source: &mut Source, range: Range<usize>) -> Result<Option<Edit>> {
        let (text, written) = (source.text, source.text[range.clone()].trim());
        let end = range.end + text[range.end..].find("]]").unwrap_or_default();
        let (path, heading) = written.split_at(written.find('#').unwrap_or(written.len()));
        Ok(match self.find(source, path) {
            Some(Target::Note(note)) => {
                let (name, rest) = (source.name_for(builder, note, heading), &text[range.end..end]);
                let label = rest.trim_start_matches(['\\', '|']);
                match () {
                    () if name_key(&name) == name_key(written) => None,
                    () if name_key(&name) == name_key(label) => Some((range.start..end, label.to_owned())),
                    () if rest.is_empty() => {
                        Some((range.start - 2..end + 2, source.link(builder, note, heading, "", end)))
                    }
                    () => Some((range, name)),
                }
            }
            Some(Target::File(entry)) if !self.is_own => {
                let is_embedded = text[..range.start - 2].ends_with('!');
                let is_shown = is_embedded && PICTURES.iter().any(|ending| path.to_lowercase().ends_with(ending));
                let size = Some(&text[range.end..end])
                    .filter(|it| it.trim_start_matches(['\\', '|']).starts_with(char::is_numeric));
                let markdown = |file: Attachment| match is_shown {
                    true => {
                        format!("!{}", file.markdown().replacen("](", &format!("{}](", size.unwrap_or_default()), 1))
                    }
                    false => file.markdown(),
                };
                source
                    .attach(builder, entry)?
                    .map(|file| (range.start - 2 - usize::from(is_embedded)..end + 2, markdown(file)))
            }
            None if PICTURES.iter().any(|ending| path.to_lowercase().ends_with(ending)) => source.miss(builder, path),
            _ => None,
        })
    }

    fn markdown_link(
        &self,
        builder: &mut ImportBuilder,
        source: &mut Source,
        label: Range<usize>,
        to: Range<usize>,
    ) -> Result<Option<Edit>> {
        let written = source.text[to.clone()].split(" \"").next().unwrap_or_default().trim().trim_matches(['<', '>']);
        let written = written.replace("\\(", "(").replace("\\)", ")");
        let path = percent_decode_str(written.split(['#', '?']).next().unwrap_or_default()).decode_utf8_lossy();
        let is_elsewhere =
            written.contains("://") && !written.starts_with("https://www.notion.so/") && !is_on_a_disk(&written);
        Ok(match self.find(source, &path).or_else(|| self.find(source, &written)).filter(|_| !is_elsewhere) {
            Some(Target::Note(note)) if !self.is_own && !source.text[label.clone()].contains("](") => {
                // Notion's index shows the names of files.
                let shown = Some(&source.text[label.clone()]).filter(|label| notion::page_id(label).is_none());
                Some((label.start - 1..to.end + 1, source.link(builder, note, "", shown.unwrap_or_default(), to.end)))
            }
            Some(Target::File(entry)) => source.attach(builder, entry)?.map(|file| (to, file.url())),
            None if source.text[..label.start].ends_with("![")
                && (!written.contains(':') || is_on_a_disk(&written)) =>
            {
                source.miss(builder, &path)
            }
            _ => None,
        })
    }
}

/// Such as `C:\Users\…` or `file:///home/…`. Only its end can be in the import.
fn is_on_a_disk(path: &str) -> bool {
    path.starts_with("file:") || matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..])
}

impl Source<'_> {
    /// Its title, unless that cannot stand in a link or already means another note here. Then it is its id.
    fn name_for(&mut self, builder: &ImportBuilder, note: usize, heading: &str) -> String {
        let target = &builder.records.notes[note];
        let by_title = format!("{}{heading}", target.title.trim());
        if is_linkable(target.title.trim()) && *self.bound.entry(name_key(&by_title)).or_insert(note) == note {
            return by_title;
        }
        self.bound.insert(target.id.to_string(), note);
        target.id.to_string()
    }

    /// To stand in the line of `at`.
    fn link(&mut self, builder: &ImportBuilder, note: usize, heading: &str, label: &str, at: usize) -> String {
        let (name, target) = (self.name_for(builder, note, heading), &builder.records.notes[note]);
        let label = if label.is_empty() && name == target.id.as_str() { &target.title } else { label };
        let label = label.replace(['[', ']', '|', '\\'], "");
        match label.is_empty() || name_key(&label) == name_key(&name) {
            true => format!("[[{name}]]"),
            false => format!("[[{name}{}{label}]]", body::label_bar(self.text, at)),
        }
    }

    /// The text stays as it is.
    fn miss(&self, builder: &mut ImportBuilder, path: &str) -> Option<Edit> {
        builder
            .remark(Remark::MissingFile { title: brief(&builder.records.notes[self.note].title), path: brief(path) });
        None
    }

    fn attach(&self, builder: &mut ImportBuilder, entry: usize) -> Result<Option<Attachment>> {
        let name = builder.entries[entry].name();
        // Notion encodes names as in an address.
        let name = percent_decode_str(name).decode_utf8().unwrap_or(name.into());
        let file = builder.attach(self.note, entry, &name)?;
        Ok(file.map(|file| Attachment { id: file.id, name: file.name.clone(), size: 0, image_type: None }))
    }
}
