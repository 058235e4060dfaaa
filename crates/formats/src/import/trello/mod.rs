//! Reads a Trello board export.

mod body;
mod export;

use std::collections::{BTreeMap, HashMap};

use chrono::{DateTime, NaiveDate, NaiveDateTime, Utc};
use domain::{
    ImportProblem, ImportedBoard, ImportedColumn, ImportedNote, NamedValue, PropertyValue, Remark, Tag, Tz, limits,
    parse_day, text,
};
use export::{Action, Card, Checklist, Export, Label};
use serde_json::error::Category;

/// `zone` decides which day a due time falls on. `file_name` names a board that has no name of its own.
pub fn read(bytes: &[u8], file_name: &str, zone: Tz) -> Result<ImportedBoard, ImportProblem> {
    let export = parse(bytes)?;
    let (Some(lists), Some(cards)) = (&export.lists, &export.cards) else { return Err(ImportProblem::NotTrello) };
    if lists.is_empty() && cards.is_empty() {
        return Err(ImportProblem::NothingToImport);
    }
    let mut lists: Vec<_> = lists.iter().collect();
    lists.sort_by(|a, b| a.pos.total_cmp(&b.pos));
    let mut cards: Vec<_> = cards.iter().collect();
    cards.sort_by(|a, b| a.pos.total_cmp(&b.pos));

    let mut columns = Vec::new();
    // An archived list has no column.
    let mut column_of = HashMap::new();
    for list in lists {
        let open = list.closed != Some(true);
        column_of.insert(list.id.as_deref(), open.then_some(columns.len()));
        if open {
            columns
                .push(ImportedColumn { name: filled(&list.name).unwrap_or("Untitled").to_owned(), cards: Vec::new() });
        }
    }

    let mut reader = Reader::new(&export, zone);
    let mut off_board = Vec::new();
    for card in cards {
        let mut note = reader.note(card);
        match column_of.get(&card.id_list.as_deref()) {
            Some(Some(column)) if card.closed != Some(true) => columns[*column].cards.push(note),
            None if card.closed != Some(true) => {
                reader.remarks.push(Remark::CardWithoutList { title: text::shorten(&note.title, 80) });
                off_board.push(note);
            }
            _ => {
                note.tags.push(Tag::new("archived", "gray"));
                off_board.push(note);
            }
        }
    }

    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    let note = ImportedNote {
        origin: origin(&export.id),
        title: filled(&export.name).unwrap_or(stem).to_owned(),
        body: filled(&export.desc).unwrap_or_default().to_owned(),
        ..ImportedNote::default()
    };
    Ok(ImportedBoard { note, columns, off_board, remarks: reader.finish() })
}

fn parse(bytes: &[u8]) -> Result<Export, ImportProblem> {
    if bytes.len() > limits::IMPORT_BYTES {
        return Err(ImportProblem::TooLarge);
    }
    let text = crate::encoding::decode(bytes);
    // Old Windows tools end a file with Ctrl-Z.
    let text = text.trim_end_matches(|c: char| c.is_whitespace() || c == '\u{1a}');
    match text.trim_start().chars().next() {
        None => return Err(ImportProblem::EmptyFile),
        Some('{') => {}
        Some('[') => return Err(ImportProblem::NotTrello),
        Some(_) => return Err(ImportProblem::NotJson),
    }
    let damaged = |error: &serde_json::Error| ImportProblem::Damaged { line: error.line(), column: error.column() };
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let export =
        serde_path_to_error::deserialize(&mut deserializer).map_err(|error| match error.inner().classify() {
            Category::Eof => ImportProblem::Truncated,
            Category::Data => ImportProblem::UnexpectedValue { path: error.path().to_string() },
            Category::Syntax | Category::Io => damaged(error.inner()),
        })?;
    deserializer.end().map_err(|error| damaged(&error))?;
    Ok(export)
}

/// Hands each card what the export keeps elsewhere. Whatever is left at the end had no card.
struct Reader<'a> {
    zone: Tz,
    labels: &'a [Label],
    checklists: BTreeMap<Option<&'a str>, Vec<&'a Checklist>>,
    comments: BTreeMap<Option<&'a str>, Vec<&'a Action>>,
    remarks: Vec<Remark>,
}

impl<'a> Reader<'a> {
    fn new(export: &'a Export, zone: Tz) -> Self {
        let labels = export.labels.as_deref().unwrap_or_default();
        let mut reader =
            Self { zone, labels, checklists: BTreeMap::new(), comments: BTreeMap::new(), remarks: Vec::new() };
        for checklist in export.checklists.iter().flatten() {
            reader.checklists.entry(checklist.id_card.as_deref()).or_default().push(checklist);
        }
        for action in export.actions.iter().flatten() {
            if matches!(action.kind.as_deref(), Some("commentCard" | "copyCommentCard")) {
                let card = action.data.as_ref().and_then(|data| data.card.as_ref()?.id.as_deref());
                reader.comments.entry(card).or_default().push(action);
            }
        }
        reader
    }

