//! What is on screen, as the browser reports it: ids and filters. The server checks any words in it.

use serde::{Deserialize, Serialize};

use crate::{BoardLink, BoardRef, Condition, NoteId, NoteLink, ViewFilters};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewContext {
    pub mode: Option<ViewMode>,
    pub board: Option<BoardRef>,
    pub trash: bool,
    pub filters: ViewFilters,
    /// Its notes are laid out as a table.
    pub table: bool,
    /// Its notes are laid out as a calendar of these days, as a URL has a period.
    pub calendar: Option<String>,
    /// The field that makes its lanes or groups, as a URL has it.
    pub group: Option<String>,
    /// The note open in the side panel.
    pub note: Option<NoteId>,
    pub selected: Vec<NoteId>,
    /// The text selected in the open note.
    pub passage: String,
    pub mentions: Vec<Mention>,
}

/// What a message points at with `@`. Its title is only for the chip.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mention {
    Note(NoteLink),
    Board(BoardLink),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ViewMode {
    List,
    Board,
    Today,
}

/// One removable piece of a context.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Chip {
    ListView,
    BoardView,
    Trash,
    ThisNote,
    Table,
    Calendar,
    Today,
    Group(String),
    Search(String),
    Tag(String),
    Filter(Condition),
    Selected(usize),
    /// With its first words.
    Passage(String),
    Mention(Mention),
}

impl ViewContext {
    /// Picks among the views that are mounted. The side panel wins whole: nothing of the view behind it survives,
    /// except that view being the open note's own board.
    pub fn winner(list: Option<Self>, board: Option<Self>, panel: Option<Self>) -> Self {
        let Some(panel) = panel else { return board.or(list).unwrap_or_default() };
        let own_board = panel.note.map(BoardRef::Note);
        Self { board: board.and_then(|view| view.board).filter(|showing| Some(*showing) == own_board), ..panel }
    }

    pub fn chips(&self) -> Vec<Chip> {
        let view = match self.mode {
            _ if self.note.is_some() => Some(Chip::ThisNote),
            _ if self.trash => Some(Chip::Trash),
            Some(ViewMode::List) => Some(Chip::ListView),
            Some(ViewMode::Board) => Some(Chip::BoardView),
            Some(ViewMode::Today) => Some(Chip::Today),
            None => None,
        };
        view.into_iter()
            .chain(self.table.then_some(Chip::Table))
            .chain(self.calendar.is_some().then_some(Chip::Calendar))
            .chain(self.group.clone().map(Chip::Group))
            .chain((!self.filters.search.is_empty()).then(|| Chip::Search(self.filters.search.clone())))
            .chain(self.filters.tags.iter().cloned().map(Chip::Tag))
            .chain(self.filters.conditions.iter().cloned().map(Chip::Filter))
            .chain((!self.selected.is_empty()).then_some(Chip::Selected(self.selected.len())))
            .chain((!self.passage.is_empty()).then(|| Chip::Passage(first_words(&self.passage))))
            .chain(self.mentions.iter().cloned().map(Chip::Mention))
            .collect()
    }

    /// Its chips that stand for something that `told` lacks.
    pub fn withheld_from(&self, told: &Self) -> Vec<Chip> {
        let told = told.chips();
        self.chips().into_iter().filter(|chip| !told.contains(chip)).collect()
    }

    /// This context without what `chip` stands for. A chip that is not one of its own changes nothing.
    pub fn without(mut self, chip: &Chip) -> Self {
        if !self.chips().contains(chip) {
            return self;
        }
        match chip {
            Chip::ListView | Chip::BoardView | Chip::Today | Chip::Trash | Chip::ThisNote => {
                return Self {
                    filters: self.filters,
                    table: self.table,
                    calendar: self.calendar,
                    group: self.group,
                    selected: self.selected,
                    mentions: self.mentions,
                    ..Self::default()
                };
            }
            Chip::Table => self.table = false,
            Chip::Calendar => self.calendar = None,
            Chip::Group(_) => self.group = None,
            Chip::Search(_) => self.filters.search.clear(),
            Chip::Tag(tag) => self.filters.tags.retain(|other| other != tag),
            Chip::Filter(condition) => self.filters.conditions.retain(|other| other != condition),
            Chip::Selected(_) => self.selected.clear(),
            Chip::Passage(_) => self.passage.clear(),
            Chip::Mention(mention) => self.mentions.retain(|other| other != mention),
        }
        self
    }
}

fn first_words(passage: &str) -> String {
    let line = passage.split_whitespace().take(20).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(28) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id(text: &str) -> NoteId {
        text.repeat(10).parse().unwrap()
    }

    fn busy(mode: ViewMode, board: Option<BoardRef>) -> ViewContext {
        let filters = ViewFilters {
            search: "login".into(),
            tags: vec!["work".into()],
            conditions: vec![Condition::Finished(false)],
        };
        ViewContext { mode: Some(mode), board, filters, selected: vec![id("b"), id("c")], ..Default::default() }
    }

    fn panel() -> ViewContext {
        ViewContext { note: Some(id("a")), ..Default::default() }
    }

    #[test]
    fn the_panel_wins_whole() {
        let list = busy(ViewMode::List, None);
        let board = busy(ViewMode::Board, Some(BoardRef::Workspace));
        let own_board = busy(ViewMode::Board, Some(BoardRef::Note(id("a"))));
        let cases = [
            (None, None, None, ViewContext::default()),
            (Some(list.clone()), None, None, list.clone()),
            (None, Some(board.clone()), None, board.clone()),
            (Some(list), None, Some(panel()), panel()),
            (None, Some(board), Some(panel()), panel()),
            (None, Some(own_board), Some(panel()), ViewContext { board: Some(BoardRef::Note(id("a"))), ..panel() }),
        ];
        for (list, board, panel, expected) in cases {
            assert_eq!(ViewContext::winner(list, board, panel), expected);
        }
    }

    #[test]
    fn removing_a_chip_removes_only_its_part() {
        let board = busy(ViewMode::Board, Some(BoardRef::Workspace));
        let context = ViewContext { table: true, group: Some("tags".into()), ..board };
        let chips = context.chips();
        assert_eq!(
            chips,
            [
                Chip::BoardView,
                Chip::Table,
                Chip::Group("tags".into()),
                Chip::Search("login".into()),
                Chip::Tag("work".into()),
                Chip::Filter(Condition::Finished(false)),
                Chip::Selected(2)
            ]
        );
        for chip in &chips {
            let rest: Vec<_> = chips.iter().filter(|other| *other != chip).cloned().collect();
            assert_eq!(context.clone().without(chip).chips(), rest);
        }
        assert_eq!(chips.iter().fold(context.clone(), ViewContext::without), ViewContext::default());
        assert_eq!(context.clone().without(&Chip::Selected(5)), context);
    }
}
