//! A table's rows and columns, and the cells that are selected.

use std::{collections::HashMap, ops::RangeInclusive};

use domain::{
    BoardRef, Condition, Creation, Field, NoteId, Property, PropertyKind, Slot, SortKey,
    replica::{Group, Query, same_name},
};
use leptos::{html::Div, prelude::*};

use crate::{
    platform::{browser, session},
    widgets::{
        app_state::AppState,
        display::usual_fields,
        fields::groups::made_in,
        filters::{Filtering, filter_day},
        new_note::{fitted, titled},
        selection_bar::Selection,
    },
};

/// In pixels, of every line. The style sheet has it too.
pub const LINE: i32 = 36;
pub const WIDTHS: RangeInclusive<u16> = 60..=900;

#[derive(Clone, Copy)]
pub struct Table {
    pub app: AppState,
    pub board: Option<BoardRef>,
    /// `None` while it is worth waiting for the server.
    pub listing: Memo<Option<Listing>>,
    pub filtering: Memo<Filtering>,
    pub columns: Memo<Vec<Column>>,
    pub lines: Memo<Vec<Line>>,
    /// The notes of the groups that are not folded.
    pub ids: Memo<Vec<NoteId>>,
    /// The keys of the groups that are.
    pub folded: RwSignal<Vec<Vec<String>>>,
    /// Where the range began, and the cell that has the keyboard. They follow their notes.
    ends: RwSignal<Option<[(NoteId, usize); 2]>>,
    pub range: Memo<Option<Range>>,
    /// The rows that are ticked.
    pub selection: Selection,
    pub editing: RwSignal<Option<Editing>>,
    /// The column whose edge is being dragged, and its width so far.
    pub resizing: RwSignal<Option<(Field, u16)>>,
    pub scroller: NodeRef<Div>,
}

#[derive(Clone, PartialEq)]
pub struct Listing {
    query: Query,
    pub groups: Vec<Group>,
    pub by: Option<Field>,
    pub total: usize,
}

#[derive(Clone, PartialEq, Hash)]
pub struct Column {
    pub field: Field,
    pub property: Option<Property>,
}

/// The first two have the index of their group.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Line {
    Heading(usize),
    New(usize),
    /// With its index in [`Table::ids`].
    Row(NoteId, usize),
}

/// By the indexes of rows and columns.
#[derive(Clone, PartialEq)]
pub struct Range {
    pub rows: RangeInclusive<usize>,
    pub columns: RangeInclusive<usize>,
    pub cursor: (usize, usize),
}

#[derive(Clone, PartialEq, Hash)]
pub enum Editing {
    /// With the key that begins a new value in the place of the cell's.
    Cell(NoteId, Field, Option<char>),
    /// The title of a note that is to go into the group with this key.
    New(Vec<String>),
}

impl Column {
    pub fn kind(&self) -> Option<PropertyKind> {
        self.property.as_ref().map(|property| property.kind)
    }

    pub fn usual_width(&self) -> u16 {
        match (&self.field, self.kind()) {
            (Field::Title, _) => 280,
            (_, Some(PropertyKind::Checkbox | PropertyKind::Number)) => 112,
            (Field::Created | Field::Updated, _) | (_, Some(PropertyKind::Date | PropertyKind::Select)) => 136,
            _ => 168,
        }
    }
}

