//! Makes edits, and undoes and redoes this tab's steps.

use std::sync::Arc;

use domain::{NoteId, RequestKey};
use futures::{
    FutureExt,
    channel::oneshot,
    future::{LocalBoxFuture, OptionFuture},
};
use leptos::{prelude::*, task::spawn_local};

use super::{
    edit::{self, Applied, Edit},
    messages,
    stack::{Stacks, Step},
};
use crate::{
    platform::{
        browser, session,
        toasts::{Toast, Toasts},
    },
    sync::{catalog::Catalog, live::Live},
};

type Watcher = Arc<dyn Fn(&Edit, &Catalog) + Send + Sync>;

#[derive(Clone, Copy)]
pub struct Edits {
    watchers: StoredValue<Vec<Watcher>>,
    stacks: StoredValue<Stacks>,
    last_in_order: StoredValue<Option<oneshot::Receiver<()>>>,
    catalog: RwSignal<Catalog>,
    pub live: Live,
    toasts: Toasts,
}

impl Edits {
    pub fn provide(live: Live, toasts: Toasts) -> Self {
        let (watchers, stacks, last_in_order) = Default::default();
        let edits = Self { watchers, stacks, last_in_order, catalog: Catalog::get(), live, toasts };
        provide_context(edits);
        edits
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
        let key = RequestKey::from_random(browser::random);
        match edit {
            Edit::DiscardBlank(_) | Edit::Undo(_) | Edit::UndoSent(_) | Edit::Redo(_) => {}
            // Its caller knows the earlier text, and records the step.
            Edit::Reword(..) => {}
            Edit::Collapse(id, collapsed) => {
                self.record(Step::Reversible([Edit::Collapse(id, !collapsed), edit.clone()].into()))
            }
            _ => self.record(Step::Sent(key)),
        }
        self.send(key, edit)
    }

    /// For what the person has done other than by an edit.
    pub fn record(self, step: Step) {
        self.stacks.try_update_value(|stacks| stacks.push(step));
    }

    pub fn record_typing(self, note: NoteId) {
        self.stacks.try_update_value(|stacks| stacks.push_typing(note));
    }

    /// Returns whether the save begins a step.
    pub fn record_save(self, note: NoteId, key: RequestKey) -> bool {
        self.stacks.try_update_value(|stacks| stacks.add_save(note, key)).unwrap_or_default()
    }

    /// For a write that was refused.
    pub fn forget(self, key: RequestKey) {
        self.stacks.try_update_value(|stacks| stacks.forget(|step| step.is_sent_with(key)));
    }

    /// Makes an edit that belongs to the step before it, and goes when that is undone.
    pub fn follow_up(self, edit: Edit) {
        drop(self.send(RequestKey::from_random(browser::random), edit));
    }

    /// Runs an undo or a redo after those that were asked for before it, since each reads what the last left on the stacks.
    pub fn in_order(self, work: impl Future<Output = ()> + 'static) {
        let (done, next) = oneshot::channel();
        let earlier = self.last_in_order.write_value().replace(next);
        spawn_local(async move {
            OptionFuture::from(earlier).await;
            work.await;
            _ = done.send(());
        });
    }

    /// Takes back this tab's latest step, once the writes under way are done.
    pub async fn undo(self) {
        self.live.settle().await;
        let Some(step) = self.stacks.try_update_value(Stacks::pop).flatten() else {
            return self.say(text!(edit.nothing_to_undo));
        };
        let edit = match step {
            Step::Changes(changes) => Edit::Undo(changes),
            Step::Sent(key) | Step::BlankNote(_, key) => Edit::UndoSent(vec![key]),
            Step::Typing(_, keys) => Edit::UndoSent(keys),
            Step::Reversible(edits) => return self.reverse(*edits, true).await,
            Step::Final => return self.say(text!(edit.final_step)),
        };
        self.outcome(edit).await;
    }

