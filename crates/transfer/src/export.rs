//! Writes notes to a file, a few at a time and all from one instant.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, BufWriter, Write},
};

use domain::{BoardRef, Error, NoteId, Result, SavedView, Tz, View};
use formats::export::{Sheet, Vault};
use store::{Actor, Extent, NoteFilter, Page, Sort, Store};

const NOTES_PER_READ: usize = 50;

/// A zip that opens as an Obsidian vault. Returns how many notes it holds.
pub async fn vault(store: &Store, actor: &Actor, extent: Extent, out: &File) -> Result<usize> {
    let (name, mut tags) = (name(store, actor, extent).await?, store.tags(actor).await?);
    store.fold_typing(actor, None).await?;
    let (mut views, mut snapshot) = (store.views(actor).await?, store.snapshot(actor).await?);
    let outlines = snapshot.outlines(extent).await?;
    let ids: Vec<_> = outlines.iter().map(|note| note.id).collect();
    let (is_whole, used) = (extent == Extent::Workspace, snapshot.properties_of(&ids).await?);
    let mut properties = snapshot.properties().await?;
    properties.retain(|property| is_whole || used.contains(&property.name));

    let (mut vault, mut carried) =
        (Vault::new(BufWriter::new(out), &name, actor.user, &outlines, properties), HashSet::new());
    for batch in ids.chunks(NOTES_PER_READ) {
        for exported in snapshot.notes(batch).await? {
            for file in &exported.files {
                let Some(out) = vault.add_file(file).map_err(unwritten)? else { continue };
                for ordinal in 0.. {
                    let Some(chunk) = snapshot.chunk(file.id, ordinal).await? else { break };
                    out.write_all(&chunk).map_err(unwritten)?;
                }
            }
            vault.add_note(&exported).map_err(unwritten)?;
            carried.extend(exported.note.summary.tags.into_iter().map(|tag| tag.name));
        }
    }
    tags.retain(|(tag, _)| is_whole || carried.contains(&tag.name));
    let boards = snapshot.boards(&ids, is_whole || extent == Extent::Board(BoardRef::Workspace)).await?;
    let is_inside = |view: &SavedView| match view.board {
        Some(board) => boards.iter().any(|it| it.owner == board.note()),
        None => View::from_query(&view.query).filters.under().is_some_and(|note| ids.contains(&note)),
    };
    views.retain(|view| is_whole || is_inside(view));
    vault.finish(tags.into_iter().map(|(tag, _)| tag).collect(), boards, views).map_err(unwritten)?;
    Ok(ids.len())
}

/// The notes that pass, as CSV. The cards of a `board` come in its order. Returns how many they are.
pub async fn sheet(
    store: &Store,
    actor: &Actor,
    (mut filter, mut order): (NoteFilter, Page),
    board: Option<BoardRef>,
    zone: Tz,
    out: &File,
) -> Result<usize> {
    if let Some(board) = board {
        let found =
            store.boards(actor).await?.into_iter().find(|other| other.link.id == board).ok_or(Error::NotFound)?;
        filter = filter.on_board(&found);
        order = Page { sort: Sort::Column, descending: false, pinned_first: false, ..order };
    }
    let mut snapshot = store.snapshot(actor).await?;
    let ids: Vec<NoteId> = snapshot.passing(&filter, order).await?;
    let mut sheet = Sheet::new(out, snapshot.properties_of(&ids).await?, zone).map_err(unwritten)?;
    for batch in ids.chunks(NOTES_PER_READ) {
        snapshot.notes(batch).await?.iter().try_for_each(|exported| sheet.add(&exported.note)).map_err(unwritten)?;
    }
    sheet.finish().map_err(unwritten).map(|()| ids.len())
}

/// The workspace's, or the note's.
pub async fn name(store: &Store, actor: &Actor, extent: Extent) -> Result<String> {
    match extent {
        Extent::Board(BoardRef::Note(id)) => {
            Ok(store.summaries(actor, &[id]).await?.pop().ok_or(Error::NotFound)?.title)
        }
        _ => store.workspace_name(actor).await,
    }
}

pub fn unwritten(error: io::Error) -> Error {
    tracing::error!("cannot write an export: {error}");
    Error::Internal
}
