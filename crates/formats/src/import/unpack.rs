//! Lists the files of a folder or of archives, within the limits and without what systems leave lying around.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use chrono::{DateTime, NaiveDate, Utc};
use domain::{ImportProblem, Tz, limits, text};
use encoding_rs::{Encoding, WINDOWS_1252};
use zip::ZipArchive;

use super::{
    Result,
    entry::{Entry, Kind, Place, zip_problem},
    table,
};
use crate::{
    encoding, manifest,
    spool::{Slice, Spool},
};

const JUNK: [&str; 4] = ["__MACOSX", "Thumbs.db", "desktop.ini", "node_modules"];

pub enum Source {
    /// A file or a folder.
    Path(PathBuf),
    /// Each with its path.
    Uploads(Vec<(String, Slice)>),
}

impl Source {
    /// With a name for the whole, and in the order of their paths.
    pub(super) fn unpack(
        self,
        zone: Tz,
        encoding: Option<&'static Encoding>,
        spool: &mut Spool,
    ) -> Result<(String, Listing)> {
        let mut listing = Listing { encoding, ..Listing::default() };
        let mut name = match self {
            Self::Path(path) => listing.add_path(&path)?,
            Self::Uploads(uploads) => listing.add_uploads(uploads)?,
        };
        if let [only] = &mut listing.entries[..] {
            only.kind = true_kind(only, spool)?;
            name = only.stem().to_owned();
        }
        // A zip that lies among notes is an attachment.
        for depth in 0.. {
            if listing.entries.is_empty() || listing.entries.iter().any(|entry| entry.kind != Kind::Zip) {
                break;
            } else if depth == limits::IMPORT_ZIPS {
                return Err(ImportProblem::TooDeep);
            }
            (listing.bytes, listing.seen) = (0, 0);
            for zip in std::mem::take(&mut listing.entries) {
                listing.add_zip(zip.slice(spool)?, zone)?;
            }
            listing.leave_shared_folder();
        }
        listing.entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok((name, listing))
    }
}

/// A file that comes alone is judged by what it holds, since downloads lose and gain endings.
fn true_kind(entry: &Entry, spool: &mut Spool) -> Result<Kind> {
    if entry.is_zip()? {
        let zip = ZipArchive::new(entry.slice(spool)?).map_err(zip_problem)?;
        let has = |name| zip.index_for_name(name).is_some();
        return match () {
            () if has("xl/workbook.xml") => Ok(Kind::Workbook),
            () if has("[Content_Types].xml") || has("mimetype") => Err(ImportProblem::UnknownFormat),
            () => Ok(Kind::Zip),
        };
    }
    let beginning = entry.beginning()?;
    let (start, has_ending) = (beginning.trim_start().to_lowercase(), entry.name().contains('.'));
    match entry.kind {
        _ if start.is_empty() && entry.size < 1_000 => Err(ImportProblem::EmptyFile),
        kind if !encoding::is_text(&beginning) => {
            Err(if kind.is_text() { ImportProblem::NotText } else { ImportProblem::UnknownFormat })
        }
        Kind::Csv if ["<!doctype", "<html", "<?xml"].iter().any(|mark| start.starts_with(mark)) => {
            Err(ImportProblem::UnknownFormat)
        }
        Kind::Csv | Kind::Text | Kind::Other
            if start.strip_prefix('{').is_some_and(|it| it.trim_start().starts_with('"')) =>
        {
            Ok(Kind::Json)
        }
        Kind::Other if !has_ending && table::has_header(&beginning) => Ok(Kind::Csv),
        Kind::Other | Kind::Zip | Kind::Workbook => Err(ImportProblem::UnknownFormat),
        kind => Ok(kind),
    }
}

#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    pub bytes: u64,
    /// What names that are not UTF-8 were taken to be in.
    pub names_guessed: Option<&'static str>,
    encoding: Option<&'static Encoding>,
    /// Junk and folders too.
    seen: usize,
}

impl Listing {
    fn add_path(&mut self, path: &Path) -> Result<String> {
        let metadata = fs::metadata(path)?;
        let name = std::path::absolute(path)?.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if metadata.is_dir() {
            self.add_folder(path, "")?;
        } else {
            let slice = Slice::whole(File::open(path)?)?;
            self.add(&name, slice.size(), metadata.modified().ok().map(Into::into), Place::Slice(slice))?;
        }
        Ok(name)
    }

    fn add_uploads(&mut self, uploads: Vec<(String, Slice)>) -> Result<String> {
        for (path, slice) in uploads {
            self.add(&path, slice.size(), None, Place::Slice(slice))?;
        }
        let first = self.entries.first().map(|entry| format!("{}…", entry.stem()));
        Ok(self.leave_shared_folder().or(first).unwrap_or_default())
    }

