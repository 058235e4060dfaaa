//! Which notes carry which tags.

use domain::{Limited, NoteId, Result, Tag, TagId, limits};
use sqlx::query_scalar;

use super::tags;
use crate::change::{Change, Diff, NoteField};

pub(crate) async fn remove(change: &mut Change<'_>, notes: &[NoteId], names: &[String]) -> Result<()> {
    Limited::Tags.check(names.len(), limits::TAGS_PER_NOTE)?;
    for name in names {
        if let Some((tag, found)) = tags::named(change, name).await? {
            change.released.notes.extend(notes.iter().filter(|_| found.hidden));
            set(change, notes, tag, false).await?;
        }
    }
    Ok(())
}

pub(crate) async fn add(change: &mut Change<'_>, notes: &[NoteId], names: &[String]) -> Result<()> {
    if names.is_empty() {
        return Ok(());
    }
    for tag in resolve(change, names).await? {
        set(change, notes, tag, true).await?;
    }
    let most = query_scalar!(
        "select count(*) from note_tags where note_id = any($1) group by note_id order by 1 desc limit 1",
        notes as _
    );
    Limited::Tags
        .check(most.fetch_optional(change.db()).await?.flatten().unwrap_or_default() as usize, limits::TAGS_PER_NOTE)
}

/// The tags of these names, in the order of `notes.tag_ids`. Missing ones are made.
pub(crate) async fn resolve(change: &mut Change<'_>, names: &[String]) -> Result<Vec<TagId>> {
    Limited::Tags.check(names.len(), limits::TAGS_PER_NOTE)?;
    let wanted: Vec<_> = names.iter().map(|name| Tag::new(name, "")).collect();
    let wanted: Vec<_> = wanted.iter().map(|tag| (TagId::random(), tag)).collect();
    let mut ids: Vec<_> = tags::ensure(change, wanted).await?.into_values().collect();
    ids.sort_unstable();
    Ok(ids)
}

/// Puts a tag on notes or takes it off, and logs each note that this changes.
pub(crate) async fn set(change: &mut Change<'_>, notes: &[NoteId], tag: TagId, carried: bool) -> Result<()> {
    let changed = query_scalar!(
        r#"with added as (
               insert into note_tags select unnest($1::text[]), $2 where $3 on conflict do nothing returning note_id
           ), removed as (
               delete from note_tags where not $3 and note_id = any($1) and tag_id = $2 returning note_id
           )
           select note_id as "id!: NoteId" from added union all select note_id from removed"#,
        notes as _,
        tag.as_str(),
        carried,
    );
    let diff = if carried { Diff::added(tag) } else { Diff::removed(tag) };
    for note in changed.fetch_all(change.db()).await? {
        change.record_note(note, NoteField::Tag(diff.clone()));
    }
    Ok(())
}

/// Logs that notes lose a tag that is about to be deleted. That takes it off them without writing each note again.
pub(crate) fn record_loss(change: &mut Change<'_>, notes: &[NoteId], tag: TagId) {
    notes.iter().for_each(|note| change.record_note(*note, NoteField::Tag(Diff::removed(tag))));
}

/// The notes that carry a tag, in the trash or not.
pub(crate) async fn notes_with(change: &mut Change<'_>, tag: TagId) -> Result<Vec<NoteId>> {
    let notes = query_scalar!(r#"select note_id as "id: NoteId" from note_tags where tag_id = $1"#, tag.as_str());
    let notes = notes.fetch_all(change.db()).await?;
    change.plan_for(notes.len()).await.map(|()| notes)
}
