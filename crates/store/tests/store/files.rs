use domain::{Attachment, Error, Limited, NoteId, Problem, limits};
use sidelong_store::testing::Fixture;
use sqlx::PgPool;

use crate::problem;

async fn attach(it: &Fixture, note: NoteId, name: &str, bytes: &[u8]) -> Attachment {
    let mut upload = it.store.begin_upload(&it.actor, note, name).await.unwrap();
    for piece in bytes.chunks(100_000) {
        upload.write(piece).await.unwrap();
    }
    it.store.finish_upload(&it.actor, note, &mut upload).await.unwrap()
}

async fn chunks(it: &Fixture) -> i64 {
    sqlx::query_scalar("select count(*) from file_chunks").fetch_one(&it.pool).await.unwrap()
}

#[sqlx::test(migrations = false)]
async fn a_file_comes_back_whole_and_only_real_pictures_count_as_pictures(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let note = it.note("Files", "", &[]).await;
    let bytes: Vec<u8> =
        b"\x89PNG\r\n\x1a\n".iter().copied().chain((0..600_000).map(|index| (index % 251) as u8)).collect();
    let picture = attach(&it, note, "a [b] (c).txt", &bytes).await;
    assert_eq!(picture.markdown(), format!("![a b (c).txt](/files/{}/a--b---c-.txt)", picture.id));
    let (mut download, mut read) = (it.store.file(&it.actor, picture.id).await.unwrap().1, Vec::new());
    while let Some(chunk) = download.chunk().await.unwrap() {
        read.extend(chunk);
    }
    assert!(read == bytes && chunks(&it).await == 3);
    for (name, bytes) in [("page.png", &b"<html><script>"[..]), ("drawing.svg", b"<svg></svg>"), ("empty.png", b"")] {
        assert_eq!(attach(&it, note, name, bytes).await.image_type, None, "{name}");
    }
    let stranger = it.stranger().await;
    assert_eq!(it.store.file(&stranger, picture.id).await.err(), Some(Error::NotFound));
    assert_eq!(it.store.begin_upload(&stranger, note, "mine").await.err(), Some(Error::NotFound));
}

#[sqlx::test(migrations = false)]
async fn an_upload_that_is_cut_or_too_large_leaves_nothing(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let note = it.note("Files", "", &[]).await;
    let mut upload = it.store.begin_upload(&it.actor, note, "large").await.unwrap();
    upload.write(&vec![0; 300_000]).await.unwrap();
    assert_eq!(it.store.attachments(&it.actor, note).await, Ok(vec![]));
    let over = Problem::OverLimit { what: Limited::File, limit: limits::FILE_BYTES };
    assert_eq!(problem(upload.write(&vec![0; limits::FILE_BYTES - 299_999]).await), over);
    upload.abandon().await.unwrap();
    assert_eq!(chunks(&it).await, 0);
}

#[sqlx::test(migrations = false)]
async fn a_file_lasts_until_the_last_note_that_has_it_is_gone(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let original = it.note("Original", "", &[]).await;
    let file = attach(&it, original, "plan.txt", b"words").await;
    let copy = it.store.duplicate_note(&it.actor, original, "Copy", false).await.unwrap().value;
    let pasted = it.note("Pasted", &file.markdown(), &[]).await;
    let removal = it.store.remove_attachment(&it.actor, copy, file.id).await.unwrap();
    assert_eq!(it.store.attachments(&it.actor, copy).await, Ok(vec![]));
    it.store.undo(&it.actor, &[removal.change]).await.unwrap();
    for note in [original, pasted, copy] {
        assert_eq!(it.store.attachments(&it.actor, note).await.unwrap(), std::slice::from_ref(&file));
        it.store.trash_notes(&it.actor, &[note]).await.unwrap();
        it.store.delete_notes(&it.actor, &[note]).await.unwrap();
    }
    assert_eq!(chunks(&it).await, 0);
}

#[sqlx::test(migrations = false)]
async fn a_removed_file_is_out_of_reach_at_once_and_gone_after_a_month(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let note = it.note("Files", "", &[]).await;
    let file = attach(&it, note, "plan.txt", b"words").await;
    let removal = it.store.remove_attachment(&it.actor, note, file.id).await.unwrap();
    assert_eq!((it.store.file(&it.actor, file.id).await.err(), chunks(&it).await), (Some(Error::NotFound), 1));
    sqlx::query("update detached_files set detached_at = now() - interval '31 days'").execute(&it.pool).await.unwrap();
    attach(&it, note, "empty.txt", b"").await;
    assert_eq!((chunks(&it).await, it.store.undo(&it.actor, &[removal.change]).await.unwrap().value.len()), (0, 1));
}
