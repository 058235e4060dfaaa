//! Tags, which come into being on first use.

use std::collections::HashMap;

use domain::{Board, Condition, Error, Problem, Result, TAG_COLORS, Tag, TagId, limits, text};
use sqlx::{query, query_as, query_scalar};

use crate::{
    Actor, Store, Written,
    change::{Change, Subject, begin},
    tagging, views,
};

impl Store {
    /// Every tag, by name, with the number of notes outside the trash that carry it.
    pub async fn tags(&self, actor: &Actor) -> Result<Vec<(Tag, usize)>> {
        // Counting the few that do not count spares reading all the others.
        let rows = query!(
            r#"select name as "name!", color as "color!", hidden_from_ai as "hidden!",
                   (select count(*) from note_tags where tag_id = tags.id) - coalesce(withheld.notes, 0) as "notes!"
               from visible_tags($1, $2, $3) tags left join (
                   select id, count(*) as notes from (
                       select unnest(tag_ids) as id from notes
                       where workspace_id = $1 and (trashed_at is not null or (out_of_sight and $3))
                   ) carried group by id
               ) withheld using (id) order by name_key"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
        )
        .fetch_all(&self.pool)
        .await?;
        Ok(rows
            .into_iter()
            .map(|row| (Tag { name: row.name, color: row.color, hidden: row.hidden }, row.notes as usize))
            .collect())
    }

    /// As [`Store::tags`], without the counting.
    pub async fn tag_names(&self, actor: &Actor) -> Result<Vec<String>> {
        let names = query_scalar!(
            r#"select name as "name!" from visible_tags($1, $2, $3) order by name_key"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
        );
        Ok(names.fetch_all(&self.pool).await?)
    }

    /// The tags of the cards that a board would show without its filters, by name.
    pub async fn board_tags(&self, actor: &Actor, board: &Board) -> Result<Vec<Tag>> {
        if board.columns.iter().all(|column| column.hidden == 0) {
            let by_name: HashMap<_, _> =
                board.cards().flat_map(|card| &card.tags).map(|tag| (&tag.name, tag)).collect();
            let mut tags: Vec<_> = by_name.into_values().cloned().collect();
            tags.sort_by_cached_key(|tag| text::name_key(&tag.name));
            return Ok(tags);
        }
        let tags = query_as!(
            Tag,
            r#"select name, color, hidden_from_ai as hidden from tags where id = any(array(
                   select distinct unnest(tag_ids) from unnest($3::text[]) shown (id), lateral (
                       select tag_ids from visible_notes($1, $2, $4) where column_id = shown.id collate "C" and trashed_at is null
                       order by position limit $5
                   ) cards
               )) order by name_key"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            &board.columns.iter().map(|column| column.id).collect::<Vec<_>>() as _,
            actor.is_ai(),
            limits::CARDS_SHOWN as i64,
        );
        Ok(tags.fetch_all(&self.pool).await?)
    }

    /// Renames a tag, or gives it one of [`TAG_COLORS`].
    pub async fn update_tag(
        &self,
        actor: &Actor,
        tag: &str,
        name: Option<&str>,
        color: Option<&str>,
    ) -> Result<Written<()>> {
        if color.is_some_and(|color| !TAG_COLORS.contains(&color)) {
            return Err(Problem::Argument(format!("A tag's colour is one of {}.", TAG_COLORS.join(", "))).into());
        }
        let mut change = begin!(self, actor, "update_tag");
        let (id, before) = named(&mut change, tag).await?.ok_or(Error::NotFound)?;
        let after = Tag {
            name: text::checked_name(name.unwrap_or(&before.name))?,
            color: color.unwrap_or(&before.color).to_owned(),
            hidden: before.hidden,
        };
        put(&mut change, id, Some(&before), Some(&after)).await?;
        rename_in_views(&mut change, &before.name, &after.name).await?;
        change.commit(()).await
    }

    /// Deletes a tag. With an `heir` that is a merge: its notes get that tag instead.
    pub async fn delete_tag(&self, actor: &Actor, tag: &str, heir: Option<&str>) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "delete_tag");
        let (id, before) = named(&mut change, tag).await?.ok_or(Error::NotFound)?;
        let notes = tagging::carriers(&mut change, id).await?;
        tagging::set(&mut change, &notes, id, false).await?;
        put(&mut change, id, Some(&before), None).await?;
        if let Some(heir) = heir {
            let (heir, kept) = named(&mut change, heir).await?.ok_or(Error::NotFound)?;
            tagging::set(&mut change, &notes, heir, true).await?;
            rename_in_views(&mut change, &before.name, &kept.name).await?;
        }
        change.commit(()).await
    }
}

