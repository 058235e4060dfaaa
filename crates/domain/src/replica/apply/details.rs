//! Edits to a note's text, comments and files.

use std::sync::Arc;

use chrono::{DateTime, Utc};

use crate::{
    Comment, Creation, Edit, Through, UserId,
    replica::{Details, NoteText, Workspace},
};

impl Workspace {
    /// The part that no patch brings. It is also applied to the confirmed workspace, once the edit is confirmed.
    pub fn apply_to_details(&mut self, edit: &Edit, author: UserId, now: DateTime<Utc>) {
        let has = |details: &Details, id| details.comments.iter().any(|(comment, _)| comment.id == id);
        match edit {
            // Only the server knows the text that a template gives.
            Edit::Create(Creation { id, title, body, template: None, .. }) => {
                let text = || Arc::new(NoteText { title: title.clone(), body: body.clone(), version: 1 });
                self.texts.entry(*id).or_insert_with(text);
            }
            Edit::Batch(edits) => edits.iter().for_each(|edit| self.apply_to_details(edit, author, now)),
            // Its first version is blank, whoever made it.
            Edit::OpenDaily(id, day) => {
                self.apply_to_details(&Edit::Create(Creation::titled(*id, day.to_string())), author, now)
            }
            Edit::AddComment(note, id, text) => {
                let author =
                    self.catalog.members.iter().map(|member| &member.person).find(|it| it.id == author).cloned();
                let details = Arc::make_mut(self.details.entry(*note).or_default());
                let comment = Comment {
                    id: *id,
                    author,
                    through: Through::App,
                    text: text.trim().to_owned(),
                    created_at: now,
                    edited: false,
                };
                details.comments.extend((!has(details, *id)).then_some((comment, String::new())));
            }
            Edit::Reword(id, text) => {
                let comments =
                    self.details.values_mut().filter(|it| has(it, *id)).flat_map(|it| &mut Arc::make_mut(it).comments);
                for (comment, html) in comments.filter(|(comment, _)| comment.id == *id && comment.text != text.trim())
                {
                    (comment.text, comment.edited, *html) = (text.trim().to_owned(), true, String::new());
                }
            }
            Edit::DeleteComment(id) => {
                for details in self.details.values_mut().filter(|it| has(it, *id)) {
                    Arc::make_mut(details).comments.retain(|(comment, _)| comment.id != *id);
                }
            }
            Edit::RemoveFile(note, file) => {
                _ = self
                    .details
                    .get_mut(note)
                    .map(|it| Arc::make_mut(it).attachments.retain(|other| other.id != *file));
            }
            _ => {}
        }
    }
}
