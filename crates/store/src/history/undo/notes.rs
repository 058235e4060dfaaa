//! Reverts the same field of many notes at once. A change may have touched every card of a board.

use std::collections::{HashMap, HashSet, hash_map::Entry::Vacant};

use domain::{BoardRef, Error, NoteId, PropertyId, PropertyKind, PropertyValue, Result, Slot, TagId};
use sqlx::{query, query_scalar};

use crate::{
    change::{Change, Diff, Place},
    rows::{
        assignees,
        cards::{self, Move},
        columns, note_tags,
        notes::NoteState,
        properties, property_values, tags, trash, tree,
    },
};

/// The notes that had to be left, each with the reason.
pub type Refused = HashMap<NoteId, Error>;

/// A note that has been imported again meanwhile stays in the trash, or it would be there twice.
pub async fn restore(change: &mut Change<'_>, notes: &[NoteId]) -> Result<Refused> {
    let doubles = query!(
        r#"with wanted as (select id, origin from notes where id = any($2) and origin is not null and trashed_at is not null)
           select array(select id from wanted) as "ids!: Vec<NoteId>", array(select origin from wanted) as "origins!", array(
               select origin from notes where workspace_id = $1 and trashed_at is null and exists (select from wanted)
               intersect select origin from wanted
           ) as "taken!""#,
        change.workspace(),
        notes as _,
    );
    let doubles = doubles.fetch_one(change.db()).await?;
    let taken: HashSet<_> = doubles.taken.iter().collect();
    let staying = doubles.ids.iter().zip(&doubles.origins).filter(|(_, origin)| taken.contains(origin));
    let staying: Vec<_> = staying.map(|(id, _)| *id).collect();
    let staying: HashSet<_> = trash::descendants(change, &staying, true).await?.into_iter().chain(staying).collect();
    trash::restore(change, &notes.iter().copied().filter(|id| !staying.contains(id)).collect::<Vec<_>>()).await?;
    Ok(staying.into_iter().map(|id| (id, Error::Conflict)).collect())
}

pub async fn revert_tagging(change: &mut Change<'_>, notes: &[NoteId], id: TagId, was_tagged: bool) -> Result<()> {
    let tag = tags::find(change, id).await?;
    if change.actor.is_ai() && tag.as_ref().is_none_or(|tag| tag.hidden) {
        return Ok(());
    }
    if was_tagged && tag.is_none() {
        return Err(Error::Conflict);
    }
    note_tags::set(change, notes, id, was_tagged).await
}

pub async fn revert_values(
    change: &mut Change<'_>,
    property: PropertyId,
    diffs: Vec<(NoteId, &Diff<Option<PropertyValue>>)>,
) -> Result<Refused> {
    let kind = properties::find(change, property).await?.ok_or(Error::NotFound)?.kind;
    let notes: Vec<_> = diffs.iter().map(|(note, _)| *note).collect();
    let now: HashMap<_, _> = property_values::of_notes(change, &notes, property).await?.into_iter().collect();
    let (unchanged, changed): (Vec<_>, Vec<_>) = diffs.into_iter().partition(|(note, Diff { before, after })| {
        [before.as_ref(), after.as_ref()].contains(&now.get(note)) && before.as_ref().is_none_or(|it| kind.holds(it))
    });
    let mut values: Vec<_> = unchanged.into_iter().map(|(note, diff)| (note, diff.before.clone())).collect();
    match kind {
        PropertyKind::Person => assignees::drop_former_members(change, &mut values).await?,
        PropertyKind::Relation => crate::rows::relations::drop_deleted(change, &mut values).await?,
        _ => {}
    }
    property_values::put_many(change, property, values).await?;
    Ok(changed.into_iter().map(|(note, _)| (note, Error::Conflict)).collect())
}

/// Puts notes back under `parent`, if each is still under the one that comes with it. As with a board, they return to a
/// parent in the trash only if they are bound for it too.
pub async fn revert_parents(
    change: &mut Change<'_>,
    parent: Option<NoteId>,
    notes: Vec<(&NoteState, Option<NoteId>)>,
    bound_for_trash: &HashSet<NoteId>,
) -> Result<Refused> {
    let is_trashed = match parent {
        Some(parent) => change.note(parent).await?.trashed,
        None => false,
    };
    let (free, held): (Vec<_>, Vec<_>) = notes.into_iter().partition(|(note, after)| {
        [parent, *after].contains(&note.parent)
            && (parent.is_none() || note.column.is_none())
            && (!is_trashed || note.trashed || bound_for_trash.contains(&note.id))
    });
    let free: Vec<_> = free.iter().map(|(note, _)| note.id).collect();
    if let Some(parent) = parent {
        tree::check_room(change, &free, parent).await?;
    }
    tree::set_parent(change, &free, parent).await?;
    Ok(held.iter().map(|(note, _)| (note.id, Error::Conflict)).collect())
}

