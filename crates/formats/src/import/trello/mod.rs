//! Reads a Trello board export.

mod body;
mod export;
mod fields;

use std::collections::{BTreeMap, HashMap};

use chrono::{DateTime, NaiveDate, NaiveDateTime, Utc};
use domain::{ImportProblem, ImportedBoard, ImportedColumn, ImportedNote, PropertyKind, Remark, Tz, parse_day};
use export::{Action, Card, Checklist, Export};
use serde_json::error::Category;

use super::{
    builder::{ImportBuilder, brief},
    entry::Entry,
    values::dates,
};

pub fn read(builder: &mut ImportBuilder, entry: &Entry) -> Result<(), ImportProblem> {
    let export = parse(&entry.decoded()?)?;
    let (Some(lists), Some(cards)) = (&export.lists, &export.cards) else { return Err(ImportProblem::NotTrello) };
    if lists.is_empty() && cards.is_empty() {
        return Err(ImportProblem::NothingToImport);
    }
    let mut lists: Vec<_> = lists.iter().collect();
    lists.sort_by(|a, b| a.pos.total_cmp(&b.pos));
    let mut cards: Vec<_> = cards.iter().collect();
    cards.sort_by(|a, b| a.pos.total_cmp(&b.pos));

    let mut columns = Vec::new();
    // An archived list has no column. Its cards go under the board's note.
    let mut column_of = HashMap::new();
    for list in lists {
        let open = list.closed != Some(true);
        column_of.insert(list.id.as_deref(), open.then_some(columns.len()));
        columns.extend(open.then(|| ImportedColumn::named(filled(&list.name).unwrap_or_default())));
    }

    let mut reader = Reader::new(&export, filled(&export.name).unwrap_or(entry.stem()));
    let stated = |card: &&Card| card.badges.as_ref().and_then(|badges| badges.comments).unwrap_or_default();
    let lacking =
        |card: &&Card| stated(card).saturating_sub(reader.comments.get(&card.id.as_deref()).map_or(0, Vec::len));
    let [missing, all] = [
        cards.iter().map(lacking).fold(0, usize::saturating_add),
        cards.iter().map(stated).fold(0, usize::saturating_add),
    ];
    if missing > 0 {
        builder.remark(Remark::CommentsMissing { missing, all });
    }
    let (origin, body) = (reader.origin(builder, &export.id, ""), filled(&export.desc).unwrap_or_default());
    let owner = builder.add(ImportedNote::new(origin, reader.board.to_owned(), body.to_owned()))?;
    for card in cards {
        let note = reader.add(builder, card)?;
        builder.records.notes[note].parent = Some(owner);
        match column_of.get(&card.id_list.as_deref()) {
            Some(Some(column)) => {
                builder.records.notes[note].archived = card.closed == Some(true);
                columns[*column].cards.push(note);
            }
            None if card.closed != Some(true) => {
                builder.remark(Remark::CardWithoutList { title: brief(&builder.records.notes[note].title) });
            }
            _ => builder.tag(note, "archived", "gray"),
        }
    }
    builder.records.boards.push(ImportedBoard { owner, columns, ..ImportedBoard::default() });
    reader.finish(builder);
    Ok(())
}

fn parse(text: &str) -> Result<Export, ImportProblem> {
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
    export: &'a Export,
    board: &'a str,
    checklists: BTreeMap<Option<&'a str>, Vec<&'a Checklist>>,
    comments: BTreeMap<Option<&'a str>, Vec<&'a Action>>,
}

impl<'a> Reader<'a> {
    fn new(export: &'a Export, board: &'a str) -> Self {
        let mut reader = Self { export, board, checklists: BTreeMap::new(), comments: BTreeMap::new() };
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

    /// An id that Trello did not make may be on another board too.
    fn origin(&self, builder: &mut ImportBuilder, id: &Option<String>, title: &str) -> String {
        match filled(id) {
            Some(id) if created_at(id).is_some() => format!("trello:{id}"),
            id => {
                builder.origin([filled(&self.export.id).unwrap_or_default(), self.board, id.unwrap_or_default(), title])
            }
        }
    }

    fn add(&mut self, builder: &mut ImportBuilder, card: &'a Card) -> Result<usize, ImportProblem> {
        let title = card.name.clone().unwrap_or_default();
        let mut sections: Vec<_> = filled(&card.desc).map(str::to_owned).into_iter().collect();
        let mut values = fields::of_card(self.export, card);
        for (name, written) in [("Start", &card.start), (builder.choices.due_name(), &card.due)] {
            let Some(written) = filled(written) else { continue };
            match day_in(written, builder.zone) {
                Some(day) => {
                    // Trello's own pages show no time for a start.
                    let moment = dates::certain_moment(written, builder.zone).filter(|_| name != "Start");
                    values.push((name, PropertyKind::Date, moment.map_or(day.to_string(), |it| it.to_string()).into()));
                }
                None => {
                    sections.push(format!("{name}: {written}"));
                    builder.remark(Remark::UnreadableDate { title: brief(&title), value: brief(written) });
                }
            }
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
        sections.extend(body::comments(self.comments.remove(&card.id.as_deref()).unwrap_or_default(), builder.zone));

        let origin = self.origin(builder, &card.id, &title);
        let note = builder.add(ImportedNote {
            created_at: card.id.as_deref().and_then(created_at),
            updated_at: filled(&card.date_last_activity).and_then(instant),
            ..ImportedNote::new(origin, title, sections.join("\n\n").replace("\r\n", "\n"))
        })?;
        for (name, kind, value) in values {
            let field = builder.fields.declare(name, kind, &[]);
            builder.fields.put(field, note, value);
        }
        self.tag(builder, card, note);
        Ok(note)
    }

    /// A label with no name is known by its colour.
    fn tag(&self, builder: &mut ImportBuilder, card: &Card, note: usize) {
        let known = self.export.labels.as_deref().unwrap_or_default();
        let by_id = card.id_labels.iter().flatten().filter_map(|id| known.iter().find(|it| it.id.as_ref() == Some(id)));
        for label in card.labels.iter().flatten().chain(by_id) {
            let hue = filled(&label.color).and_then(|color| color.split('_').next()).unwrap_or("black");
            builder.tag(
                note,
                filled(&label.name).or(filled(&label.color)).unwrap_or_default(),
                &hue.replace("black", "gray"),
            );
        }
    }

    fn finish(self, builder: &mut ImportBuilder) {
        for checklist in self.checklists.into_values().flatten() {
            builder.remark(Remark::ChecklistWithoutCard { name: brief(filled(&checklist.name).unwrap_or_default()) });
        }
        for comment in self.comments.into_values().flatten() {
            let text = comment.data.as_ref().and_then(|data| filled(&data.text));
            builder.remark(Remark::CommentWithoutCard { text: brief(text.unwrap_or_default()) });
        }
    }
}

fn filled(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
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
