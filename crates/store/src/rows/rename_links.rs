//! Keeps the text of `[[links]]` in step with the titles of the notes that they lead to.

use std::ops::Range;

use domain::{NoteId, Result, body, is_linkable, text};
use sqlx::query;

use super::{
    links,
    texts::{self, Stored, Text},
};
use crate::change::{Change, Diff, NoteField};

/// A rename rewrites this many notes, the latest first. The links in the others keep their text, and still work.
const MAX_REWRITTEN: i64 = 200;
/// A title that was shortened longer ago than this was renamed, and is not still being erased.
const ERASING_PAUSE_SECONDS: f64 = 15.0;
const LONGEST_LABEL: usize = 200;

/// The links to one note in one text, and the title that they are to show.
struct Renaming<'a> {
    target: NoteId,
    /// The name keys that are bound to the note.
    keys: &'a [String],
    old: &'a str,
    new: &'a str,
    /// In this text the new title means another note.
    is_taken: bool,
}

/// Puts a note's new title in the links to it. The title of a note that is hidden from AI stays out of those that are not.
pub(crate) async fn rewrite_links(change: &mut Change<'_>, target: NoteId, (old, new): (&str, &str)) -> Result<()> {
    let (old, new) = shown_titles(change, target, (old, new)).await?;
    if new == old || label(&new).is_empty() {
        return Ok(());
    }
    let sources = query!(
        r#"select n.id as "id!: NoteId", array_agg(l.name_key) as "keys!", exists (
               select from note_links where note_id = n.id and name_key = $4 and target_id is distinct from $3
           ) as "is_taken!"
           from note_links l join visible_notes($1, $2, $6) n on n.id = l.note_id
           where l.target_id = $3 and n.id <> $3 and (n.out_of_sight or not (select out_of_sight from notes where id = $3))
           group by n.id, n.updated_at order by n.updated_at desc limit $5"#,
        change.workspace(),
        change.user(),
        target.as_str(),
        text::name_key(&new),
        MAX_REWRITTEN,
        change.for_ai,
    );
    for source in sources.fetch_all(change.db()).await? {
        let (before, body) = (change.note(source.id).await?, change.body(source.id).await?);
        let renaming = Renaming { target, keys: &source.keys, old: &old, new: &new, is_taken: source.is_taken };
        let rewritten = renaming.apply(change, source.id, &body).await?;
        if rewritten != body
            && let Ok(text) = Text::checked(&before.title, &rewritten).await
        {
            texts::write(change, source.id, &before, &text, (Stored::Relinked, None)).await?;
            change.record_note(source.id, NoteField::Relinked(Diff::new(before.version, before.version + 1)));
        }
    }
    Ok(())
}

/// An earlier text of `source`, with the links that it has lost since leading where they used to.
pub(crate) async fn revive_links(change: &mut Change<'_>, source: NoteId, markdown: &str) -> Result<String> {
    let (names, mut markdown) = (links::names(markdown), markdown.to_owned());
    let revived = query!(
        r#"with revived as (
               insert into note_links (note_id, name, name_key, target_id)
               select note_id, name_key, name_key, target_id from former_links where note_id = $1 and name_key = any($2)
               on conflict do nothing returning name_key, target_id
           )
           select name_key, id as "target: NoteId", title, title_key from revived join notes on id = target_id
           where name_key not in (title_key, id) and (not out_of_sight or (select out_of_sight from notes where id = $1))
           limit $3"#,
        source.as_str(),
        &names.keys().cloned().collect::<Vec<_>>(),
        MAX_REWRITTEN,
    );
    for link in revived.fetch_all(change.db()).await?.into_iter().filter(|link| !label(&link.title).is_empty()) {
        let name = &names[&link.name_key];
        let renaming = Renaming {
            target: link.target,
            keys: std::slice::from_ref(&link.name_key),
            old: body::before_heading(name).filter(|_| !link.title.contains('#')).unwrap_or(name),
            new: &link.title,
            is_taken: names.contains_key(&link.title_key),
        };
        markdown = renaming.apply(change, source, &markdown).await?;
    }
    Ok(markdown)
}

/// What links showed before this save, and what they show now. While a title is erased, that is the one which the note
/// had when the erasing began.
async fn shown_titles(change: &mut Change<'_>, id: NoteId, (old, new): (&str, &str)) -> Result<(String, String)> {
    let is_blank = |title: &str| label(title).is_empty();
    if !is_blank(old) && !is_blank(new) {
        return Ok((old.to_owned(), new.to_owned()));
    }
    let earlier = query!(
        r#"select coalesce(before#>>'{}', '') as "title!", extract(epoch from now() - made_at)::float8 as "age!"
           from change_entries join changes using (workspace_id, number)
           where subject_id = $1 and field = 'title' order by number desc limit $2"#,
        id.as_str(),
        MAX_REWRITTEN,
    );
    let earlier = earlier.fetch_all(change.db()).await?;
    let (mut whole, mut age) = (old, 0.0);
    for step in &earlier {
        if !is_blank(whole) && (!step.title.starts_with(whole) || step.age - age > ERASING_PAUSE_SECONDS) {
            break;
        }
        (whole, age) = (&step.title, step.age);
    }
    let shown = |title| if is_blank(title) { whole } else { title }.to_owned();
    Ok((shown(old), shown(new)))
}

impl Renaming<'_> {
    /// Binds the new links in `source`, and returns its text rewritten.
    async fn apply(&self, change: &mut Change<'_>, source: NoteId, markdown: &str) -> Result<String> {
        let parts = self.new_links(markdown);
        let names = links::names(&parts.iter().map(|(_, link)| format!("[[{link}]]\n")).collect::<String>());
        let (keys, names): (Vec<_>, Vec<_>) = names.into_iter().unzip();
        query!(
            "insert into note_links (note_id, name, name_key, target_id)
             select $1, unnest($2::text[]), unnest($3::text[]), $4 on conflict do nothing",
            source.as_str(),
            &names,
            &keys,
            self.target.as_str(),
        )
        .execute(change.db())
        .await?;
        Ok(body::replaced(markdown, parts))
    }

    /// Otherwise the link goes by id, with the title as its label.
    fn is_by_title(&self) -> bool {
        is_linkable(self.new) && !self.is_taken
    }

    /// What goes between the brackets of each link.
    fn new_links(&self, markdown: &str) -> Vec<(Range<usize>, String)> {
        let ours = body::links(markdown).into_iter();
        let ours = ours.filter(|range| self.keys.contains(&text::name_key(&markdown[range.clone()])));
        let parts = ours.map(|range| {
            let (target, end) = (&markdown[range.clone()], range.end + markdown[range.end..].find("]]").unwrap_or(0));
            let name = body::before_heading(target).filter(|_| text::name_key(target) != text::name_key(self.old));
            let (name, heading) = target.split_at(name.unwrap_or(target).len());
            let written = &markdown[range.end..end];
            let follows_title = written.is_empty()
                || (name == self.target.as_str() && written.trim_start_matches(['\\', '|']) == label(self.old));
            let label = match (follows_title, self.is_by_title()) {
                (true, true) => String::new(),
                (true, false) => format!("{}{}", body::label_bar(markdown, range.start), label(self.new)),
                (false, _) => written.to_owned(),
            };
            let name = if self.is_by_title() { self.new } else { self.target.as_str() };
            (range.start..end, format!("{name}{heading}{label}"))
        });
        parts.collect()
    }
}

/// A title without what would end a link.
fn label(title: &str) -> String {
    text::shorten(title.replace(['[', ']', '|'], "").trim(), LONGEST_LABEL)
}
