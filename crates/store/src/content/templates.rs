//! Making a note from a template.

use domain::{NoteId, Problem, Result, template::filled};

use crate::{
    change::Change,
    rows::{copies, new_notes::NewNote, schedules},
};

impl Change<'_> {
    /// It gets the template's text before its own, the tags and values that it lacks, and a copy of all that is inside it.
    pub(super) async fn create_from_template(&mut self, template: NoteId, note: NewNote) -> Result<NoteId> {
        let original = self.live_note(template).await?;
        if !original.schedule.template {
            return Err(Problem::NoTemplate(original.title).into());
        }
        let clock = schedules::clock(self).await?;
        let now = clock.now.with_timezone(&clock.zone).naive_local();
        let title = if note.title.is_empty() { filled(&original.title, "", now) } else { note.title.clone() };
        let fill = |text: &str| filled(text, &title, now);
        let mut body = fill(&self.body(template).await?);
        if !note.body.is_empty() {
            body = format!("{}\n\n{}", body.trim_end(), note.body).trim_start().to_owned();
        }
        let id = copies::copy(self, template, NewNote { title: title.clone(), body, ..note }).await?;
        self.copy_contents((template, id), &fill).await.map(|()| id)
    }
}
