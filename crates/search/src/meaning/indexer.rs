//! Works through the queue of notes that wait for their vectors.

use std::collections::HashMap;

use anyhow::Result;
use embedder::{Rejected, Role};
use store::{Claimed, NoteVectors, Store};

use super::{
    model::Model,
    passages::{self, Passage},
};
use crate::texts;

const NOTES_PER_CLAIM: i64 = 16;

/// Whether there were any.
pub async fn embed_some(model: &Model, store: &Store) -> Result<bool> {
    store.queue_embeddings(model.id).await?;
    let Some(claim) = store.claim_embeddings(model.id, model.embedder.is_remote(), NOTES_PER_CLAIM).await? else {
        return Ok(false);
    };
    let ids: Vec<_> = claim.notes.iter().map(|note| note.id).collect();
    let texts = texts::load(store, claim.workspace, &ids).await?;
    let cut = |note: &Claimed| {
        let text = texts.iter().find(|text| text.id == note.id);
        text.map(|text| passages::cut(&text.title, &text.body, model.embedder.passage_bytes)).unwrap_or_default()
    };
    let notes: Vec<_> = claim.notes.iter().map(|note| (note, cut(note))).collect();
    match embed(model, store, &notes).await {
        // One text must not hold up the others. Its note is tried again when the claim on it runs out.
        Err(error) if error.is::<Rejected>() => {
            for note in notes.chunks(1) {
                _ = embed(model, store, note)
                    .await
                    .inspect_err(|error| tracing::warn!("note {}: {error}", note[0].0.id));
            }
        }
        Err(error) => {
            for note in &claim.notes {
                store.release_embedding(note).await?;
            }
            return Err(error);
        }
        Ok(()) => {}
    }
    Ok(true)
}

async fn embed(model: &Model, store: &Store, notes: &[(&Claimed, Vec<Passage>)]) -> Result<()> {
    let size = model.calibration.centre.len() * size_of::<f32>();
    let known = notes.iter().flat_map(|(note, _)| note.known.hashes.iter().zip(note.known.vectors.chunks(size)));
    let mut vectors: HashMap<i64, Vec<u8>> = known.map(|(hash, vector)| (*hash, vector.to_vec())).collect();
    let new = notes.iter().flat_map(|(_, passages)| passages).filter(|passage| !vectors.contains_key(&passage.hash));
    let (hashes, texts): (Vec<_>, _) =
        new.map(|it| (it.hash, it.text.clone())).collect::<HashMap<_, _>>().into_iter().unzip();
    let bytes = |vector: Vec<f32>| vector.into_iter().flat_map(f32::to_le_bytes).collect();
    vectors.extend(hashes.into_iter().zip(model.embed(texts, Role::Passage).await?.into_iter().map(bytes)));
    for (note, passages) in notes {
        let (starts, hashes): (_, Vec<_>) = passages.iter().map(|passage| (passage.start as i32, passage.hash)).unzip();
        let vectors = hashes.iter().flat_map(|hash| &vectors[hash]).copied().collect();
        store.store_vectors(note, &NoteVectors { starts, hashes, vectors }).await?;
    }
    Ok(())
}
