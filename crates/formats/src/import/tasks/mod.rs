//! What task managers know of a task, and the boards that their backups become.

pub mod marks;
mod ticktick;
mod todoist;

use std::ops::RangeInclusive;

use chrono::{DateTime, NaiveDate, Utc};
use domain::{
    ImportedBoard, ImportedColumn, ImportedNote, ImportedRelation, PropertyKind, PropertyValue, Remark, Reminder,
    Repeat, UserId,
    language::{Words, repeats},
    text,
};

use super::{
    Result,
    builder::{ImportBuilder, brief},
    entry::Entry,
    table::Table,
    values::numbers,
};

/// As quick add names them, the highest first.
const PRIORITIES: [&str; 4] = ["Urgent", "High", "Medium", "Low"];
const PENDING: &str = "To Do";
const FINISHED: &str = "Done";
/// The tag of a task that was cancelled.
pub const GIVEN_UP: &str = "won't do";

type Reader = fn(&mut ImportBuilder, &Entry, &Table) -> Result<()>;

#[derive(Default)]
pub struct Details {
    pub due: Option<PropertyValue>,
    /// Each with the name of its property.
    pub other_dates: Vec<(&'static str, PropertyValue)>,
    pub created_at: Option<DateTime<Utc>>,
    pub finished_at: Option<DateTime<Utc>>,
    /// From zero, which is the highest.
    pub priority: Option<usize>,
    /// An RFC 5545 rule, and whether it counts from completion.
    pub repeat: Option<(String, bool)>,
    pub minutes_of_notice: Option<u32>,
}

pub fn reader_for(table: &Table) -> Option<Reader> {
    let has = |names: &[&str]| names.iter().all(|name| table.header.iter().any(|it| it.eq_ignore_ascii_case(name)));
    let readers = [(todoist::COLUMNS, todoist::read as Reader), (ticktick::COLUMNS, ticktick::read)];
    readers.into_iter().find(|(columns, _)| has(columns)).map(|(_, read)| read)
}

/// A row whose cells are found by the names of their columns.
#[derive(Clone, Copy)]
struct Row<'a>(&'a Table, &'a [String]);

impl<'a> Row<'a> {
    fn get(self, name: &str) -> &'a str {
        let at = self.0.header.iter().position(|it| it.eq_ignore_ascii_case(name));
        at.and_then(|at| self.1.get(at)).map_or("", String::as_str)
    }

    /// A spreadsheet may have written 2 as "2.0". Says so if the cell is filled with anything but one of the `known` numbers.
    fn code(self, builder: &mut ImportBuilder, note: usize, name: &str, known: RangeInclusive<i32>) -> Option<i32> {
        let written = Some(self.get(name)).filter(|it| !it.is_empty())?;
        let code = known
            .into_iter()
            .find(|code| numbers::number(written.trim_start_matches('+'), false) == Some(f64::from(*code)));
        if code.is_none() {
            let title = brief(&builder.records.notes[note].title);
            builder.remark(Remark::LeftEmpty { column: name.to_owned(), title, value: brief(written) });
        }
        code
    }

    /// Says so if it has none.
    fn has_title(self, builder: &mut ImportBuilder, name: &str) -> bool {
        let has_title = !self.get(name).is_empty();
        (!has_title).then(|| builder.remark(Remark::RowSkipped { text: brief(self.1.join(" ").trim()) }));
        has_title
    }
}

/// Says which columns have something in them, and are not among the `known`, which are parted by commas.
fn remark_on_unread(builder: &mut ImportBuilder, table: &Table, known: &str) {
    for (at, name) in table.header.iter().enumerate() {
        let is_filled = table.rows.iter().any(|row| row.get(at).is_some_and(|cell| !cell.is_empty()));
        if is_filled && !known.split(',').any(|it| it.eq_ignore_ascii_case(name)) {
            builder.remark(Remark::ColumnSkipped { name: brief(name) });
        }
    }
}

/// The rule that the whole of `words` gives.
fn rule_in(words: &str) -> Option<String> {
    let words = Words::folded_with(words, text::fold);
    repeats::find(&words).filter(|(span, ..)| span.len() == words.len()).map(|(_, rule, _)| rule)
}

fn today(builder: &ImportBuilder, entry: &Entry) -> NaiveDate {
    entry.modified.unwrap_or_else(Utc::now).with_timezone(&builder.zone).date_naive()
}

