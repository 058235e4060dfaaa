//! Assigning notes to members.

use domain::{Limited, NoteId, PropertyKind, Result, UserId, limits, text};

use crate::{
    change::Change,
    read::all_properties,
    rows::{assignees, properties, property_values},
};

impl Change<'_> {
    /// Adds a member to the notes' first person property, or takes them out of all. If there is none, one is made with
    /// the name `property`.
    pub async fn assign(&mut self, notes: &[NoteId], (user, assigned): (UserId, bool), property: &str) -> Result<()> {
        Limited::Items.check(notes.len(), limits::SELECTION)?;
        let mut fields = assignees::person_properties(self).await?;
        if assigned {
            let usual = fields.iter().find(|field| field.name == property).or(fields.first()).cloned();
            fields = vec![match usual {
                Some(field) => field,
                None => {
                    let actor = self.actor;
                    let others = all_properties(self.db(), actor).await?;
                    let is_free = |name: &str| others.iter().all(|it| text::name_key(&it.name) != text::name_key(name));
                    properties::create(self, &text::numbered(property, is_free), PropertyKind::Person, &[]).await?
                }
            }];
        }
        for &note in notes {
            self.live_note(note).await?;
            for field in &fields {
                let mut people = assignees::ids(property_values::of_note(self, note, field.id).await?);
                people.retain(|other| *other != user);
                people.extend(assigned.then_some(user));
                assignees::set(self, note, field, people).await?;
            }
        }
        self.touch(notes).await
    }
}
