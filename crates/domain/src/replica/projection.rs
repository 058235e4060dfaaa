//! Boards and lists, as they follow from the rows and from the server's last answer.

use std::collections::HashSet;

use super::{
    matching::Reader,
    query::{Answer, Query},
    rows::{NoteRow, Workspace, same_name},
};
use crate::{
    Board, BoardRef, ColumnId, Lower, NamedValue, NoteId, NoteLink, NoteSummary, Order, Placement, PropertyKind,
    PropertyValue, SortKey, ViewFilters, limits,
};

impl Workspace {
    /// Without an answer it has the cards that the replica holds and that pass the filters as far as it can tell.
    pub fn board(&self, id: BoardRef, filters: &ViewFilters, answer: Option<&Answer>, reader: Reader) -> Option<Board> {
        let (mut board, shows) = (self.catalog.board(id)?.clone(), self.membership(filters, answer, reader));
        let archived = filters.shows_archive();
        for column in &mut board.columns {
            let rest = answer.and_then(|answer| answer.rests.iter().find(|rest| rest.column == column.id));
            // Further down, the replica holds only the odd card that a patch brought.
            let is_near = |row: &NoteRow| {
                rest.is_none_or(|rest| row.position() <= &*rest.after || row.changed_at == NoteRow::PENDING)
            };
            let rows = self
                .cards_in(column.id)
                .into_iter()
                .filter(|row| !row.trashed && row.archived == archived && is_near(row) && shows(row));
            column.wip_limit = column.wip_limit.filter(|_| !archived);
            column.cards = rows.map(|row| self.summary(row)).collect();
            let all = if archived { column.archived } else { column.total }.max(column.cards.len());
            column.total = match rest {
                _ if filters.is_empty() => all,
                rest => all.min(column.cards.len() + rest.map_or(0, |rest| rest.cards)),
            };
            (column.hidden, column.collapsed) = (all - column.total, self.collapsed.contains(&column.id));
        }
        Some(board)
    }

    /// The rows of a board or of a list's page, and how many notes a list has on all its pages.
    pub fn rows_of(&self, query: &Query, answer: Option<&Answer>, reader: Reader) -> (Vec<&NoteRow>, usize) {
        let shows = self.membership(query.filters(), answer, reader);
        let (order, trashed, page) = match query {
            Query::List { order, trashed, page, .. } => (order, *trashed, *page),
            Query::Table(..) | Query::Tree(_) | Query::Agenda | Query::Calendar(..) => {
                let first = answer.iter().flat_map(|answer| &answer.ids).filter_map(|id| Some(&**self.notes.get(id)?));
                return (first.collect(), answer.map_or(0, |answer| answer.total));
            }
            Query::Board(id, _) => {
                let columns = self.catalog.board(*id).into_iter().flat_map(|board| &board.columns);
                let rows = columns.flat_map(|column| self.cards_in(column.id));
                let archived = query.filters().shows_archive();
                return (rows.filter(|row| !row.trashed && row.archived == archived && shows(row)).collect(), 0);
            }
        };
        let shows = |row: &&NoteRow| row.trashed == trashed && shows(row);
        let Some(answer) = answer else {
            let mut rows: Vec<_> = self.notes.values().map(|row| &**row).filter(shows).collect();
            sort(&mut rows, order, trashed);
            let (total, skipped) = (rows.len(), page.saturating_sub(1) as usize * limits::NOTES_PER_PAGE);
            return (rows.into_iter().skip(skipped).take(limits::NOTES_PER_PAGE).collect(), total);
        };
        let mut rows: Vec<_> = answer.ids.iter().filter_map(|id| Some(&**self.notes.get(id)?)).filter(shows).collect();
        let is_latest_first = *order == Order::default() && query.filters().search.is_empty() && !trashed;
        // Only there is it known which page a note has come to.
        if page == 1 && (is_latest_first || answer.total == answer.ids.len()) {
            let last = rows.last().filter(|_| answer.total > answer.ids.len()).map(|row| (row.pinned, row.updated_at));
            let changed = self.notes.values().map(|row| &**row).filter(|row| row.changed_at > answer.change);
            let new = changed.filter(|row| !answer.ids.contains(&row.id) && Some((row.pinned, row.updated_at)) >= last);
            rows.extend(new.filter(shows));
        }
        if is_latest_first {
            sort(&mut rows, order, trashed);
        }
        let total = (answer.total + rows.len()).saturating_sub(answer.ids.len());
        (rows, total)
    }

    /// The notes that a calendar may show, on its days or beside them, the latest first.
    pub fn calendar_rows(
        &self,
        board: Option<BoardRef>,
        filters: &ViewFilters,
        answer: Option<&Answer>,
        reader: Reader,
    ) -> Vec<&NoteRow> {
        let shows = self.membership(filters, answer, reader);
        self.latest().into_iter().filter(|row| self.is_on(row, board, filters) && shows(row)).collect()
    }

    /// Every note is on the list, which is `None`.
    pub(super) fn is_on(&self, row: &NoteRow, board: Option<BoardRef>, filters: &ViewFilters) -> bool {
        board.is_none_or(|board| {
            let column = row.column().and_then(|column| self.catalog.board(board)?.column(column));
            column.is_some() && row.archived == filters.shows_archive()
        })
    }

    /// The notes outside the trash, the latest first.
    pub fn latest(&self) -> Vec<&NoteRow> {
        let mut rows: Vec<_> = self.notes.values().map(|row| &**row).filter(|row| !row.trashed).collect();
        sort(&mut rows, &Order::default(), false);
        rows
    }