/// A card returns to a board that is in the trash only if the card is in the trash too, or among `bound_for_trash`.
pub async fn revert_places(
    change: &mut Change<'_>,
    diffs: Vec<(&NoteState, &Diff<Option<Place>>)>,
    bound_for_trash: &HashSet<NoteId>,
) -> Result<Refused> {
    let (mut refused, mut owners) = (Refused::new(), HashMap::new());
    let mut taken = taken_places(change, diffs.iter().filter_map(|(_, diff)| diff.before.as_ref()).collect()).await?;
    let (mut together, mut singly) = (Vec::new(), Vec::new());
    for (note, Diff { before, after }) in diffs {
        let column_of = |place: &Option<Place>| place.as_ref().map(|place| place.column);
        if note.column != column_of(after) {
            refused.extend((note.column != column_of(before)).then_some((note.id, Error::Conflict)));
            continue;
        }
        let Some(place) = before else {
            together.push(Move::of(note, None));
            continue;
        };
        if let Vacant(unknown) = owners.entry(place.column) {
            unknown.insert(owner_of(change, place).await?);
        }
        match &owners[&place.column] {
            _ if note.parent.is_some() => _ = refused.insert(note.id, Error::Conflict),
            Err(error) => _ = refused.insert(note.id, error.clone()),
            Ok(Some(owner)) if owner.trashed && !note.trashed && !bound_for_trash.contains(&note.id) => {
                refused.insert(note.id, Error::Conflict);
            }
            Ok(_)
                if !note.has_board
                    && !note.has_children
                    && taken.insert((place.column.to_string(), place.position.clone())) =>
            {
                together.push(Move::of(note, Some(place.clone())));
            }
            Ok(owner) => singly.push((note.id, place, owner.as_ref().map(|owner| owner.id))),
        }
    }
    cards::put(change, together).await?;
    for (id, place, owner) in singly {
        match revert_place(change, id, place, owner).await {
            Err(error @ Error::Invalid(_)) => _ = refused.insert(id, error),
            other => other?,
        }
    }
    Ok(refused)
}

/// Which of these places hold a card now, each as its column and position.
async fn taken_places(change: &mut Change<'_>, places: Vec<&Place>) -> Result<HashSet<(String, String)>> {
    let taken = query!(
        r#"select place as "column!", key as "position!" from unnest($1::text[], $2::text[]) as wanted (place, key)
           where (select true from notes where column_id = place and position = key)"#,
        &places.iter().map(|place| place.column).collect::<Vec<_>>() as _,
        &places.iter().map(|place| place.position.as_str()).collect::<Vec<_>>() as _,
    );
    Ok(taken.fetch_all(change.db()).await?.into_iter().map(|row| (row.column, row.position)).collect())
}

/// The note whose board has the place, or why no card can return there.
async fn owner_of(change: &mut Change<'_>, place: &Place) -> Result<Result<Option<NoteState>>> {
    Ok(match columns::find(change, place.column).await?.map(|column| column.board) {
        None => Err(Error::Conflict),
        Some(BoardRef::Workspace) => Ok(None),
        Some(BoardRef::Note(owner)) => change.notes(&[owner]).await?.remove(&owner).map(Some).ok_or(Error::NotFound),
    })
}

/// For a card that has notes inside it, or whose place is taken. It goes above the card that has that place.
async fn revert_place(change: &mut Change<'_>, id: NoteId, place: &Place, owner: Option<NoteId>) -> Result<()> {
    let note = change.note(id).await?;
    if let Some(owner) = owner {
        cards::check_nesting(change, &note, owner).await?;
    }
    let holder = query_scalar!(
        r#"select id as "id: NoteId" from notes where column_id = $1 and position = $2 and id <> $3"#,
        place.column.as_str(),
        place.position,
        id.as_str(),
    );
    let position = match holder.fetch_optional(change.db()).await? {
        None => place.position.clone(),
        before => cards::free_position(change, Slot { column: place.column, before }).await?,
    };
    cards::put(change, vec![Move::of(&note, Some(Place { position, ..place.clone() }))]).await
}
