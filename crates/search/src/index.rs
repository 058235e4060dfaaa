//! One workspace's keyword index, ranked by BM25.

use std::collections::BTreeSet;

use domain::{NoteId, text};
use store::IndexedText;
use tantivy::{
    Index, IndexReader, IndexWriter, ReloadPolicy, Result, Searcher, Term,
    collector::TopDocs,
    doc,
    query::{BooleanQuery, BoostQuery, ConstScoreQuery, Query, TermQuery},
    schema::{FAST, Field, INDEXED, IndexRecordOption, STRING, Schema, TextFieldIndexing, TextOptions},
};

use crate::words;

const TITLE_WEIGHT: f32 = 3.0;
/// Above any sum of word scores.
const WHOLE_TITLE_SCORE: f32 = 1e6;
/// The least that Tantivy accepts.
const WRITER_BYTES: usize = 15_000_000;

// In the order of the schema.
const ID: Field = Field::from_field_id(0);
const WHOLE_TITLE: Field = Field::from_field_id(1);
const TITLE: Field = Field::from_field_id(2);
const BODY: Field = Field::from_field_id(3);

pub struct Keywords {
    index: Index,
    reader: IndexReader,
}

/// A writer holds threads and memory, so it lasts for one catching-up only.
pub struct Update {
    keywords: Keywords,
    writer: IndexWriter,
}

impl Keywords {
    pub fn new() -> Result<Self> {
        let indexing =
            TextFieldIndexing::default().set_tokenizer("words").set_index_option(IndexRecordOption::WithFreqs);
        let words = TextOptions::default().set_indexing_options(indexing);
        let mut schema = Schema::builder();
        schema.add_u64_field("id", INDEXED | FAST);
        schema.add_text_field("whole_title", STRING);
        schema.add_text_field("title", words.clone());
        schema.add_text_field("body", words);
        let index = Index::create_in_ram(schema.build());
        index.tokenizers().register("words", words::Cutter);
        Ok(Self { reader: index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?, index })
    }

    pub fn update(self) -> Result<Update> {
        Ok(Update { writer: self.index.writer_with_num_threads(1, WRITER_BYTES)?, keywords: self })
    }

    pub fn searcher(&self) -> Searcher {
        self.reader.searcher()
    }
}

impl Update {
    /// Those of `ids` that have no text are gone.
    pub fn replace(&mut self, ids: &[NoteId], texts: Vec<IndexedText>) -> Result<()> {
        for id in ids {
            self.writer.delete_term(Term::from_field_u64(ID, id.to_number()));
        }
        for IndexedText { id, title, body } in texts {
            let whole = text::fold(&title);
            self.writer.add_document(doc!(ID => id.to_number(), WHOLE_TITLE => whole, TITLE => title, BODY => body))?;
        }
        Ok(())
    }

    pub fn commit(mut self) -> Result<Keywords> {
        self.writer.commit()?;
        self.writer.wait_merging_threads()?;
        self.keywords.reader.reload()?;
        Ok(self.keywords)
    }
}

/// Every note that has any of the words, the best first.
pub fn rank(searcher: &Searcher, query: &str) -> Result<Vec<NoteId>> {
    let term = |field, word: &str, record| Box::new(TermQuery::new(Term::from_field_text(field, word), record));
    let whole = term(WHOLE_TITLE, &text::fold(&text::one_line(query)), IndexRecordOption::Basic);
    let mut parts: Vec<Box<dyn Query>> = vec![Box::new(ConstScoreQuery::new(whole, WHOLE_TITLE_SCORE))];
    for word in words::of(query).map(|(_, word)| word).collect::<BTreeSet<_>>() {
        parts.push(Box::new(BoostQuery::new(term(TITLE, &word, IndexRecordOption::WithFreqs), TITLE_WEIGHT)));
        parts.push(term(BODY, &word, IndexRecordOption::WithFreqs));
    }
    let all = TopDocs::with_limit(searcher.num_docs().max(1) as usize).order_by_score();
    let ranked = searcher.search(&BooleanQuery::union(parts), &all)?;
    let ids =
        searcher.segment_readers().iter().map(|segment| segment.fast_fields().u64("id")).collect::<Result<Vec<_>>>()?;
    let numbers = ranked.into_iter().filter_map(|(_, found)| ids[found.segment_ord as usize].first(found.doc_id));
    Ok(numbers.map(NoteId::from_number).collect())
}
