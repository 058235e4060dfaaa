//! The default model, which is downloaded on the first run.

use std::path::Path;

use embedder::{DEFAULT_MODEL, Hub, Source};
use sqlx::PgPool;
use store::testing::Fixture;

use crate::{endpoint::Process, find, indexed};

#[sqlx::test(migrations = false)]
async fn among_200_notes_meaning_finds_the_right_one_and_nonsense_finds_none(pool: PgPool) {
    let it = Fixture::new(pool).await;
    for (title, body) in include_str!("subjects.txt").lines().filter_map(|line| line.split_once(" | ")) {
        it.note(title, "", &[]).await;
        it.note(title, body, &[]).await;
        it.note(&format!("{title} (2)"), &format!("- [x] {body}\n- [ ] {title}"), &[]).await;
    }
    it.note("Slow dashboard", "Memoize the expensive function, so that repeated calls reuse the stored result.", &[])
        .await;
    let twin = it.note("Teeth", "Book a check-up, as the filling hurts when I chew.", &[]).await;
    let hub =
        Hub { url: "https://huggingface.co".into(), folder: Path::new(env!("CARGO_TARGET_TMPDIR")).join("models") };
    let process = Process::start(&it, Source::Hub(DEFAULT_MODEL.into()), hub);
    indexed(&process.0, &it).await;
    let top_three = async |query| {
        find(&process.0, &it, &it.actor, query).await.0.split(", ").take(3).map(str::to_owned).collect::<Vec<_>>()
    };

    let cases = [
        ("caching", "~Slow dashboard"),
        ("como evitar recalcular uma função lenta", "~Slow dashboard"),
        ("seguro do automóvel", "~Car insurance"),
        ("insomnia", "~Sleep habits"),
        ("electricity bill", "~Conta de luz"),
        ("Flaky test (2)", "Flaky test (2)"),
    ];
    for (query, title) in cases {
        let found = top_three(query).await;
        assert!(found.iter().any(|it| it.starts_with(title)), "{query}: {found:?}");
    }
    for nonsense in ["xyzzy plugh", "qzxv wkjh", "ksjdhfksjdhf", "8f3k2j9x", "snorgle blarp fizzwick", "🦑", "?!"] {
        assert_eq!(top_three(nonsense).await, [""], "{nonsense}");
    }
    let related = process.0.related(&it.store, &it.actor, twin).await.unwrap();
    assert!(!related.is_empty() && related.iter().all(|note| note.title.starts_with("Dentist")), "{related:?}");
}
