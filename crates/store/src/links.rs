//! `[[Links]]` between notes. A link is bound to its note by id, and its text follows that note's title.

use std::collections::BTreeMap;

use domain::{NoteId, Result, body, is_linkable, limits, text};
use serde_json::json;
use sqlx::{PgConnection, query};

use crate::{
    change::{Change, Subject},
    texts::{self, Saving, Text},
};

/// A rename rewrites this many notes, the latest first. The links in the others keep their text, and still work.
const MOST_REWRITTEN: i64 = 200;

/// The targets in a text, by name key.
pub(crate) fn names(markdown: &str) -> BTreeMap<String, String> {
    let names = body::links(markdown).into_iter().map(|range| markdown[range].trim()).filter(|name| is_linkable(name));
    names.take(limits::LINKS_PER_NOTE).map(|name| (text::name_key(name), name.to_owned())).collect()
}

/// Brings a note's rows in line with its text. A link that was there before keeps its note.
pub(crate) async fn store(db: &mut PgConnection, note: NoteId, markdown: &str) -> sqlx::Result<()> {
    let (keys, names): (Vec<_>, Vec<_>) = names(markdown).into_iter().unzip();
    if keys.is_empty() {
        return query!("delete from note_links where note_id = $1", note.as_str()).execute(db).await.map(drop);
    }
    let titles: Vec<_> = keys.iter().map(|key| body::before_heading(key).unwrap_or(key).to_owned()).collect();
    query!(
        r#"with dropped as (delete from note_links where note_id = $1 and name_key <> all($2))
           insert into note_links (note_id, name_key, name, target_id)
           select $1, key, name, (
               select id from notes
               where workspace_id = (select workspace_id from notes where id = $1)
                 and (id = key collate "C" or (title_key in (key collate "C", short collate "C") and trashed_at is null))
               order by title_key <> key collate "C", id = $1, created_at limit 1
           )
           from unnest($2::text[], $3::text[], $4::text[]) as links (key, name, short)
           on conflict (note_id, name_key) do update set target_id = excluded.target_id
           where note_links.target_id is null and excluded.target_id is not null"#,
        note.as_str(),
        &keys,
        &names,
        &titles,
    )
    .execute(db)
    .await?;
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

/// Puts a note's new title in the links to it, except in a note where that title already means another.
pub(crate) async fn follow_rename(change: &mut Change<'_>, target: NoteId, (old, title): (&str, &str)) -> Result<()> {
    if !is_linkable(title) {
        return Ok(());
    }
    let new_key = text::name_key(title);
    let sources = query!(
        r#"select n.id as "id!: NoteId", array_agg(l.name_key) as "keys!"
           from note_links l join visible_notes($1, $2, $6) n on n.id = l.note_id
           where l.target_id = $3 and n.id <> $3 and l.name_key <> $3 and not exists (
               select from note_links where note_id = n.id and name_key = $4 and target_id is distinct from $3
           )
           group by n.id, n.updated_at order by n.updated_at desc limit $5"#,
        change.workspace(),
        change.user(),
        target.as_str(),
        new_key,
        MOST_REWRITTEN,
        change.for_ai,
    );
    for source in sources.fetch_all(change.db()).await? {
        let before = change.note(source.id).await?;
        let rewritten = retarget(&change.body(source.id).await?, &source.keys, (old, title));
        let Ok(text) = Text::checked(&before.title, &rewritten) else { continue };
        query!(
            "insert into note_links (note_id, name, name_key, target_id) values ($1, $2, $3, $4) on conflict do nothing",
            source.id.as_str(),
            title,
            new_key,
            target.as_str(),
        )
        .execute(change.db())
        .await?;
        texts::write(change, source.id, &before, &text, Saving::Typing, false).await?;
        change.record(Subject::Note(source.id), "relinked", json!(before.version), json!(before.version + 1));
    }
    Ok(())
}

fn retarget(markdown: &str, keys: &[String], (old, title): (&str, &str)) -> String {
    let ours =
        body::links(markdown).into_iter().filter(|range| keys.contains(&text::name_key(&markdown[range.clone()])));
    let parts = ours.map(|range| {
        let target = &markdown[range.clone()];
        let named = body::before_heading(target).filter(|_| text::name_key(target) != text::name_key(old));
        (range.start..range.start + named.unwrap_or(target).len(), title.to_owned())
    });
    body::replaced(markdown, parts.collect())
}