    /// Links are not followed: they may lead anywhere, or in a circle.
    fn add_folder(&mut self, folder: &Path, prefix: &str) -> Result<()> {
        if prefix.matches('/').count() > limits::IMPORT_FOLDERS {
            return Err(ImportProblem::TooDeep);
        }
        for found in fs::read_dir(folder)? {
            let found = found?;
            let (metadata, name) = (found.metadata()?, found.file_name().to_string_lossy().into_owned());
            if metadata.is_file() {
                let modified = metadata.modified().ok().map(Into::into);
                self.add(&format!("{prefix}{name}"), metadata.len(), modified, Place::Disk(found.path()))?;
            } else if metadata.is_dir() && (!is_junk(&name) || manifest::PATH.starts_with(&name)) {
                self.count()?;
                self.add_folder(&found.path(), &format!("{prefix}{name}/"))?;
            }
        }
        Ok(())
    }

    pub fn add_zip(&mut self, file: Slice, zone: Tz) -> Result<()> {
        let zip = ZipArchive::new(file).map_err(zip_problem)?;
        if zip.len() > limits::IMPORT_ITEMS {
            return Err(ImportProblem::TooManyItems);
        }
        let code_page = self.code_page(&zip);
        for index in 0..zip.len() {
            let file = zip.by_index_data(index).map_err(zip_problem)?;
            if file.encrypted() {
                return Err(ImportProblem::SealedArchive);
            } else if file.is_dir() || file.is_symlink() {
                continue;
            }
            let path = match (str::from_utf8(file.name_raw()), code_page) {
                // Many tools write UTF-8 without the flag that says so.
                (Ok(name), _) => name.into(),
                (_, Some(code_page)) => code_page.decode(file.name_raw()).0,
                (_, None) => file.name().map_err(zip_problem)?,
            };
            let modified = file.last_modified().and_then(|time| instant(time, zone));
            self.add(&path, file.size(), modified, Place::Zip(zip.clone(), index))?;
        }
        Ok(())
    }

    /// Of the names that are not UTF-8. It is none in Western countries, where Windows writes the zip format's own.
    fn code_page(&mut self, zip: &ZipArchive<Slice>) -> Option<&'static Encoding> {
        let names =
            (0..zip.len()).filter_map(|index| Some([zip.by_index_data(index).ok()?.name_raw(), b"\n"].concat()));
        let names: Vec<_> = names.filter(|name| str::from_utf8(name).is_err()).flatten().collect();
        let guessed = (self.encoding.is_none() && !names.is_empty()).then(|| encoding::guess(&names));
        self.names_guessed =
            self.names_guessed.or(guessed.map(|it| if it == WINDOWS_1252 { "IBM437" } else { it.name() }));
        self.encoding.or(guessed.filter(|code_page| *code_page != WINDOWS_1252))
    }

    fn add(&mut self, path: &str, size: u64, modified: Option<DateTime<Utc>>, place: Place) -> Result<()> {
        let path = text::composed(&text::storable(path));
        let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | "..")).collect();
        let path = parts.join("/");
        self.count()?;
        if parts.is_empty() || (parts.iter().any(|part| is_junk(part)) && !path.ends_with(manifest::PATH)) {
            return Ok(());
        }
        self.bytes = self.bytes.saturating_add(size);
        if self.bytes > limits::IMPORT_BYTES as u64 {
            return Err(ImportProblem::TooLarge);
        } else if parts.len() > limits::IMPORT_FOLDERS + 1 {
            return Err(ImportProblem::TooDeep);
        }
        let (kind, encoding, (read_as, has_lost_bytes)) = (Kind::of(&path), self.encoding, Default::default());
        self.entries.push(Entry { kind, path, size, modified, place, encoding, read_as, has_lost_bytes });
        Ok(())
    }

    fn count(&mut self) -> Result<()> {
        self.seen += 1;
        if self.seen > limits::IMPORT_ITEMS { Err(ImportProblem::TooManyItems) } else { Ok(()) }
    }

    /// Zipping a folder puts its name before every path. Returns that name.
    fn leave_shared_folder(&mut self) -> Option<String> {
        let top = self.entries.first()?.path.split_once('/').filter(|(top, _)| !is_junk(top))?.0.to_owned();
        let prefix = format!("{top}/");
        self.entries.iter().all(|entry| entry.path.starts_with(&prefix)).then(|| {
            self.entries.iter_mut().for_each(|entry| _ = entry.path.drain(..prefix.len()));
            top
        })
    }
}

fn is_junk(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("~$") || JUNK.contains(&name)
}

/// A zip has local times, and 1980 where it has none.
fn instant(time: zip::DateTime, zone: Tz) -> Option<DateTime<Utc>> {
    let day = NaiveDate::from_ymd_opt(time.year().into(), time.month().into(), time.day().into())?;
    let local = day.and_hms_opt(time.hour().into(), time.minute().into(), time.second().into())?;
    local.and_local_timezone(zone).earliest().filter(|_| time.year() > 1980).map(|instant| instant.to_utc())
}