fn append(builder: &mut ImportBuilder, note: usize, paragraph: &str) {
    let body = &mut builder.records.notes[note].body;
    *body = format!("{body}\n\n{paragraph}").trim_start_matches('\n').to_owned();
}

/// Adds a line such as "Repeat: every full moon" to the note, and says so.
fn keep_as_text(builder: &mut ImportBuilder, note: usize, name: &str, written: &str) {
    append(builder, note, &format!("{name}: {written}"));
    let (title, value) = (brief(&builder.records.notes[note].title), brief(written));
    builder.remark(match name {
        "Repeat" | "Reminder" => Remark::RuleAsText { title, value },
        _ => Remark::UnreadableDate { title, value },
    });
}

impl Details {
    pub fn give(mut self, builder: &mut ImportBuilder, entry: &Entry, note: usize) {
        let zone = builder.zone.name().to_owned();
        if let Some((rule, from_completion)) = self.repeat {
            let start = self.due.as_ref().and_then(PropertyValue::day).unwrap_or_else(|| today(builder, entry));
            let repeat = Repeat { rule, zone: zone.clone(), start, from_completion };
            match repeat.checked(self.due.as_ref().and_then(PropertyValue::time)) {
                Ok((repeat, first)) => {
                    builder.records.notes[note].schedule.repeat = Some(repeat);
                    self.due.get_or_insert(first);
                }
                Err(_) => keep_as_text(builder, note, "Repeat", &repeat.rule),
            }
        }
        if let Some(due) = self.due {
            builder.set(note, builder.choices.due_name(), PropertyKind::Date, due);
        }
        for (name, date) in self.other_dates {
            builder.set(note, name, PropertyKind::Date, date);
        }
        if let Some(level) = self.priority {
            let field = builder.fields.declare("Priority", PropertyKind::Select, &PRIORITIES.map(str::to_owned));
            builder.fields.put(field, note, PRIORITIES[level].to_owned().into());
        }
        let note = &mut builder.records.notes[note];
        // Whoever imports it takes the place of this person.
        note.schedule.reminder =
            self.minutes_of_notice.map(|minutes| Reminder { by: UserId::random(), zone, at: None, minutes });
        (note.created_at, note.moved_at) = (self.created_at, self.finished_at);
        note.updated_at = self.finished_at.max(note.updated_at).max(self.created_at);
    }
}

/// A list of tasks while it is being read.
struct List(ImportedBoard);

impl List {
    fn new(builder: &mut ImportBuilder, folder: &str, name: &str) -> Result<Self> {
        let note = ImportedNote::new(builder.origin(["tasks", folder, name]), name.to_owned(), String::new());
        let owner = builder.add(ImportedNote { is_known_by_contents: true, ..note })?;
        builder.file_under(owner, folder);
        Ok(Self(ImportedBoard { owner, ..ImportedBoard::default() }))
    }

    fn column(&mut self, name: &str) -> &mut ImportedColumn {
        let (wanted, columns) =
            (ImportedColumn::named(if name.is_empty() { PENDING } else { name }), &mut self.0.columns);
        let at = columns.iter().position(|it| text::name_key(&it.name) == text::name_key(&wanted.name));
        let at = at.unwrap_or(columns.len());
        columns.extend((at == columns.len()).then_some(wanted));
        &mut columns[at]
    }

    /// Every board gets a column to finish its cards in, which comes last.
    fn finish(mut self, builder: &mut ImportBuilder) {
        if !self.0.columns.iter().any(|column| domain::name_means_finished(&column.name)) {
            self.column(FINISHED);
        }
        self.0.columns.sort_by_key(|column| domain::name_means_finished(&column.name));
        builder.records.boards.push(self.0);
    }
}

/// A subtask is a card too, so that it keeps its own date and state. Each comes with its parent.
fn relate_subtasks(builder: &mut ImportBuilder, subtasks: impl IntoIterator<Item = (usize, usize)>) {
    const NAME: &str = "Parent task";
    let relations = &mut builder.records.relations;
    let mut values = relations.pop_if(|it| it.name == NAME).map(|it| it.values).unwrap_or_default();
    values.extend(
        subtasks.into_iter().filter(|(task, parent)| task != parent).map(|(task, parent)| (task, vec![parent])),
    );
    relations.extend((!values.is_empty()).then(|| ImportedRelation { name: NAME.to_owned(), values }));
}
