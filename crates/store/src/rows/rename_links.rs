//! Rewrites the `[[links]]` in other notes when a note is renamed.

use domain::{NoteId, Result, body, is_linkable, text};
use sqlx::query;

use super::texts::{self, Saving, Text};
use crate::change::{Change, Diff, NoteField};

/// A rename rewrites this many notes, the latest first. The links in the others keep their text, and still work.
const MAX_REWRITTEN: i64 = 200;

/// Puts a note's new title in the links to it, except in a note where that title already means another.
pub(crate) async fn rewrite_links(change: &mut Change<'_>, target: NoteId, (old, title): (&str, &str)) -> Result<()> {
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
        MAX_REWRITTEN,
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
        change.record_note(source.id, NoteField::Relinked(Diff::new(before.version, before.version + 1)));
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
