//! Saves a note's text as a logged version, and rewrites the links to a note that was renamed.

use domain::{NoteId, Result, body, is_linkable, text};
use sqlx::query;

use super::{
    links,
    notes::NoteState,
    texts::{self, Saving, Text},
};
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

pub(crate) async fn save(
    change: &mut Change<'_>,
    id: NoteId,
    before: &NoteState,
    text: &Text,
    saving: Saving,
) -> Result<()> {
    let renamed = before.title != text.title;
    // A title that is being typed passes through other titles, and must not claim the links to those.
    if !renamed || before.at_rest {
        links::claim(change, id).await?;
    }
    texts::write(change, id, before, text, saving, true).await?;
    change.record_note(id, NoteField::Title(Diff::new(Some(before.title.clone()), Some(text.title.clone()))));
    change.record_note(id, NoteField::Version(Diff::new(Some(before.version), Some(before.version + 1))));
    if saving == Saving::Typing {
        supersede_earlier_typing(change, id).await?;
    }
    if renamed {
        rewrite_links(change, id, (&before.title, &text.title)).await?;
    }
    if renamed && saving == Saving::NewVersion {
        links::claim(change, id).await?;
    }
    Ok(())
}

/// The log's readers see a run of typing once, as its last save.
async fn supersede_earlier_typing(change: &mut Change<'_>, id: NoteId) -> Result<()> {
    query!(
        "update changes set superseded = true
         from (select number, after from change_entries where subject_id = $2 and field = 'version' order by number desc limit 1) last
         where workspace_id = $1 and changes.number = last.number
           and last.after::bigint >= (select max(first_version) from note_versions where note_id = $2)",
        change.workspace(),
        id.as_str(),
    )
    .execute(change.db())
    .await?;
    Ok(())
}