    /// The notes that a note is under, the nearest first, as far as the replica holds them.
    pub fn ancestors(&self, row: &NoteRow) -> Vec<&NoteRow> {
        let parent = |row: &NoteRow| Some(&**self.notes.get(&row.parent?)?);
        std::iter::successors(parent(row), |row| parent(row)).take(limits::TREE_DEPTH).collect()
    }

    /// The one note of this title among those that the replica holds.
    pub fn note_titled(&self, title: &str) -> Option<NoteId> {
        let mut notes = self.notes.values().filter(|row| !row.trashed && same_name(&row.title, title));
        notes.next().filter(|_| notes.next().is_none()).map(|row| row.id)
    }

    pub fn link(&self, id: NoteId) -> Option<NoteLink> {
        self.notes.get(&id).filter(|row| !row.trashed).map(|row| NoteLink { id, title: row.title.clone() })
    }

    /// Whether the replica can test these filters on every note.
    pub fn can_test(&self, filters: &ViewFilters, reader: Reader) -> bool {
        self.notes.values().all(|row| self.passes(row, filters, reader).is_some())
    }

    /// The server's answer stands for each note that has not changed since.
    fn membership<'a>(
        &'a self,
        filters: &'a ViewFilters,
        answer: Option<&'a Answer>,
        reader: Reader,
    ) -> impl Fn(&NoteRow) -> bool + 'a {
        let named: HashSet<_> = answer.iter().filter(|_| !filters.is_empty()).flat_map(|answer| &answer.ids).collect();
        move |row| match answer {
            _ if filters.is_empty() => true,
            Some(answer) if row.changed_at <= answer.change || !answer.broken.is_empty() => named.contains(&row.id),
            Some(_) if named.contains(&row.id) => self.passes(row, filters, reader) != Some(false),
            _ => {
                let is_new = row.read_at == NoteRow::PENDING;
                self.passes(row, filters, reader).unwrap_or(is_new) && self.has_words(row, &filters.search, reader)
            }
        }
    }

    /// From the top, with those in the trash.
    pub(super) fn cards_in(&self, column: ColumnId) -> Vec<&NoteRow> {
        let mut rows: Vec<_> =
            self.notes.values().map(|row| &**row).filter(|row| row.column() == Some(column)).collect();
        sort_with(&mut rows, &|a, b| a.position().cmp(b.position()));
        rows
    }

    pub fn summary(&self, row: &NoteRow) -> NoteSummary {
        let catalog = &self.catalog;
        let card = row.place.as_ref().and_then(|place| {
            let (board, column) = catalog.column(place.column)?;
            let (board, column_name, finished) = (board.clone(), column.name.clone(), column.finished);
            Some(Placement { board, column: column.id, column_name, finished, moved_at: place.moved_at })
        });
        let properties = catalog.properties.iter().filter(|_| !row.values.is_empty()).filter_map(|property| {
            let value = match (property.kind, row.value(property.id)?) {
                (PropertyKind::Person, PropertyValue::Choices(ids)) => {
                    let people = catalog.members.iter().map(|member| &member.person);
                    PropertyValue::People(
                        people.filter(|it| ids.iter().any(|id| id == it.id.as_str())).cloned().collect(),
                    )
                }
                (PropertyKind::Relation, PropertyValue::Choices(ids)) => {
                    let notes: Vec<_> = ids.iter().filter_map(|id| self.link(id.parse().ok()?)).collect();
                    PropertyValue::Notes(Some(notes).filter(|notes| !notes.is_empty())?)
                }
                // Its type has changed, and the row is still on its way.
                (kind, value) => kind.holds(value).then(|| value.clone())?,
            };
            Some(NamedValue::of(property, value))
        });
        NoteSummary {
            id: row.id,
            title: row.title.clone(),
            excerpt: row.excerpt.clone(),
            tags: row.tags.iter().filter_map(|name| catalog.tag(name).cloned()).collect(),
            properties: properties.collect(),
            card,
            parent: row.parent.and_then(|id| self.link(id)),
            badges: row.badges,
            schedule: row.schedule.clone(),
            checklist: row.checklist,
            has_board: row.has_board,
            pinned: row.pinned,
            trashed: row.trashed,
            archived: row.archived,
            hidden: row.hidden,
            created_at: row.created_at,
            updated_at: row.updated_at,
        }
    }
}

/// Only the server sorts by a column or a property. Those orders fall back to the latest first.
pub(super) fn sort(rows: &mut [&NoteRow], order: &Order, trashed: bool) {
    sort_with(rows, &|a, b| {
        let ascending = match order.by {
            SortKey::Title => a.title.lower().cmp(&b.title.lower()),
            SortKey::Created => a.created_at.cmp(&b.created_at),
            SortKey::Updated => a.updated_at.cmp(&b.updated_at),
            SortKey::Column | SortKey::Property(_) => return b.updated_at.cmp(&a.updated_at),
        };
        (b.pinned && !trashed).cmp(&(a.pinned && !trashed)).then(if order.descending {
            ascending.reverse()
        } else {
            ascending
        })
    });
}

/// One sort for all orders, since each closure would put its own into the WASM.
fn sort_with(rows: &mut [&NoteRow], compare: &dyn Fn(&NoteRow, &NoteRow) -> std::cmp::Ordering) {
    rows.sort_unstable_by(|a, b| compare(a, b).then(a.id.cmp(&b.id)));
}
