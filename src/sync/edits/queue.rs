//! Makes edits, and keeps this tab's undo and redo stacks.

use std::sync::Arc;

use futures::{FutureExt, channel::oneshot, future::LocalBoxFuture};
use leptos::{prelude::*, task::spawn_local};

use super::{
    edit::{self, Applied, Edit},
    messages,
};
use crate::{
    platform::{
        session,
        toasts::{Toast, Toasts},
    },
    sync::{catalog::Catalog, live::Live},
};

const UNDO_DEPTH: usize = 100;

type Watcher = Arc<dyn Fn(&Edit, &Catalog) + Send + Sync>;

#[derive(Clone, Copy)]
pub struct Edits {
    watchers: StoredValue<Vec<Watcher>>,
    /// The numbers of this tab's changes, the latest last.
    undoable: StoredValue<Vec<i64>>,
    /// The numbers of the undos that can be redone, the latest last.
    redoable: StoredValue<Vec<i64>>,
    catalog: RwSignal<Catalog>,
    live: Live,
    toasts: Toasts,
}

impl Edits {
    pub fn provide(live: Live, toasts: Toasts) {
        let (watchers, undoable, redoable) = Default::default();
        provide_context(Self { watchers, undoable, redoable, catalog: Catalog::get(), live, toasts });
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Has `preview` show each edit in `data`, for as long as the calling component is mounted.
    pub fn show_in<T: Send + Sync + 'static>(
        self,
        data: RwSignal<T>,
        preview: impl Fn(&mut T, &Edit, &Catalog) + Send + Sync + 'static,
    ) {
        let watcher: Watcher = Arc::new(move |edit, catalog| _ = data.try_update(|data| preview(data, edit, catalog)));
        self.watchers.write_value().push(watcher.clone());
        on_cleanup(move || _ = self.watchers.try_update_value(|all| all.retain(|other| !Arc::ptr_eq(other, &watcher))));
    }

    pub fn make(self, edit: Edit) {
        drop(self.outcome(edit));
    }

    /// Makes an edit whether or not this is awaited. `None` if it was refused.
    pub fn outcome(self, edit: Edit) -> LocalBoxFuture<'static, Option<Applied>> {
        if !session::may_write() && !matches!(edit, Edit::Collapse(..)) {
            self.toasts.error(text!(team.read_only));
            return async { None }.boxed_local();
        }
        let catalog = self.catalog.get_untracked();
        self.watchers.get_value().iter().for_each(|watcher| watcher(&edit, &catalog));
        let sent = edit.clone();
        let applied = self.live.write(move |key| edit::apply_edit(key, sent.clone()));
        let (done, outcome) = oneshot::channel();
        spawn_local(async move {
            if let Some(applied) = applied.await {
                self.announce(&edit, applied, &catalog);
                _ = done.send(applied);
            }
        });
        outcome.map(Result::ok).boxed_local()
    }

    /// Takes back this tab's latest change.
    pub fn undo(self) {
        self.step(self.undoable, undo_one, text!(edit.nothing_to_undo));
    }

    pub fn redo(self) {
        self.step(self.redoable, Edit::Redo, text!(edit.nothing_to_redo));
    }

    /// Undoes or redoes the change on top of a stack, after waiting for the writes under way.
    fn step(self, stack: StoredValue<Vec<i64>>, edit: fn(i64) -> Edit, if_empty: String) {
        spawn_local(async move {
            self.live.settle().await;
            match stack.try_update_value(Vec::pop).flatten() {
                Some(change) => self.make(edit(change)),
                None => self.toasts.show(Toast { text: if_empty, of_edit: true, ..Toast::default() }),
            }
        });
    }

    fn announce(self, edit: &Edit, applied: Applied, catalog: &Catalog) {
        let change = applied.change.filter(|_| edit.can_be_undone());
        let (stack, reverse, label): (_, fn(i64) -> Edit, _) = match edit {
            Edit::Undo(_) => (self.redoable, Edit::Redo, text!(activity.redo)),
            _ => (self.undoable, undo_one, text!(common.undo)),
        };
        self.redoable.write_value().retain(|_| matches!(edit, Edit::Undo(_) | Edit::Redo(_)));
        stack.update_value(|stack| {
            stack.retain(|_| !matches!(edit, Edit::Delete(_) | Edit::EmptyTrash));
            stack.extend(change);
            stack.drain(..stack.len().saturating_sub(UNDO_DEPTH));
        });
        let Some(text) = messages::message(edit, applied, catalog) else { return };
        let action = change.map(|change| {
            let act: Arc<dyn Fn() + Send + Sync> = Arc::new(move || {
                stack.write_value().retain(|other| *other != change);
                self.make(reverse(change));
            });
            (label, act)
        });
        self.toasts.show(Toast { text, action, of_edit: true, ..Toast::default() });
    }
}

fn undo_one(change: i64) -> Edit {
    Edit::Undo(vec![change])
}
