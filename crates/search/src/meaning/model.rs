//! A model that is ready, with its vectors for each workspace.

use std::{collections::HashMap, sync::Arc};

use anyhow::{Result, ensure};
use domain::WorkspaceId;
use embedder::{Embedder, Role};
use parking_lot::Mutex;
use store::{ModelId, Store};

use super::{
    calibration::{Calibration, Sense, dot},
    vectors::Vectors,
};
use crate::Shelves;

const PROBE: &str = "A heron stood in the shallows, and the ferry left without us.";
/// Endpoints do not repeat themselves to the last digit.
const SAME_MODEL: f32 = 0.99;
/// A list searches again at every change in the workspace.
const REMEMBERED_QUERIES: usize = 64;
const NOTES_PER_READ: i64 = 500;

pub struct Model {
    pub id: ModelId,
    pub embedder: Embedder,
    pub calibration: Calibration,
    /// As a query, and as a passage.
    probes: [Vec<f32>; 2],
    vectors: Shelves<Vectors>,
    queries: Mutex<HashMap<String, Arc<Sense>>>,
}

impl Model {
    pub async fn new(embedder: Embedder, store: &Store) -> Result<Self> {
        let probe = async |role| embedder.embed(vec![PROBE.to_owned()], role).await.map(|vectors| vectors.concat());
        // An endpoint may have to load its model, and a passage waits longer for that.
        let (passage, query) = (probe(Role::Passage).await?, probe(Role::Query).await?);
        let calibration = Calibration::take(&embedder).await?;
        let id = store.embedding_model(&embedder.fingerprint, &passage, SAME_MODEL).await?;
        Ok(Self {
            id,
            embedder,
            calibration,
            probes: [query, passage],
            vectors: Shelves::default(),
            queries: Mutex::default(),
        })
    }

    /// Fails if an endpoint has changed its model since this was made.
    pub async fn embed(&self, mut texts: Vec<String>, role: Role) -> Result<Vec<Vec<f32>>> {
        if !self.embedder.is_remote() || texts.is_empty() {
            return self.embedder.embed(texts, role).await;
        }
        texts.push(PROBE.to_owned());
        let (mut vectors, known) =
            (self.embedder.embed(texts, role).await?, &self.probes[usize::from(role == Role::Passage)]);
        let is_same = vectors.iter().all(|vector| vector.len() == known.len())
            && vectors.pop().is_some_and(|probe| dot(&probe, known) >= SAME_MODEL);
        ensure!(is_same, "the endpoint has changed its model");
        Ok(vectors)
    }

    pub async fn sense(&self, query: &str) -> Result<Arc<Sense>> {
        if let Some(known) = self.queries.lock().get(query) {
            return Ok(known.clone());
        }
        let sense =
            Arc::new(self.calibration.of_query(&self.embed(vec![query.to_owned()], Role::Query).await?.concat()));
        let mut queries = self.queries.lock();
        if queries.len() == REMEMBERED_QUERIES {
            queries.clear();
        }
        queries.insert(query.to_owned(), sense.clone());
        Ok(sense)
    }

    /// Brought up to date with what any process has stored.
    pub async fn vectors(
        &self,
        store: &Store,
        workspace: WorkspaceId,
    ) -> domain::Result<Arc<tokio::sync::Mutex<Vectors>>> {
        let shelf = self.vectors.of(workspace);
        let mut vectors = shelf.clone().lock_owned().await;
        let (latest, deleted) = store.deleted_after(workspace, vectors.change).await?;
        deleted.into_iter().for_each(|note| vectors.remove(note.to_number()));
        vectors.change = Some(latest);
        loop {
            let notes = store.vectors_after(self.id, workspace, vectors.stamp, NOTES_PER_READ).await?;
            for note in &notes {
                vectors.put(note.note.to_number(), &note.starts, &note.vectors, &self.calibration.centre);
                vectors.stamp = note.stamp;
            }
            if notes.len() < NOTES_PER_READ as usize {
                break;
            }
        }
        store::blocking(move || vectors.measure_crowd()).await.map(|()| shelf)
    }

    pub fn keep_only(&self, workspaces: &[WorkspaceId]) {
        self.vectors.keep_only(workspaces);
    }
}
