//! Binds each `[[link]]` in a note's text to its target's id.

use std::collections::BTreeMap;

use domain::{NoteId, Result, body, is_linkable, limits, text};
use sqlx::{PgConnection, query};

use crate::change::Change;

/// The targets in a text, by name key.
pub(crate) fn names(markdown: &str) -> BTreeMap<String, String> {
    let names = body::links(markdown).into_iter().map(|range| markdown[range].trim()).filter(|name| is_linkable(name));
    names.take(limits::LINKS_PER_NOTE).map(|name| (text::name_key(name), name.to_owned())).collect()
}

/// Brings a note's rows in line with its text. A link that was there before keeps its note. One that had none
/// looks again if `retries`, which is not so while a title is being typed and passes through other titles.
pub(crate) async fn store(db: &mut PgConnection, note: NoteId, markdown: &str, retries: bool) -> sqlx::Result<()> {
    let (keys, names): (Vec<_>, Vec<_>) = names(markdown).into_iter().unzip();
    let titles: Vec<_> = keys.iter().map(|key| body::before_heading(key).unwrap_or(key).to_owned()).collect();
    query!(
        r#"with dropped as (
               delete from note_links where note_id = $1 and name_key <> all($2) returning name_key, target_id
           ), remembered as (
               insert into former_links select $1, name_key, target_id from dropped where target_id is not null
               on conflict (note_id, name_key) do update set target_id = excluded.target_id
           )
           insert into note_links (note_id, name_key, name, target_id)
           select $1, key, name, (
               select id from notes
               where workspace_id = (select workspace_id from notes where id = $1)
                 and (id in (key collate "C", short collate "C") or (title_key in (key collate "C", short collate "C") and trashed_at is null))
               order by title_key <> key collate "C", id = $1, created_at limit 1
           )
           from unnest($2::text[], $3::text[], $4::text[]) as links (key, name, short)
           on conflict (note_id, name_key) do update set target_id = excluded.target_id
           where $5 and note_links.target_id is null and excluded.target_id is not null"#,
        note.as_str(),
        &keys,
        &names,
        &titles,
        retries,
    )
    .execute(db)
    .await?;
    Ok(())
}

/// Remembers where the links in a comment lead, so that they still do after a rename.
pub(crate) async fn bind_in_comment(change: &mut Change<'_>, note: NoteId, comment: &str) -> Result<()> {
    let keys: Vec<_> = names(comment).into_keys().collect();
    if !keys.is_empty() {
        query!(
            "insert into former_links
             select distinct on (title_key) $3, title_key, id from visible_notes($1, $2, $5)
             where title_key = any($4) and trashed_at is null order by title_key, created_at
             on conflict do nothing",
            change.workspace(),
            change.user(),
            note.as_str(),
            &keys,
            change.for_ai,
        )
        .execute(change.db())
        .await?;
    }
    Ok(())
}

/// Binds to a note the links that name its title and had no note yet.
pub(crate) async fn claim(change: &mut Change<'_>, id: NoteId) -> Result<()> {
    query!(
        "update note_links set target_id = $1 from notes source, notes target
         where target.id = $1 and target_id is null and name_key = target.title_key
           and source.id = note_id and source.workspace_id = target.workspace_id",
        id.as_str(),
    )
    .execute(change.db())
    .await?;
    Ok(())
}