    pub async fn redo(self) {
        self.live.settle().await;
        match self.stacks.try_update_value(|stacks| stacks.redoable.pop()).flatten() {
            Some(Step::Changes(undo)) => _ = self.outcome(Edit::Redo(undo[0])).await,
            Some(Step::Reversible(edits)) => self.reverse(*edits, false).await,
            _ => self.say(text!(edit.nothing_to_redo)),
        }
    }

    async fn reverse(self, [now, later]: [Edit; 2], is_undo: bool) {
        let what = messages::reversible(if is_undo { &later } else { &now }, &self.catalog.read_untracked());
        if self.send(RequestKey::from_random(browser::random), now.clone()).await.is_some() {
            let step = Step::Reversible([later, now].into());
            self.stacks.update_value(|it| if is_undo { &mut it.redoable } else { &mut it.undoable }.push(step));
            self.say(if is_undo { text!(edit.undone, what) } else { text!(edit.redone, what) });
        }
    }

    fn send(self, key: RequestKey, edit: Edit) -> LocalBoxFuture<'static, Option<Applied>> {
        if !session::may_write() && !matches!(edit, Edit::Collapse(..)) {
            self.forget(key);
            self.toasts.error(text!(team.read_only));
            return async { None }.boxed_local();
        }
        let catalog = self.catalog.get_untracked();
        self.watchers.get_value().iter().for_each(|watcher| watcher(&edit, &catalog));
        let sent = edit.clone();
        let applied = self.live.write(move |_| edit::apply_edit(key, sent.clone()));
        let (done, outcome) = oneshot::channel();
        spawn_local(async move {
            let Some(applied) = applied.await else { return self.forget(key) };
            self.announce(key, &edit, &applied, &catalog);
            _ = done.send(applied);
        });
        outcome.map(Result::ok).boxed_local()
    }

    /// Gives the edit's step its number, and shows its toast.
    fn announce(self, key: RequestKey, edit: &Edit, applied: &Applied, catalog: &Catalog) {
        let change = applied.change.filter(|_| edit.can_be_undone());
        let is_undo = matches!(edit, Edit::Undo(_) | Edit::UndoSent(_));
        let forget =
            |changes: &[i64]| self.stacks.write_value().forget(|it| matches!(it, Step::Changes(own) if own == changes));
        match *edit {
            // From a toast, a receipt or the activity page.
            Edit::Undo(ref changes) if change.is_some() => forget(changes),
            Edit::Redo(undo) if change.is_some() => forget(&[undo]),
            Edit::DiscardBlank(id) if applied.count > 0 => {
                self.stacks.write_value().forget(|step| matches!(step, Step::BlankNote(note, _) if *note == id));
            }
            Edit::Delete(_) | Edit::EmptyTrash => {
                let mut stacks = self.stacks.write_value();
                stacks.undoable.iter_mut().filter(|step| step.is_sent_with(key)).for_each(|step| *step = Step::Final);
            }
            _ => {}
        }
        if let Some(step) = change.map(|change| Step::Changes(vec![change])) {
            let Stacks { undoable, redoable } = &mut *self.stacks.write_value();
            match (edit, undoable.iter_mut().find(|sent| sent.is_sent_with(key))) {
                _ if is_undo => redoable.push(step),
                (Edit::Redo(_), _) => undoable.push(step),
                (_, Some(sent)) => *sent = step,
                (_, None) => {}
            }
        }
        let Some(text) = messages::message(edit, applied, catalog) else { return };
        let action = change.map(|change| {
            let (label, reverse) = match is_undo {
                true => (text!(activity.redo), Edit::Redo(change)),
                false => (text!(common.undo), Edit::Undo(vec![change])),
            };
            let act: Arc<dyn Fn() + Send + Sync> = Arc::new(move || self.make(reverse.clone()));
            (label, act)
        });
        self.toasts.show(Toast { text, action, of_edit: true, ..Toast::default() });
    }

    fn say(self, text: String) {
        self.toasts.show(Toast { text, of_edit: true, ..Toast::default() });
    }
}
