//! What is indexed of a note: its title, its text, and the text of its files.

use domain::{NoteId, Result, WorkspaceId};
use store::{Download, IndexedText, Store};
use tokio::sync::Semaphore;

/// A file is read once, by whichever index needs it first.
pub async fn load(store: &Store, workspace: WorkspaceId, notes: &[NoteId]) -> Result<Vec<IndexedText>> {
    for (file, download) in store.unread_files(workspace, notes).await? {
        store.keep_file_text(file, &file_text(download).await?.unwrap_or_default()).await?;
    }
    store.texts_to_index(workspace, notes).await
}

/// Or why it has none.
pub async fn file_text(download: Download) -> Result<Result<String, &'static str>> {
    static READERS: Semaphore = Semaphore::const_new(2);

    let turn = READERS.acquire().await;
    let bytes = download.whole().await?;
    let read = tokio::task::spawn_blocking(move || (formats::attachment::text(&bytes), turn).0);
    Ok(read.await.unwrap_or(Err("It is damaged.")))
}
