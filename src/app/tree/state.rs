//! Which notes of the tree are unfolded, and the lines that follow from that.

use std::{collections::HashMap, sync::Arc};

use domain::{
    NoteId, NoteSummary, limits,
    replica::{Answer, Group, Query},
};
use leptos::prelude::*;

use crate::{
    platform::{browser, storage},
    widgets::{app_state::AppState, note_menu::note_menu},
};

const STORAGE_KEY: &str = "unfolded";

#[derive(Clone, Copy)]
pub struct Tree {
    pub app: AppState,
    pub lines: Memo<Vec<Line>>,
    /// The key of the line that has the keyboard.
    pub cursor: RwSignal<Option<String>>,
    /// As [`Query::Tree`] has them.
    levels: RwSignal<Vec<(Option<NoteId>, bool)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Line {
    /// `None` for the line that stands for the rest of a level.
    id: Option<NoteId>,
    pub parent: Option<NoteId>,
    pub depth: usize,
    /// `None` if nothing is under it.
    pub is_open: Option<bool>,
    pub rest: usize,
}

impl Line {
    pub fn note(&self) -> Option<NoteId> {
        self.id
    }

    /// The id of its element.
    pub fn key(&self) -> String {
        self.id
            .map_or_else(|| format!("rest-{}", self.parent.map(|id| id.to_string()).unwrap_or_default()), Self::key_of)
    }

    pub fn key_of(note: NoteId) -> String {
        format!("branch-{note}")
    }
}

impl Tree {
    pub fn new() -> Self {
        let app @ AppState { rows, .. } = AppState::get();
        // The server knows nothing of what is unfolded, and draws no lines.
        let stored = if cfg!(feature = "ssr") { None } else { storage::load::<Vec<NoteId>>(STORAGE_KEY) };
        let unfolded = stored.iter().flatten().map(|id| Some(*id));
        let levels = RwSignal::new([None].into_iter().chain(unfolded).map(|level| (level, false)).collect::<Vec<_>>());
        let query = Memo::new(move |_| Query::Tree(levels.get()));
        let failure = rows.watch(query, Memo::new(|_| None));
        let answer = Memo::new_with_compare(
            move |before: Option<&Option<Arc<Answer>>>| {
                rows.confirmed
                    .read()
                    .remembered(&query.read())
                    .and_then(|it| it.answer.clone())
                    .or_else(|| before?.clone())
            },
            |a, b| a.map(|it| it.as_ref().map(Arc::as_ptr)) != b.map(|it| it.as_ref().map(Arc::as_ptr)),
        );
        let groups = Memo::new(move |_| match (rows.shown.read(), answer.get()) {
            (_, None) if failure.read().is_none() => Vec::new(),
            (shown, answer) => shown.groups(&Query::Tree(Vec::new()), answer.as_deref(), rows.reader),
        });
        let lines = Memo::new(move |_| lines(&groups.read(), &levels.read()));
        let tree = Self { app, lines, cursor: RwSignal::new(None), levels };

        // The open note is shown where it is, once.
        let path = Memo::new(move |_| {
            let (note, shown) =
                (app.url_state.note.get().or(app.url_state.view.read().filters.under())?, rows.shown.read());
            Some(Vec::from_iter(shown.ancestors(shown.notes.get(&note)?).iter().map(|row| row.id)))
        });
        Effect::new(move || {
            path.get()
                .into_iter()
                .flatten()
                .filter(|_| app.url_state.full.get_untracked())
                .for_each(|id| tree.set_open(id, true));
        });
        tree
    }

    pub fn set_open(self, id: NoteId, is_open: bool) {
        let mut levels = self.levels.get_untracked();
        if levels.iter().any(|(level, _)| *level == Some(id)) != is_open {
            levels.retain(|(level, _)| *level != Some(id));
            levels.extend(is_open.then_some((Some(id), false)));
            levels.drain(1..levels.len().saturating_sub(limits::TREE_OPEN).max(1));
            storage::save(STORAGE_KEY, &Vec::from_iter(levels.iter().filter_map(|(level, _)| *level)));
            self.levels.set(levels);
        }
    }

    pub fn show_whole(self, parent: Option<NoteId>) {
        self.levels.update(|levels| levels.iter_mut().filter(|(level, _)| *level == parent).for_each(|it| it.1 = true));
    }

    /// The line that has the keyboard, with its index.
    pub fn here(self) -> Option<(usize, Line)> {
        let cursor = self.cursor.get_untracked()?;
        let is_it = |line: &Line| {
            line.id.map_or_else(|| line.key() == cursor, |id| cursor.strip_prefix("branch-") == Some(id.as_str()))
        };
        self.lines.read_untracked().iter().copied().enumerate().find(|(_, line)| is_it(line))
    }

    pub fn start_cursor(self) {
        if self.here().is_none() {
            self.cursor.set(self.lines.read_untracked().first().map(Line::key));
        }
    }

    pub fn menu(self, id: NoteId) {
        _ = self.beside(id).map(|note| note_menu(self.app, &note, Vec::new()));
    }

    /// Has the next menu open beside a note's line.
    pub fn beside(self, id: NoteId) -> Option<NoteSummary> {
        self.app.overlay.beside(&browser::find(&format!("#{}", Line::key_of(id)))?.into());
        self.app.rows.shown.with_untracked(|shown| Some(shown.summary(shown.notes.get(&id)?)))
    }
}

fn lines(groups: &[Group], levels: &[(Option<NoteId>, bool)]) -> Vec<Line> {
    type Groups<'a> = HashMap<Option<NoteId>, (&'a Group, bool)>;
    fn add(lines: &mut Vec<Line>, groups: &Groups, parent: Option<NoteId>, depth: usize) {
        let Some((group, true)) = groups.get(&parent).filter(|_| depth < limits::TREE_DEPTH) else { return };
        for &id in &group.ids {
            let is_open = groups.get(&Some(id)).map(|(_, is_open)| *is_open);
            lines.push(Line { id: Some(id), parent, depth, is_open, rest: 0 });
            add(lines, groups, Some(id), depth + 1);
        }
        let rest = group.total - group.ids.len();
        lines.extend((rest > 0 && !group.ids.is_empty()).then_some(Line {
            id: None,
            parent,
            depth,
            is_open: None,
            rest,
        }));
    }
    let groups = groups.iter().map(|group| {
        let parent = group.key.first().and_then(|id| id.parse().ok());
        (parent, (group, levels.iter().any(|(level, _)| *level == parent)))
    });
    let mut lines = Vec::new();
    add(&mut lines, &groups.collect(), None, 0);
    lines
}
