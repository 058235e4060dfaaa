//! Makes edits, and undoes and redoes this tab's steps.

use std::sync::Arc;

use domain::{Applied, Edit, Error, NoteId, RequestKey, replica::Catalog};
use futures::{
    FutureExt,
    channel::oneshot,
    future::{LocalBoxFuture, OptionFuture},
};
use leptos::{prelude::*, task::spawn_local};

use super::{
    messages,
    stack::{Stacks, Step},
};
use crate::{
    platform::{
        browser, session,
        toasts::{Toast, Toasts},
    },
    sync::{live::Live, outbox::Outcome, replica::Rows},
};

lazy! {
    static MESSAGE in everyday: fn(&Edit, &Applied, &Catalog) -> Option<String> = messages::message;
}

#[derive(Clone, Copy)]
pub struct Edits {
    stacks: StoredValue<Stacks>,
    last_in_order: StoredValue<Option<oneshot::Receiver<()>>>,
    /// The number of the latest toast that was asked for, and of the latest that was shown.
    toast_numbers: StoredValue<(u32, u32)>,
    pub rows: Rows,
    pub live: Live,
    toasts: Toasts,
}

impl Edits {
    pub fn provide(rows: Rows, toasts: Toasts) -> Self {
        let (stacks, last_in_order, toast_numbers) = Default::default();
        let edits = Self { stacks, last_in_order, toast_numbers, rows, live: rows.live, toasts };
        provide_context(edits);
        edits
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn make(self, edit: Edit) {
        drop(self.outcome(edit));
    }

    /// Makes an edit whether or not this is awaited. `None` if it was refused. One that has to wait for the server counts as made.
    pub fn outcome(self, edit: Edit) -> LocalBoxFuture<'static, Option<Applied>> {
        let key = RequestKey::from_random(browser::random);
        match edit {
            Edit::DiscardBlank(_) | Edit::Undo(_) | Edit::Redo(_) => {}
            Edit::UndoSent(ref keys) => keys.iter().for_each(|key| self.forget(*key)),
            // Its caller knows the earlier text, and records the step.
            Edit::Reword(..) => {}
            Edit::Collapse(id, collapsed) => {
                self.record(Step::Reversible([Edit::Collapse(id, !collapsed), edit.clone()].into()))
            }
            Edit::Favourite(id, is_favourite) => {
                self.record(Step::Reversible([Edit::Favourite(id, !is_favourite), edit.clone()].into()))
            }
            Edit::Create(ref note) if note.title.is_empty() && note.body.is_empty() => {
                self.record(Step::BlankNote(note.id, key))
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

    pub fn record_company(self, note: NoteId) {
        self.stacks.try_update_value(|stacks| stacks.add_company(note));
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
    pub fn follow_up(self, key: RequestKey, edit: Edit) {
        drop(self.send(key, edit));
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

    /// Takes back this tab's latest step.
    pub async fn undo(self) {
        // An edit is undone by its key, without waiting for its answer: by then another step might be the latest.
        if !matches!(self.stacks.read_value().undoable.last(), Some(Step::Sent(_) | Step::BlankNote(..))) {
            self.live.settle().await;
        }
        let Some(step) = self.stacks.try_update_value(Stacks::pop).flatten() else {
            return self.say(text!(edit.nothing_to_undo));
        };
        let edit = match step {
            Step::Changes(changes) => Edit::Undo(changes),
            Step::Sent(key) | Step::BlankNote(_, key) => Edit::UndoSent(vec![key]),
            // Its draft would save the text again.
            Step::Typing(..) if self.live.is_held_up() => {
                self.stacks.write_value().undoable.push(step);
                return self.say(text!(sync.undo_typing));
            }
            Step::Typing(_, keys) => Edit::UndoSent(keys),
            Step::Reversible(edits) => return self.reverse(*edits, true).await,
            Step::TypingInCompany(_) => return self.say(text!(edit.typed_in_company)),
            Step::Final => return self.say(text!(edit.final_step)),
        };
        self.outcome(edit).await;
    }

    pub async fn redo(self) {
        self.live.settle().await;
        match self.stacks.try_update_value(|stacks| stacks.redoable.pop()).flatten() {
            Some(Step::Changes(undo)) => _ = self.outcome(Edit::Redo(undo[0])).await,
            Some(Step::Reversible(edits)) => self.reverse(*edits, false).await,
            _ if self.live.is_held_up() => self.say(text!(sync.needs_server)),
            _ => self.say(text!(edit.nothing_to_redo)),
        }
    }

    async fn reverse(self, [now, later]: [Edit; 2], is_undo: bool) {
        let what = messages::reversible(if is_undo { &later } else { &now }, &self.rows.catalog.read_untracked());
        if self.send(RequestKey::from_random(browser::random), now.clone()).await.is_some() {
            let step = Step::Reversible([later, now].into());
            self.stacks.update_value(|it| if is_undo { &mut it.redoable } else { &mut it.undoable }.push(step));
            self.say(if is_undo { text!(edit.undone, what) } else { text!(edit.redone, what) });
        }
    }

    fn send(self, key: RequestKey, edit: Edit) -> LocalBoxFuture<'static, Option<Applied>> {
        if !session::may_write() && !edit.is_personal() {
            self.forget(key);
            self.toasts.error(text!(team.read_only));
            return async { None }.boxed_local();
        }
        let (Rows { outbox, shown, .. }, none) = (self.rows, domain::replica::Workspace::default());
        // Reading what shows applies every edit that waits, and a pasted list is many.
        let before = (!matches!(edit, Edit::Create(_))).then(|| shown.read_untracked());
        let workspace = before.as_deref().unwrap_or(&none);
        let (label, catalog) = (messages::label(&edit, workspace), workspace.catalog.clone());
        drop(before);
        outbox.put(key, label, edit.clone());
        let (done, outcome) = oneshot::channel();
        let (soon, answer) = (outbox.outcome_or_delay(key), outbox.outcome(key));
        spawn_local(async move {
            match soon.await {
                Err(error) if error.is_passing() => {
                    self.announce_delay(key, &edit, catalog);
                    _ = done.send(Applied::default());
                    self.finish(key, &edit, answer.await, None);
                }
                outcome => _ = self.finish(key, &edit, outcome, Some(catalog)).map(|applied| done.send(applied)),
            }
        });
        outcome.map(Result::ok).boxed_local()
    }

    /// `catalog` is from before the edit. Without it, the edit has had its toast already.
    fn finish(self, key: RequestKey, edit: &Edit, outcome: Outcome, catalog: Option<Arc<Catalog>>) -> Option<Applied> {
        let applied = outcome.inspect_err(|error| {
            self.forget(key);
            self.live.advance();
            // Nothing of the person's is in these.
            if edit.is_personal()
                || matches!(edit, Edit::DiscardBlank(_) | Edit::Undo(_) | Edit::UndoSent(_) | Edit::Redo(_))
            {
                self.rows.outbox.dismiss(key);
            }
            match self.rows.outbox.find(key) {
                Some(entry) if error.0 == Error::NotFound => {
                    self.toasts.error(text!(sync.not_saved_gone, what = entry.label))
                }
                _ => self.live.report(error),
            }
        });
        let applied = applied.ok()?;
        self.number_step(key, edit, &applied);
        let is_undo = matches!(edit, Edit::Undo(_) | Edit::UndoSent(_));
        if let Some(catalog) =
            catalog.or(((is_undo || matches!(edit, Edit::Create(_))) && applied.count > 0).then(Arc::default))
        {
            let action = applied.change.filter(|_| edit.can_be_undone()).map(|change| match is_undo {
                true => (text!(activity.redo), Edit::Redo(change)),
                false => (text!(common.undo), Edit::Undo(vec![change])),
            });
            self.announce(edit.clone(), applied.clone(), catalog, action);
        }
        Some(applied)
    }

    /// The toast of an edit that has to wait.
    fn announce_delay(self, key: RequestKey, edit: &Edit, catalog: Arc<Catalog>) {
        let waiting = |key: &RequestKey| self.rows.outbox.find(*key).map(|entry| entry.label.clone());
        match edit {
            Edit::UndoSent(keys) => self.say(
                keys.first().and_then(waiting).map_or_else(|| text!(sync.queued), |what| text!(edit.undone, what)),
            ),
            Edit::Undo(_)
            | Edit::Redo(_)
            | Edit::Duplicate(..)
            | Edit::RestoreVersion(..)
            | Edit::ConvertProperty(_)
            | Edit::FoldersToTree(_) => {
                self.say(text!(sync.queued));
            }
            Edit::EmptyTrashAsOf(_) => {}
            _ => {
                let count = match edit {
                    Edit::Trash(ids) | Edit::Archive(ids, _) => ids.len(),
                    Edit::ArchiveColumn(id) => catalog.column(*id).map_or(0, |(_, column)| column.total),
                    _ => 0,
                };
                let undo = edit.can_be_undone().then(|| (text!(common.undo), Edit::UndoSent(vec![key])));
                self.announce(edit.clone(), Applied { count, ..Applied::default() }, catalog, undo);
            }
        }
    }

    fn announce(self, edit: Edit, applied: Applied, catalog: Arc<Catalog>, action: Option<(String, Edit)>) {
        let number = self.next_toast();
        spawn_local(async move {
            if let Some(text) = MESSAGE.load().await.and_then(|message| message(&edit, &applied, &catalog)) {
                self.offer(number, text, action);
            }
        });
    }

    fn next_toast(self) -> u32 {
        self.toast_numbers
            .try_update_value(|(asked, _)| {
                *asked += 1;
                *asked
            })
            .unwrap_or_default()
    }

    /// A toast that had to wait for its code must not replace a later one.
    fn offer(self, number: u32, text: String, action: Option<(String, Edit)>) {
        if self.toast_numbers.try_update_value(|(_, shown)| {
            *shown = number.max(*shown);
            *shown
        }) != Some(number)
        {
            return;
        }
        let action = action.map(|(label, edit)| {
            let act: Arc<dyn Fn() + Send + Sync> = Arc::new(move || self.make(edit.clone()));
            (label, act)
        });
        self.toasts.show(Toast { text, action, of_edit: true, ..Toast::default() });
    }

    /// Gives the edit's step its number in the log.
    fn number_step(self, key: RequestKey, edit: &Edit, applied: &Applied) {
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
            Edit::Delete(_) | Edit::EmptyTrashAsOf(_) => {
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
                (_, Some(sent @ Step::Sent(_))) => *sent = step,
                _ => {}
            }
        }
    }

    /// In a task, so that it follows the toasts that `announce` has yet to show.
    fn say(self, text: String) {
        let number = self.next_toast();
        spawn_local(async move { self.offer(number, text, None) });
    }
}
