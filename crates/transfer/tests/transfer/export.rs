use std::{collections::HashSet, fs};

use domain::{BoardRef, PropertyKind, PropertyValue, Tz};
use sidelong_transfer::export;
use sqlx::PgPool;
use store::{Actor, Extent, NoteFilter, Page, Store, testing::Fixture};
use tempfile::NamedTempFile;

use crate::{contents, import_path, import_text, seeded};

pub async fn fresh_workspace(store: &Store, actor: &Actor) -> Actor {
    let id = domain::WorkspaceId::random();
    store.create_workspace(actor, id, "Another", &[]).await.unwrap();
    actor.within(store.workspaces(actor).await.unwrap().iter().find(|it| it.id == id).unwrap())
}

pub async fn vault(store: &Store, actor: &Actor, extent: Extent) -> (NamedTempFile, Vec<String>) {
    let file = NamedTempFile::with_prefix("export").unwrap();
    export::vault(store, actor, extent, file.as_file()).await.unwrap();
    let names =
        zip::ZipArchive::new(file.as_file()).unwrap().file_names().map(|name| name.unwrap().into_owned()).collect();
    (file, names)
}

#[sqlx::test(migrations = false)]
async fn an_export_comes_back_the_same_and_only_once(pool: PgPool) {
    let Fixture { store, actor, .. } = &Fixture::new(pool).await;
    for seed in 0..std::env::var("SIDELONG_SEEDS").map_or(6, |seeds| seeds.parse().unwrap()) {
        let (from, to) = (fresh_workspace(store, actor).await, fresh_workspace(store, actor).await);
        seeded::fill(store, &from, seed).await;
        let (file, paths) = vault(store, &from, Extent::Workspace).await;
        assert_eq!(paths.iter().map(|path| path.to_lowercase()).collect::<HashSet<_>>().len(), paths.len());
        for name in paths.iter().flat_map(|path| path.split('/')).filter(|name| *name != ".sidelong") {
            let is_device = ["con", "nul"].contains(&name.to_lowercase().split('.').next().unwrap());
            let is_odd =
                name.contains([':', '"', '|', '#', '\\']) || name.starts_with('.') || name.ends_with(['.', ' ']);
            assert!(name.len() <= 255 && !is_device && !is_odd, "{name}");
        }

        import_path(store, &to, file.path(), &Default::default()).await.unwrap();
        let (before, after) = (contents(store, &from).await, contents(store, &to).await);
        for (before, after) in before["notes"].as_array().unwrap().iter().zip(after["notes"].as_array().unwrap()) {
            assert_eq!(before, after, "seed {seed}");
        }
        assert_eq!(before, after, "seed {seed}");
        for actor in [&from, &to] {
            let again = import_path(store, actor, file.path(), &Default::default()).await.unwrap();
            assert_eq!((again.notes, again.known, again.change), (0, 16, None));
            store.delete_workspace(actor).await.unwrap();
        }
    }
}

#[sqlx::test(migrations = false)]
async fn a_note_leaves_with_its_board_and_a_vault_keeps_its_folders(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (_, board) = it.project("Move").await;
    it.card(board, "To Do", "Pack").await;
    it.store.trash_notes(&it.actor, &[it.card(board, "To Do", "Gone").await]).await.unwrap();
    assert_eq!(
        vault(&it.store, &it.actor, Extent::Board(board)).await.1,
        ["Move.md", "Pack.md", ".sidelong/export.json"]
    );

    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("Trips/2026")).unwrap();
    fs::write(folder.path().join("Trips/2026/Kyoto.md"), "Temples").unwrap();
    import_path(&it.store, &it.actor, folder.path(), &Default::default()).await.unwrap();
    assert!(vault(&it.store, &it.actor, Extent::Workspace).await.1.contains(&"Trips/2026/Kyoto.md".to_owned()));
}

#[sqlx::test(migrations = false)]
async fn no_cell_of_a_sheet_runs_as_a_formula(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (_, board) = it.project("Sums").await;
    let card = it.card(board, "To Do", "=1+1").await;
    it.write(card, "=1+1", "- item").await;
    it.store.tag_notes(&it.actor, &[card], &["@home".into()], &[]).await.unwrap();
    for (name, kind, value) in [
        ("+Plus", PropertyKind::Text, PropertyValue::Text("-x".into())),
        ("Owed", PropertyKind::Number, PropertyValue::Number(-5.0)),
    ] {
        let property = it.store.create_property(&it.actor, name, kind, &[]).await.unwrap().value;
        it.store.set_property(&it.actor, card, property, Some(value)).await.unwrap();
    }
    it.backdate(card, "2026-03-04T23:30:00Z").await;
    let (file, all) = (NamedTempFile::new().unwrap(), (NoteFilter::default(), Page::latest(0)));
    export::sheet(&it.store, &it.actor, all, Some(board), Tz::Europe__Paris, file.as_file()).await.unwrap();
    let csv = fs::read_to_string(file.path()).unwrap();
    assert_eq!(
        csv.replace('"', ""),
        "\u{feff}Title,Column,Tags,'+Plus,Owed,Created,Updated,Body\r\n'=1+1,To Do,'@home,'-x,-5,2026-03-05 00:30,2026-03-05 00:30,'- item\r\n"
    );
    let back = import_text(&it.store, &it.actor, "Sums.csv", &csv, &Default::default()).await.unwrap();
    assert_eq!(it.titles(BoardRef::of(back.board), "To Do").await, ["=1+1"]);
}

#[sqlx::test(migrations = false)]
async fn tags_are_written_as_obsidian_accepts_them_and_come_back_exactly(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let note = it.note("Plan", "", &["to read", "to-read", "Q&A", "1999"]).await;
    let (file, _) = vault(&it.store, &it.actor, Extent::Workspace).await;
    let text =
        std::io::read_to_string(zip::ZipArchive::new(file.as_file()).unwrap().by_name("Plan.md").unwrap()).unwrap();
    let tags: HashSet<_> =
        text.lines().filter_map(|line| line.trim().strip_prefix("- \"")?.strip_suffix('"')).collect();
    let is_valid =
        |tag: &&str| tag.chars().all(|c| c.is_alphanumeric() || "-_/".contains(c)) && tag.parse::<u32>().is_err();
    assert!(tags.len() == 4 && tags.iter().all(is_valid), "{text}");
    let other = fresh_workspace(&it.store, &it.actor).await;
    import_path(&it.store, &other, file.path(), &Default::default()).await.unwrap();
    let tags = it.store.summaries(&it.actor, &[note]).await.unwrap().remove(0).tags;
    assert_eq!(it.store.notes_titled(&other, "Plan").await.unwrap()[0].tags, tags);
}
