//! One file among those that are imported, wherever its bytes are.

use std::{
    cell::Cell,
    fs::File,
    io::{self, Read, Write},
    path::PathBuf,
};

use chrono::{DateTime, Utc};
use domain::ImportProblem;
use encoding_rs::Encoding;
use zip::{ZipArchive, result::ZipError};

use super::Result;
use crate::{
    encoding,
    spool::{Slice, Spool},
};

const BEGINNING_BYTES: u64 = 1 << 16;

pub struct Entry {
    /// With forward slashes, and never leading upwards.
    pub path: String,
    pub size: u64,
    pub modified: Option<DateTime<Utc>>,
    pub kind: Kind,
    pub place: Place,
    /// For text that is not UTF-8, if the person has said.
    pub encoding: Option<&'static Encoding>,
    /// The encoding that its text was read in.
    pub read_as: Cell<Option<&'static Encoding>>,
    /// Its text had bytes that mean nothing in that encoding.
    pub has_lost_bytes: Cell<bool>,
}

pub enum Place {
    Disk(PathBuf),
    Slice(Slice),
    Zip(ZipArchive<Slice>, usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Markdown,
    Text,
    Html,
    Csv,
    Json,
    Workbook,
    Zip,
    Other,
}

impl Kind {
    pub fn of(path: &str) -> Self {
        match path.rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).as_deref() {
            Some("md" | "markdown" | "mdown") => Self::Markdown,
            Some("txt") => Self::Text,
            Some("html") => Self::Html,
            Some("csv" | "tsv" | "tab") => Self::Csv,
            Some("json") => Self::Json,
            Some("xlsx" | "xlsm") => Self::Workbook,
            Some("zip") => Self::Zip,
            _ => Self::Other,
        }
    }

    pub fn is_text(self) -> bool {
        !matches!(self, Self::Workbook | Self::Zip | Self::Other)
    }
}

impl Entry {
    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// The name without its ending.
    pub fn stem(&self) -> &str {
        self.name().rsplit_once('.').map_or(self.name(), |(stem, _)| stem)
    }

    pub fn must_fit(&self, limit: usize) -> Result<()> {
        let problem = || ImportProblem::PartTooLarge { name: self.name().to_owned(), megabytes: limit >> 20 };
        if self.size > limit as u64 { Err(problem()) } else { Ok(()) }
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.size as usize);
        self.copy(&mut bytes).map(|()| bytes)
    }

    /// Whether or not it is text.
    pub fn decoded(&self) -> Result<String> {
        let bytes = self.bytes()?;
        let (text, encoding) = encoding::decode(&bytes, self.encoding);
        self.has_lost_bytes.set(text.contains(char::REPLACEMENT_CHARACTER) && str::from_utf8(&bytes).is_err());
        self.read_as.set(Some(encoding).filter(|_| encoding::is_text(&text)));
        Ok(text)
    }

    /// With Unix line ends.
    pub fn text(&self) -> Result<String> {
        let text = self.decoded()?.replace("\r\n", "\n").replace('\r', "\n");
        // Old Windows tools end a file with Ctrl-Z.
        if encoding::is_text(&text) {
            Ok(text.trim_end_matches('\u{1a}').to_owned())
        } else {
            Err(ImportProblem::NotText)
        }
    }

    /// Decoded, whether or not it is text.
    pub fn beginning(&self) -> Result<String> {
        let mut bytes = Vec::new();
        self.copy_up_to(BEGINNING_BYTES, &mut bytes)?;
        Ok(encoding::decode(&bytes, self.encoding).0)
    }

    /// By its signature, whatever its name.
    pub fn is_zip(&self) -> Result<bool> {
        let mut signature = Vec::new();
        self.copy_up_to(4, &mut signature)?;
        Ok(matches!(&signature[..], b"PK\x03\x04" | b"PK\x05\x06"))
    }

    /// For reading back and forth.
    pub fn slice(&self, spool: &mut Spool) -> Result<Slice> {
        match &self.place {
            Place::Disk(path) => Ok(Slice::whole(File::open(path)?)?),
            Place::Slice(slice) => Ok(slice.clone()),
            Place::Zip(..) => self.spooled(spool),
        }
    }

    pub fn spooled(&self, spool: &mut Spool) -> Result<Slice> {
        let copied = self.copy(spool);
        let slice = spool.cut();
        copied.map(|()| slice)
    }

    /// Limits go by the size that an archive states, so an entry of another size is damaged.
    pub fn copy(&self, to: &mut impl Write) -> Result<()> {
        if self.copy_up_to(self.size + 1, to)? == self.size { Ok(()) } else { Err(ImportProblem::DamagedArchive) }
    }

    fn copy_up_to(&self, most: u64, to: &mut impl Write) -> Result<u64> {
        Ok(match &self.place {
            Place::Disk(path) => io::copy(&mut File::open(path)?.take(most), to),
            Place::Slice(slice) => io::copy(&mut slice.clone().take(most), to),
            Place::Zip(zip, index) => io::copy(&mut zip.clone().by_index(*index).map_err(zip_problem)?.take(most), to),
        }?)
    }
}

pub fn zip_problem(error: ZipError) -> ImportProblem {
    match error {
        ZipError::Io(error) => error.into(),
        ZipError::InvalidArchive(_) | ZipError::FileNotFound => ImportProblem::DamagedArchive,
        _ => ImportProblem::SealedArchive,
    }
}
