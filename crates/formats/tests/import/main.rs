mod encodings;
mod markdown;
mod notion;
mod refusals;
mod tables;
mod tasks;
mod trello;
mod untidy;

use std::io::{Cursor, Write};

use domain::{ImportChoices, ImportProblem, Imported, Tz};
use sidelong_formats::{
    import::{self, Source},
    spool::Spool,
};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0";

fn read_with(
    name: &str,
    bytes: impl AsRef<[u8]>,
    choices: &ImportChoices,
    zone: Tz,
) -> Result<Imported, ImportProblem> {
    let mut spool = Spool::new(None).unwrap();
    spool.write_all(bytes.as_ref()).unwrap();
    import::read(Source::Uploads(vec![(name.to_owned(), spool.cut())]), choices, zone, None)
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Imported, ImportProblem> {
    read_with(name, bytes, &ImportChoices::default(), Tz::UTC)
}

fn zip<B: AsRef<[u8]>>(files: impl IntoIterator<Item = (impl AsRef<str>, B)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        let time = zip::DateTime::default();
        zip.start_file(path.as_ref(), zip::write::SimpleFileOptions::default().last_modified_time(time)).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A line for each note that is no folder: `Title @Column #tag Property:Kind=value +file`.
fn outline(imported: &Imported) -> Vec<String> {
    let line = |(index, note): (usize, &domain::ImportedNote)| {
        let columns = imported.boards.iter().flat_map(|board| &board.columns).filter(|it| it.cards.contains(&index));
        let values = note.values.iter().map(|(property, value)| (&imported.properties[*property], value));
        let parts = [note.title.clone()].into_iter().chain(columns.map(|column| format!("@{}", column.name)));
        let parts = parts.chain(note.tags.iter().map(|tag| format!("#{}", imported.tags[*tag].name)));
        let parts =
            parts.chain(values.map(|(property, value)| format!("{}:{:?}={value}", property.name, property.kind)));
        parts
            .chain(note.files.iter().map(|file| format!("+{}", imported.files[*file].name)))
            .collect::<Vec<_>>()
            .join(" ")
    };
    imported.notes.iter().enumerate().filter(|(_, note)| !note.is_folder).map(line).collect()
}

/// `Parent > Child` for each note that is under another.
fn nesting(imported: &Imported) -> Vec<String> {
    let notes = &imported.notes;
    notes.iter().filter_map(|note| Some(format!("{} > {}", notes[note.parent?].title, note.title))).collect()
}

/// With `ID` for the id of each file.
fn body(imported: &Imported, title: &str) -> String {
    let body = imported.notes.iter().find(|note| note.title == title).unwrap().body.clone();
    imported.files.iter().fold(body, |body, file| body.replace(file.id.as_str(), "ID"))
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}