impl Table {
    pub fn new(board: Option<BoardRef>, selection: Selection) -> Self {
        let app @ AppState { rows, url_state, .. } = AppState::get();
        let query = Memo::new(move |before: Option<&Query>| match (url_state.view.read(), before) {
            // The other layout is about to take its place.
            (view, Some(before)) if !view.table => before.clone(),
            (view, _) => Query::of(board, &view, 1),
        });
        let failure = rows.watch(query, filter_day());
        let is_stuck = move || failure.read().is_some() && rows.is_restored.get();
        let latest = Memo::new(move |before: Option<&Option<Listing>>| {
            let (query, shown, confirmed) = (query.get(), rows.shown.read(), rows.confirmed.read());
            let (Query::Table(.., by), answer) = (&query, confirmed.answer(&query)) else { return None };
            if answer.is_none() && !is_stuck() {
                return before?.clone();
            }
            let groups = shown.groups(&query, answer, rows.reader);
            let unlisted = answer.map_or(0, |it| it.total - it.groups.iter().map(|group| group.total).sum::<usize>());
            let total = unlisted + groups.iter().map(|group| group.total).sum::<usize>();
            let by = by.as_deref().map(Field::parse).filter(|field| field.can_group(&shown.catalog));
            Some(Listing { query, groups, by, total })
        });
        let listing = Memo::new(move |before: Option<&Option<Listing>>| {
            Some(steadied(latest.get()?, before.and_then(Option::as_ref)))
        });
        let filtering = Memo::new(move |_| {
            let (query, catalog) = (query.read(), app.catalog.read());
            let tags =
                catalog.tags.iter().filter(|(_, notes)| board.is_none() && *notes > 0).map(|(tag, _)| tag.clone());
            let can_test = || rows.shown.read().can_test(query.filters(), rows.reader);
            Filtering::new(tags.collect(), rows.confirmed.read().answer(&query), is_stuck(), can_test)
        });

        // A column stays when its last value is cleared.
        let used = Memo::new(move |before: Option<&(Option<Query>, Vec<_>)>| {
            let (listing, shown) = (listing.read(), rows.shown.read_untracked());
            let query = listing.as_ref().map(|it| it.query.clone());
            let groups = || listing.iter().flat_map(|it| &it.groups);
            let first = groups().flat_map(|group| &group.ids).take(40).filter_map(|id| shown.notes.get(id));
            let mut used: Vec<_> = groups().flat_map(|group| &group.sums).map(|(id, _)| *id).collect();
            used.extend(first.flat_map(|row| &row.values).map(|(id, _)| *id));
            used.extend(before.iter().filter(|(earlier, _)| *earlier == query).flat_map(|(_, used)| used));
            used.sort_unstable();
            used.dedup();
            app.screen.properties.set_value(used.clone());
            (query, used)
        });
        let columns = Memo::new(move |_| {
            let (view, catalog, used) = (url_state.view.get(), app.catalog.read(), used.read());
            let view = view.on_board(board, &catalog);
            let fields =
                if view.fields.is_empty() { usual_fields(&catalog, &used.1, board, &view) } else { view.fields };
            let others = fields.into_iter().filter_map(|field| match field {
                Field::Title | Field::Text | Field::Cover => None,
                Field::Property(_) => Some(Column { property: Some(catalog.property_of(&field)?.clone()), field }),
                field => Some(Column { field, property: None }),
            });
            [Column { field: Field::Title, property: None }].into_iter().chain(others).collect::<Vec<_>>()
        });

        let folded = RwSignal::new(Vec::new());
        let lines = Memo::new(move |_| listing.read().as_ref().map_or(Vec::new(), |it| lines(it, &folded.read())));
        let note = |line: &Line| if let Line::Row(id, _) = line { Some(*id) } else { None };
        let ids = Memo::new(move |_| Vec::from_iter(lines.read().iter().filter_map(note)));
        let ends = RwSignal::new(None::<[(NoteId, usize); 2]>);
        let range = Memo::new(move |before: Option<&Option<Range>>| {
            let (ids, ends, last) = (ids.read(), ends.get()?, columns.read().len() - 1);
            let [from, to] = ends.map(|(id, column)| (ids.iter().position(|it| *it == id), column.min(last)));
            // If its note has gone, the cursor is on the one that has taken its place.
            let row = to.0.or_else(|| Some(before?.as_ref()?.cursor.0.min(ids.len().checked_sub(1)?)))?;
            let first = from.0.filter(|_| to.0.is_some()).unwrap_or(row);
            let (rows, columns) = (first.min(row)..=first.max(row), from.1.min(to.1)..=from.1.max(to.1));
            Some(Range { rows, columns, cursor: (row, to.1) })
        });
        app.screen.notes.set(Some(ids.into()));
        Effect::new(move || {
            let ids = ids.read();
            if selection.read_untracked().iter().any(|id| !ids.contains(id)) {
                selection.write().retain(|id| ids.contains(id));
            }
        });
        let (editing, resizing, scroller) = Default::default();
        Self {
            app,
            board,
            listing,
            filtering,
            columns,
            lines,
            ids,
            folded,
            ends,
            range,
            selection,
            editing,
            resizing,
            scroller,
        }
    }

