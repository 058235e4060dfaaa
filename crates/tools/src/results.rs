//! The shapes that results share, and the size that they may reach.

use domain::{ChangeMade, Clock, Effects, NoteId, NoteLink, NoteSummary, Read, Result, limits};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Outcome, ToolContext, mistake, summary::Summary};

/// How much one result may hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Budget {
    Model,
    Script,
}

impl Budget {
    pub(crate) fn bytes(self) -> usize {
        match self {
            // About 8,000 tokens, at the three bytes a token that dense JSON and CJK text both come to.
            Self::Model => 24_000,
            Self::Script => limits::API_RESULT_BYTES,
        }
    }

    /// The most notes in one list or column.
    pub(crate) fn notes(self) -> usize {
        match self {
            Self::Model => 100,
            Self::Script => limits::BULK,
        }
    }
}

/// Room for the short fields that are added to a result after it has been measured.
const RESERVED: usize = 200;

#[derive(Serialize, JsonSchema)]
pub struct Changed<T> {
    #[serde(flatten)]
    pub result: T,
    /// For undo_changes.
    pub change_id: i64,
}

#[derive(Serialize, JsonSchema)]
pub struct Repeated {
    /// An earlier request with the same idempotency key made this change. Nothing more was done.
    pub repeated: bool,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct ChangedNotes {
    /// As they are now.
    notes: Vec<ChangedNote>,
    /// Present when some notes are listed by id alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<&'static str>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(untagged)]
enum ChangedNote {
    InFull(Box<Summary>),
    ById { id: String },
}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct Continuation {
    /// Pass it as `cursor` for the next page.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
    /// Present when the list was cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
}

impl Continuation {
    pub fn after(listed: usize, total: usize, next_cursor: impl ToString) -> Self {
        let partial = format!("{listed} of {total} are listed. Pass next_cursor for more.");
        Self { next_cursor: Some(next_cursor.to_string()), partial: Some(partial) }
    }

    /// For a cursor that counts items. It is empty at the end of the list.
    pub fn from_offset(offset: usize, listed: usize, total: usize) -> Self {
        if offset + listed < total { Self::after(listed, total, offset + listed) } else { Self::default() }
    }
}

/// A part of a text. Offsets and lengths count characters.
#[derive(Default)]
pub struct TextPage {
    /// `None` if it is empty.
    pub text: Option<String>,
    pub next_offset: Option<usize>,
    /// Of the whole text, unless this is all of it.
    pub length: Option<usize>,
}

impl TextPage {
    /// What starts at `offset` and fits in `room` bytes of JSON.
    pub fn cut(text: &str, offset: usize, mut room: usize) -> Self {
        let mut rest = text.chars().skip(offset).peekable();
        let cost = |c: char| match c {
            '"' | '\\' | '\n' | '\t' | '\r' => 2,
            c if c.is_control() => 6,
            c => c.len_utf8(),
        };
        let page: String =
            std::iter::from_fn(|| rest.next_if(|c| room.checked_sub(cost(*c)).map(|left| room = left).is_some()))
                .collect();
        let has_more = rest.peek().is_some();
        Self {
            next_offset: has_more.then(|| offset + page.chars().count()),
            length: (has_more || offset > 0).then(|| text.chars().count()),
            text: Some(page).filter(|page| !page.is_empty()),
        }
    }

    /// For a result that is one text: what fits beside the rest of it.
    pub fn beside(budget: Budget, rest: &impl Serialize, text: &str, offset: Option<usize>) -> Self {
        Self::cut(text, offset.unwrap_or_default(), budget.bytes().saturating_sub(size(rest) + RESERVED))
    }

    pub fn partial(&self) -> Option<&'static str> {
        self.next_offset.map(|_| "Not everything fitted. Ask again with next_offset as `offset`.")
    }
}

/// Models send 0 for a limit that they mean to leave out.
pub fn limit(asked: Option<usize>, usual: usize, most: usize) -> usize {
    asked.filter(|limit| *limit > 0).unwrap_or(usual).min(most)
}

/// In bytes of JSON.
pub fn size(value: &impl Serialize) -> usize {
    let mut bytes = Vec::with_capacity(512);
    serde_json::to_writer(&mut bytes, value).map_or(0, |()| bytes.len())
}

/// The largest count up to `most`, and at least one, for which `build` makes a result within the limit. With that result.
pub fn fit<T: Serialize>(budget: Budget, most: usize, build: impl Fn(usize) -> T) -> (usize, T) {
    fit_in(budget.bytes(), most, build)
}

/// As [`fit`], for a result that is still to get its `change_id` and counts.
pub fn fit_change<T: Serialize>(budget: Budget, most: usize, build: impl Fn(usize) -> T) -> T {
    fit_in(budget.bytes() - RESERVED, most, build).1
}

fn fit_in<T: Serialize>(room: usize, most: usize, build: impl Fn(usize) -> T) -> (usize, T) {
    let whole = build(most);
    if most <= 1 || size(&whole) <= room {
        return (most, whole);
    }
    let count = (1..most).collect::<Vec<_>>().partition_point(|count| size(&build(*count)) <= room).max(1);
    (count, build(count))
}

/// As many of `items` as fit, from `cursor` on.
pub fn list<T: Clone, R: Serialize>(
    budget: Budget,
    items: &[T],
    cursor: Option<&str>,
    build: impl Fn(Vec<T>, Continuation) -> R,
) -> Result<Outcome<R>> {
    let start = offset(cursor)?;
    let rest = items.get(start..).unwrap_or_default();
    let (_, result) = fit(budget, rest.len(), |count| {
        build(rest[..count].to_vec(), Continuation::from_offset(start, count, items.len()))
    });
    Ok(plain(result))
}

pub fn offset(cursor: Option<&str>) -> Result<usize> {
    let offset = cursor.map_or(Ok(0), |cursor| cursor.trim().parse::<u32>());
    offset.map(|offset| offset as usize).map_err(|_| mistake("`cursor` must be the next_cursor of an earlier result."))
}

/// Of a read that puts no notes on the receipt.
pub fn plain<T>(result: T) -> Outcome<T> {
    Outcome { result, read: Read::Other, notes: Vec::new() }
}

pub fn changed<T>(change: i64, result: T) -> Outcome<Changed<T>> {
    made(change, result, Vec::new())
}

/// With the notes as they are now.
pub async fn changed_notes(
    context: &ToolContext,
    change: i64,
    ids: &[NoteId],
) -> Result<Outcome<Changed<ChangedNotes>>> {
    let notes = context.store.summaries(&context.actor, ids).await?;
    let mut result = fit_change(context.budget, notes.len(), |count| ChangedNotes::new(&notes, count, context.clock));
    // The ids of a bulk change may leave no room for even one summary.
    if notes.len() > limits::SELECTION && size(&result) > context.budget.bytes() - RESERVED {
        result = ChangedNotes::new(&notes, 0, context.clock);
    }
    Ok(made(change, result, notes))
}

impl ChangedNotes {
    fn new(notes: &[NoteSummary], in_full: usize, clock: Clock) -> Self {
        let first = notes[..in_full].iter().map(|note| ChangedNote::InFull(Box::new(Summary::new(note, clock))));
        let rest = notes[in_full..].iter().map(|note| ChangedNote::ById { id: note.id.to_string() });
        let partial = (in_full < notes.len()).then_some("All of it was done. The last notes are listed by id alone.");
        Self { notes: first.chain(rest).collect(), partial }
    }
}

fn made<T>(number: i64, result: T, notes: Vec<NoteSummary>) -> Outcome<Changed<T>> {
    let change = ChangeMade { number, notes: links(&notes), effects: Effects::default(), told: Effects::default() };
    Outcome { result: Changed { result, change_id: number }, read: Read::Change(change), notes }
}

pub fn links(notes: &[NoteSummary]) -> Vec<NoteLink> {
    notes.iter().map(Into::into).collect()
}
