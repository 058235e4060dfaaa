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
