//! The one place where filters become SQL. Text is always bound, never written into the query.

use domain::{Board, ColumnId, Days, Interval, Limited, Moment, NoteId, PropertyId, Result, UserId, limits, text};

use super::summary::Query;
use crate::change::Actor;

/// A note must match every field that is set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NoteFilter {
    /// Looks in the trash instead.
    pub trashed: bool,
    pub tags: Vec<String>,
    pub without_tags: Vec<String>,
    /// Cards in any of these columns.
    pub columns: Option<Vec<ColumnId>>,
    /// Leaves out the cards in these columns. Notes on no board pass.
    pub without_columns: Vec<ColumnId>,
    /// Cards in finished columns, or in the others. Notes on no board are neither.
    pub finished: Option<bool>,
    /// Left open, a board has no archived cards, and a list has them unless it is of pending cards.
    pub archived: Option<bool>,
    pub without_cards: bool,
    pub templates: Option<bool>,
    /// Only cards that repeat.
    pub repeating: bool,
    /// At any depth below each of these.
    pub under: Vec<NoteId>,
    pub properties: Vec<PropertyTest>,
    /// Each of these must be in one of the note's person properties. `None` asks for notes with no assignee.
    pub assignees: Vec<Option<UserId>>,
    pub periods: Vec<(Moment, Interval)>,
    /// Every word must occur in the title, the body or a value, in any case and with or without accents.
    pub contains: String,
    /// Only these notes.
    pub among: Option<Vec<NoteId>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PropertyTest {
    pub property: PropertyId,
    pub comparison: Comparison,
    /// Passes the notes that fail the comparison, those without a value among them.
    pub negated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Comparison {
    IsSet,
    /// A relation has a note that the actor is shown.
    IsRelated,
    IsChecked,
    /// The text, or one of the choices.
    Is(String),
    Contains(String),
    Equals(f64),
    Below(f64),
    Above(f64),
    Within(Days),
}

impl NoteFilter {
    /// Confined to the cards that a board shows.
    pub fn on_board(self, board: &Board) -> Self {
        let columns = board.columns.iter().map(|column| column.id);
        let columns = columns.filter(|id| self.columns.as_ref().is_none_or(|only| only.contains(id))).collect();
        Self { columns: Some(columns), archived: self.archived.or(Some(false)), ..self }
    }

    /// As [`NoteFilter::push`], for the cards of a board.
    pub(crate) fn push_for_board(&self, query: &mut Query, actor: &Actor) -> Result<()> {
        Self { archived: self.archived.or(Some(false)), ..self.clone() }.push(query, actor)
    }

    /// Appends a condition on the notes named `n`.
    pub(crate) fn push(&self, query: &mut Query, actor: &Actor) -> Result<()> {
        Limited::Text.check(self.contains.chars().count(), limits::SEARCH)?;
        for count in [self.tags.len(), self.without_tags.len(), self.properties.len()] {
            Limited::Items.check(count, limits::SELECTION)?;
        }
        query.push(if self.trashed { " n.trashed_at is not null" } else { " n.trashed_at is null" });
        let wanted = self.tags.iter().map(|tag| (tag, " and"));
        for (tag, test) in wanted.chain(self.without_tags.iter().map(|tag| (tag, " and not"))) {
            query
                .push(test)
                .push(" n.tag_ids && array(select id from tags where workspace_id = ")
                .push_bind(actor.workspace);
            query.push(" and name_key = ").push_bind(text::name_key(tag)).push(")");
        }
        if let Some(notes) = &self.among {
            query.push(" and n.id = any(").push_bind(notes.clone()).push(")");
        }
        if self.without_cards {
            query.push(" and n.column_id is null");
        }
        if let Some(wanted) = self.templates {
            query.push(if wanted {
                " and (n.schedule->>'template')::boolean"
            } else {
                " and (n.schedule->>'template')::boolean is not true"
            });
        }
        if self.repeating {
            query.push(" and n.schedule->'repeat'->'rule' is not null");
        }
        for parent in &self.under {
            query.push(" and n.id in (with recursive below (id) as (select id from notes where parent_id = ");
            query.push_bind(*parent).push(" union select child.id from below, lateral (");
            query.push("select id from notes where parent_id = below.id offset 0) child) select id from below)");
        }
        if let Some(columns) = &self.columns {
            query.push(" and n.column_id = any(").push_bind(columns.clone()).push(")");
        }
        if !self.without_columns.is_empty() {
            query.push(" and (n.column_id = any(").push_bind(self.without_columns.clone()).push(")) is not true");
        }
        if let Some(archived) = self.archived.or(self.finished.filter(|finished| !finished)) {
            query.push(if archived { " and n.archived" } else { " and not n.archived" });
        }
        if let Some(finished) = self.finished {
            query
                .push(" and exists (select from columns where id = n.column_id and finished = ")
                .push_bind(finished)
                // The cards of a template's board are no tasks, except to somebody who asks for those very columns.
                .push(if self.columns.is_some() {
                    ")"
                } else {
                    " and not exists (select from notes where id = board_note_id and (schedule->>'template')::boolean))"
                });
        }
        self.properties.iter().for_each(|test| test.push(query, actor));
        for assignee in &self.assignees {
            query.push(if assignee.is_some() { " and exists" } else { " and not exists" });
            query.push(" (select from property_values join properties p on p.id = property_id");
            query.push(" where note_id = n.id and p.workspace_id = n.workspace_id and kind = 'person'");
            if let Some(user) = assignee {
                query.push(" and ").push_bind(*user).push(" = any(choices)");
            }
            query.push(")");
        }
        for (moment, interval) in &self.periods {
            let column = match moment {
                Moment::Created => " and n.created_at",
                Moment::Updated => " and n.updated_at",
                Moment::Moved => " and n.moved_at",
            };
            for (operator, instant) in [(" >= ", interval.from), (" < ", interval.to)] {
                if let Some(instant) = instant {
                    // A literal, because with a parameter PostgreSQL would reuse a plan that suits only short periods.
                    query.push(format_args!("{column}{operator}to_timestamp({})", instant.timestamp()));
                }
            }
        }
        for word in text::fold(&self.contains).split_whitespace() {
            query.push(" and (strpos(n.folded_text, ").push_bind(word.to_owned()).push(") > 0 or n.id in (");
            query.push("select note_id from property_values v join properties p on p.id = property_id");
            query.push(" where kind not in ('person', 'relation') and p.workspace_id = ").push_bind(actor.workspace);
            query.push(" and strpos(concat(array_to_string(v.folded, ' '), v.number, v.date), ");
            query.push_bind(word.to_owned()).push(") > 0))");
        }
        Ok(())
    }
}

impl PropertyTest {
    fn push(&self, query: &mut Query, actor: &Actor) {
        query.push(if self.negated { " and not exists" } else { " and exists" });
        query.push(" (select from property_values v where note_id = n.id and property_id = ").push_bind(self.property);
        match &self.comparison {
            Comparison::IsSet => query,
            Comparison::IsRelated => query
                .push(
                    " and exists (select from notes other where other.id = any(v.choices) and other.trashed_at is null",
                )
                .push(if actor.is_ai() { " and not other.out_of_sight)" } else { ")" }),
            Comparison::IsChecked => query.push(" and v.checked"),
            Comparison::Is(value) => query.push(" and ").push_bind(text::fold(value)).push(" = any(v.folded)"),
            Comparison::Contains(value) => query
                .push(" and strpos(array_to_string(v.folded, chr(10)), ")
                .push_bind(text::fold(value))
                .push(") > 0"),
            Comparison::Equals(number) => query.push(" and v.number = ").push_bind(*number),
            Comparison::Below(number) => query.push(" and v.number < ").push_bind(*number),
            Comparison::Above(number) => query.push(" and v.number > ").push_bind(*number),
            Comparison::Within(days) => query
                .push(" and v.date <@ daterange(")
                .push_bind(days.first)
                .push(", ")
                .push_bind(days.last)
                .push(", '[]')"),
        }
        .push(")");
    }
}
