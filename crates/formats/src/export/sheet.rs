//! Notes as CSV, in which no cell can run as a formula.

use std::{
    collections::HashSet,
    io::{self, Write},
};

use chrono::{DateTime, Utc};
use domain::{Note, PropertyValue, Tz, spreadsheet::guarded, text};

const BEFORE: [&str; 3] = ["Title", "Column", "Tags"];
const AFTER: [&str; 3] = ["Created", "Updated", "Body"];

pub struct Sheet<W: Write> {
    writer: csv::Writer<W>,
    properties: Vec<String>,
    zone: Tz,
}

/// How every sheet begins.
pub const SHEET_START: &str = "\u{feff}\"Title\",\"Column\",\"Tags\",";

impl<W: Write> Sheet<W> {
    pub fn new(mut out: W, properties: Vec<String>, zone: Tz) -> io::Result<Self> {
        // Without the mark, Excel does not read UTF-8.
        out.write_all("\u{feff}".as_bytes())?;
        let mut writer = csv::WriterBuilder::new()
            .quote_style(csv::QuoteStyle::Always)
            .terminator(csv::Terminator::CRLF)
            .from_writer(out);
        let mut taken: HashSet<_> = BEFORE.iter().chain(&AFTER).map(|name| text::name_key(name)).collect();
        let names =
            properties.iter().map(|name| guarded(&text::numbered(name, |name| taken.insert(text::name_key(name)))));
        writer.write_record(BEFORE.map(str::to_owned).into_iter().chain(names).chain(AFTER.map(str::to_owned)))?;
        Ok(Self { writer, properties, zone })
    }

    pub fn add(&mut self, Note { summary, body, .. }: &Note) -> io::Result<()> {
        let value = |name: &String| match summary.properties.iter().find(|it| it.name == *name).map(|it| &it.value) {
            Some(PropertyValue::Number(number)) => number.to_string(),
            other => guarded(&other.map(ToString::to_string).unwrap_or_default()),
        };
        let time = |instant: DateTime<Utc>| instant.with_timezone(&self.zone).format("%Y-%m-%d %H:%M").to_string();
        let tags: Vec<_> = summary.tags.iter().map(|tag| tag.name.as_str()).collect();
        let column = summary.card.as_ref().map_or("", |card| &card.column_name);
        let before = [&summary.title, column, &tags.join(", ")].map(guarded);
        let after = [time(summary.created_at), time(summary.updated_at), guarded(body)];
        Ok(self.writer.write_record(before.into_iter().chain(self.properties.iter().map(value)).chain(after))?)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
