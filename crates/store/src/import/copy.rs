//! Rows in bulk, through COPY.

use std::fmt::{Display, Write};

use sqlx::{PgConnection, Result, postgres::PgCopyIn};

/// Small enough that PostgreSQL works on one piece while the next is made.
const PIECE_BYTES: usize = 64 * 1024;

pub struct Rows<'c> {
    copy: PgCopyIn<&'c mut PgConnection>,
    piece: String,
}

impl<'c> Rows<'c> {
    /// `table` has its columns after it, in parentheses.
    pub async fn begin(db: &'c mut PgConnection, table: &'static str) -> Result<Self> {
        Ok(Self { copy: db.copy_in_raw(&format!("copy {table} from stdin")).await?, piece: String::new() })
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        let mut copied = 0;
        for (at, byte) in text.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'\\' | b'\t' | b'\n' | b'\r')) {
            self.piece.push_str(&text[copied..at]);
            self.piece.extend(byte.escape_ascii().map(char::from));
            copied = at + 1;
        }
        self.piece.extend([&text[copied..], "\t"]);
        self
    }

    /// Adds a value that needs no escaping: an id, a number or a timestamp.
    pub fn plain(&mut self, value: impl Display) -> &mut Self {
        _ = write!(self.piece, "{value}\t");
        self
    }

    pub fn optional(&mut self, value: Option<impl Display>) -> &mut Self {
        match value {
            Some(value) => self.plain(value),
            None => self.plain("\\N"),
        }
    }

    pub async fn end_row(&mut self) -> Result<()> {
        self.piece.pop();
        self.piece.push('\n');
        if self.piece.len() >= PIECE_BYTES {
            self.copy.send(self.piece.as_bytes()).await?;
            self.piece.clear();
        }
        Ok(())
    }

    pub async fn finish(mut self) -> Result<()> {
        self.copy.send(self.piece.as_bytes()).await?;
        self.copy.finish().await.map(drop)
    }
}
