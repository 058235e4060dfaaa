//! Takes what is hidden from AI out of a view context.

use std::collections::HashSet;

use domain::{BoardRef, Condition, PropertyKind, Result, ViewContext, text};
use store::{Actor, Store, Surface};

/// What `model` may be told of its user's screen. A view that shows nothing but hidden notes goes whole.
pub async fn withhold(store: &Store, model: &Actor, context: &ViewContext) -> Result<ViewContext> {
    let person = &model.through(Surface::App);
    if *context == ViewContext::default() || !store.hides_anything(person).await? {
        return Ok(context.clone());
    }
    let is_hidden = async |id| {
        Ok::<_, domain::Error>(store.summaries(person, &[id]).await?.iter().any(|note| note.hidden.is_some()))
    };
    let tags = async |actor| Ok::<_, domain::Error>(keys(store.tag_names(actor).await?.iter()));
    let columns = async |actor| {
        Ok::<_, domain::Error>(keys(
            store.uncounted_boards(actor).await?.iter().flat_map(|board| &board.columns).map(|column| &column.name),
        ))
    };
    let hidden_tags = &tags(person).await? - &tags(model).await?;
    let hidden_columns = &columns(person).await? - &columns(model).await?;

    for id in [context.note, context.board.and_then(BoardRef::note)]
        .into_iter()
        .flatten()
        .chain(context.filters.notes())
        .collect::<Vec<_>>()
    {
        if is_hidden(id).await? {
            return Ok(ViewContext::default());
        }
    }
    if context.filters.tags.iter().any(|tag| hidden_tags.contains(&text::name_key(tag))) {
        return Ok(ViewContext::default());
    }
    let mut told = context.clone();
    told.filters.conditions.retain(|condition| match condition {
        Condition::WithoutTag(name) => !hidden_tags.contains(&text::name_key(name)),
        Condition::Column(name) | Condition::WithoutColumn(name) => !hidden_columns.contains(&text::name_key(name)),
        _ => true,
    });
    // A filter on a relation holds a note's title.
    let relations = store.properties(model).await?.into_iter().filter(|it| it.kind == PropertyKind::Relation);
    for relation in relations {
        for condition in &context.filters.conditions {
            if let Condition::Property { name, value, .. } = condition
                && text::name_key(name) == text::name_key(&relation.name)
                && store.notes_titled(person, value).await?.iter().any(|note| note.hidden.is_some())
            {
                told.filters.conditions.retain(|other| other != condition);
            }
        }
    }
    told.selected = store.summaries(model, &context.selected).await?.iter().map(|note| note.id).collect();
    Ok(told)
}

fn keys<'a>(names: impl Iterator<Item = &'a String>) -> HashSet<String> {
    names.map(|name| text::name_key(name)).collect()
}
