//! The whole installation as one file: a zip with a manifest, and each table in COPY's text format.

use std::{
    fs::File,
    io::{self, BufReader, BufWriter, Read, Write},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use chrono::{DateTime, Utc};
use domain::BACKUP_MANIFEST;
use futures::TryStreamExt;
use serde::{Deserialize, Serialize};
use store::{Database, Table};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::{Kind, write_whole};

const FORMAT: u32 = 1;
const LARGEST_MANIFEST: u64 = 1 << 20;
const PIECE_BYTES: usize = 256 * 1024;
const DAMAGED: &str = "it is damaged, cut short or not a Sidelong backup (an export needs `sidelong import`)";

/// Every later version reads it, so a new field needs a default.
#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    /// The last migration that the tables have had.
    schema: i64,
    made_at: DateTime<Utc>,
    tables: Vec<Table>,
}

/// One that has been checked.
pub struct Backup {
    manifest: Manifest,
    zip: ZipArchive<BufReader<File>>,
}

/// Other processes may write meanwhile.
pub async fn write(database: &mut Database, path: &Path) -> Result<()> {
    let mut dump = database.dump().await?;
    ensure!(dump.version > 0, "the database is empty, so there is nothing to back up");
    ensure!(
        dump.version <= Database::latest_version(),
        "a newer Sidelong has used this database; back it up with that"
    );
    let manifest = Manifest { format: FORMAT, schema: dump.version, made_at: Utc::now(), tables: dump.tables.clone() };
    let options =
        SimpleFileOptions::default().compression_method(CompressionMethod::Deflated).compression_level(Some(2));
    write_whole(path, Kind::Backup, async move |file| {
        let mut zip = ZipWriter::new(BufWriter::new(file));
        zip.start_file(BACKUP_MANIFEST, options)?;
        zip.write_all(&serde_json::to_vec(&manifest)?)?;
        for table in &manifest.tables {
            zip.start_file(entry(table), options.large_file(true))?;
            let (mut rows, mut out) = (dump.rows(table).await?, BufWriter::with_capacity(PIECE_BYTES, &mut zip));
            while let Some(row) = rows.try_next().await? {
                out.write_all(&row)?;
            }
            out.into_inner().map_err(io::IntoInnerError::into_error)?;
        }
        dump.finish().await?;
        Ok(zip.finish()?.flush()?)
    })
    .await
}

impl Backup {
    /// Reads all of it against its checksums.
    pub fn open(path: &Path) -> Result<Self> {
        let mut zip = ZipArchive::new(BufReader::new(File::open(path)?)).ok().context(DAMAGED)?;
        let manifest: serde_json::Value =
            serde_json::from_reader(zip.by_name(BACKUP_MANIFEST).ok().context(DAMAGED)?.take(LARGEST_MANIFEST))
                .context(DAMAGED)?;
        if manifest["format"].as_u64() > Some(FORMAT.into())
            || manifest["schema"].as_i64() > Some(Database::latest_version())
        {
            bail!("a newer Sidelong made it; upgrade this one first");
        }
        let manifest: Manifest = serde_json::from_value(manifest).context(DAMAGED)?;
        for table in &manifest.tables {
            io::copy(&mut zip.by_name(&entry(table)).context(DAMAGED)?, &mut io::sink()).context(DAMAGED)?;
        }
        Ok(Self { manifest, zip })
    }

    pub fn made_at(&self) -> DateTime<Utc> {
        self.manifest.made_at
    }

    /// Replaces all that the database has, in one transaction, and migrates it.
    pub async fn restore(mut self, database: &mut Database) -> Result<()> {
        let mut restore = database.begin_restore(self.manifest.schema).await?;
        ensure!(restore.tables() == self.manifest.tables, "its tables are not those of its version");
        let mut piece = vec![0; PIECE_BYTES];
        for table in &self.manifest.tables {
            let (mut file, mut rows) = (self.zip.by_name(&entry(table))?, restore.rows(table).await?);
            while let count @ 1.. = file.read(&mut piece)? {
                rows.send(&piece[..count]).await?;
            }
            rows.finish().await?;
        }
        Ok(restore.commit().await?)
    }
}

fn entry(table: &Table) -> String {
    format!("tables/{}.tsv", table.name)
}