async fn rename_in_views(change: &mut Change<'_>, old: &str, new: &str) -> Result<()> {
    views::follow_rename(change, |view| {
        view.filters.tags.iter_mut().for_each(|tag| views::rename(tag, old, new));
        for condition in &mut view.filters.conditions {
            if let Condition::WithoutTag(tag) = condition {
                views::rename(tag, old, new);
            }
        }
    })
    .await
}

/// The ids of these tags by name key. Those that are new are created under the id that comes with them.
pub(crate) async fn ensure<'t>(
    change: &mut Change<'_>,
    tags: impl IntoIterator<Item = (TagId, &'t Tag)>,
) -> Result<HashMap<String, TagId>> {
    let mut ids = HashMap::new();
    for (id, tag) in tags {
        let name = text::checked_name(&tag.name)?;
        let key = text::name_key(&name);
        if ids.contains_key(&key) {
            continue;
        }
        let color = TAG_COLORS.into_iter().find(|color| *color == tag.color).unwrap_or_else(|| color_for(&key));
        let id = match named(change, &name).await? {
            Some((id, _)) => id,
            None => put(change, id, None, Some(&Tag::new(&name, color))).await.map(|()| id)?,
        };
        ids.insert(key, id);
    }
    Ok(ids)
}

fn color_for(key: &str) -> &'static str {
    let hash = key.bytes().fold(0usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    TAG_COLORS[hash % TAG_COLORS.len()]
}

/// Creates, changes or deletes a tag, and logs that. No note may carry one that is deleted.
pub(crate) async fn put(change: &mut Change<'_>, id: TagId, before: Option<&Tag>, after: Option<&Tag>) -> Result<()> {
    if let Some(Tag { name, color, hidden }) = after {
        if holder(change, name).await?.is_some_and(|(other, _)| other != id) {
            return Err(Problem::NameTaken(name.clone()).into());
        }
        query!(
            "insert into tags (id, workspace_id, name, name_key, color, hidden_from_ai) values ($1, $2, $3, $4, $5, $6)
             on conflict (id) do update set name = $3, name_key = $4, color = $5, hidden_from_ai = $6",
            id.as_str(),
            change.workspace(),
            name,
            text::name_key(name),
            color,
            hidden,
        )
        .execute(change.db())
        .await?;
    } else {
        query!("delete from tags where id = $1", id.as_str()).execute(change.db()).await?;
    }
    change.record_row(Subject::Tag(id), before, after);
    Ok(())
}

pub(crate) async fn named(change: &mut Change<'_>, name: &str) -> Result<Option<(TagId, Tag)>> {
    Ok(holder(change, name).await?.filter(|(_, tag)| !(tag.hidden && change.for_ai)))
}

/// The tag that has this name, hidden or not.
async fn holder(change: &mut Change<'_>, name: &str) -> Result<Option<(TagId, Tag)>> {
    let row = query!(
        r#"select id as "id: TagId", name, color, hidden_from_ai as hidden from tags where workspace_id = $1 and name_key = $2"#,
        change.workspace(),
        text::name_key(name),
    );
    Ok(row
        .fetch_optional(change.db())
        .await?
        .map(|row| (row.id, Tag { name: row.name, color: row.color, hidden: row.hidden })))
}

pub(crate) async fn find(change: &mut Change<'_>, id: TagId) -> Result<Option<Tag>> {
    let tag = query_as!(
        Tag,
        "select name, color, hidden_from_ai as hidden from tags where workspace_id = $1 and id = $2",
        change.workspace(),
        id.as_str()
    );
    Ok(tag.fetch_optional(change.db()).await?)
}