    /// Puts the cursor on a cell, or on the nearest that there is. With `extends` the range keeps its beginning.
    pub fn place(self, (row, column): (usize, usize), extends: bool) -> Option<(usize, usize)> {
        let (ids, last) = (self.ids.read_untracked(), self.columns.read_untracked().len() - 1);
        let row = row.min(ids.len().checked_sub(1)?);
        let to = (ids[row], column.min(last));
        let from = self.ends.get_untracked().filter(|_| extends).map_or(to, |[from, _]| from);
        drop(ids);
        crate::sync::live::set(self.ends, Some([from, to]));
        Some((row, to.1))
    }

    /// The same, and scrolls to it.
    pub fn go(self, cell: (usize, usize), extends: bool) -> Option<()> {
        let (row, column) = self.place(cell, extends)?;
        let line =
            self.lines.read_untracked().iter().position(|line| matches!(line, Line::Row(_, at) if *at == row))?;
        self.reveal(line, column)
    }

    /// The headings, the totals and the titles stay in view, and so cover a part of it.
    pub fn reveal(self, line: usize, column: usize) -> Option<()> {
        let (scroller, (left, width), (_, frozen)) = (self.scroller.get_untracked()?, extent(column)?, extent(0)?);
        let top = line as i32 * LINE;
        scroller.set_scroll_top(scroller.scroll_top().max(top + 3 * LINE - scroller.client_height()).min(top));
        if column > 0 {
            scroller
                .set_scroll_left(scroller.scroll_left().max(left + width - scroller.client_width()).min(left - frozen));
        }
        Some(())
    }

    pub fn focus(self) {
        browser::focus_in_place(".grid");
    }

    /// The notes and the columns of the range.
    pub fn selected(self) -> Option<(Vec<NoteId>, Vec<Column>)> {
        let Range { rows, columns, .. } = self.range.get_untracked()?;
        Some((self.ids.read_untracked().get(rows)?.to_vec(), self.columns.read_untracked().get(columns)?.to_vec()))
    }

    /// A note that this table would show, in the group with this key.
    pub fn new_note(self, title: String, key: &[String]) -> Creation {
        let (catalog, view) = (self.app.catalog.get_untracked(), self.app.url_state.view.get_untracked());
        let columns = self.board.and_then(|board| catalog.board(board)).map_or(&[][..], |board| &board.columns);
        let is_asked = |column: &&domain::Column| {
            view.filters.conditions.iter().any(|it| match it {
                Condition::Column(name) => same_name(name, &column.name),
                other => *other == Condition::Finished(column.finished),
            })
        };
        let slot = columns.iter().find(is_asked).or(columns.first()).map(|it| Slot { column: it.id, before: None });
        let note = Creation { slot, ..titled(title) };
        fitted(
            self.app,
            match view.group.filter(|_| !key.is_empty()) {
                Some(field) => made_in(note, &catalog, &field, key),
                None => note,
            },
        )
    }
}

/// A column's left edge and its width, as it is drawn.
pub fn extent(column: usize) -> Option<(i32, i32)> {
    browser::find(&format!(".grid thead th:nth-child({})", column + 1)).map(|it| (it.offset_left(), it.offset_width()))
}

/// Under "latest first" a row would jump to the top as it is edited, so rows keep the order in which they were first seen.
fn steadied(mut listing: Listing, before: Option<&Listing>) -> Listing {
    let is_by_update =
        matches!(&listing.query, Query::Table(board, _, order, _) if board.is_none() && order.by == SortKey::Updated);
    if let Some(before) = before.filter(|before| is_by_update && before.query == listing.query) {
        let places: HashMap<_, usize> = before.groups.iter().flat_map(|group| &group.ids).zip(0..).collect();
        listing
            .groups
            .iter_mut()
            .for_each(|it| it.ids.sort_by_cached_key(|id| places.get(id).copied().unwrap_or(usize::MAX)));
    }
    listing
}

fn lines(Listing { groups, by, .. }: &Listing, folded: &[Vec<String>]) -> Vec<Line> {
    let (mut lines, mut rows) = (Vec::new(), 0..);
    for (at, group) in groups.iter().enumerate() {
        lines.extend(by.is_some().then_some(Line::Heading(at)));
        if by.is_none() || !folded.contains(&group.key) {
            lines.extend(group.ids.iter().zip(&mut rows).map(|(id, row)| Line::Row(*id, row)));
            lines.extend(session::may_write().then_some(Line::New(at)));
        }
    }
    lines.extend((groups.is_empty() && session::may_write()).then_some(Line::New(0)));
    lines
}
