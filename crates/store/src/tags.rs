//! Tags, which come into being on first use.

use std::collections::HashMap;

use domain::{BoardRef, Limited, NoteId, Result, TAG_COLORS, Tag, TagId, limits, text};
use serde_json::{Value, json};
use sqlx::{query, query_as, query_scalar};

use crate::{
    Actor, Store, Written,
    change::{Change, Subject, begin},
};

impl Store {
    /// Every tag, by name, with the number of notes outside the trash that carry it.
    pub async fn tags(&self, actor: &Actor) -> Result<Vec<(Tag, usize)>> {
        let rows = query!(
            r#"select name, color, (
                   select count(*) from note_tags join visible_notes($1, $2) n on n.id = note_id
                   where tag_id = tags.id and n.trashed_at is null
               ) as "notes!"
               from tags where workspace_id = $1 and exists (select from members where workspace_id = $1 and user_id = $2)
               order by name_key"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
        )
        .fetch_all(&self.pool)
        .await?;
        Ok(rows.into_iter().map(|row| (Tag { name: row.name, color: row.color }, row.notes as usize)).collect())
    }

    /// The tags that a board's cards carry, by name.
    pub async fn board_tags(&self, actor: &Actor, board: BoardRef) -> Result<Vec<Tag>> {
        let tags = query_as!(
            Tag,
            "select name, color from tags where workspace_id = $1 and id in (
                 select tag_id from note_tags join visible_notes($1, $2) n on n.id = note_id
                 join columns c on c.id = n.column_id and c.board_note_id is not distinct from $3
                 where c.workspace_id = $1 and n.trashed_at is null
             ) order by name_key",
            actor.workspace.as_str(),
            actor.user.as_str(),
            board.note() as _,
        );
        Ok(tags.fetch_all(&self.pool).await?)
    }

    pub async fn tag_notes(
        &self,
        actor: &Actor,
        ids: &[NoteId],
        added: &[String],
        removed: &[String],
    ) -> Result<Written<()>> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        let mut change = begin!(self, actor, "tag_notes");
        for &id in ids {
            change.live_note(id).await?;
            remove(&mut change, id, removed).await?;
            add(&mut change, id, added).await?;
            change.touch(id).await?;
        }
        change.commit(()).await
    }
}

pub(crate) async fn add(change: &mut Change<'_>, note: NoteId, names: &[String]) -> Result<()> {
    if names.is_empty() {
        return Ok(());
    }
    Limited::Tags.check(names.len(), limits::TAGS_PER_NOTE)?;
    let wanted: Vec<_> = names.iter().map(|name| Tag { name: name.clone(), color: String::new() }).collect();
    let tags: Vec<_> = ensure(change, &wanted).await?.into_values().collect();
    let added = query_scalar!(
        "insert into note_tags (note_id, tag_id) select $1, unnest($2::text[]) on conflict do nothing returning tag_id",
        note.as_str(),
        &tags as _,
    )
    .fetch_all(change.db())
    .await?;
    let count = query_scalar!(r#"select count(*) as "count!" from note_tags where note_id = $1"#, note.as_str());
    Limited::Tags.check(count.fetch_one(change.db()).await? as usize, limits::TAGS_PER_NOTE)?;
    added.into_iter().for_each(|tag| change.record(Subject::Note(note), "tag", Value::Null, json!(tag)));
    Ok(())
}

async fn remove(change: &mut Change<'_>, note: NoteId, names: &[String]) -> Result<()> {
    let keys: Vec<_> = names.iter().map(|name| text::name_key(name)).collect();
    let removed = query_scalar!(
        "delete from note_tags using tags where note_id = $1 and tag_id = id and name_key = any($2) returning tag_id",
        note.as_str(),
        &keys,
    )
    .fetch_all(change.db())
    .await?;
    removed.into_iter().for_each(|tag| change.record(Subject::Note(note), "tag", json!(tag), Value::Null));
    Ok(())
}

/// The ids of these tags by name key, creating those that are new.
pub(crate) async fn ensure<'t>(
    change: &mut Change<'_>,
    tags: impl IntoIterator<Item = &'t Tag>,
) -> Result<HashMap<String, TagId>> {
    let mut ids = HashMap::new();
    for tag in tags {
        let name = text::checked_name(&tag.name)?;
        let key = text::name_key(&name);
        if ids.contains_key(&key) {
            continue;
        }
        let color = TAG_COLORS.into_iter().find(|color| *color == tag.color).unwrap_or_else(|| color_for(&key));
        let new = TagId::random();
        let id = query_scalar!(
            r#"with created as (
                   insert into tags (id, workspace_id, name, name_key, color) values ($1, $2, $3, $4, $5)
                   on conflict (workspace_id, name_key) do nothing returning id
               )
               select id as "id!: TagId" from created
               union all select id from tags where workspace_id = $2 and name_key = $4"#,
            new.as_str(),
            change.workspace(),
            name,
            key,
            color,
        )
        .fetch_one(change.db())
        .await?;
        if id == new {
            change.record(Subject::Tag(id), "name", Value::Null, json!(name));
            change.record(Subject::Tag(id), "color", Value::Null, json!(color));
        }
        ids.insert(key, id);
    }
    Ok(ids)
}

fn color_for(key: &str) -> &'static str {
    let hash = key.bytes().fold(0usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    TAG_COLORS[hash % TAG_COLORS.len()]
}
