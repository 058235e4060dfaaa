//! One workspace's keyword index.

use std::{
    fs::{self, DirBuilder},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use domain::{NoteId, text};
use store::{IndexedText, Mark};
use tantivy::{
    IndexReader, IndexWriter, ReloadPolicy, Searcher, Term, doc,
    merge_policy::LogMergePolicy,
    schema::{FAST, Field, INDEXED, IndexRecordOption, STRING, Schema, TextFieldIndexing, TextOptions},
};

use super::{stems::Stems, tokens::Cutter};

/// Raise it whenever fields, words or stems change. An index on disk with another number is built again.
const FORMAT: i64 = 2;
/// From the least that Tantivy accepts.
const WRITER_BYTES: (usize, usize) = (15_000_000, 24_000_000);
const WRITER_BYTES_PER_NOTE: usize = 4_000;
/// Tantivy's own floor would merge ten thousand notes again after every few edits.
const SMALLEST_LAYER: u32 = 50;

// In the order of the schema. The last three hold the title, the body and the values together.
const ID: Field = Field::from_field_id(0);
pub const WHOLE_TITLE: Field = Field::from_field_id(1);
pub const TITLE_STEMS: Field = Field::from_field_id(2);
pub const TEXT_STEMS: Field = Field::from_field_id(3);
/// With their positions.
pub const WORDS: Field = Field::from_field_id(4);
pub const LITERALS: Field = Field::from_field_id(5);

pub struct Index {
    /// The last change that it holds.
    pub mark: Option<Mark>,
    inner: tantivy::Index,
    reader: IndexReader,
    /// `None` in memory.
    folder: Option<PathBuf>,
    /// The files that it maps, with their sizes.
    files: Vec<(PathBuf, u64)>,
}

/// A writer holds threads and memory, so it lasts for one catching-up only.
pub struct Update {
    index: Index,
    writer: IndexWriter,
}

impl Index {
    /// Replaces whatever is at `path`. Without one, it lives in memory.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        let mut schema = Schema::builder();
        schema.add_u64_field("id", INDEXED | FAST);
        schema.add_text_field("whole_title", STRING);
        for (name, _, record) in cut_fields() {
            let indexing = TextFieldIndexing::default().set_tokenizer(name).set_index_option(record);
            schema.add_text_field(name, TextOptions::default().set_indexing_options(indexing));
        }
        let Some(path) = path else { return Self::around(tantivy::Index::create_in_ram(schema.build()), None, None) };
        _ = fs::remove_dir_all(path);
        DirBuilder::new().recursive(true).mode(0o700).create(path)?;
        Self::around(tantivy::Index::create_in_dir(path, schema.build())?, Some(path), None)
    }

    /// Fails if it is missing, damaged or of another format.
    pub fn open(path: &Path) -> Result<Self> {
        let inner = tantivy::Index::open_in_dir(path)?;
        let mark = mark_of(&inner)?;
        ensure!(inner.validate_checksum()?.is_empty(), "it is damaged");
        Self::around(inner, Some(path), Some(mark))
    }

    /// Without reading the index itself.
    pub fn mark_at(path: &Path) -> Result<Mark> {
        mark_of(&tantivy::Index::open_in_dir(path)?)
    }

    fn around(inner: tantivy::Index, folder: Option<&Path>, mark: Option<Mark>) -> Result<Self> {
        cut_fields().into_iter().for_each(|(name, cutter, _)| inner.tokenizers().register(name, cutter));
        let reader = inner.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        Self { mark, inner, reader, folder: folder.map(Path::to_owned), files: Vec::new() }.measured()
    }

    fn measured(mut self) -> Result<Self> {
        let Some(folder) = &self.folder else { return Ok(self) };
        let names = self.inner.directory().list_managed_files();
        let paths = names.into_iter().filter(|name| name != Path::new("meta.json")).map(|name| folder.join(name));
        self.files = paths.filter_map(|path| fs::metadata(&path).ok().map(|file| (path, file.len()))).collect();
        Ok(self)
    }

    /// Reading a mapped file past its new end would kill the process with SIGBUS.
    pub fn is_truncated(&self) -> bool {
        self.files.iter().any(|(path, size)| !fs::metadata(path).is_ok_and(|file| file.len() >= *size))
    }

    pub fn update(self, notes: usize) -> Result<Update> {
        let bytes = (notes * WRITER_BYTES_PER_NOTE).clamp(WRITER_BYTES.0, WRITER_BYTES.1);
        let (writer, mut policy) = (self.inner.writer_with_num_threads(1, bytes)?, LogMergePolicy::default());
        policy.set_min_layer_size(SMALLEST_LAYER);
        writer.set_merge_policy(Box::new(policy));
        Ok(Update { writer, index: self })
    }

    pub fn searcher(&self) -> Searcher {
        self.reader.searcher()
    }
}

fn mark_of(index: &tantivy::Index) -> Result<Mark> {
    let payload = index.load_metas()?.payload.unwrap_or_default();
    let numbers: Vec<i64> = payload.split(' ').map(str::parse).collect::<Result<_, _>>()?;
    let [format, number, micros] = numbers.try_into().ok().context("it has no mark")?;
    ensure!(format == FORMAT, "it is of another format");
    Ok(Mark { number, micros })
}

fn cut_fields() -> [(&'static str, Cutter, IndexRecordOption); 4] {
    [
        ("title_stems", Cutter::Stems(Stems::default()), IndexRecordOption::WithFreqs),
        ("text_stems", Cutter::Stems(Stems::default()), IndexRecordOption::WithFreqs),
        ("words", Cutter::Words, IndexRecordOption::WithFreqsAndPositions),
        ("literals", Cutter::Literals, IndexRecordOption::Basic),
    ]
}

impl Update {
    pub fn replace(&mut self, stale: &[NoteId], texts: Vec<IndexedText>) -> Result<()> {
        for id in stale {
            self.writer.delete_term(Term::from_field_u64(ID, id.to_number()));
        }
        for IndexedText { id, title, body, values, aliases } in texts {
            let mut note = doc!(ID => id.to_number());
            for title in aliases.iter().chain([&title]) {
                note.add_text(WHOLE_TITLE, text::fold(title));
                note.add_text(TITLE_STEMS, title);
            }
            for field in [TEXT_STEMS, WORDS, LITERALS] {
                [&title, &body].into_iter().chain(&values).for_each(|text| note.add_text(field, text));
            }
            self.writer.add_document(note)?;
        }
        Ok(())
    }

    pub fn commit(mut self, mark: Mark) -> Result<Index> {
        let mut commit = self.writer.prepare_commit()?;
        commit.set_payload(&format!("{FORMAT} {} {}", mark.number, mark.micros));
        commit.commit()?;
        self.writer.wait_merging_threads()?;
        self.index.reader.reload()?;
        self.index.measured()
    }
}
