//! Inserts, updates and deletes tags. A tag is created when it is first used.

use std::collections::{HashMap, hash_map};

use domain::{Problem, Result, TAG_COLORS, Tag, TagId, text};
use sqlx::{query, query_as};

use crate::change::{Change, Entry, TagField};

/// The ids of these tags by name key. Those that are new are created under the id that comes with them.
pub(crate) async fn ensure<'t>(
    change: &mut Change<'_>,
    tags: impl IntoIterator<Item = (TagId, &'t Tag)>,
) -> Result<HashMap<String, TagId>> {
    let checked = |(id, tag): (TagId, &'t Tag)| {
        text::checked_name(&tag.name).map(|name| (id, text::name_key(&name), name, &tag.color))
    };
    let tags = tags.into_iter().map(checked).collect::<Result<Vec<_>>>()?;
    if tags.is_empty() {
        return Ok(HashMap::new());
    }
    let known = query!(
        r#"select name_key, id as "id: TagId" from tags where workspace_id = $1 and name_key = any($2) and not (hidden_from_ai and $3)"#,
        change.workspace(),
        &tags.iter().map(|(_, key, ..)| key.clone()).collect::<Vec<_>>(),
        change.for_ai,
    );
    let mut ids: HashMap<_, _> =
        known.fetch_all(change.db()).await?.into_iter().map(|row| (row.name_key, row.id)).collect();
    for (id, key, name, color) in tags {
        if let hash_map::Entry::Vacant(missing) = ids.entry(key) {
            let color =
                TAG_COLORS.into_iter().find(|known| known == color).unwrap_or_else(|| Tag::color_for(missing.key()));
            put(change, id, None, Some(&Tag::new(&name, color))).await?;
            missing.insert(id);
        }
    }
    Ok(ids)
}

/// Creates, changes or deletes a tag, and logs that. The caller logs the notes that lose one.
pub(crate) async fn put(change: &mut Change<'_>, id: TagId, before: Option<&Tag>, after: Option<&Tag>) -> Result<()> {
    if let Some(Tag { name, color, hidden }) = after {
        if find_by_name(change, name).await?.is_some_and(|(other, _)| other != id) {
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
    TagField::between(before, after).into_iter().for_each(|field| change.record(Entry::Tag(id, field)));
    Ok(())
}

pub(crate) async fn named(change: &mut Change<'_>, name: &str) -> Result<Option<(TagId, Tag)>> {
    Ok(find_by_name(change, name).await?.filter(|(_, tag)| !(tag.hidden && change.for_ai)))
}

/// The tag that has this name, hidden or not.
async fn find_by_name(change: &mut Change<'_>, name: &str) -> Result<Option<(TagId, Tag)>> {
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
