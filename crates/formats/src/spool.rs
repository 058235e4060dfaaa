//! A scratch file that holds uploads and what is unpacked from them. It has no name, so it goes with the process.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
    os::unix::fs::FileExt,
    path::Path,
    sync::Arc,
};

pub struct Spool {
    file: Arc<File>,
    /// What has been written since the last cut.
    open: Range<u64>,
}

/// Part of a file. Each clone reads from a place of its own.
#[derive(Clone)]
pub struct Slice {
    pub(crate) file: Arc<File>,
    pub(crate) range: Range<u64>,
    at: u64,
}

/// In `folder`. An installation whose database is elsewhere may have none to write in, and uses the system's.
pub fn scratch_file(folder: Option<&Path>) -> io::Result<File> {
    let own = folder.and_then(|folder| fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).ok());
    own.map_or_else(tempfile::tempfile, Ok)
}

impl Spool {
    pub fn new(folder: Option<&Path>) -> io::Result<Self> {
        Ok(Self { file: Arc::new(scratch_file(folder)?), open: 0..0 })
    }

    pub fn size(&self) -> u64 {
        self.open.end
    }

    /// What has been written since the last cut.
    pub fn cut(&mut self) -> Slice {
        let range = self.open.clone();
        self.open.start = self.open.end;
        Slice { file: self.file.clone(), range, at: 0 }
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write_at(bytes, self.open.end).inspect(|count| self.open.end += *count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Slice {
    pub fn whole(file: File) -> io::Result<Self> {
        Ok(Self { range: 0..file.metadata()?.len(), file: Arc::new(file), at: 0 })
    }

    pub fn size(&self) -> u64 {
        self.range.end - self.range.start
    }
}

impl Read for Slice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = self.size().saturating_sub(self.at).min(buffer.len() as u64) as usize;
        let offset = self.range.start + self.at.min(self.size());
        self.file.read_at(&mut buffer[..room], offset).inspect(|count| self.at += *count as u64)
    }
}

impl Seek for Slice {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.size().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.at.checked_add_signed(offset),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}