    fn note(&mut self, card: &'a Card) -> ImportedNote {
        let title = card.name.clone().unwrap_or_default();
        let mut sections: Vec<_> = filled(&card.desc).map(str::to_owned).into_iter().collect();
        let mut properties = Vec::new();
        for (name, written) in [("Start", &card.start), ("Due", &card.due)] {
            let Some(written) = filled(written) else { continue };
            match day_in(written, self.zone) {
                Some(day) => properties.push(NamedValue { name: name.to_owned(), value: PropertyValue::Date(day) }),
                None => {
                    sections.push(format!("{name}: {written}"));
                    self.remarks.push(Remark::UnreadableDate {
                        title: text::shorten(&title, 80),
                        value: text::shorten(written, 80),
                    });
                }
            }
        }
        if card.due_complete == Some(true) {
            properties.push(NamedValue { name: "Marked complete".to_owned(), value: PropertyValue::Checked(true) });
        }

        let mut checklists = self.checklists.remove(&card.id.as_deref()).unwrap_or_default();
        for own in card.checklists.iter().flatten() {
            if own.id.is_none() || checklists.iter().all(|other| other.id != own.id) {
                checklists.push(own);
            }
        }
        checklists.sort_by(|a, b| a.pos.total_cmp(&b.pos));
        sections.extend(checklists.into_iter().map(body::checklist));
        sections.extend(body::attachments(card.attachments.as_deref().unwrap_or_default()));
        sections.extend(body::comments(self.comments.remove(&card.id.as_deref()).unwrap_or_default(), self.zone));

        ImportedNote {
            origin: origin(&card.id),
            title,
            body: sections.join("\n\n").replace("\r\n", "\n"),
            tags: self.tags(card),
            properties,
            created_at: card.id.as_deref().and_then(created_at),
            updated_at: filled(&card.date_last_activity).and_then(instant),
        }
    }

    /// A label with no name is known by its colour.
    fn tags(&self, card: &Card) -> Vec<Tag> {
        let by_id = card
            .id_labels
            .iter()
            .flatten()
            .filter_map(|id| self.labels.iter().find(|label| label.id.as_ref() == Some(id)));
        let mut tags: Vec<Tag> = Vec::new();
        for label in card.labels.iter().flatten().chain(by_id) {
            let Some(name) = filled(&label.name).or(filled(&label.color)) else { continue };
            let hue = filled(&label.color).and_then(|color| color.split('_').next()).unwrap_or("black");
            if tags.iter().all(|tag| text::name_key(&tag.name) != text::name_key(name)) {
                tags.push(Tag::new(name, &hue.replace("black", "gray")));
            }
        }
        tags
    }

    fn finish(mut self) -> Vec<Remark> {
        let brief = |text: Option<&str>| text::shorten(&text::one_line(text.unwrap_or_default()), 80);
        for checklist in self.checklists.into_values().flatten() {
            self.remarks.push(Remark::ChecklistWithoutCard { name: brief(filled(&checklist.name)) });
        }
        for comment in self.comments.into_values().flatten() {
            self.remarks.push(Remark::CommentWithoutCard {
                text: brief(comment.data.as_ref().and_then(|data| filled(&data.text))),
            });
        }
        self.remarks
    }
}

fn filled(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

fn origin(id: &Option<String>) -> Option<String> {
    filled(id).map(|id| format!("trello:{id}"))
}

/// A Trello id begins with the second in which it was made.
fn created_at(id: &str) -> Option<DateTime<Utc>> {
    let seconds = i64::from_str_radix(id.get(..8).filter(|_| id.len() == 24)?, 16).ok()?;
    DateTime::from_timestamp(seconds, 0)
}

/// Trello writes UTC, so a time that has lost its offset is taken as UTC.
fn instant(text: &str) -> Option<DateTime<Utc>> {
    let instant =
        text.parse().ok().or_else(|| Some(text.replace(' ', "T").parse::<NaiveDateTime>().ok()?.and_utc()))?;
    parse_day(&instant.date_naive().to_string()).map(|_| instant)
}

fn day_in(text: &str, zone: Tz) -> Option<NaiveDate> {
    instant(text).map(|instant| instant.with_timezone(&zone).date_naive()).or_else(|| parse_day(text))
}
