//! The values of relations. They are stored as choices, each the id of a note.

use std::collections::HashSet;

use domain::{Error, Limited, NoteId, PropertyId, PropertyValue, Result, limits};
use sqlx::{query, query_scalar};

use crate::change::Change;

/// The value to store. A model can neither add nor remove a note that is hidden from it.
pub(crate) async fn checked(
    change: &mut Change<'_>,
    (note, property): (NoteId, PropertyId),
    wanted: Vec<String>,
) -> Result<Option<PropertyValue>> {
    let mut seen = HashSet::new();
    let mut ids = wanted.iter().filter(|id| seen.insert(*id)).map(|id| id.parse()).collect::<Result<Vec<NoteId>>>()?;
    Limited::Items.check(ids.len(), limits::SELECTION)?;
    if !ids.is_empty() && change.reachable(&ids).await?.len() < ids.len() {
        return Err(Error::NotFound);
    }
    if change.for_ai {
        let hidden = query_scalar!(
            r#"select n.id as "id: NoteId" from property_values join notes n on n.id = any(choices)
               where note_id = $1 and property_id = $2 and out_of_sight"#,
            note.as_str(),
            property.as_str(),
        );
        ids.extend(hidden.fetch_all(change.db()).await?);
    }
    Ok((!ids.is_empty()).then(|| PropertyValue::Choices(ids.iter().map(ToString::to_string).collect())))
}

/// Has new copies, each given after its original, relate to each other as their originals do.
pub(crate) async fn redirect(change: &mut Change<'_>, copies: &[(NoteId, NoteId)]) -> Result<()> {
    let (originals, copies): (Vec<_>, Vec<_>) = copies.iter().copied().unzip();
    query!(
        "update property_values v set (choices, folded) = (
             select ids, ids from (
                 select array_agg(coalesce(($2::text[])[array_position($1::text[], id)], id) order by place)
                 from unnest(choices) with ordinality chosen (id, place)
             ) redirected (ids)
         )
         where note_id = any($2) and choices && $1 and (select kind from properties where id = property_id) = 'relation'",
        &originals as _,
        &copies as _,
    )
    .execute(change.db())
    .await?;
    Ok(())
}

/// Takes the notes that have been deleted for good out of earlier values.
pub(crate) async fn drop_deleted(
    change: &mut Change<'_>,
    values: &mut [(NoteId, Option<PropertyValue>)],
) -> Result<()> {
    let named: Vec<_> = values.iter().flat_map(|(_, value)| value.iter().flat_map(PropertyValue::items)).collect();
    let found = query_scalar!("select id from notes where id = any($1)", &named).fetch_all(change.db()).await?;
    let found = HashSet::<_>::from_iter(found);
    for (_, value) in values {
        let left: Vec<_> = value.iter().flat_map(PropertyValue::items).filter(|id| found.contains(id)).collect();
        *value = (!left.is_empty()).then_some(PropertyValue::Choices(left));
    }
    Ok(())
}

/// Takes notes that are about to be deleted for good out of every relation.
pub(crate) async fn forget(change: &mut Change<'_>, doomed: &[NoteId]) -> Result<()> {
    let changed = query!(
        r#"with related as (
               select note_id, property_id, array(select id from unnest(choices) id where id not in (select unnest($2::text[]))) as rest
               from property_values
               where property_id = any(array(select id from properties where workspace_id = $1 and kind = 'relation'))
                 and exists (select from unnest(choices) id where id in (select unnest($2::text[])))
           ), emptied as (
               delete from property_values v using related r
               where (v.note_id, v.property_id) = (r.note_id, r.property_id) and rest = '{}'
           ), narrowed as (
               update property_values v set choices = rest, folded = rest from related r
               where (v.note_id, v.property_id) = (r.note_id, r.property_id) and rest <> '{}'
           )
           select note_id as "id!: NoteId" from related"#,
        change.workspace(),
        doomed as _,
    );
    let changed = changed.fetch_all(change.db()).await?;
    change.marked.extend(changed.into_iter().map(|note| note.id));
    Ok(())
}
