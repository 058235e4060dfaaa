//! Several edits as one change: a paste into a table, or a drop into another lane.

use std::collections::{BTreeMap, BTreeSet};

use domain::{Edit, Error, Limited, Result, limits};

use crate::{
    change::{Actor, Written, begin},
    content::notes::NoteEdit,
    db::Store,
    rows::set_value::set_values,
};

impl Store {
    /// Values are stored last, each property's together.
    pub(super) async fn apply_batch(&self, actor: &Actor, edits: Vec<Edit>) -> Result<Written<()>> {
        // A cell of tags takes more than one.
        Limited::Items.check(edits.len(), 3 * limits::CELLS)?;
        let mut change = begin!(self, actor, "update_notes");
        let mut values = BTreeMap::<_, BTreeMap<_, _>>::new();
        for edit in edits {
            match edit {
                Edit::SetValue(note, property, value) => _ = values.entry(property).or_default().insert(note, value),
                Edit::SetChoice { note, property, choice, chosen } => {
                    change.set_choice(note, property, &choice, chosen).await?
                }
                Edit::Create(note) => _ = change.create_note(note.into()).await?,
                Edit::Rename(id, title) => {
                    change.update_notes(&[id], &NoteEdit { title: Some(title), ..NoteEdit::default() }).await?;
                }
                Edit::SetField(ids, property, value) => change.set_field(&ids, &property, value).await?,
                Edit::Assign { notes, user, assigned, property } => {
                    change.assign(&notes, (user, assigned), &property).await?
                }
                Edit::Schedule(ids, edit) => change.schedule_notes(&ids, &edit).await?,
                Edit::Hide(ids, hidden) => change.hide_notes(&ids, hidden).await?,
                Edit::Move(ids, to) => change.move_cards(&ids, to).await?,
                Edit::AddTags(ids, names) => change.tag_notes(&ids, &names, &[]).await?,
                Edit::RemoveTag(ids, name) => change.tag_notes(&ids, &[], &[name]).await?,
                Edit::UpdateProperty(id, edit) => change.update_property(id, edit).await?,
                _ => return Err(Error::Forbidden),
            }
        }
        let notes = Vec::from_iter(BTreeSet::from_iter(values.values().flat_map(BTreeMap::keys).copied()));
        change.plan_for(notes.len()).await?;
        change.live_notes(&notes).await?;
        for (property, values) in values {
            set_values(&mut change, property, values.into_iter().collect()).await?;
        }
        change.touch(&notes).await?;
        change.commit(()).await
    }
}
